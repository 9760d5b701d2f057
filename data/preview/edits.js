// Changes to the contacts, and their history.

import { clamp } from "./dom.js";
import { change, currentFrame, currentLabels, state } from "./state.js";
import { spanAt } from "./take.js";

/** @typedef {{labels: State["labels"], place: number, lane: Lane, selected: Span | null}} Moment */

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
export const contactsOf = ({ foot, part }) => currentLabels()[foot][part];

/**
 * Shows the contacts of `from`, with `next` in place of its selected one. Those that `next` touches become one with it.
 * @type {(from: Moment, next: Span | null) => void}
 */
export function tryEdit({ labels, place, lane, selected }, next) {
  const { frames } = state.scene.take;
  let spans = labels[place][lane.foot][lane.part].filter((span) => span !== selected);
  let joined = null;
  if (next) {
    const start = clamp(next.start, 0, frames - 1);
    const end = clamp(next.end, start + 1, frames);
    const touched = spans.filter((span) => span.end >= start && span.start <= end);
    joined = { start: Math.min(start, touched[0]?.start ?? start), end: Math.max(end, touched.at(-1)?.end ?? end) };
    spans = [...spans.filter((span) => !touched.includes(span)), joined].sort((a, b) => a.start - b.start);
  }
  const foot = { ...labels[place][lane.foot], [lane.part]: spans };
  change({ labels: labels.with(place, labels[place].with(lane.foot, foot)), selected: joined });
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

/** @type {(from: Moment, next: Span | null) => void} */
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
  change({ selected: spanAt(contactsOf(state.lane), currentFrame()) ?? null });
}

/** @param {"start" | "end"} edge Of the selected contact: it moves so that the current frame is the first, or the last. */
export function moveEdgeHere(edge) {
  if (!state.selected) return;
  const { start, end } = state.selected;
  const frame = currentFrame();
  const next = edge === "start" ? { start: frame, end } : { start: Math.min(start, frame), end: frame + 1 };
  edit(moment(), next);
}

/**
 * @param {"undo" | "redo"} way
 * @param {(place: number) => Promise<void>} openTake Shows the take that the edit was made in.
 */
export async function retrace(way, openTake) {
  const then = pastEdits[way].pop();
  if (!then) return;
  pastEdits[way === "undo" ? "redo" : "undo"].push({ ...then, labels: state.labels, selected: null });
  change({ labels: then.labels, selected: null });
  if (then.place !== state.scene.place) await openTake(then.place);
  if (then.place === state.scene.place && then.labels === state.labels) {
    change({ lane: then.lane, selected: then.selected });
  }
}
