// One clip in the index.

import { blank, element } from "./dom.js";
import { smear } from "./pen.js";
import { counted, inCentimetres, spaced, takeLabel } from "./words.js";

/** In CSS pixels, each of which is two of the units that thumbnail.h counts in. */
const THUMBNAIL = { width: 180, height: 60, pixelsPerUnit: 0.5 };

/** @param {WorstTake} take */
function thumbnail({ prints, after }) {
  const canvas = element("canvas", { role: "img", ariaLabel: counted(prints.length, "footprint") });
  const { pen } = blank(canvas, THUMBNAIL.width, THUMBNAIL.height);
  /** @type {(print: number[], at: number) => Pixel[]} */
  const track = (print, at) =>
    [at, at + 2].map((x) => [print[x] * THUMBNAIL.pixelsPerUnit, print[x + 1] * THUMBNAIL.pixelsPerUnit]);
  for (const print of prints) smear(pen, track(print, 0), "before", "toe", 4);
  for (const print of after === null ? [] : prints) smear(pen, track(print, 4), "after", "toe", 4);
  return canvas;
}

/** @type {(className: string, ...content: (Node | string)[]) => HTMLElement} */
const cell = (className, ...content) => element("td", { className }, ...content);

/** @param {string} text */
const tag = (text) => element("span", { className: "tag" }, text);

/** @param {IndexRow} row */
function nameCell({ name, link, takes = 0, worst }) {
  if (!link) return cell("name", element("span", {}, name));
  if (!worst || takes < 2) return cell("name", element("a", { href: link }, name));
  const detail = element("div", { className: "hint" }, `Worst of ${counted(takes, "take")}: ${takeLabel(worst)}`);
  return cell("name", element("a", { href: `${link}#take=${worst.place}` }, name), detail);
}

/** @param {IndexRow} row */
export function rowElement(row) {
  const { status, worst, message = "Every take was left as it is", motions = [], warnings = {} } = row;
  if (!worst) {
    const reason = element("td", { className: "message", colSpan: 5 }, row.link ? "" : tag(status), " ", message);
    return element("tr", { className: row.link ? "excluded" : status }, nameCell(row), reason);
  }
  const codes = Object.entries(warnings).map(([code, count]) => tag(count > 1 ? `${code} ×${count}` : code));
  return element(
    "tr",
    { className: status },
    nameCell(row),
    cell("prints", thumbnail(worst)),
    cell(worst.after === null ? "number left" : "number", inCentimetres(worst.before)),
    worst.after === null ? cell("after-slide") : cell("number left after-slide", inCentimetres(worst.after)),
    cell("motions", motions.map(spaced).join(", ")),
    cell("codes", ...codes),
  );
}
