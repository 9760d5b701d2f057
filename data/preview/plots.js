// Speed and height of the current lane's point, and the bend of its knee or elbow.

import { scrubOn, shareOf } from "./axis.js";
import { blank, byId, colour, element, whenChanged } from "./dom.js";
import { contactsOf } from "./edits.js";
import { strokeAs, traceThrough } from "./pen.js";
import { currentFrame, currentLabels, state } from "./state.js";
import { sitesOf, spansIn } from "./take.js";
import { inCentimetres, laneName, roundStep, spaced } from "./words.js";

/**
 * @typedef {object} Plot
 * @property {() => string} title
 * @property {(version: Version) => Float32Array} values
 * @property {number} lag Where in a frame's cell its value belongs. A speed is that toward the next frame.
 * @property {(value: number) => number} warp
 * @property {(low: number, high: number) => [number, string][]} ticks The first and the last are always in view.
 * @property {(value: number) => string} text
 * @property {string} unit
 */

const MILLIMETRE = 0.001;
const PLOT_MARGIN = 7;

/** @type {(low: number, high: number, least: number, text: (value: number) => string) => [number, string][]} */
function evenTicks(low, high, least, text) {
  const step = roundStep(Math.max(high - low, least) / 2.5);
  const first = Math.round(low / step);
  const count = Math.max(Math.floor(high / step) - first, 1) + 1;
  return Array.from({ length: count }, (_, i) => [(first + i) * step, text((first + i) * step)]);
}

/** @param {number} metres In centimetres, to about three digits. */
const briefly = (metres) =>
  Math.abs(metres) < 0.1 ? inCentimetres(metres) : (100 * metres).toFixed(Math.abs(metres) < 1 ? 1 : 0);

const currentSite = () => sitesOf(state.scene.take)[state.lane.foot];

/** "left knee", for the lanes of the left foot and the left knee. */
function bendJointName() {
  const { feet, supports } = state.scene.take;
  const support = supports[state.lane.foot - feet.length];
  const limb = support ? support.name.replace(/_?[a-z]+$/, "") || feet[0].name : currentSite().name;
  return `${spaced(limb)} ${support?.bendJoint ?? "knee"}`;
}

/** @type {Record<string, Plot>} */
const PLOTS = {
  speed: {
    title: () => `${laneName(currentSite().name, state.lane.part)} speed`,
    values: ({ legs }) => legs[state.lane.foot][state.lane.part] ?? new Float32Array(),
    lag: 1,
    // Even below a millimetre a second and logarithmic above, to show both a creep and a swing.
    warp: (speed) => Math.asinh(speed / MILLIMETRE),
    ticks: () => [
      [0, "0"],
      [0.01, "1 cm/s"],
      [0.1, "10 cm/s"],
      [1, "1 m/s"],
    ],
    text: briefly,
    unit: "\u00a0cm/s",
  },
  height: {
    title: () => `${laneName(currentSite().name, state.lane.part)} height`,
    values: ({ marks }) => marks[currentSite().marks[state.lane.part] ?? 0][1],
    lag: 0.5,
    warp: (height) => height,
    ticks: (low, high) => evenTicks(Math.min(low, 0), high, 0.03, (height) => `${Number(inCentimetres(height))} cm`),
    text: briefly,
    unit: "\u00a0cm",
  },
  knee: {
    title: () => `${bendJointName()} bend`,
    values: ({ legs }) => legs[state.lane.foot].knee,
    lag: 0.5,
    warp: (bend) => bend,
    ticks: (low, high) => evenTicks(low, high, 10, (bend) => `${bend}°`),
    text: (bend) => bend.toFixed(1),
    unit: "°",
  },
};

/**
 * The frames to draw a line through: where many share a pixel, the lowest and the highest, so that no spike is lost.
 * @type {(values: Float32Array, width: number) => number[]}
 */
function framesToPlot(values, width) {
  const first = Math.max(Math.floor(state.window.start) - 1, 0);
  const end = Math.min(Math.ceil(state.window.end) + 1, values.length);
  const stride = Math.ceil((end - first) / Math.max(width, 1));
  const frames = [];
  for (let from = first; from < end; from += stride) {
    let [low, high] = [from, from];
    for (let frame = from; frame < Math.min(from + stride, end); frame++) {
      if (values[frame] < values[low]) low = frame;
      if (values[frame] > values[high]) high = frame;
    }
    frames.push(...new Set([Math.min(low, high), Math.max(low, high)]));
  }
  return frames;
}

/** @type {(canvas: HTMLCanvasElement, scale: HTMLElement, plot: Plot) => void} */
function drawPlot(canvas, scale, plot) {
  const { pen, width, height } = blank(canvas);
  const lines = state.scene.versions.map((version) => {
    const values = plot.values(version);
    return { look: version.look, points: framesToPlot(values, width).map((frame) => [frame, values[frame]]) };
  });
  const values = lines.flatMap(({ points }) => points.map(([, value]) => value));
  const ticks = plot.ticks(Math.min(...values), Math.max(...values));
  const low = plot.warp(Math.min(...values, ticks[0][0]));
  const high = plot.warp(Math.max(...values, ticks[ticks.length - 1][0]));
  const yOf = (/** @type {number} */ value) =>
    height - PLOT_MARGIN - ((height - 2 * PLOT_MARGIN) * (plot.warp(value) - low)) / (high - low);

  pen.fillStyle = colour("wash");
  for (const { start, end } of spansIn(contactsOf(state.lane), state.window)) {
    pen.fillRect(width * shareOf(start), 0, width * (shareOf(end) - shareOf(start)), height);
  }
  pen.fillStyle = colour("line");
  for (const [value] of ticks) pen.fillRect(0, Math.round(yOf(value)), width, 1);
  // Before goes on top: where the two agree, its dashes still show.
  for (const { look, points } of lines.reverse()) {
    /** @type {Pixel[]} */
    const line = points.map(([frame, value]) => [width * shareOf(frame + plot.lag), yOf(value)]);
    pen.beginPath();
    traceThrough(pen, line);
    strokeAs(pen, look, look === "before" ? 1.4 : 1.8);
  }
  const marks = ticks.map(([, text]) => element("span", {}, text));
  marks.forEach((mark, i) => (mark.style.top = `${yOf(ticks[i][0])}px`));
  scale.replaceChildren(...marks);
}

/** @type {(id: string, plot: Plot) => View} */
function plotView(id, plot) {
  const [title, reading] = [element("span", { className: "title" }), element("span", { className: "reading" })];
  const canvas = element("canvas", { className: "track", role: "img", ariaLabel: `Plot of ${id}` });
  const label = element("div", { className: "label" }, title, reading);
  const scale = element("div", { className: "scale" });
  byId("plots").append(element("div", { className: "row plot", id }, label, canvas, scale));
  scrubOn(canvas);
  const drawLines = whenChanged(
    canvas,
    () => [state.scene, state.window, state.lane, currentLabels()],
    () => drawPlot(canvas, scale, plot),
  );
  return () => {
    drawLines();
    const now = state.scene.versions.map((version) => plot.text(plot.values(version)[currentFrame()]));
    title.textContent = plot.title();
    reading.textContent = now.join(" → ") + plot.unit;
  };
}

export const plotViews = () => Object.entries(PLOTS).map(([id, plot]) => plotView(id, plot));
