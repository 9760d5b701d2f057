import { drawTrail } from "./pen.js";
import { currentLabels, state } from "./state.js";
import { sitesOf, lanesOf, markAt, spansIn } from "./take.js";

const MOST_POINTS_IN_A_PRINT = 60;

/**
 * Draws the tracks that planted points leave during `frames`.
 * @param {CanvasRenderingContext2D} pen
 * @param {Version} version
 * @param {Span} frames
 * @param {(point: Vector) => Pixel | null} pixelOf
 * @param {number} width
 */
export function drawFootprints(pen, version, frames, pixelOf, width) {
  for (const { foot, part, mark } of lanesOf(state.scene.take)) {
    const lowest = sitesOf(state.scene.take)[foot].marks.toe ?? mark;
    for (const { start, end } of spansIn(currentLabels()[foot][part] ?? [], frames)) {
      const last = Math.min(end, frames.end) - 1;
      const stride = Math.ceil((end - start) / MOST_POINTS_IN_A_PRINT);
      const times = Array.from({ length: Math.ceil((last - start) / stride) }, (_, i) => start + i * stride);
      // A print lies flat, where the toe is lowest. A heel is the ankle joint, well above the sole.
      const ground = Math.min(...[...times, last].map((frame) => version.marks[lowest][1][frame]));
      const track = [...times, last].map((frame) => {
        const [x, , z] = markAt(version, mark, frame);
        return pixelOf([x, ground, z]);
      });
      const seen = track.filter((pixel) => pixel !== null);
      drawTrail(pen, seen, version.look, part, part === "toe" ? width : width * 0.7);
    }
  }
}
