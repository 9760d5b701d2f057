// The text of names, measures and codes.

import { jsonIn } from "./dom.js";

/** @param {string} name Such as "front_left" or "in_place". */
export const spaced = (name) => name.replaceAll("_", " ");

/** @param {string} text */
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {number} metres Or metres per second. */
export const inCentimetres = (metres) => (Math.abs(metres) < 5e-5 ? 0 : metres * 100).toFixed(2);

/** @type {(value: Measure, text: (value: number) => string) => string} A dash if it could not be measured. */
export const measureText = (value, text) => (value === null ? "–" : text(value));

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {{name: string, character: string}} take */
export const takeLabel = ({ name, character }) => (character ? `${name} / ${character}` : name);

/** @type {Record<string, string>} Those of report/wording.h, for outcomes and reasons. */
const OUTCOME_WORDS = jsonIn("outcome-words");

/** @type {Record<string, string>} */
const WARNINGS = {
  assumed_fps: "frame rate assumed",
  bad_sample: "invalid sample",
  extra_rows: "extra frames in the file",
  file_not_copied: "linked file not copied",
  flags_conflict: "settings conflict",
  fps_ignored: "frame rate setting ignored",
  gap: "joint lost in some frames",
  gave_way: "fix reduced to protect the motion",
  hands_slide: "resting hands slide",
  image_not_copied: "texture not copied",
  implausible_fps: "frame rate looks wrong",
  keys_outside_take: "keys outside the take",
  labels_swapped: "left and right labels exchanged",
  layered_rotation_order: "layers with an unusual rotation order",
  levelled: "tilted camera levelled",
  levels: "floor has several levels",
  loop_not_closed: "loop too far off to close",
  loose_joints: "joints detached from the body",
  made_worse: "slides more than before",
  no_contacts: "no foot contacts",
  no_curves: "contact curves not added",
  not_in_place: "ground speed not applied",
  open_loop: "loop does not close",
  other_model: "may be for another robot model",
  out_of_reach: "leg cannot reach",
  play_rate: "needs a different playback speed",
  pose_limit: "fix reduced to protect the pose",
  positions_added: "position channels added",
  quaternion_order: "unusual quaternion order",
  range_edge: "pose jumps at a range's edge",
  repaired_gap: "gap filled",
  repaired_jitter: "jitter smoothed",
  repaired_pop: "pop repaired",
  repaired_swap: "swapped legs repaired",
  rest_pose_frame: "rest pose frame",
  root_moved: "root moved far",
  single_pose: "single pose",
  slope: "sloping floor",
  stale_array: "other arrays not updated",
  still_slides: "feet still slide",
  stray_key: "stray keyframe",
  stylised_cycle: "stylised cycle not fully locked",
  swapped_legs: "left and right legs swap",
  teleport: "body teleports",
  twin_leg: "duplicate leg bones",
  uneven_travel: "uneven travel speed",
  unity_clip: "Unity clip not found",
  unknown_take: "take not found",
  up_axis_unsure: "up axis uncertain",
};

// Each of these takes a code, as in the report.
/** @param {string} outcome */
export const outcomeText = (outcome) => OUTCOME_WORDS[outcome] ?? "";
/** @param {string} reason */
export const reasonText = (reason) => OUTCOME_WORDS[reason] ?? spaced(reason);
/** @param {string} code */
export const warningText = (code) => WARNINGS[code] ?? spaced(code);

/** @param {Span} span */
export const framesText = ({ start, end }) => (end - start > 1 ? `frames ${start}–${end - 1}` : `frame ${start}`);

/** @type {(site: string, part: Part) => string} "left toe" or "left hand". */
export const laneName = (site, part) => spaced(site) + (part === "contacts" ? "" : ` ${part}`);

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
