// The contacts of each heel, toe and support, as bars to drag.

import { frameUnder, placed, shareOf } from "./axis.js";
import { barAt, barText, barsOf, cycleAt, foundContacts, isSame, piecesOf, uncovered } from "./bars.js";
import { byId, clamp, element, onDrag, whenChanged } from "./dom.js";
import { contactsOf, keepEdit, moment, tryEdit } from "./edits.js";
import { change, currentLabels, redraw, state, stopAt } from "./state.js";
import { sitesOf, lanesOf, spansIn } from "./take.js";
import { capitalised, laneName } from "./words.js";

// In pixels.
const GRIP = 7;
const LEAST_DRAG = 4;

/**
 * What the pointer is on: a contact's start, its end or the whole of it, or nothing.
 * @type {(event: PointerEvent, lane: Lane) => {span: Bar | null, edge?: "start" | "end"}}
 */
function gripOf(event, lane) {
  const under = frameUnder(event);
  const grip = GRIP / (byId("ruler").clientWidth * (shareOf(1) - shareOf(0)));
  const bars = contactsOf(lane);
  const span = barAt(bars, under) ?? barAt(bars, under - grip / 2) ?? barAt(bars, under + grip / 2);
  if (!span) return { span: null };
  const frame = span.cycle && under < span.start - grip ? under + span.cycle.end - span.cycle.start : under;
  const inner = Math.min(grip, (span.end - span.start) / 3);
  return { span, edge: frame < span.start + inner ? "start" : frame > span.end - inner ? "end" : undefined };
}

/** @type {(grip: ReturnType<typeof gripOf>, from: number, to: number) => Bar} In a loop it may pass the seam. */
function dragged({ span, edge }, from, to) {
  if (!span) return { start: Math.floor(Math.min(from, to)), end: Math.floor(Math.max(from, to)) + 1 };
  const { start, end } = span;
  const cycle = cycleAt(state.scene.take, start);
  const shift = Math.round(to - from);
  if (edge === "start") return { start: Math.min(start + shift, end - 1), end, cycle };
  if (edge === "end") return { start, end: Math.max(end + shift, start + 1), cycle };
  const kept = cycle ? shift : clamp(shift, -start, state.scene.take.frames - end);
  return { start: start + kept, end: end + kept, cycle };
}

/** @type {(bar: Bar, found: Bar[]) => HTMLElement} */
function barElement(bar, found) {
  const [late, early] = piecesOf(bar).reverse();
  const shown = placed(element("div", { className: "contact", title: barText(bar) }), late);
  shown.classList.toggle("selected", isSame(bar, state.selected));
  shown.classList.toggle("edited", !found.some((other) => isSame(bar, other)));
  if (early) {
    // Its part after the seam is drawn by the same element, in shares of the part before.
    const share = (/** @type {number} */ frames) => `${(100 * frames) / (late.end - late.start)}%`;
    shown.classList.add("wraps");
    shown.style.setProperty("--rest-left", share(early.start - late.start));
    shown.style.setProperty("--rest-width", share(early.end - early.start));
  }
  return shown;
}

/** @type {(down: PointerEvent, lane: Lane) => {move: (event: PointerEvent) => void, end: () => void}} */
function dragContact(down, lane) {
  const grip = gripOf(down, lane);
  const origin = frameUnder(down);
  change({ lane, selected: grip.span });
  stopAt(origin);
  const from = moment();
  let hasMoved = false;
  const move = (/** @type {PointerEvent} */ event) => {
    hasMoved ||= Math.abs(event.clientX - down.clientX) >= LEAST_DRAG;
    if (!hasMoved) return;
    const next = dragged(grip, origin, frameUnder(event));
    tryEdit(from, next);
    // The pose at the edge is what tells whether the foot is down.
    const edge = grip.edge && { start: next.start, end: next.end - 1 }[grip.edge];
    stopAt(edge === undefined ? frameUnder(event) : piecesOf({ ...next, start: edge, end: edge + 1 })[0].start);
  };
  return { move, end: () => keepEdit(from) };
}

/** @type {(lane: Lane) => {row: HTMLElement, draw: View}} */
function laneRow(lane) {
  const site = sitesOf(state.scene.take)[lane.foot];
  const title = capitalised(laneName(site.name, lane.part));
  const label = element("button", { className: "label", title: `Plot and edit: ${title}` }, title);
  const track = element("div", { className: `track lane ${lane.part}`, role: "group", ariaLabel: title });
  label.onclick = () => change({ lane, selected: null });
  onDrag(track, (down) => dragContact(down, lane));
  track.onpointermove = (event) => {
    const { span, edge } = gripOf(event, lane);
    if (event.buttons === 0) track.style.cursor = edge ? "ew-resize" : span ? "grab" : "crosshair";
  };
  const row = element("div", { className: "row" }, label, track);
  const draw = () => {
    const isCurrent = state.lane.foot === lane.foot && state.lane.part === lane.part;
    const { take } = state.scene;
    const found = barsOf(take, foundContacts(take, site, lane.part));
    const bars = contactsOf(lane)
      .filter((bar) => spansIn(piecesOf(bar), state.window).length > 0)
      .map((bar) => barElement(bar, found));
    const gaps = uncovered(take).map((gap) => placed(element("div", { className: "uncovered" }), gap));
    label.ariaPressed = `${isCurrent}`;
    row.classList.toggle("current", isCurrent);
    track.replaceChildren(...bars, ...gaps);
  };
  return { row, draw };
}

/** @returns {Lane[]} A support has one if it ever rests or did, or if all are asked for. */
function shownLanes() {
  const { take } = state.scene;
  const isShown = (/** @type {Lane} */ { foot, part }) =>
    part !== "contacts" ||
    byId("all-lanes", HTMLInputElement).checked ||
    foot === state.lane.foot ||
    [sitesOf(take), currentLabels()].some((all) => all[foot].contacts?.length);
  return lanesOf(take)
    .filter(isShown)
    .map(({ foot, part }) => ({ foot, part }));
}

/** @param {number} step Goes to the lane above or below. */
export function stepLane(step) {
  const lanes = shownLanes();
  const current = lanes.findIndex(({ foot, part }) => foot === state.lane.foot && part === state.lane.part);
  change({ lane: lanes[(current + step + lanes.length) % lanes.length], selected: null });
}

/** @returns {View} */
export function lanesView() {
  const area = byId("lanes");
  /** @type {ReturnType<typeof laneRow>[]} */
  let rows = [];
  /** @type {Scene | undefined} */
  let scene;
  let shown = "";
  const all = byId("all-lanes", HTMLInputElement);
  all.onchange = redraw;
  const draw = () => {
    if (scene !== state.scene || shown !== JSON.stringify(shownLanes())) {
      scene = state.scene;
      shown = JSON.stringify(shownLanes());
      rows = shownLanes().map(laneRow);
      area.replaceChildren(...rows.map(({ row }) => row));
    }
    rows.forEach((row) => row.draw());
  };
  const seen = () => [state.scene, state.window, state.lane, state.selected, currentLabels(), all.checked];
  return whenChanged(area, seen, draw);
}
