// The camera belongs to the file's own world, so under a body that runs in place it sees the ground pass.

import { clamp } from "./dom.js";
import { PARTS, groundTransformAt, markAt, turned } from "./take.js";

/** In metres, for legs of the reference length. */
const EYE_DISTANCE = 7;
const NEAREST_DEPTH = 0.5;
/** The camera aims at the mean of where its subject is over this many seconds, each way. */
const STEADYING = 0.5;
const TAPS = [-1, -0.75, -0.5, -0.25, 0, 0.25, 0.5, 0.75, 1];

/** @type {(points: Vector[], pick: (values: number[]) => number) => Vector} */
const byAxis = (points, pick) => /** @type {Vector} */ ([0, 1, 2].map((axis) => pick(points.map((p) => p[axis]))));
/** @param {number[]} values */
const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
/** @param {number[]} values */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
/** @param {number[]} values */
const nearlyGreatest = (values) => values.sort((a, b) => a - b)[Math.floor(0.9 * values.length)];

/**
 * The way that the body goes in its first seconds, or else the way that it faces.
 * @param {Scene} scene
 */
function headingOf({ take, versions: [version] }) {
  const [from, to] = [0, 2 * take.fps].map((time) => markAt(version, 0, time));
  if (Math.hypot(to[0] - from[0], to[2] - from[2]) > take.size / 2 || take.feet.length < 2) {
    return Math.atan2(to[0] - from[0], to[2] - from[2]);
  }
  const [left, right] = take.feet.map(({ marks }) => markAt(version, take.marks[take.marks[marks.heel].from].from, 0));
  return Math.atan2(right[2] - left[2], left[0] - right[0]);
}

export class Camera {
  /**
   * @param {Scene} scene
   * @param {boolean} isClose Whether it frames the feet rather than the body.
   */
  constructor(scene, isClose) {
    const { take } = scene;
    this.scene = scene;
    this.subject = isClose ? take.feet.flatMap(({ marks }) => PARTS.map((p) => marks[p])) : [...take.marks.keys()];
    // From its right, and a little ahead.
    this.yaw = headingOf(scene) - 1.15;
    this.pitch = isClose ? 0.42 : 0.26;
    this.zoom = 1;
    this.pan = [0, 0];
    /** @type {Vector | null} Where it aims while it does not follow. */
    this.anchor = null;
    this.extent = this.measure();
  }

  /** @param {number} time */
  subjectAt(time) {
    const { x, z, turn } = groundTransformAt(this.scene, time);
    return this.subject.map((mark) => {
      const point = markAt(this.scene.versions[this.scene.versions.length - 1], mark, time);
      return turned([point[0] - x, point[1], point[2] - z], -turn);
    });
  }

  /** @param {number} time */
  aimAt(time) {
    const { fps, frames, groundMoves } = this.scene.take;
    // Near the ends the mean takes in less, or it would fall behind a body that travels.
    const reach = Math.min(STEADYING * fps, groundMoves ? Infinity : Math.min(time, frames - 1 - time));
    const centres = TAPS.map((tap) => byAxis(this.subjectAt(time + tap * reach), middle));
    return byAxis(centres, mean);
  }

  /** Half the width and half the height that hold the subject at most times. */
  measure() {
    const samples = 40;
    const { frames, size } = this.scene.take;
    const extents = Array.from({ length: samples }, (_, i) => {
      const time = ((frames - 1) * i) / (samples - 1);
      const [x, y, z] = this.aimAt(time);
      const points = this.subjectAt(time);
      return [
        Math.max(...points.map((point) => Math.hypot(point[0] - x, point[2] - z))),
        Math.max(...points.map((point) => Math.abs(point[1] - y))),
      ];
    });
    return [0, 1].map((axis) => 1.1 * nearlyGreatest(extents.map((extent) => extent[axis])) + 0.14 * size);
  }

  /** @type {(yaw: number, pitch: number) => void} */
  orbit(yaw, pitch) {
    this.yaw += yaw;
    this.pitch = clamp(this.pitch + pitch, 0, Math.PI / 2);
  }

  /** @param {number} factor */
  zoomBy(factor) {
    this.zoom = clamp(this.zoom * factor, 0.15, 20);
  }

  /**
   * @param {number} time
   * @param {{left: number, width: number, height: number}} pane
   */
  lens(time, { left, width, height }) {
    const { size } = this.scene.take;
    const ground = groundTransformAt(this.scene, time);
    const [x, y, z] = turned(this.anchor ?? this.aimAt(time), ground.turn);
    /** @type {Vector} */
    const target = [x + ground.x, y, z + ground.z];
    const pixelsPerMetre = (this.zoom * Math.min(width / this.extent[0], height / this.extent[1])) / 2;
    const distance = EYE_DISTANCE * size;
    const [cosine, sine] = [Math.cos(this.pitch), Math.sin(this.pitch)];
    /** @type {(point: Vector) => Pixel | null} Null behind the camera. */
    const pixelOf = (point) => {
      const [across, up, toward] = turned(
        [point[0] - target[0], point[1] - target[1], point[2] - target[2]],
        -this.yaw - ground.turn,
      );
      const depth = distance - toward * cosine - up * sine;
      const scale = (pixelsPerMetre * distance) / depth;
      if (depth < NEAREST_DEPTH * size) return null;
      return [
        left + width / 2 + this.pan[0] + across * scale,
        height / 2 + this.pan[1] - (up * cosine - toward * sine) * scale,
      ];
    };
    return { target, pixelsPerMetre, pixelOf };
  }
}
