// The one state of a clip page. Whatever changes it calls `redraw`, and every view then draws from it.

import { clamp } from "./dom.js";

/** It is filled in before any view is made. */
export const state = /** @type {State} */ ({ playing: false, layout: "overlaid" });

/** @type {View[]} */
export const views = [];

const FEWEST_FRAMES_SHOWN = 8;
const SECONDS_SHOWN = 12;
let isRedrawDue = false;

export function redraw() {
  if (isRedrawDue) return;
  isRedrawDue = true;
  queueMicrotask(() => {
    isRedrawDue = false;
    const focused = document.activeElement;
    views.forEach((view) => view());
    // Another take has other lanes, links and controls.
    if (focused && !focused.checkVisibility()) {
      document.querySelector("#lanes .current")?.querySelector("button")?.focus();
    }
  });
}

/** @param {Partial<State>} changes */
export function change(changes) {
  Object.assign(state, changes);
  redraw();
}

export const currentFrame = () => Math.floor(state.time);
export const currentLabels = () => state.labels[state.scene.place];

/** Those that the layout asks for. */
export function shownVersions() {
  const { versions } = state.scene;
  const alone = versions.filter(({ look }) => look === state.layout);
  return alone.length > 0 ? alone : versions;
}

/** @type {(start: number, size: number) => void} */
export function showFrames(start, size) {
  const { frames } = state.scene.take;
  const kept = Math.min(Math.max(size, FEWEST_FRAMES_SHOWN), frames);
  const from = clamp(start, 0, frames - kept);
  change({ window: { start: from, end: from + kept } });
}

/** @param {number} time The time axis follows if it must. */
export function goTo(time) {
  change({ time: clamp(time, 0, state.scene.take.frames - 1) });
  const { start, end } = state.window;
  if (state.time + 1 <= start || state.time >= end) {
    showFrames(state.time - (state.playing ? 0 : (end - start) / 2), end - start);
  }
}

/** @param {number} frame */
export function stopAt(frame) {
  change({ playing: false });
  goTo(Math.floor(frame));
}

/**
 * Stops at a frame, and plots the toe of the foot with that name, if there is one.
 * @type {(frame: number, name: string) => void}
 */
export function lookAt(frame, name) {
  const foot = state.scene.take.feet.findIndex((other) => other.name === name);
  if (foot >= 0) change({ lane: { foot, part: "toe" }, selected: null });
  stopAt(frame);
}

/** @param {Scene} scene */
export function showScene(scene) {
  change({ scene, time: 0, lane: { foot: 0, part: "toe" }, selected: null });
  showFrames(0, Math.round(SECONDS_SHOWN * scene.take.fps));
}
