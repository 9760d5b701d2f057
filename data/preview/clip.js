// The page of one clip.

import { axisView } from "./axis.js";
import { barText, foundContacts, uncovered } from "./bars.js";
import { byId, enable, jsonIn, onNewLook } from "./dom.js";
import { addContact, deleteContact, pastEdits, stepHistory } from "./edits.js";
import { listenToKeys } from "./keys.js";
import { lanesView } from "./lanes.js";
import { noteViews } from "./notes.js";
import { overheadView } from "./overhead.js";
import { playerView } from "./player.js";
import { plotViews } from "./plots.js";
import { saveView } from "./save.js";
import { stageView } from "./stage.js";
import { change, redraw, showScene, state, views } from "./state.js";
import { sitesOf, labelsBy, unpack } from "./take.js";
import { capitalised, takeLabel } from "./words.js";

/** @type {ClipData} */
const clipData = jsonIn("data");
const takeSelect = byId("take", HTMLSelectElement);
/** `take` is the place of the one that is shown, and `from` the view of the index that led here. */
const address = new URLSearchParams(location.hash.slice(1));

/** @param {number} place */
async function openTake(place) {
  takeSelect.selectedIndex = place;
  address.set("take", `${place}`);
  if (clipData.takes.length > 1) history.replaceState(null, "", `#${address}`);
  byId("page").ariaBusy = "true";
  const scene = await unpack(clipData.takes[place], place);
  // Another may have been chosen meanwhile.
  if (takeSelect.selectedIndex !== place) return;
  showScene(scene);
  byId("page").ariaBusy = "false";
}

/** @returns {View} */
function editorView() {
  const [undo, redo, remove] = ["undo", "redo", "delete"].map((id) => byId(id));
  byId("add").onclick = addContact;
  remove.onclick = deleteContact;
  undo.onclick = () => stepHistory("undo", openTake);
  redo.onclick = () => stepHistory("redo", openTake);
  return () => {
    enable(undo, pastEdits.undo.length > 0);
    enable(redo, pastEdits.redo.length > 0);
    enable(remove, Boolean(state.selected));
    byId("selection").textContent = state.selected
      ? capitalised(barText(state.selected))
      : "Drag a contact or its ends. Drag in an empty space to add one.";
    byId("ranged").hidden = uncovered(state.scene.take).length === 0;
  };
}

function showHeading() {
  const index = byId("index", HTMLAnchorElement);
  document.title = `${clipData.clip} · footplant`;
  byId("name").textContent = clipData.clip;
  index.href = `${"../".repeat(clipData.clip.split("/").length - 1)}index.html`;
  index.hash = address.get("from") ?? "";
  index.hidden = !clipData.hasIndex;
  takeSelect.append(...clipData.takes.map((take) => new Option(takeLabel(take))));
  // The one take of a BVH is named after the file, and would only repeat the heading.
  takeSelect.hidden = takeSelect.length < 2 && clipData.clip.includes(takeSelect.value);
  takeSelect.disabled = clipData.takes.length === 1;
}

async function startClipPage() {
  const layout = byId("layout", HTMLSelectElement);
  const asked = Number(address.get("take"));
  state.labels = clipData.takes.map((take) =>
    sitesOf(take).map((site) => labelsBy(site, (part) => foundContacts(take, site, part))),
  );
  await openTake(asked in clipData.takes ? asked : 0);
  byId("notice").hidden = true;
  byId("page").hidden = false;
  takeSelect.onchange = () => openTake(takeSelect.selectedIndex);
  layout.onchange = () => change({ layout: layout.value });
  // Those that change the layout come before those that draw to fit it.
  views.push(...noteViews(clipData), editorView(), saveView(clipData), playerView(), lanesView());
  views.push(axisView(), ...plotViews(), stageView(), overheadView());
  listenToKeys();
  onNewLook(redraw);
  change({ layout: layout.value });
}

showHeading();
if (clipData.takes.length === 0) {
  byId("notice").textContent = "Every take in this file was skipped, so there is nothing to show.";
} else {
  startClipPage().catch((error) => {
    byId("notice").textContent = `This browser cannot show the clip: ${error}`;
    byId("notice").hidden = false;
    throw error;
  });
}
