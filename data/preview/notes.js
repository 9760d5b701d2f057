// What the page says in words: the facts of a take, and its warnings.

import { placed, scrubOn } from "./axis.js";
import { byId, element, whenChanged } from "./dom.js";
import { lookAt, state } from "./state.js";
import { spansIn } from "./take.js";
import {
  capitalised,
  counted,
  framesText,
  inCentimetres,
  measureText,
  outcomeText,
  reasonText,
  spaced,
  warningText,
} from "./words.js";

/** @type {Record<string, string>} Tooltips, by the name that a fact has on the page. */
const MEANINGS = {
  Support: "Mean sliding speed of the supporting foot",
  Skate: "Mean speed of the toes while they are near the floor",
  Slide: "Mean sliding speed of the toes during contacts",
  "Other parts": "Mean sliding speed of resting hands, knees, elbows and the seat",
  Penetration: "Greatest depth of a foot below the floor",
  "Knee pop": "Greatest angular acceleration of a knee",
  Jerk: "Mean jerk of the toes and heels; lower is smoother",
  "Root moved": "Furthest that cleaning moved the pelvis horizontally",
};

/** @type {(term: string, ...detail: (Node | string)[]) => HTMLElement} */
const fact = (term, ...detail) =>
  element("div", { title: MEANINGS[term] ?? "" }, element("dt", {}, term), element("dd", {}, ...detail));

/** @type {(text: string, frame: number, foot: string) => HTMLElement} */
const frameLink = (text, frame, foot) =>
  element("button", { className: "link", onclick: () => lookAt(frame, foot) }, text);

/** @param {Take} take */
function factsOf({ before, after, changed, outcome, reason, corrected, motion, loop, frames, fps }) {
  const both = after && changed ? [before, after] : [before];
  const { support, worstFrame, worstFoot } = after ?? before;
  /** @type {(key: "support" | "skate" | "slide" | "restSlide" | "penetration" | "pop" | "jerk", unit: string, text?: (value: number) => string) => string} */
  const measure = (key, unit, text = inCentimetres) =>
    both.some((measures) => measures[key] !== null)
      ? `${both.map((measures) => measureText(measures[key], text)).join(" → ")} ${unit}`
      : measureText(null, text);
  const whole = (/** @type {number} */ value) => value.toFixed(0);
  return [
    ...(after ? [fact("Outcome", outcomeText(outcome) + (reason && `: ${reasonText(reason)}`))] : []),
    ...(corrected ? [fact("Contacts", "corrected")] : []),
    fact("Support", measure("support", "cm/s")),
    fact("Skate", measure("skate", "cm/s")),
    fact("Slide", measure("slide", "cm/s")),
    ...(before.restSlide === null ? [] : [fact("Other parts", measure("restSlide", "cm/s"))]),
    fact("Penetration", measure("penetration", "cm")),
    fact("Knee pop", measure("pop", "rad/s²", whole)),
    fact("Jerk", measure("jerk", "m/s³", whole)),
    ...(after && changed ? [fact("Root moved", `${inCentimetres(after.rootMove)} cm`)] : []),
    fact(
      changed ? "Worst slide after" : "Worst slide",
      worstFrame === null
        ? measureText(support, () => "none")
        : frameLink(`frame ${worstFrame}`, worstFrame, worstFoot),
    ),
    fact("Motion", spaced(motion) + (loop ? ", loop" : "")),
    fact("Length", `${(frames / fps).toFixed(1)} s at ${Number(fps.toPrecision(4))} fps`),
  ];
}

/** @param {Warning} warning */
function warningItem(warning) {
  const { code, message, foot, start, end } = warning;
  const where = [spaced(foot), end > start ? framesText(warning) : ""].filter(Boolean).join(", ");
  const place = end > start ? frameLink(capitalised(where), start, foot) : where;
  return element(
    "li",
    {},
    element("span", { className: "tag" }, warningText(code)),
    " ",
    place,
    where ? ": " : "",
    message,
    " ",
    element("code", { className: "hint" }, code),
  );
}

/** @param {ClipData} data */
function drawNotes(data) {
  const { take } = state.scene;
  const warnings = [...data.warnings, ...take.warnings];
  const legs = take.feet.map(({ name, joints }) => fact(capitalised(spaced(name)), joints.join(" › ")));
  byId("facts").replaceChildren(...factsOf(take));
  byId("warnings-title").textContent = warnings.length > 0 ? counted(warnings.length, "warning") : "No warnings";
  byId("warnings").replaceChildren(...warnings.map(warningItem));
  byId("legs").replaceChildren(...legs);
  byId("layout").hidden = byId("legend").hidden = !take.changed;
  byId("alone").textContent = take.changed ? "" : data.cleaned ? "Unchanged" : "Not cleaned";
}

/** @param {HTMLElement} track Warnings that overlap lie one under another. */
function drawWarningBars(track) {
  const timed = state.scene.take.warnings.filter(({ start, end }) => end > start);
  /** @type {number[]} */
  const endsOfLevels = [];
  const bars = timed
    .sort((a, b) => a.start - b.start)
    .flatMap((warning) => {
      const { code, message, foot, start, end } = warning;
      const level = [...endsOfLevels, 0].findIndex((taken) => taken <= start);
      endsOfLevels[level] = end;
      const text = (foot && `${spaced(foot)} foot: `) + warningText(code);
      const bar = element("div", { className: "warning", title: `${code}: ${message}` }, text);
      bar.style.setProperty("--at", `${level}`);
      return spansIn([warning], state.window).map((span) => placed(bar, span));
    });
  track.style.setProperty("--levels", `${Math.max(endsOfLevels.length, 1)}`);
  track.replaceChildren(...bars);
}

/** @type {(data: ClipData) => View[]} */
export function noteViews(data) {
  const track = byId("warning-track");
  scrubOn(track);
  return [
    whenChanged(
      byId("name"),
      () => [state.scene],
      () => drawNotes(data),
    ),
    whenChanged(
      track,
      () => [state.scene, state.window],
      () => drawWarningBars(track),
    ),
  ];
}
