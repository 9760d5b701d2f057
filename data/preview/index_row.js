// One take in the index.

import { blank, element } from "./dom.js";
import { smear } from "./pen.js";
import { capitalised, counted, inCentimetres, reasonText, spaced, takeLabel } from "./words.js";

/** In CSS pixels, each of which is two of the units that thumbnail.h counts in. */
const THUMBNAIL = { width: 180, height: 60, pixelsPerUnit: 0.5 };

/** @param {TakeSummary} take */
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
function nameCell({ name, link, rows = [], take }) {
  if (!link) return cell("name", element("span", {}, name));
  if (!take || rows.length === 1) return cell("name", element("a", { href: link }, name));
  const detail = element("div", { className: "hint" }, takeLabel(take));
  return cell("name", element("a", { href: `${link}#take=${take.place}` }, name), detail);
}

/** @param {IndexRow} row */
export function rowElement(row) {
  const { status, take, message = "Every take was left as it is" } = row;
  if (!take) {
    const reason = element("td", { className: "message", colSpan: 6 }, row.link ? "" : tag(status), " ", message);
    return element("tr", { className: row.link ? "excluded" : status }, nameCell(row), reason);
  }
  const { outcome = "", reason = "", motion = "", warnings = {} } = take;
  const codes = Object.entries(warnings).map(([code, count]) => tag(count > 1 ? `${code} ×${count}` : code));
  return element(
    "tr",
    { className: status },
    nameCell(row),
    cell("prints", thumbnail(take)),
    cell("outcome", capitalised(outcome), element("div", { className: "hint" }, reasonText(reason))),
    cell(take.after === null ? "number left" : "number", inCentimetres(take.before)),
    take.after === null ? cell("after-slide") : cell("number left after-slide", inCentimetres(take.after)),
    cell("motions", spaced(motion)),
    cell("codes", ...(take.corrected ? [tag("corrected")] : []), ...codes),
  );
}
