// Play, pause, step and scrub.

import { byId } from "./dom.js";
import { change, currentFrame, goTo, state, stopAt } from "./state.js";

/** A hidden tab gets no frames. It goes on from where it was. */
const LONGEST_TICK_SECONDS = 0.25;

/** @param {number} seconds */
function advance(seconds) {
  const { fps, frames, loop } = state.scene.take;
  const rate = Number(byId("rate", HTMLSelectElement).value);
  const time = state.time + Math.min(seconds, LONGEST_TICK_SECONDS) * rate * fps;
  if (time < frames - 1) goTo(time);
  else if (byId("loop", HTMLInputElement).checked && frames > 1) goTo(loop ? time % (frames - 1) : 0);
  else stopAt(frames - 1);
}

let nextTick = 0;

/** @type {(now: number, last?: number) => void} */
function tick(now, last = now) {
  if (!state.playing) return;
  advance((now - last) / 1000);
  nextTick = requestAnimationFrame((later) => tick(later, now));
}

function togglePlay() {
  if (state.playing) {
    stopAt(currentFrame());
    return;
  }
  change({ playing: true });
  if (state.time >= state.scene.take.frames - 1) goTo(0);
  cancelAnimationFrame(nextTick);
  nextTick = requestAnimationFrame(tick);
}

/** @param {number} frames */
export const stepBy = (frames) => stopAt(currentFrame() + frames);

/** @returns {View} */
export function playerView() {
  const play = byId("play");
  const scrubber = byId("scrubber", HTMLInputElement);
  play.onclick = togglePlay;
  byId("back").onclick = () => stepBy(-1);
  byId("forward").onclick = () => stepBy(1);
  scrubber.oninput = () => stopAt(scrubber.valueAsNumber);
  return () => {
    const { fps, frames } = state.scene.take;
    play.ariaLabel = state.playing ? "Pause" : "Play";
    scrubber.max = `${frames - 1}`;
    scrubber.valueAsNumber = currentFrame();
    byId("frame").textContent = `${currentFrame()}`;
    byId("clock").textContent = ` / ${frames - 1} · ${(currentFrame() / fps).toFixed(2)} s`;
  };
}
