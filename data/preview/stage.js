// The skeleton in 3D, over a grid.

import { Camera } from "./camera.js";
import { blank, byId, clamp, colour, onDrag } from "./dom.js";
import { drawFootprints } from "./footprints.js";
import { caption, drawTrail, strokeAs, traceThrough } from "./pen.js";
import { currentFrame, currentLabels, redraw, shownVersions, state } from "./state.js";
import { sitesOf, lanesOf, markAt, spanAt } from "./take.js";
import { capitalised, initials, roundStep } from "./words.js";

/** @typedef {ReturnType<Camera["lens"]>} Lens */

const GRID_CELLS = 12;
const SECONDS_OF_FOOTPRINTS = 6;
const RADIANS_PER_PIXEL = 0.008;
/** @type {Record<string, number[]>} In pixels of a drag. The digits lie as on a number pad, as in Blender. */
const ORBIT_KEYS = { 4: [20, 0], 6: [-20, 0], 8: [0, 12], 2: [0, -12] };
/** @type {Record<string, string>} */
const DIGIT_OF_ARROW = { ArrowLeft: "4", ArrowRight: "6", ArrowUp: "8", ArrowDown: "2" };
const ZOOM_STEP = 1.25;

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, from: Vector, to: Vector) => void} */
function addLine(pen, { pixelOf }, from, to) {
  const [first, second] = [pixelOf(from), pixelOf(to)];
  if (first && second) traceThrough(pen, [first, second]);
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, cell: number) => void} */
function drawGrid(pen, lens, cell) {
  const shades = 6;
  const [centreX, , centreZ] = lens.target.map((value) => value / cell);
  /** @type {number[][][]} Corners, by how far out they are. */
  const rings = Array.from({ length: shades }, () => []);
  for (let x = Math.floor(centreX) - GRID_CELLS; x <= centreX + GRID_CELLS; x++) {
    for (let z = Math.floor(centreZ) - GRID_CELLS; z <= centreZ + GRID_CELLS; z++) {
      rings[Math.floor((shades * Math.hypot(x - centreX, z - centreZ)) / GRID_CELLS)]?.push([x * cell, z * cell]);
    }
  }
  pen.strokeStyle = colour("grid");
  pen.lineWidth = 1;
  pen.lineCap = "butt";
  rings.forEach((corners, ring) => {
    pen.globalAlpha = 1 - ring / shades;
    pen.beginPath();
    for (const [x, z] of corners) {
      addLine(pen, lens, [x, 0, z], [x + cell, 0, z]);
      addLine(pen, lens, [x, 0, z], [x, 0, z + cell]);
    }
    pen.stroke();
  });
  pen.globalAlpha = 1;
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, version: Version, width: number) => void} */
function drawBones(pen, lens, version, width) {
  const { marks } = state.scene.take;
  // The leg that is plotted stands out, which also tells left from right.
  for (const isPlotted of [false, true]) {
    pen.beginPath();
    marks.forEach(({ from, leg }, mark) => {
      if (from >= 0 && (leg === state.lane.foot) === isPlotted) {
        addLine(pen, lens, markAt(version, from, state.time), markAt(version, mark, state.time));
      }
    });
    strokeAs(pen, version.look, width * (isPlotted ? 1 : 0.62) * (version.look === "before" ? 0.8 : 1));
  }
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, version: Version, width: number) => void} */
function drawJoints(pen, lens, version, width) {
  pen.beginPath();
  for (const mark of version.marks.keys()) {
    const pixel = lens.pixelOf(markAt(version, mark, state.time));
    if (pixel) pen.roundRect(pixel[0] - width / 2, pixel[1] - width / 2, width, width, width / 2);
  }
  pen.fillStyle = colour(version.look);
  pen.fill();
}

/**
 * It shows how far above the ground the legs are.
 * @type {(pen: CanvasRenderingContext2D, lens: Lens, version: Version, width: number) => void}
 */
function drawShadow(pen, lens, version, width) {
  /** @type {(mark: number) => Vector} */
  const under = (mark) => /** @type {Vector} */ (markAt(version, mark, state.time).with(1, 0));
  pen.beginPath();
  state.scene.take.marks.forEach(({ from, leg }, mark) => leg >= 0 && addLine(pen, lens, under(from), under(mark)));
  pen.strokeStyle = colour("shadow");
  pen.lineCap = "round";
  pen.lineWidth = width;
  pen.stroke();
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, version: Version, width: number) => void} */
function drawPlanted(pen, lens, version, width) {
  for (const { foot, part, mark } of lanesOf(state.scene.take)) {
    const pixel = lens.pixelOf(markAt(version, mark, state.time));
    if (pixel && spanAt(currentLabels()[foot][part] ?? [], currentFrame())) {
      drawTrail(pen, [pixel], version.look, part, width);
    }
  }
}

/** @type {(pen: CanvasRenderingContext2D, lens: Lens, versions: Version[]) => void} */
function drawFigures(pen, lens, versions) {
  const { fps, size } = state.scene.take;
  const width = clamp(0.022 * size * lens.pixelsPerMetre, 3, 6);
  const end = currentFrame() + 1;
  const past = { start: end - SECONDS_OF_FOOTPRINTS * fps, end };
  drawShadow(pen, lens, versions[versions.length - 1], 2 * width);
  for (const version of versions) drawFootprints(pen, version, past, lens.pixelOf, 1.5 * width);
  for (const version of versions) {
    drawBones(pen, lens, version, width);
    if (version.look === "after") drawJoints(pen, lens, version, 1.3 * width);
    drawPlanted(pen, lens, version, 2.2 * width);
  }
  const { name, marks } = sitesOf(state.scene.take)[state.lane.foot];
  const pixel = lens.pixelOf(markAt(versions[versions.length - 1], marks.heel ?? marks.contacts ?? 0, state.time));
  if (pixel) caption(pen, initials(name), [pixel[0] - 2 * width - 4, pixel[1] + 4], "right");
}

/** @type {(canvas: HTMLCanvasElement, camera: Camera, cell: number) => void} */
function drawStage(canvas, camera, cell) {
  const { pen, width, height } = blank(canvas);
  const shown = shownVersions();
  const panes = state.layout === "side" ? shown.map((version) => [version]) : [shown];
  panes.forEach((versions, i) => {
    const pane = { left: (i * width) / panes.length, width: width / panes.length, height };
    const lens = camera.lens(state.time, pane);
    pen.save();
    pen.beginPath();
    pen.rect(pane.left, 0, pane.width, height);
    pen.clip();
    drawGrid(pen, lens, cell);
    drawFigures(pen, lens, versions);
    if (panes.length > 1) caption(pen, capitalised(versions[0].look), [pane.left + 12, 20]);
    pen.fillStyle = colour("line");
    if (i > 0) pen.fillRect(pane.left, 0, 1, height);
    pen.restore();
  });
  caption(pen, `Grid ${Number((cell * 100).toPrecision(1))} cm`, [12, height - 10]);
}

/** @type {(canvas: HTMLCanvasElement, camera: () => Camera) => void} */
function steer(canvas, camera) {
  onDrag(canvas, (down) => {
    let last = down;
    const move = (/** @type {PointerEvent} */ event) => {
      const [right, lower] = [event.clientX - last.clientX, event.clientY - last.clientY];
      if (event.shiftKey) camera().pan = [camera().pan[0] + right, camera().pan[1] + lower];
      else camera().orbit(-right * RADIANS_PER_PIXEL, lower * RADIANS_PER_PIXEL);
      last = event;
      redraw();
    };
    return { move };
  });
  const zoom = (/** @type {number} */ steps) => {
    camera().zoomBy(ZOOM_STEP ** steps);
    redraw();
  };
  const onWheel = (/** @type {WheelEvent} */ event) => {
    event.preventDefault();
    zoom(clamp(-event.deltaY / 100, -1, 1));
  };
  canvas.addEventListener("wheel", onWheel, { passive: false });
  byId("nearer").onclick = () => zoom(1);
  byId("further").onclick = () => zoom(-1);
}

/** @returns {View} */
export function stageView() {
  const canvas = byId("stage", HTMLCanvasElement);
  const follow = byId("follow", HTMLInputElement);
  const close = byId("close", HTMLInputElement);
  let camera = new Camera(state.scene, close.checked);
  const hold = () => {
    camera.anchor = follow.checked ? null : camera.aimAt(state.time);
    redraw();
  };
  const reset = () => {
    camera = new Camera(state.scene, close.checked);
    hold();
  };
  follow.onchange = hold;
  close.onchange = () => {
    const { yaw } = camera;
    reset();
    camera.yaw = yaw;
  };
  canvas.ondblclick = reset;
  document.addEventListener("keydown", (event) => {
    const key = (event.target === canvas && DIGIT_OF_ARROW[event.key]) || event.key;
    if (event.ctrlKey || event.metaKey || event.altKey || !(key === "5" || key in ORBIT_KEYS)) return;
    event.preventDefault();
    if (key === "5") reset();
    else camera.orbit(-ORBIT_KEYS[key][0] * RADIANS_PER_PIXEL, ORBIT_KEYS[key][1] * RADIANS_PER_PIXEL);
    redraw();
  });
  steer(canvas, () => camera);
  return () => {
    if (camera.scene !== state.scene) reset();
    drawStage(canvas, camera, roundStep((close.checked ? 0.09 : 0.3) * state.scene.take.size));
  };
}
