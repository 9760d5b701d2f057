// The contacts of each heel and toe, as bars to drag.

import { frameUnder, placed, shareOf } from "./axis.js";
import { byId, clamp, element, onDrag, whenChanged } from "./dom.js";
import { contactsOf, keepEdit, moment, tryEdit } from "./edits.js";
import { change, currentLabels, state, stopAt } from "./state.js";
import { PARTS, spanAt, spansIn } from "./take.js";
import { capitalised, framesText, spaced } from "./words.js";

// In pixels.
const GRIP = 7;
const LEAST_DRAG = 4;

/**
 * What the pointer is on: a contact's start, its end or the whole of it, or nothing.
 * @type {(event: PointerEvent, lane: Lane) => {span: Span | null, edge?: "start" | "end"}}
 */
function gripOf(event, lane) {
  const frame = frameUnder(event);
  const grip = GRIP / (byId("ruler").clientWidth * (shareOf(1) - shareOf(0)));
  const spans = contactsOf(lane);
  const span = spanAt(spans, frame) ?? spansIn(spans, { start: frame - grip / 2, end: frame + grip / 2 })[0];
  if (!span) return { span: null };
  const inner = Math.min(grip, (span.end - span.start) / 3);
  return { span, edge: frame < span.start + inner ? "start" : frame > span.end - inner ? "end" : undefined };
}

/** @type {(grip: ReturnType<typeof gripOf>, from: number, to: number) => Span} */
function dragged({ span, edge }, from, to) {
  if (!span) return { start: Math.floor(Math.min(from, to)), end: Math.floor(Math.max(from, to)) + 1 };
  const { start, end } = span;
  const shift = Math.round(to - from);
  if (edge === "start") return { start: Math.min(start + shift, end - 1), end };
  if (edge === "end") return { start, end: Math.max(end + shift, start + 1) };
  const kept = clamp(shift, -start, state.scene.take.frames - end);
  return { start: start + kept, end: end + kept };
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
    stopAt(grip.edge ? { start: next.start, end: next.end - 1 }[grip.edge] : frameUnder(event));
  };
  return { move, end: () => keepEdit(from) };
}

/** @type {(lane: Lane, name: string) => {row: HTMLElement, draw: View}} */
function laneRow(lane, name) {
  const title = `${capitalised(spaced(name))} ${lane.part}`;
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
    const found = state.scene.take.feet[lane.foot][lane.part];
    const bars = spansIn(contactsOf(lane), state.window).map((span) => {
      const bar = element("div", { className: "contact", title: framesText(span) });
      bar.classList.toggle("selected", span === state.selected);
      bar.classList.toggle("edited", !found.includes(span));
      return placed(bar, span);
    });
    label.ariaPressed = `${isCurrent}`;
    row.classList.toggle("current", isCurrent);
    track.replaceChildren(...bars);
  };
  return { row, draw };
}

/** @param {number} step Goes to the lane above or below. */
export function stepLane(step) {
  const lanes = state.scene.take.feet.length * PARTS.length;
  const next = (state.lane.foot * PARTS.length + PARTS.indexOf(state.lane.part) + step + lanes) % lanes;
  change({ lane: { foot: Math.floor(next / PARTS.length), part: PARTS[next % PARTS.length] }, selected: null });
}

/** @returns {View} */
export function lanesView() {
  const area = byId("lanes");
  /** @type {ReturnType<typeof laneRow>[]} */
  let rows = [];
  /** @type {Scene | undefined} */
  let scene;
  const draw = () => {
    if (scene !== state.scene) {
      scene = state.scene;
      rows = scene.take.feet.flatMap(({ name }, foot) => PARTS.map((part) => laneRow({ foot, part }, name)));
      area.replaceChildren(...rows.map(({ row }) => row));
    }
    rows.forEach((row) => row.draw());
  };
  return whenChanged(area, () => [state.scene, state.window, state.lane, state.selected, currentLabels()], draw);
}
