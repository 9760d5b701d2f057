// The index of an output folder. Rows are made as they are scrolled to, so thousands of clips cost little.

import { byId, jsonIn } from "./dom.js";
import { rowElement, wasCleaned, wordsOf } from "./index_row.js";
import { capitalised, counted, spaced } from "./words.js";

const ROWS_AT_A_TIME = 60;
/** `sound_support` of result.h. A take that could not be measured needs a look sooner than those under it. */
const SOUND_SUPPORT = 0.05;

/** @type {(take: TakeSummary) => TakeSummary} Earlier releases gave a take in the air a support of 0. */
const withoutFalseZeros = (take) =>
  take.motion === "airborne" && !take.before ? { ...take, before: null, after: null } : take;

/** @type {IndexClip[]} */
const allClips = jsonIn("summary").clips;
/** @type {IndexRow[]} */
const allRows = allClips.flatMap((clip) => {
  const takes = clip.rows ?? (clip.worst ? [clip.worst] : []);
  return takes.length > 0 ? takes.map((take) => ({ ...clip, take: withoutFalseZeros(take) })) : [clip];
});
const isCleaned = allRows.some(({ take }) => take && wasCleaned(take));
const collator = new Intl.Collator("en", { numeric: true });

/** @param {IndexRow} row */
const warningCount = ({ take }) => Object.values(take?.warnings ?? {}).reduce((sum, count) => sum + count, 0);
/** @type {(row: IndexRow, value?: Measure) => number} Failures are the worst by any measure, and the skipped the best. */
const ranked = ({ status, take }, value) =>
  status === "failed" ? Number.MAX_VALUE : take ? (value ?? SOUND_SUPPORT) : -1;
/** @param {IndexRow} row */
const stillSlides = ({ take }) =>
  Boolean(take?.slides || take?.reason === "still_slides" || take?.warnings?.still_slides);
/** @param {IndexRow} row A take that was left with its slide in it needs a look sooner than one that was partly cleaned. */
function severity(row) {
  const { outcome, reason } = row.take ?? {};
  return outcome === "partly" ? 2 : outcome !== "left" ? 0 : reason === "would_harm" || stillSlides(row) ? 3 : 1;
}

/** @type {Record<string, (row: IndexRow) => number | string>} */
const SORT_KEYS = {
  name: (row) => row.name,
  outcome: (row) => ranked(row, severity(row)),
  before: (row) => ranked(row, row.take?.before),
  after: (row) => ranked(row, row.take?.after ?? row.take?.before),
  motion: (row) => row.take?.motion ?? "",
  warnings: (row) => ranked(row, warningCount(row)),
};

/** @type {Record<string, (row: IndexRow) => boolean>} */
const FILTERS = {
  all: () => true,
  failed: ({ status }) => status === "failed",
  sliding: stillSlides,
  partly: ({ take }) => take?.outcome === "partly",
  left: ({ take }) => take?.outcome === "left",
  warned: (row) => warningCount(row) > 0,
  skipped: ({ status }) => status === "skipped" || status === "excluded",
};

const search = byId("search", HTMLInputElement);
const show = byId("show", HTMLSelectElement);
const motion = byId("motion", HTMLSelectElement);
// The order, the filters and the place stand in the address, so that Back and a reload keep them. A clip's page is
// given them too, for its link to here.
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
  const text = folded(wordsOf(row).join(" "));
  const words = folded(search.value).split(/\s+/);
  return (
    FILTERS[show.value](row) &&
    (motion.value === "" || row.take?.motion === motion.value) &&
    words.every((word) => text.includes(word))
  );
}

/** @type {(first: IndexRow, second: IndexRow) => number} */
function compareRows(first, second) {
  const [a, b] = [first, second].map(SORT_KEYS[order.column]);
  const sign = typeof a === "string" ? collator.compare(a, `${b}`) : Math.sign(a - Number(b));
  return order.descending ? -sign : sign;
}

/** @param {IndexRow} row */
const rowKey = ({ name, take }) => `${take?.place ?? ""}:${name}`;

/** @param {string} [row] The key of the one whose page is being opened. */
function viewText(row = "") {
  const view = { sort: order.column, order: order.descending ? "down" : "up", find: search.value };
  return `${new URLSearchParams({ ...view, show: show.value, motion: motion.value, row, y: `${Math.round(scrollY)}` })}`;
}

/** @param {string} [row] */
const keepView = (row) => history.replaceState(null, "", `#${viewText(row)}`);

/** @param {IndexRow} row */
const pageOf = (row) =>
  `${row.link}#${new URLSearchParams({ take: `${row.take?.place ?? 0}`, from: viewText(rowKey(row)) })}`;

/** @param {IndexRow} row */
function listedRow(row) {
  const shown = rowElement(row, pageOf(row));
  const link = shown.querySelector("a");
  if (link) {
    link.onclick = link.onauxclick = () => {
      keepView(rowKey(row));
      link.href = pageOf(row);
    };
  }
  return shown;
}

/** Goes to where the address says that the list was left, and gives the focus to the row that was opened. */
function returnToPlace() {
  const y = Number(asked.get("y")) || 0;
  const opened = listed.findIndex((row) => rowKey(row) === asked.get("row"));
  const rows = byId("rows").children;
  const isShort = () => rows.length <= opened || document.documentElement.scrollHeight < y + innerHeight;
  while (rows.length < listed.length && isShort()) showMore();
  scrollTo(0, y);
  rows[opened]?.querySelector("a")?.focus();
}

function showMore() {
  const body = byId("rows");
  body.append(...listed.slice(body.childElementCount, body.childElementCount + ROWS_AT_A_TIME).map(listedRow));
  byId("more").hidden = body.childElementCount >= listed.length;
}

function totalsText() {
  const takes = allRows.filter(({ take }) => take).length;
  const kinds = Object.entries({
    failed: "failed",
    sliding: isCleaned ? "still sliding" : "sliding",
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
  keepView();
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
history.scrollRestoration = "manual";
listRows();
returnToPlace();
addEventListener("scrollend", () => keepView(new URLSearchParams(location.hash.slice(1)).get("row") ?? ""));
