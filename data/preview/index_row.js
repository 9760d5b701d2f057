// One take in the index.

import { blank, element } from "./dom.js";
import { drawTrail } from "./pen.js";
import {
  counted,
  inCentimetres,
  measureText,
  outcomeText,
  reasonText,
  spaced,
  takeLabel,
  warningText,
} from "./words.js";

/** In CSS pixels, each of which is two of the units that thumbnail.h counts in. */
const THUMBNAIL = { width: 180, height: 60, pixelsPerUnit: 0.5 };
const NO_TAKES = "Every take was skipped";

/** @param {TakeSummary} take A page of release 0.1 has no outcome. */
export const wasCleaned = ({ outcome, after }) => Boolean(outcome) || after !== null;

/** @param {TakeSummary} take */
function thumbnail(take) {
  const { prints = [] } = take;
  const canvas = element("canvas", { role: "img", ariaLabel: counted(prints.length, "footprint") });
  const { pen } = blank(canvas, THUMBNAIL.width, THUMBNAIL.height);
  /** @type {(print: number[], at: number) => Pixel[]} */
  const track = (print, at) =>
    [at, at + 2].map((x) => [print[x] * THUMBNAIL.pixelsPerUnit, print[x + 1] * THUMBNAIL.pixelsPerUnit]);
  for (const print of prints) drawTrail(pen, track(print, 0), "before", "toe", 4);
  for (const print of wasCleaned(take) ? prints : []) drawTrail(pen, track(print, 4), "after", "toe", 4);
  return canvas;
}

/** @type {(className: string, ...content: (Node | string)[]) => HTMLElement} */
const cell = (className, ...content) => element("td", { className }, ...content);

/** @type {(text: string, title?: string) => HTMLElement} */
const tag = (text, title = "") => element("span", { className: "tag", title }, text);

/** @type {(row: IndexRow, href: string) => HTMLElement} */
function nameCell({ name, link, rows = [], take }, href) {
  const detail = take && rows.length !== 1 ? [element("div", { className: "hint" }, takeLabel(take))] : [];
  return cell("name", link ? element("a", { href }, name) : element("span", {}, name), ...detail);
}

/** @param {IndexRow} row All the words that it shows, and the codes of its reason and warnings. */
export function wordsOf({ name, status, link, message = NO_TAKES, take }) {
  if (!take) return [name, link ? "" : status, message];
  const { outcome = "", reason = "", motion = "", warnings = {}, corrected } = take;
  const codes = Object.keys(warnings);
  const shown = [outcomeText(outcome), reasonText(reason), spaced(motion), ...codes.map(warningText)];
  return [name, takeLabel(take), ...shown, corrected ? "corrected" : "", reason, ...codes];
}

/** @type {(row: IndexRow, href: string) => HTMLElement} `href` leads to its page. */
export function rowElement(row, href) {
  const { status, take, message = NO_TAKES } = row;
  if (!take) {
    const reason = element("td", { className: "message", colSpan: 6 }, row.link ? "" : tag(status), " ", message);
    return element("tr", { className: row.link ? "excluded" : status }, nameCell(row, href), reason);
  }
  const { outcome = "", reason = "", motion = "", warnings = {} } = take;
  const tags = Object.entries(warnings).map(([code, count]) =>
    tag(warningText(code) + (count > 1 ? ` ×${count}` : ""), code),
  );
  const [before, after] = [take.before, take.after].map((support) => measureText(support, inCentimetres));
  return element(
    "tr",
    { className: status },
    nameCell(row, href),
    cell("prints", thumbnail(take)),
    cell("outcome", outcomeText(outcome), element("div", { className: "hint" }, reasonText(reason))),
    cell(wasCleaned(take) ? "number" : "number left", before),
    wasCleaned(take) ? cell("number left after-slide", after) : cell("after-slide"),
    cell("motions", spaced(motion)),
    cell("codes", ...(take.corrected ? [tag("corrected")] : []), ...tags),
  );
}
