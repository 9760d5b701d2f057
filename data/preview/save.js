// Saves the contacts as a report, and words the command that uses it.

import { byId, element } from "./dom.js";
import { change, state } from "./state.js";

/** @param {ClipData} data The name that a folder of labels would need, less what a browser would change in it. */
function savedName({ clip }) {
  const name = clip.slice(clip.lastIndexOf("/") + 1);
  return `${name.replace(/["*:<>?\\|\p{Cc}\p{Cf}]|^[.~\s]/gu, "_")}.contacts.json`;
}

/** @param {ClipData} data */
function reportText(data) {
  const takes = data.takes.map(({ name, index, character, frames, feet }, place) => ({
    name,
    index,
    character: character || undefined,
    frames,
    feet: feet.map((foot, i) => ({ name: foot.name, ...state.labels[place][i] })),
  }));
  const text = JSON.stringify({ schema: data.schema, source: data.clip.split("/").pop(), takes }, null, 2);
  // One contact to a line, as in the reports that footplant writes.
  return text.replace(/\{\n\s*("start": \d+,)\n\s*("end": \d+)\n\s*\}/g, "{$1 $2}") + "\n";
}

const isWindows = navigator.userAgent.includes("Windows");

/** @param {string} word */
function quoted(word) {
  if (/^[\w./:=+-]+$/.test(word)) return word;
  return isWindows ? `"${word}"` : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string} path So that it is not taken for a flag. */
const asArgument = (path) => (path.startsWith("-") ? `./${path}` : path);

/**
 * What -o was. The page holds no path, but it can see where it lies.
 * @param {ClipData} data
 */
function outputPath({ clip, cleaned, hasIndex, replacesInput }) {
  const elsewhere = "cleaned";
  if (!cleaned || replacesInput || location.protocol !== "file:") return elsewhere;
  try {
    const path = decodeURIComponent(location.pathname).replace(/^\/(?=[A-Za-z]:)/, "");
    const page = location.host ? `//${location.host}${path}` : path;
    if (!hasIndex) return page.replace(/\.html$/, "");
    return page.endsWith(`/${clip}.html`) ? page.slice(0, -`/${clip}.html`.length) : elsewhere;
  } catch {
    return elsewhere; // The path is not UTF-8.
  }
}

/** @param {ClipData} data */
function commandWords(data) {
  const base = data.clip.includes("/") ? ["--base", "."] : [];
  const files = [asArgument(data.clip), ...base, "-o", outputPath(data), "--contacts", asArgument(savedName(data))];
  return ["footplant", "clean", ...files, ...data.flags, "--preview"].map(quoted);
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
  const command = byId("command");
  // A line breaks between words, not after the dashes of a flag.
  command.append(
    ...commandWords(data)
      .flatMap((word) => [" ", element("span", {}, word)])
      .slice(1),
  );
  byId("saved-name").textContent = savedName(data);
  byId("original").textContent = data.clip;
  byId("in-place").hidden = !data.replacesInput;
  byId("save").onclick = () => {
    download(savedName(data), reportText(data));
    saved = state.labels;
    change({});
    byId("next").scrollIntoView({ block: "nearest" });
  };
  byId("copy").onclick = () => {
    getSelection()?.selectAllChildren(command);
    // Where the browser refuses, the command is at least selected.
    navigator.clipboard?.writeText(command.textContent ?? "").catch(() => {});
  };
  addEventListener("beforeunload", (event) => {
    if (state.labels !== saved) event.preventDefault();
  });
  return () => {
    byId("save").classList.toggle("primary", state.labels !== saved);
    byId("status").textContent = state.labels !== saved ? "Unsaved edits" : saved === found ? "" : "Saved";
  };
}
