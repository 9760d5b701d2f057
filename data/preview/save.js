// Saves the takes that were corrected, as labels that every later run finds beside the clip.

import { byId, element } from "./dom.js";
import { change, state } from "./state.js";

/** @param {ClipData} data */
const fileName = ({ clip }) => clip.slice(clip.lastIndexOf("/") + 1);

/** @param {ClipData} data Less what any browser would change in it. The file is then known by its `source`. */
function savedName(data) {
  return `${fileName(data).replace(/[^\p{L}\p{N} ._#&()+,=-]|^[. ]/gu, "_")}.corrections.json`;
}

/**
 * The earlier corrections, with the takes that differ from `found` in their place.
 * @type {(data: ClipData, found: State["labels"]) => SavedTake[]}
 */
function correctedTakes(data, found) {
  const edited = data.takes
    .map(({ name, index, character, frames, feet }, place) => {
      const labelled = feet.map((foot, i) => ({ name: foot.name, ...state.labels[place][i] }));
      return { name, index, character, frames, feet: labelled };
    })
    .filter((_, place) => JSON.stringify(state.labels[place]) !== JSON.stringify(found[place]));
  const kept = data.corrections.filter((old) =>
    edited.every(({ index, character }) => index !== old.index || character !== old.character),
  );
  return [...kept, ...edited].sort((a, b) => a.index - b.index);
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

/** @type {(data: ClipData) => View} */
export function saveView(data) {
  const found = state.labels;
  let saved = found;
  const save = byId("save", HTMLButtonElement);
  byId("saved-name").textContent = savedName(data);
  byId("original").textContent = data.clip;
  byId("earlier-name").textContent = data.correctionsName;
  byId("earlier").hidden = !data.correctionsName;
  byId("in-place").hidden = !data.replacesInput;
  save.onclick = () => {
    download(savedName(data), labelsText(data, correctedTakes(data, found)));
    saved = state.labels;
    change({});
    byId("next").scrollIntoView({ block: "nearest" });
  };
  addEventListener("beforeunload", (event) => {
    if (state.labels !== saved) event.preventDefault();
  });
  return () => {
    save.disabled = state.labels === found && saved === found;
    save.classList.toggle("primary", state.labels !== saved);
    byId("status").textContent = state.labels !== saved ? "Unsaved edits" : saved === found ? "" : "Saved";
  };
}
