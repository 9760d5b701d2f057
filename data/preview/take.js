// Unpacks a take, as series.h and packing.h lay it out, and reads points from it.

import { clamp } from "./dom.js";

/** @type {FootPart[]} */
export const PARTS = ["heel", "toe"];

/** @type {(take: Take) => Holder[]} */
export const holdersOf = ({ feet, supports }) => [...feet, ...supports];

/** @type {(holder: Labels) => Part[]} */
export const partsOf = (holder) => (holder.contacts ? ["contacts"] : PARTS);

/** @type {(holder: Labels, spansOf: (part: Part) => Span[]) => Labels} */
export const labelsBy = (holder, spansOf) => Object.fromEntries(partsOf(holder).map((part) => [part, spansOf(part)]));

/** @type {(take: Take) => (Lane & {mark: number})[]} */
export const lanesOf = (take) =>
  holdersOf(take).flatMap((holder, foot) =>
    partsOf(holder).map((part) => ({ foot, part, mark: holder.marks[part] ?? 0 })),
  );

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
  take.marks.forEach(({ from }, mark) => marks[from]?.forEach((values, axis) => addTo(marks[mark][axis], values)));
  if (before) {
    const earlier = [...before.marks.flat(), ...before.legs.flatMap(Object.values)];
    [...marks.flat(), ...legs.flatMap(Object.values)].forEach((values, i) => addTo(values, earlier[i]));
  }
  // A version that stands alone is drawn boldly.
  return { look: take.changed && !before ? "before" : "after", marks, legs };
}

/**
 * Its speed along the ground, over about a thirtieth of a second since the marks are rounded, and the bend of its limb.
 * @type {(take: Take, version: Version, support: Support) => Version["legs"][number]}
 */
function seriesOfSupport({ fps, frames }, version, { marks, limb }) {
  const stride = clamp(Math.round(fps / 30), 1, Math.max(frames - 1, 1));
  const [x, , z] = version.marks[marks.contacts];
  const contacts = x.map((_, frame) => {
    const from = clamp(frame, 0, frames - 1 - stride);
    return frames > 1 ? (Math.hypot(x[from + stride] - x[from], z[from + stride] - z[from]) * fps) / stride : 0;
  });
  const knee = x.map((_, frame) => {
    const [top, middle, end] = limb.map((mark) => markAt(version, mark, frame));
    const [upper, lower] = [middle.map((value, i) => value - top[i]), end.map((value, i) => value - middle[i])];
    const cosine = upper.reduce((sum, value, i) => sum + value * lower[i], 0) / Math.hypot(...upper) / Math.hypot(...lower);
    return (Math.acos(clamp(cosine || 0, -1, 1)) * 180) / Math.PI;
  });
  return { contacts, knee };
}

/** @type {(take: Take, place: number) => Promise<Scene>} */
export async function unpack(take, place) {
  const next = seriesReader(await inflate(take.series), take.frames);
  const versions = [readVersion(take, next)];
  if (take.changed) versions.push(readVersion(take, next, versions[0]));
  for (const version of versions) version.legs.push(...take.supports.map((one) => seriesOfSupport(take, version, one)));
  const { length, turn } = take.steps;
  return { take, place, versions, carries: take.groundMoves ? [next(length), next(length), next(turn)] : [] };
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
export function carryAt({ carries }, time) {
  if (carries.length === 0) return { x: 0, z: 0, turn: 0 };
  const [x, z, turns] = carries;
  const frame = clamp(Math.floor(time), 0, turns.length - 1);
  const change = turns[Math.min(frame + 1, turns.length - 1)] - turns[frame];
  const turn = turns[frame] + Math.atan2(Math.sin(change), Math.cos(change)) * clamp(time - frame, 0, 1);
  return { x: valueAt(x, time), z: valueAt(z, time), turn };
}

/** @type {(spans: Span[], frame: number) => Span | undefined} */
export const spanAt = (spans, frame) => spans.find(({ start, end }) => start <= frame && frame < end);

/** @type {(spans: Span[], within: Span) => Span[]} */
export const spansIn = (spans, within) => spans.filter(({ start, end }) => end > within.start && start < within.end);
