// The time axis that contacts, warnings and plots share. Frame f is the cell from f to f + 1.

import { blank, byId, clamp, colour, onDrag, whenChanged } from "./dom.js";
import { caption } from "./pen.js";
import { showFrames, state, stopAt } from "./state.js";
import { roundStep } from "./words.js";

const framesShown = () => state.window.end - state.window.start;

/** @param {number} frame How far along the axis it lies, from 0 to 1. */
export const shareOf = (frame) => (frame - state.window.start) / framesShown();

/** @param {MouseEvent} event */
export function frameUnder({ clientX }) {
  const { left, width } = byId("ruler").getBoundingClientRect();
  return state.window.start + clamp((clientX - left) / width, 0, 1 - 1e-9) * framesShown();
}

/** @type {(bar: HTMLElement, span: Span) => HTMLElement} */
export function placed(bar, { start, end }) {
  bar.style.left = `${100 * shareOf(start)}%`;
  bar.style.width = `${100 * (shareOf(end) - shareOf(start))}%`;
  return bar;
}

/** @param {HTMLElement} track A click or a drag on it goes to that frame. */
export function scrubOn(track) {
  onDrag(track, (down) => {
    const move = (/** @type {PointerEvent} */ event) => stopAt(frameUnder(event));
    move(down);
    return { move };
  });
}

/** @type {(factor: number, about: number) => void} */
function zoomAxis(factor, about) {
  const size = framesShown() / factor;
  showFrames(about - clamp(shareOf(about), 0, 1) * size, size);
}

/** @param {WheelEvent} event A plain turn of the wheel is left to scroll the page. */
function onAxisWheel(event) {
  const sideways = event.shiftKey ? event.deltaX || event.deltaY : event.deltaX;
  if (event.ctrlKey || event.metaKey) {
    zoomAxis(1.25 ** clamp(-event.deltaY / 40, -1, 1), frameUnder(event));
  } else if (event.shiftKey || Math.abs(sideways) > Math.abs(event.deltaY)) {
    showFrames(state.window.start + (sideways / byId("ruler").clientWidth) * framesShown(), framesShown());
  } else {
    return;
  }
  event.preventDefault();
}

/** @param {HTMLCanvasElement} canvas */
function drawRuler(canvas) {
  const { pen, width, height } = blank(canvas);
  const step = roundStep(Math.max((56 * framesShown()) / Math.max(width, 1), 1));
  for (let frame = Math.ceil(state.window.start / step) * step; frame < state.window.end; frame += step) {
    const x = Math.round(width * shareOf(frame + 0.5));
    pen.fillStyle = colour("grid");
    pen.fillRect(x, height - 7, 1, 7);
    if (x + 4 + pen.measureText(`${frame}`).width < width) caption(pen, `${frame}`, [x + 4, height - 7]);
  }
}

/** @returns {View} */
export function axisView() {
  const ruler = byId("ruler", HTMLCanvasElement);
  const playhead = byId("playhead");
  scrubOn(ruler);
  byId("timeline").addEventListener("wheel", onAxisWheel, { passive: false });
  byId("zoom-in").onclick = () => zoomAxis(2, state.time + 0.5);
  byId("zoom-out").onclick = () => zoomAxis(1 / 2, state.time + 0.5);
  const drawTicks = whenChanged(
    ruler,
    () => [state.window],
    () => drawRuler(ruler),
  );
  return () => {
    drawTicks();
    playhead.style.left = `${100 * shareOf(state.time + 0.5)}%`;
  };
}
