// What the page says in words: the facts of a take, and its warnings.

import { placed, scrubOn } from "./axis.js";
import { byId, element, whenChanged } from "./dom.js";
import { lookAt, state } from "./state.js";
import { spansIn } from "./take.js";
import { capitalised, counted, framesText, inCentimetres, reasonText, spaced } from "./words.js";

/** @type {(term: string, ...detail: (Node | string)[]) => HTMLElement} */
const fact = (term, ...detail) => element("div", {}, element("dt", {}, term), element("dd", {}, ...detail));

/** @type {(text: string, frame: number, foot: string) => HTMLElement} */
const frameLink = (text, frame, foot) =>
  element("button", { className: "link", onclick: () => lookAt(frame, foot) }, text);

/** @param {Take} take */
function factsOf({ before, after, changed, outcome, reason, corrected, motion, loop, frames, fps }) {
  const both = after && changed ? [before, after] : [before];
  const { worstFrame, worstFoot } = after ?? before;
  return [
    ...(after ? [fact("Outcome", spaced(outcome) + (reason && `: ${reasonText(reason)}`))] : []),
    ...(corrected ? [fact("Contacts", "corrected")] : []),
    fact("Support", `${both.map(({ support }) => inCentimetres(support)).join(" → ")} cm/s`),
    fact("Skate", `${both.map(({ skate }) => inCentimetres(skate)).join(" → ")} cm/s`),
    fact("Slide", `${both.map(({ slide }) => inCentimetres(slide)).join(" → ")} cm/s`),
    fact("In the floor", `${both.map(({ penetration }) => inCentimetres(penetration)).join(" → ")} cm`),
    fact("Knee pop", `${both.map(({ pop }) => pop.toFixed(0)).join(" → ")} rad/s²`),
    fact("Jerk", `${both.map(({ jerk }) => jerk.toFixed(0)).join(" → ")} m/s³`),
    ...(after && changed ? [fact("Root moved", `${inCentimetres(after.rootMove)} cm`)] : []),
    fact(
      changed ? "Worst slide after" : "Worst slide",
      worstFrame === null ? "none" : frameLink(`frame ${worstFrame}`, worstFrame, worstFoot),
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
  return element("li", {}, element("span", { className: "tag" }, code), " ", place, where ? ": " : "", message);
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
  byId("alone").textContent = take.changed ? "" : data.cleaned ? "Left as it was" : "Not cleaned";
}

/** @param {HTMLElement} track */
function drawWarningBars(track) {
  const timed = state.scene.take.warnings.filter(({ start, end }) => end > start);
  const bars = spansIn(timed, state.window).map((span) => {
    const { code, message } = /** @type {Warning} */ (span);
    return placed(element("div", { className: "warning", title: `${code}: ${message}` }, code), span);
  });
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
