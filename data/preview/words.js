// How names and measures read.

/** @param {string} name Such as "front_left" or "in_place". */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} metres Or metres per second. */
export const inCentimetres = (metres) => (Math.abs(metres) < 5e-5 ? 0 : metres * 100).toFixed(2);

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{name: string, character: string}} take */
export const takeLabel = ({ name, character }) => (character ? `${name} / ${character}` : name);

/** @type {Record<string, string>} */
const REASONS = {
  nothing_to_gain: "the feet do not slide",
  airborne: "no foot is on the ground",
  would_harm: "a full fix would harm the pose",
  still_slides: "the feet still slide",
  already_cleaned: "it was cleaned before",
  no_contacts: "no foot is ever planted",
  single_pose: "it is a pose, not a motion",
  implausible_fps: "its frame rate is not believable",
  zero_strength: "the strength is set to 0",
  made_worse: "the chosen solver made it slide more",
};

/** @param {string} reason A code, as in the report. */
export const reasonText = (reason) => REASONS[reason] ?? spaced(reason);

/** @param {Span} span */
export const framesText = ({ start, end }) => (end - start > 1 ? `frames ${start}–${end - 1}` : `frame ${start}`);

/** @param {string} foot "FL" for "front_left". */
export const initials = (foot) => foot.replace(/([^_])[^_]*_?/gu, "$1").toUpperCase();

/**
 * The least of 1, 2, 5, 10 and so on, up or down, that is at least `value`.
 * @param {number} value
 */
export function roundStep(value) {
  const power = 10 ** Math.floor(Math.log10(value));
  return power * ([1, 2, 5].find((step) => step * power >= value) ?? 10);
}
