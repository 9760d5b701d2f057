// A page cannot read what it downloaded. So the browser remembers each saved take until a run has put it into the page,
// and a later visit's download can include it.

const WAITING_KEY = `footplant corrections ${location.pathname}`;

/** @type {(one: {index: number, character: string}, other: {index: number, character: string}) => boolean} */
export const isSameTake = (one, other) => one.index === other.index && one.character === other.character;

/** @param {SavedTake} [take] Its contacts, to compare. */
function contactsText(take) {
  if (!take) return "";
  const supports = take.supports ? [take.supports.map(({ name, contacts }) => [name, contacts])] : [];
  return JSON.stringify([...take.feet.map(({ name, toe, heel }) => [name, toe, heel]), ...supports]);
}

/** @type {(data: ClipData, take: SavedTake) => string} The correction of that take which the page was made with. */
const appliedText = (data, take) => contactsText(data.corrections.find((other) => isSameTake(take, other)));

/** @param {Take | SavedTake} take What must stay as it is for saved contacts to fit it. */
const shapeText = ({ name, frames, feet }) => JSON.stringify([name, frames, feet.map((foot) => foot.name)]);

/**
 * Not those that a run has used, nor those whose take or corrections have changed in some other way since.
 * Null if the browser keeps nothing for this page.
 * @type {(data: ClipData) => WaitingTake[] | null}
 */
export function readWaiting(data) {
  try {
    /** @type {WaitingTake[]} */
    const kept = JSON.parse(localStorage.getItem(WAITING_KEY) ?? "[]");
    return kept.filter(({ take, follows }) => {
      const applied = appliedText(data, take);
      const fits = shapeText(data.takes.find((other) => isSameTake(take, other)) ?? take) === shapeText(take);
      return fits && applied !== contactsText(take) && follows.includes(applied);
    });
  } catch {
    return null;
  }
}

/** @param {WaitingTake[]} waiting Returns whether the browser keeps them. */
export function writeWaiting(waiting) {
  try {
    if (waiting.length > 0) localStorage.setItem(WAITING_KEY, JSON.stringify(waiting));
    else localStorage.removeItem(WAITING_KEY);
    return true;
  } catch {
    return false;
  }
}

/**
 * `waiting` once the page's own takes are saved, of which `edited` differ from what the page was made with.
 * @type {(data: ClipData, waiting: WaitingTake[], edited: SavedTake[]) => WaitingTake[]}
 */
export function withSaved(data, waiting, edited) {
  const elsewhere = waiting.filter(({ take }) => !data.takes.some((own) => isSameTake(take, own)));
  const own = edited.map((take) => {
    // The next run may be given any of the earlier downloads.
    const earlier = waiting.find((other) => isSameTake(take, other.take));
    const follows = earlier ? [...earlier.follows, contactsText(earlier.take)] : [appliedText(data, take)];
    return { take, follows: [...new Set(follows)] };
  });
  return [...elsewhere, ...own];
}
