// Unpacks a take, as series.h and packing.h lay it out, and reads points from it.

import { clamp } from "./dom.js";

/** @type {FootPart[]} */
export const PARTS = ["heel", "toe"];

/** @type {(take: Take) => Site[]} */
export const sitesOf = ({ feet, supports }) => [...feet, ...supports];

/** @type {(site: Labels) => Part[]} */
const partsOf = (site) => (site.contacts ? ["contacts"] : PARTS);

/** @type {(site: Labels, spansOf: (part: Part) => Span[]) => Labels} */
export const labelsBy = (site, spansOf) => Object.fromEntries(partsOf(site).map((part) => [part, spansOf(part)]));

/** @type {(take: Take) => (Lane & {mark: number})[]} */
export const lanesOf = (take) =>
  sitesOf(take).flatMap((site, foot) => partsOf(site).map((part) => ({ foot, part, mark: site.marks[part] ?? 0 })));

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Gives the series one after another, each in its own unit.
 * @param {Uint8Array} bytes
 * @param {number} frames
 */
function seriesReader(bytes, frames) {
  const more = 0x80;
  let at = 0;
  return (/** @type {number} */ step) => {
    const values = new Float32Array(frames);
    for (let frame = 0, value = 0, slope = 0; frame < frames; frame++) {
      let zigzag = 0;
      for (let weight = 1, byte = more; byte >= more; weight *= more) {
        byte = bytes[at++];
        zigzag += (byte % more) * weight;
      }
      slope += zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
      value += slope;
      values[frame] = value * step;
    }
    return values;
  };
}

/** @type {(values: Float32Array, more: Float32Array) => void} */
function addTo(values, more) {
  for (let frame = 0; frame < values.length; frame++) values[frame] += more[frame];
}

/**
 * @param {Take} take
 * @param {(step: number) => Float32Array} next
 * @param {Version} [before] What the series are changes to.
 * @returns {Version}
 */
function readVersion(take, next, before) {
  const { length, speed, bend } = take.steps;
  const marks = take.marks.map(() => [next(length), next(length), next(length)]);
  const legs = take.feet.map(() => ({ heel: next(speed), toe: next(speed), knee: next(bend) }));
  const supports = take.supports.map(() => next(speed));
  take.marks.forEach(({ from }, mark) => marks[from]?.forEach((values, axis) => addTo(marks[mark][axis], values)));
  if (before) {
    const [feet, others] = [before.legs.slice(0, legs.length), before.legs.slice(legs.length)];
    const earlier = [...before.marks.flat(), ...feet.flatMap(Object.values), ...others.map(({ contacts }) => contacts)];
    [...marks.flat(), ...legs.flatMap(Object.values), ...supports].forEach((values, i) => addTo(values, earlier[i]));
  }
  const parts = supports.map((contacts, i) => ({
    contacts,
    knee: bendsOf(take.supports[i].limb.map((mark) => marks[mark])),
  }));
  // A version that stands alone is drawn boldly.
  return { look: take.changed && !before ? "before" : "after", marks, legs: [...legs, ...parts] };
}

/** @param {Float32Array[][]} points The angle from straight at the middle one of three, in degrees. */
function bendsOf([top, middle, end]) {
  return top[0].map((_, frame) => {
    const [x, y, z] = middle.map((values, axis) => values[frame] - top[axis][frame]);
    const [u, v, w] = end.map((values, axis) => values[frame] - middle[axis][frame]);
    return (Math.atan2(Math.hypot(y * w - z * v, z * u - x * w, x * v - y * u), x * u + y * v + z * w) * 180) / Math.PI;
  });
}

/** @type {(take: Take, place: number) => Promise<Scene>} */
export async function unpack(take, place) {
  const next = seriesReader(await inflate(take.series), take.frames);
  const versions = [readVersion(take, next)];
  if (take.changed) versions.push(readVersion(take, next, versions[0]));
  const { length, turn } = take.steps;
  return { take, place, versions, groundTransforms: take.groundMoves ? [next(length), next(length), next(turn)] : [] };
}

/** @type {(values: Float32Array, time: number) => number} */
function valueAt(values, time) {
  const frame = clamp(Math.floor(time), 0, values.length - 1);
  const next = Math.min(frame + 1, values.length - 1);
  return values[frame] + (values[next] - values[frame]) * clamp(time - frame, 0, 1);
}

/** @type {(version: Version, mark: number, time: number) => Vector} */
export function markAt(version, mark, time) {
  const [x, y, z] = version.marks[mark];
  return [valueAt(x, time), valueAt(y, time), valueAt(z, time)];
}

/** @type {(point: Vector, angle: number) => Vector} */
export function turned([x, y, z], angle) {
  return [Math.cos(angle) * x + Math.sin(angle) * z, y, Math.cos(angle) * z - Math.sin(angle) * x];
}

/**
 * Where the file's own world stands on the ground.
 * @type {(scene: Scene, time: number) => {x: number, z: number, turn: number}}
 */
export function groundTransformAt({ groundTransforms }, time) {
  if (groundTransforms.length === 0) return { x: 0, z: 0, turn: 0 };
  const [x, z, turns] = groundTransforms;
  const frame = clamp(Math.floor(time), 0, turns.length - 1);
  const change = turns[Math.min(frame + 1, turns.length - 1)] - turns[frame];
  const turn = turns[frame] + Math.atan2(Math.sin(change), Math.cos(change)) * clamp(time - frame, 0, 1);
  return { x: valueAt(x, time), z: valueAt(z, time), turn };
}

/** @type {(spans: Span[], frame: number) => Span | undefined} */
export const spanAt = (spans, frame) => spans.find(({ start, end }) => start <= frame && frame < end);

/** @type {(spans: Span[], within: Span) => Span[]} */
export const spansIn = (spans, within) => spans.filter(({ start, end }) => end > within.start && start < within.end);
