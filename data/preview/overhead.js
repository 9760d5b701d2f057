// The paths of the feet from above, over the frames that the time axis shows.

import { blank, byId, clamp, colour, whenChanged } from "./dom.js";
import { drawFootprints } from "./footprints.js";
import { caption, strokeAs, traceThrough } from "./pen.js";
import { currentLabels, shownVersions, state, stopAt } from "./state.js";
import { PARTS, markAt, turned } from "./take.js";
import { initials, roundStep } from "./words.js";

const MOST_POINTS_IN_A_PATH = 1500;
const MAP_MARGIN = 26;

function framesOnMap() {
  const [first, end] = [Math.floor(state.window.start), Math.ceil(state.window.end)];
  const stride = Math.ceil((end - first) / MOST_POINTS_IN_A_PATH);
  return Array.from({ length: Math.ceil((end - first) / stride) }, (_, i) => first + i * stride);
}

/**
 * Turns and scales the paths to be as large as they can.
 * @type {(width: number, height: number) => {scale: number, pixelOf: (point: Vector) => Pixel}}
 */
function fitMap(width, height) {
  const { take, versions } = state.scene;
  const frames = framesOnMap();
  const marks = take.feet.flatMap((foot) => PARTS.map((part) => foot.marks[part]));
  const points = marks.flatMap((mark) => frames.map((frame) => markAt(versions[0], mark, frame)));
  const [from, to] = [frames[0], frames[frames.length - 1]].map((frame) => markAt(versions[0], 0, frame));
  const angle = Math.atan2(to[2] - from[2], to[0] - from[0]) + (height > width ? Math.PI / 2 : 0);
  const laid = points.map((point) => turned(point, angle));
  const [across, down] = [0, 2].map((axis) => {
    const low = laid.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = laid.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    return { centre: (low + high) / 2, size: Math.max(high - low, 0.6 * take.size) };
  });
  const scale = Math.max(Math.min((width - 2 * MAP_MARGIN) / across.size, (height - 2 * MAP_MARGIN) / down.size), 1e-9);
  /** @type {(point: Vector) => Pixel} */
  const pixelOf = (point) => {
    const [x, , z] = turned(point, angle);
    return [width / 2 + (x - across.centre) * scale, height / 2 + (z - down.centre) * scale];
  };
  return { scale, pixelOf };
}

/** @type {(pen: CanvasRenderingContext2D, scale: number, bottom: number) => void} */
function drawScaleBar(pen, scale, bottom) {
  const metres = roundStep(36 / scale);
  pen.fillStyle = colour("muted");
  pen.fillRect(12, bottom - 14, metres * scale, 1.5);
  const text = metres < 1 ? `${Number((metres * 100).toPrecision(1))} cm` : `${metres} m`;
  caption(pen, text, [18 + metres * scale, bottom - 10]);
}

/** @type {(canvas: HTMLCanvasElement, map: ReturnType<typeof fitMap>) => void} */
function drawPaths(canvas, { scale, pixelOf }) {
  const { pen, height } = blank(canvas);
  const { feet, size } = state.scene.take;
  const frames = framesOnMap();
  pen.globalAlpha = 0.55;
  for (const version of shownVersions()) {
    pen.beginPath();
    for (const { marks } of feet) {
      const path = frames.map((frame) => pixelOf(markAt(version, marks.toe, frame)));
      traceThrough(pen, path);
    }
    strokeAs(pen, version.look, 1);
  }
  pen.globalAlpha = 1;
  const shown = { start: Math.floor(state.window.start), end: Math.ceil(state.window.end) };
  const width = clamp(0.04 * size * scale, 4, 9);
  for (const version of shownVersions()) drawFootprints(pen, version, shown, pixelOf, width);
  drawScaleBar(pen, scale, height);
}

/** @returns {View} */
export function overheadView() {
  const paths = byId("paths", HTMLCanvasElement);
  const canvas = byId("overhead", HTMLCanvasElement);
  let map = fitMap(paths.clientWidth, paths.clientHeight);
  const drawMap = whenChanged(
    paths,
    () => [state.scene, state.window, state.layout, currentLabels()],
    () => drawPaths(paths, (map = fitMap(paths.clientWidth, paths.clientHeight))),
  );
  /** @type {(mark: number, time: number) => Pixel} */
  const pixelAt = (mark, time) => map.pixelOf(markAt(shownVersions().slice(-1)[0], mark, time));
  canvas.onclick = ({ offsetX, offsetY }) => {
    const distances = framesOnMap().map((frame) => {
      const toes = state.scene.take.feet.map(({ marks }) => pixelAt(marks.toe, frame));
      return Math.min(...toes.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY)));
    });
    stopAt(framesOnMap()[distances.indexOf(Math.min(...distances))]);
  };
  return () => {
    drawMap();
    const { pen } = blank(canvas);
    for (const { name, marks } of state.scene.take.feet) {
      const [heel, toe] = PARTS.map((part) => pixelAt(marks[part], state.time));
      pen.beginPath();
      traceThrough(pen, [heel, toe]);
      pen.strokeStyle = colour("ink");
      pen.lineWidth = 3;
      pen.stroke();
      caption(pen, initials(name), [toe[0], toe[1] - 10], "center");
    }
  };
}
