// The paths of the feet from above, over the frames that the time axis shows. A long path scrolls with the body.

import { blank, byId, clamp, colour, whenChanged } from "./dom.js";
import { drawFootprints } from "./footprints.js";
import { caption, strokeAs, traceThrough } from "./pen.js";
import { currentLabels, redraw, shownVersions, state, stopAt } from "./state.js";
import { PARTS, markAt, turned } from "./take.js";
import { initials, roundStep } from "./words.js";

const MOST_POINTS_IN_A_PATH = 1500;
const MAP_MARGIN = 26;
/** Unless the whole path is asked for: across more than this, in metres of the reference body, a trail is too small. */
const WIDEST_MAP = 3;
const SECONDS_NEAR = 4;

/** @typedef {{scale: number, isWhole: boolean, pixelOf: (point: Vector) => Pixel}} PathMap */

/** @param {boolean} isWhole */
function spanOnMap(isWhole) {
  const reach = isWhole ? Infinity : SECONDS_NEAR * state.scene.take.fps;
  const { start, end } = state.window;
  const time = clamp(state.time, start, end);
  return { start: Math.floor(Math.max(start, time - reach)), end: Math.ceil(Math.min(end, time + reach)) };
}

/** @param {boolean} isWhole */
function framesOnMap(isWhole) {
  const { start: first, end } = spanOnMap(isWhole);
  const stride = Math.ceil((end - first) / MOST_POINTS_IN_A_PATH);
  return Array.from({ length: Math.ceil((end - first) / stride) }, (_, i) => first + i * stride);
}

/**
 * Turns the paths to lie along the picture, and gives the map at any time.
 * @type {(width: number, height: number, wantsWhole: boolean) => (time: number) => PathMap}
 */
function fitMap(width, height, wantsWhole) {
  const { take, versions } = state.scene;
  const frames = framesOnMap(true);
  const marks = take.feet.flatMap((foot) => PARTS.map((part) => foot.marks[part]));
  const points = marks.flatMap((mark) => frames.map((frame) => markAt(versions[0], mark, frame)));
  const [from, to] = [frames[0], frames[frames.length - 1]].map((frame) => markAt(versions[0], 0, frame));
  const angle = Math.atan2(to[2] - from[2], to[0] - from[0]) + (height > width ? Math.PI / 2 : 0);
  const laid = points.map((point) => turned(point, angle));
  const [across, down] = [0, 2].map((axis) => {
    const low = laid.reduce((least, point) => Math.min(least, point[axis]), Infinity);
    const high = laid.reduce((most, point) => Math.max(most, point[axis]), -Infinity);
    const room = Math.max((axis === 0 ? width : height) - 2 * MAP_MARGIN, 1);
    return { centre: (low + high) / 2, size: Math.max(high - low, 0.6 * take.size), room };
  });
  const toFit = Math.min(across.room / across.size, down.room / down.size);
  const scale = wantsWhole ? toFit : Math.max(toFit, Math.max(across.room, down.room) / (WIDEST_MAP * take.size));
  return (time) => {
    const hips = turned(markAt(versions[0], 0, time), angle);
    const [left, top] = [across, down].map(({ centre, size, room }, i) => {
      const slack = Math.max(size - room / scale, 0) / 2;
      return clamp(hips[2 * i], centre - slack, centre + slack);
    });
    /** @type {(point: Vector) => Pixel} */
    const pixelOf = (point) => {
      const [x, , z] = turned(point, angle);
      return [width / 2 + (x - left) * scale, height / 2 + (z - top) * scale];
    };
    return { scale, isWhole: scale === toFit, pixelOf };
  };
}

/** @type {(pen: CanvasRenderingContext2D, scale: number, bottom: number) => void} */
function drawScaleBar(pen, scale, bottom) {
  const metres = roundStep(36 / scale);
  pen.fillStyle = colour("muted");
  pen.fillRect(12, bottom - 14, metres * scale, 1.5);
  const text = metres < 1 ? `${Number((metres * 100).toPrecision(1))} cm` : `${metres} m`;
  caption(pen, text, [18 + metres * scale, bottom - 10]);
}

/** @type {(canvas: HTMLCanvasElement, map: PathMap) => void} */
function drawPaths(canvas, { scale, isWhole, pixelOf }) {
  const { pen, height } = blank(canvas);
  const { feet, size } = state.scene.take;
  const frames = framesOnMap(isWhole);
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
  const width = clamp(0.04 * size * scale, 4, 9);
  for (const version of shownVersions()) drawFootprints(pen, version, spanOnMap(isWhole), pixelOf, width);
  drawScaleBar(pen, scale, height);
}

/** @returns {View} */
export function overheadView() {
  const paths = byId("paths", HTMLCanvasElement);
  const canvas = byId("overhead", HTMLCanvasElement);
  const whole = byId("whole", HTMLInputElement);
  const fitted = () => fitMap(paths.clientWidth, paths.clientHeight, whole.checked);
  let mapAt = fitted();
  let map = mapAt(state.time);
  const framing = () => [state.scene, state.window, whole.checked];
  const fit = whenChanged(paths, framing, () => (mapAt = fitted()));
  const drawMap = whenChanged(
    paths,
    () => [mapAt, map.isWhole || state.time, state.layout, currentLabels()],
    () => drawPaths(paths, map),
  );
  whole.onchange = redraw;
  /** @type {(mark: number, time: number) => Pixel} */
  const pixelAt = (mark, time) => map.pixelOf(markAt(shownVersions().slice(-1)[0], mark, time));
  canvas.onclick = ({ offsetX, offsetY }) => {
    const frames = framesOnMap(map.isWhole);
    const distances = frames.map((frame) => {
      const toes = state.scene.take.feet.map(({ marks }) => pixelAt(marks.toe, frame));
      return Math.min(...toes.map(([x, y]) => Math.hypot(x - offsetX, y - offsetY)));
    });
    stopAt(frames[distances.indexOf(Math.min(...distances))]);
  };
  return () => {
    fit();
    map = mapAt(state.time);
    drawMap();
    const { pen } = blank(canvas);
    for (const [foot, { name, marks }] of state.scene.take.feet.entries()) {
      const [heel, toe] = PARTS.map((part) => pixelAt(marks[part], state.time));
      pen.beginPath();
      traceThrough(pen, [heel, toe]);
      pen.strokeStyle = colour("ink");
      pen.lineWidth = 3;
      pen.stroke();
      if (foot === state.lane.foot) caption(pen, initials(name), [toe[0], toe[1] - 12], "center");
    }
  };
}
