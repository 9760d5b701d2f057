// Changes to the contacts, and their history.

import { barAt, barsOf, frameOn, isSame, piecesOf, spansOfBars } from "./bars.js";
import { clamp } from "./dom.js";
import { change, currentFrame, currentLabels, state } from "./state.js";
import { spanAt } from "./take.js";

/** @typedef {{labels: State["labels"], place: number, lane: Lane, selected: Bar | null}} Moment */

const SECONDS_OF_A_NEW_CONTACT = 0.2;

/** @type {Record<"undo" | "redo", Moment[]>} */
export const pastEdits = { undo: [], redo: [] };

/** @returns {Moment} */
export const moment = () => ({
  labels: state.labels,
  place: state.scene.place,
  lane: state.lane,
  selected: state.selected,
});

/** @param {Lane} lane */
export const contactsOf = ({ foot, part }) => barsOf(state.scene.take, currentLabels()[foot][part] ?? []);

/**
 * Shows the contacts of `from`, with `next` in place of its selected one. Those that `next` touches become one with it.
 * @type {(from: Moment, next: Bar | null) => void}
 */
export function tryEdit({ labels, place, lane, selected }, next) {
  const { take } = state.scene;
  const others = barsOf(take, labels[place][lane.foot][lane.part] ?? []).filter((bar) => !isSame(bar, selected));
  const pieces = (next ? piecesOf(next) : []).map((piece) => {
    const start = clamp(piece.start, 0, take.frames - 1);
    return { start, end: clamp(piece.end, start + 1, take.frames) };
  });
  const spans = spansOfBars([...others, ...pieces]);
  const foot = { ...labels[place][lane.foot], [lane.part]: spans };
  const joined = pieces.length > 0 ? barAt(barsOf(take, spans), pieces[0].start) : null;
  change({ labels: labels.with(place, labels[place].with(lane.foot, foot)), selected: joined ?? null });
}

/** @param {Moment} from Makes what has been tried since then one step of the history. */
export function keepEdit(from) {
  if (JSON.stringify(from.labels[from.place]) === JSON.stringify(state.labels[from.place])) {
    change({ labels: from.labels, selected: from.selected });
  } else {
    pastEdits.undo.push(from);
    pastEdits.redo.length = 0;
    change({});
  }
}

/** @type {(from: Moment, next: Bar | null) => void} */
function edit(from, next) {
  tryEdit(from, next);
  keepEdit(from);
}

export function addContact() {
  const start = currentFrame();
  const frames = Math.max(Math.round(SECONDS_OF_A_NEW_CONTACT * state.scene.take.fps), 2);
  edit({ ...moment(), selected: null }, { start, end: start + frames });
}

export function deleteContact() {
  if (state.selected) edit(moment(), null);
}

/** Selects the contact at the current frame, if the lane has one. */
export function selectContact() {
  change({ selected: barAt(contactsOf(state.lane), currentFrame()) ?? null });
}

/**
 * Makes the current frame the first, or the last, of the selected contact. Past its other end, nothing changes.
 * @param {"start" | "end"} edge
 */
export function moveEdgeHere(edge) {
  const bar = state.selected;
  if (!bar) return;
  const frame = frameOn(bar, currentFrame());
  const next = edge === "start" ? { ...bar, start: frame } : { ...bar, end: frame + 1 };
  if (next.start < next.end && (!bar.cycle || spanAt([bar.cycle], currentFrame()))) edit(moment(), next);
}

/**
 * @param {"undo" | "redo"} way
 * @param {(place: number) => Promise<void>} openTake Shows the take that the edit was made in.
 */
export async function stepHistory(way, openTake) {
  const then = pastEdits[way].pop();
  if (!then) return;
  pastEdits[way === "undo" ? "redo" : "undo"].push({ ...then, labels: state.labels, selected: null });
  change({ labels: then.labels, selected: null });
  if (then.place !== state.scene.place) await openTake(then.place);
  if (then.place === state.scene.place && then.labels === state.labels) {
    change({ lane: then.lane, selected: then.selected });
  }
}
