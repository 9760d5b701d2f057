// The index of an output folder. Rows are made as they are scrolled to, so thousands of clips cost little.

import { byId, jsonIn } from "./dom.js";
import { rowElement } from "./index_row.js";
import { capitalised, counted, reasonText, spaced, takeLabel } from "./words.js";

const ROWS_AT_A_TIME = 60;

/** @type {IndexClip[]} */
const allClips = jsonIn("summary").clips;
/** @type {IndexRow[]} */
const allRows = allClips.flatMap((clip) => {
  const takes = clip.rows ?? (clip.worst ? [clip.worst] : []);
  return takes.length > 0 ? takes.map((take) => ({ ...clip, take })) : [clip];
});
const isCleaned = allRows.some(({ take }) => typeof take?.after === "number");
const collator = new Intl.Collator("en", { numeric: true });

/** @param {IndexRow} row */
const warningCount = ({ take }) => Object.values(take?.warnings ?? {}).reduce((sum, count) => sum + count, 0);
/** @type {(row: IndexRow, value?: number) => number} Failures are the worst by any measure, and the skipped the best. */
const ranked = ({ status, take }, value = 0) => (status === "failed" ? Number.MAX_VALUE : take ? value : -1);
/** @param {IndexRow} row A take that was left with its slide in it needs a look sooner than one that was partly cleaned. */
const concern = ({ take }) =>
  take?.outcome === "partly" ? 2 : take?.outcome !== "left" ? 0 : take.reason === "would_harm" ? 3 : 1;

/** @type {Record<string, (row: IndexRow) => number | string>} */
const SORT_KEYS = {
  name: (row) => row.name,
  outcome: (row) => ranked(row, concern(row)),
  before: (row) => ranked(row, row.take?.before),
  after: (row) => ranked(row, row.take?.after ?? row.take?.before),
  motion: (row) => row.take?.motion ?? "",
  warnings: (row) => ranked(row, warningCount(row)),
};

/** @type {Record<string, (row: IndexRow) => boolean>} */
const FILTERS = {
  all: () => true,
  failed: ({ status }) => status === "failed",
  partly: ({ take }) => take?.outcome === "partly",
  left: ({ take }) => take?.outcome === "left",
  warned: (row) => warningCount(row) > 0,
  skipped: ({ status }) => status === "skipped" || status === "excluded",
};

const search = byId("search", HTMLInputElement);
const show = byId("show", HTMLSelectElement);
const motion = byId("motion", HTMLSelectElement);
// The order and the filters stand in the address, so that Back and a reload keep them.
const asked = new URLSearchParams(location.hash.slice(1));
const order = {
  column: Object.keys(SORT_KEYS).find((key) => key === asked.get("sort")) ?? (isCleaned ? "after" : "before"),
  descending: asked.get("order") !== "up",
};
/** @type {IndexRow[]} */
let listed = [];

/** @param {string} text */
const folded = (text) => text.normalize().toLowerCase();

/** @param {IndexRow} row */
function fitsFilter(row) {
  const { name, message = "", take } = row;
  const { outcome = "", reason = "", warnings = {}, corrected = false } = take ?? {};
  const about = [outcome, reason, reasonText(reason), corrected ? "corrected" : "", ...Object.keys(warnings)];
  const text = folded([name, message, take ? takeLabel(take) : "", ...about].join(" "));
  const words = folded(search.value).split(/\s+/);
  return (
    FILTERS[show.value](row) &&
    (motion.value === "" || take?.motion === motion.value) &&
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
  const takes = allRows.filter(({ take }) => take).length;
  const kinds = Object.entries({
    failed: "failed",
    partly: "partly cleaned",
    warned: "with warnings",
    skipped: "skipped",
  })
    .map(([filter, text]) => ({ count: allRows.filter(FILTERS[filter]).length, text }))
    .filter(({ count }) => count > 0)
    .map(({ count, text }) => `${count.toLocaleString("en")} ${text}`);
  return listed.length < allRows.length
    ? `${listed.length.toLocaleString("en")} of ${counted(allRows.length, "row")}`
    : [counted(allClips.length, "clip"), counted(takes, "take"), ...kinds].join(" · ");
}

function changeView() {
  const view = { sort: order.column, order: order.descending ? "down" : "up", find: search.value };
  history.replaceState(null, "", `#${new URLSearchParams({ ...view, show: show.value, motion: motion.value })}`);
  listRows();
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
    changeView();
  };
}
for (const kind of [...new Set(allRows.flatMap(({ take }) => take?.motion ?? []))].sort()) {
  motion.append(new Option(capitalised(spaced(kind)), kind));
}
document.title = "Clips · footplant";
document.body.classList.toggle("uncleaned", !isCleaned);
search.value = asked.get("find") ?? "";
for (const select of [show, motion]) {
  select.value = asked.get(select.id) ?? "";
  select.selectedIndex = Math.max(select.selectedIndex, 0);
}
search.oninput = show.onchange = motion.onchange = changeView;
byId("more").onclick = showMore;
new IntersectionObserver((entries) => entries.some((entry) => entry.isIntersecting) && showMore(), {
  rootMargin: "600px",
}).observe(byId("more"));
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", listRows);
listRows();
