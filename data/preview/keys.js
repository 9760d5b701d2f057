// The keyboard. clip.html lists these keys for the user.

import { byId } from "./dom.js";
import { moveEdgeHere, selectContact } from "./edits.js";
import { stepLane } from "./lanes.js";
import { stepBy } from "./player.js";
import { stopAt } from "./state.js";

const LONG_STEP = 10;

/** @param {string} id */
const press = (id) => () => byId(id).click();

/** @param {string} id Of a select, which goes on to its next option. */
const cycle = (id) => () => {
  const select = byId(id, HTMLSelectElement);
  select.selectedIndex = (select.selectedIndex + 1) % select.length;
  select.dispatchEvent(new Event("change"));
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const PLAIN_KEYS = {
  " ": press("play"),
  arrowleft: ({ shiftKey }) => stepBy(shiftKey ? -LONG_STEP : -1),
  arrowright: ({ shiftKey }) => stepBy(shiftKey ? LONG_STEP : 1),
  arrowup: () => stepLane(-1),
  arrowdown: () => stepLane(1),
  home: () => stopAt(0),
  end: () => stopAt(Infinity),
  s: cycle("rate"),
  l: press("loop"),
  v: cycle("layout"),
  t: cycle("take"),
  f: press("follow"),
  c: press("close"),
  w: press("whole"),
  "+": press("zoom-in"),
  "=": press("zoom-in"),
  "-": press("zoom-out"),
  e: selectContact,
  a: press("add"),
  i: () => moveEdgeHere("start"),
  o: () => moveEdgeHere("end"),
  delete: press("delete"),
  backspace: press("delete"),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} */
const CONTROL_KEYS = {
  z: ({ shiftKey }) => byId(shiftKey ? "redo" : "undo").click(),
  y: press("redo"),
  s: press("save"),
};

/** @param {KeyboardEvent} event Whether the control that has the focus needs this key itself. */
function isTaken({ target, key, ctrlKey, metaKey }) {
  // Typing in a list, open or closed, chooses from it.
  if (target instanceof Element && target.closest("select")) {
    return !ctrlKey && !metaKey && key !== "ArrowLeft" && key !== "ArrowRight";
  }
  return key === " " && target instanceof Element && target.matches("button, summary, [type=checkbox]");
}

export function listenToKeys() {
  addEventListener("keydown", (event) => {
    const action = (event.ctrlKey || event.metaKey ? CONTROL_KEYS : PLAIN_KEYS)[event.key.toLowerCase()];
    if (!action || event.defaultPrevented || event.altKey || isTaken(event)) return;
    event.preventDefault();
    action(event);
  });
  // A click moves the focus to no button, and takes it off a list, so that the keys go on meaning what they did.
  addEventListener("mousedown", (event) => {
    if (!(event.target instanceof Element && event.target.closest("button, summary, #stage"))) return;
    event.preventDefault();
    if (document.activeElement instanceof HTMLSelectElement) document.activeElement.blur();
  });
  addEventListener("click", ({ target, detail }) => {
    const input = target instanceof Element ? target.closest("label")?.querySelector("input") : null;
    if (input && detail > 0) setTimeout(() => input.blur());
  });
}
