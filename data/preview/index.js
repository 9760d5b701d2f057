// The index of an output folder. Rows are made as they are scrolled to, so thousands of clips cost little.

import { byId, jsonIn } from "./dom.js";
import { rowElement } from "./index_row.js";
import { capitalised, counted, spaced, takeLabel } from "./words.js";

const ROWS_AT_A_TIME = 60;

/** @type {IndexRow[]} */
const allRows = jsonIn("summary").clips;
const isCleaned = allRows.some(({ worst }) => typeof worst?.after === "number");
const collator = new Intl.Collator("en", { numeric: true });

/** @param {IndexRow} row */
const warningCount = ({ warnings = {} }) => Object.values(warnings).reduce((sum, count) => sum + count, 0);
/** @type {(row: IndexRow, value?: number) => number} Failures are the worst by any measure, and the skipped the best. */
const ranked = ({ status, worst }, value = 0) => (status === "failed" ? Number.MAX_VALUE : worst ? value : -1);

/** @type {Record<string, (row: IndexRow) => number | string>} */
const SORT_KEYS = {
  name: (row) => row.name,
  before: (row) => ranked(row, row.worst?.before),
  after: (row) => ranked(row, row.worst?.after ?? row.worst?.before),
  motion: (row) => row.motions?.join() ?? "",
  warnings: (row) => ranked(row, warningCount(row)),
};

/** @type {Record<string, (row: IndexRow) => boolean>} */
const FILTERS = {
  all: () => true,
  failed: ({ status }) => status === "failed",
  warned: (row) => warningCount(row) > 0,
  skipped: ({ status }) => status === "skipped" || status === "excluded",
};

const search = byId("search", HTMLInputElement);
const show = byId("show", HTMLSelectElement);
const motion = byId("motion", HTMLSelectElement);
const order = { column: isCleaned ? "after" : "before", descending: true };
/** @type {IndexRow[]} */
let listed = [];

/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();

/** @param {IndexRow} row */
function fitsFilter(row) {
  const { name, message = "", worst, warnings = {}, motions = [] } = row;
  const text = folded([name, message, worst ? takeLabel(worst) : "", ...Object.keys(warnings)].join(" "));
  const words = folded(search.value).split(/\s+/);
  return (
    FILTERS[show.value](row) &&
    (motion.value === "" || motions.includes(motion.value)) &&
    words.every((word) => text.includes(word))
  );
}

/** @type {(first: IndexRow, second: IndexRow) => number} */
function compareRows(first, second) {
  const [a, b] = [first, second].map(SORT_KEYS[order.column]);
  const sign = typeof a === "string" ? collator.compare(a, `${b}`) : Math.sign(a - Number(b));
  return order.descending ? -sign : sign;
}

function showMore() {
  const body = byId("rows");
  body.append(...listed.slice(body.childElementCount, body.childElementCount + ROWS_AT_A_TIME).map(rowElement));
  byId("more").hidden = body.childElementCount >= listed.length;
}

function totalsText() {
  const clips = counted(allRows.length, "clip");
  const kinds = Object.entries({ failed: "failed", warned: "with warnings", skipped: "skipped" })
    .map(([filter, text]) => ({ count: allRows.filter(FILTERS[filter]).length, text }))
    .filter(({ count }) => count > 0)
    .map(({ count, text }) => `${count.toLocaleString("en")} ${text}`);
  return listed.length < allRows.length
    ? `${listed.length.toLocaleString("en")} of ${clips}`
    : [clips, ...kinds].join(" · ");
}

function listRows() {
  listed = allRows.filter(fitsFilter).sort(compareRows);
  for (const column of Object.keys(SORT_KEYS)) {
    byId(`by-${column}`).ariaSort = column !== order.column ? null : order.descending ? "descending" : "ascending";
  }
  byId("totals").textContent = totalsText();
  byId("empty").hidden = listed.length > 0;
  byId("rows").replaceChildren();
  showMore();
}

for (const column of Object.keys(SORT_KEYS)) {
  byId(`by-${column}`).onclick = () => {
    order.descending = column === order.column ? !order.descending : column !== "name" && column !== "motion";
    order.column = column;
    listRows();
  };
}
for (const kind of [...new Set(allRows.flatMap(({ motions = [] }) => motions))].sort()) {
  motion.append(new Option(capitalised(spaced(kind)), kind));
}
document.title = "Clips · footplant";
document.body.classList.toggle("uncleaned", !isCleaned);
search.oninput = show.onchange = motion.onchange = listRows;
byId("more").onclick = showMore;
new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && showMore(), {
  rootMargin: "600px",
}).observe(byId("more"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listRows);
// On the way back from a clip, the browser fills the filter in again only after the page has loaded.
addEventListener("pageshow", ({ persisted }) => {
  const isFiltered = () => search.value !== "" || show.selectedIndex > 0 || motion.selectedIndex > 0;
  if (!persisted) setTimeout(() => isFiltered() && listRows());
});
listRows();
