// Saves the takes that were corrected, as labels that every later run finds beside the clip.

import { byId, element, enable } from "./dom.js";
import { pastEdits } from "./edits.js";
import { change, state } from "./state.js";
import { labelsBy } from "./take.js";
import { isSameTake, readPending, withSaved, writePending } from "./pending.js";
import { takeLabel } from "./words.js";

/** @typedef {State["labels"]} PageLabels */

/** @type {(one: unknown, other: unknown) => boolean} */
const areEqual = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** @param {ClipData} data */
const fileName = ({ clip }) => clip.slice(clip.lastIndexOf("/") + 1);

/** @param {ClipData} data Less what any browser would change in it. The file is then known by its `source`. */
function savedName(data) {
  return `${fileName(data).replace(/[^\p{L}\p{N} ._#&()+,=-]|^[. ]/gu, "_")}.corrections.json`;
}

/** @type {(data: ClipData, found: PageLabels) => SavedTake[]} The takes that differ from `found`. */
function editedTakes(data, found) {
  return data.takes
    .map((take, place) => {
      const { name, index, character, frames } = take;
      const labels = state.labels[place];
      const feet = take.feet.map(({ name: foot, joints: [hip, knee, ankle, toe] }, i) => ({
        name: foot,
        joints: { hip, knee, ankle, toe },
        toe: labels[i].toe ?? [],
        heel: labels[i].heel ?? [],
      }));
      const supports = take.supports
        .map((support, i) => ({ name: support.name, contacts: labels[feet.length + i].contacts ?? [] }))
        .filter(({ contacts }) => contacts.length > 0);
      // An empty list says that nothing rests, which is worth saying only against what was found.
      const wasListed = data.corrections.some((old) => isSameTake(take, old) && old.supports);
      const isListed = wasListed || supports.length > 0 || found[place].some(({ contacts }) => contacts?.length);
      return { name, index, character, frames, feet, ...(isListed ? { supports } : {}) };
    })
    .filter((_, place) => !areEqual(state.labels[place], found[place]));
}

/** @type {(data: ClipData, pending: PendingTake[]) => SavedTake[]} Those of earlier runs, with `pending` over them. */
function correctedTakes(data, pending) {
  const newer = pending.map(({ take }) => take);
  const kept = data.corrections.filter((old) => !newer.some((take) => isSameTake(old, take)));
  return [...kept, ...newer].sort((a, b) => a.index - b.index);
}

/** @type {(data: ClipData, found: PageLabels, pending: PendingTake[]) => PageLabels} */
function labelsWith(data, found, pending) {
  return data.takes.map((own, place) => {
    const saved = pending.find(({ take }) => isSameTake(own, take))?.take;
    if (!saved) return found[place];
    const supports = own.supports.map(({ name }, i) =>
      saved.supports
        ? { contacts: saved.supports.find((support) => support.name === name)?.contacts ?? [] }
        : found[place][own.feet.length + i],
    );
    return [...saved.feet.map(({ heel, toe }) => ({ heel, toe })), ...supports];
  });
}

/** @type {(base: PageLabels, next: PageLabels) => PageLabels} `next`, with the lanes that have been edited since `base`. */
function withUnsavedEdits(base, next) {
  /** @type {(place: number, foot: number, part: Part) => Span[]} */
  const lane = (place, foot, part) => {
    const own = state.labels[place][foot][part];
    return (areEqual(own, base[place][foot][part]) ? next[place][foot][part] : own) ?? [];
  };
  const labels = next.map((sites, place) =>
    sites.map((site, foot) => labelsBy(site, (part) => lane(place, foot, part))),
  );
  return areEqual(labels, next) ? next : labels;
}

/** @type {(data: ClipData, takes: SavedTake[]) => string} */
function labelsText(data, takes) {
  const labels = { schema: data.schema, source: fileName(data), takes };
  const text = JSON.stringify(labels, (key, value) => (key === "character" && !value ? undefined : value), 2);
  // One contact to a line, as in the reports that footplant writes.
  return text.replace(/\{\n\s*("start": \d+,)\n\s*("end": \d+)\n\s*\}/g, "{$1 $2}") + "\n";
}

/** @type {(name: string, text: string) => void} */
function download(name, text) {
  const keptMilliseconds = 60000;
  const href = URL.createObjectURL(new Blob([text], { type: "application/json" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), keptMilliseconds);
}

/** Scrolls to what comes after saving, and keeps the focus on something that is in view. */
function showNextSteps() {
  byId("next").scrollIntoView({ block: "nearest" });
  const isInView = (/** @type {Element | null} */ control) => {
    const box = control?.getBoundingClientRect();
    return box && box.top >= 0 && box.bottom <= innerHeight;
  };
  if (document.activeElement !== document.body && !isInView(document.activeElement)) {
    byId(isInView(byId("save")) ? "save" : "help").focus();
  }
}

/** @type {(data: ClipData) => View} */
export function saveView(data) {
  const found = state.labels;
  let saved = found;
  /** @type {PendingTake[]} */
  let pending = [];
  let isRemembered = true;
  const save = byId("save");
  const hasAnythingToSave = () => state.labels !== found || saved !== found || pending.length > 0;

  /** Takes in what was saved on other visits, and in other tabs. */
  const catchUp = () => {
    pending = (isRemembered && readPending(data)) || pending;
    const next = labelsWith(data, found, pending);
    if (!areEqual(next, saved)) {
      const base = saved;
      saved = areEqual(next, found) ? found : next;
      pastEdits.undo.length = pastEdits.redo.length = 0;
      change({ labels: withUnsavedEdits(base, saved), selected: null });
    }
    change({});
  };
  /** @param {PendingTake[]} takes */
  const remember = (takes) => {
    pending = takes;
    isRemembered = writePending(takes);
  };

  byId("saved-name").textContent = savedName(data);
  byId("original").textContent = data.clip;
  byId("earlier-name").textContent = data.correctionsName || "any earlier download";
  byId("in-place").hidden = !data.replacesInput;
  save.onclick = () => {
    catchUp();
    if (!hasAnythingToSave()) return;
    remember(withSaved(data, pending, editedTakes(data, found)));
    download(savedName(data), labelsText(data, correctedTakes(data, pending)));
    saved = state.labels;
    queueMicrotask(showNextSteps);
  };
  byId("discard").onclick = () => {
    remember([]);
    catchUp();
  };
  addEventListener("storage", catchUp);
  addEventListener("pageshow", catchUp);
  addEventListener("beforeunload", (event) => {
    if (state.labels !== saved) event.preventDefault();
  });
  catchUp();
  // What a run has used is forgotten, so that deleting the file of corrections does not bring it back.
  remember(pending);
  return () => {
    enable(save, hasAnythingToSave());
    save.classList.toggle("primary", state.labels !== saved);
    byId("status").textContent = state.labels !== saved ? "Unsaved edits" : hasAnythingToSave() ? "Saved" : "";
    byId("earlier").hidden = !data.correctionsName && (pending.length === 0 || !isRemembered);
    byId("pending").hidden = pending.length === 0;
    byId("pending-takes").textContent = pending.map(({ take }) => takeLabel(take)).join(", ");
    byId("forgetful").hidden = isRemembered;
  };
}
