// A page cannot read what it downloaded. So the browser remembers each saved take until a run has put it into the page,
// and a later visit's download can include it.

const PENDING_KEY = `footplant corrections ${location.pathname}`;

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
 * @type {(data: ClipData) => PendingTake[] | null}
 */
export function readPending(data) {
  try {
    /** @type {PendingTake[]} */
    const kept = JSON.parse(localStorage.getItem(PENDING_KEY) ?? "[]");
    return kept.filter(({ take, follows }) => {
      const applied = appliedText(data, take);
      const fits = shapeText(data.takes.find((other) => isSameTake(take, other)) ?? take) === shapeText(take);
      return fits && applied !== contactsText(take) && follows.includes(applied);
    });
  } catch {
    return null;
  }
}

/** @param {PendingTake[]} pending Returns whether the browser keeps them. */
export function writePending(pending) {
  try {
    if (pending.length > 0) localStorage.setItem(PENDING_KEY, JSON.stringify(pending));
    else localStorage.removeItem(PENDING_KEY);
    return true;
  } catch {
    return false;
  }
}

/**
 * `pending` once the page's own takes are saved, of which `edited` differ from what the page was made with.
 * @type {(data: ClipData, pending: PendingTake[], edited: SavedTake[]) => PendingTake[]}
 */
export function withSaved(data, pending, edited) {
  const elsewhere = pending.filter(({ take }) => !data.takes.some((own) => isSameTake(take, own)));
  const own = edited.map((take) => {
    // The next run may be given any of the earlier downloads.
    const earlier = pending.find((other) => isSameTake(take, other.take));
    const follows = earlier ? [...earlier.follows, contactsText(earlier.take)] : [appliedText(data, take)];
    return { take, follows: [...new Set(follows)] };
  });
  return [...elsewhere, ...own];
}
