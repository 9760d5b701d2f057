// Small helpers for elements and canvases. Text from a clip only ever enters the page as a text node.

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
export function byId(id, kind) {
  const found = document.getElementById(id);
  if (!(found instanceof (kind ?? HTMLElement))) throw new Error(`The page lacks #${id}`);
  return /** @type {Kind} */ (found);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @type {(button: HTMLElement, isEnabled: boolean) => void} Not by `disabled`, which would take the focus off it. */
export function enable(button, isEnabled) {
  button.ariaDisabled = `${!isEnabled}`;
}

/** @param {string} id */
export function jsonIn(id) {
  return JSON.parse(byId(id).textContent ?? "");
}

/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const pageStyle = getComputedStyle(document.documentElement);

/** @param {string} name One of the colours of theme.css. */
export const colour = (name) => pageStyle.getPropertyValue(`--${name}`);

/** @param {() => void} redraw Called when canvases need it, though nothing in them has changed. */
export function onNewLook(redraw) {
  darkScheme.addEventListener("change", redraw);
  addEventListener("resize", redraw);
}

/**
 * Clears a canvas, and gives it a pixel for each of the screen's. The pen draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function blank(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  const pixels = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== pixels[0] || canvas.height !== pixels[1]) [canvas.width, canvas.height] = pixels;
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.reset();
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.font = `11px ${pageStyle.fontFamily}`;
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

/**
 * A view that draws only if one of its `inputs`, the size of `area` or the theme has changed.
 * @param {HTMLElement} area
 * @param {() => unknown[]} inputs
 * @param {View} draw
 * @returns {View}
 */
export function whenChanged(area, inputs, draw) {
  /** @type {unknown[]} */
  let last = [];
  return () => {
    const now = [area.clientWidth, area.clientHeight, devicePixelRatio, darkScheme.matches, ...inputs()];
    if (now.some((input, i) => input !== last[i])) draw();
    last = now;
  };
}

/**
 * Calls `begin` when the main button goes down on `area`, and what it returns as the pointer moves and lets go.
 * @param {HTMLElement} area
 * @param {(down: PointerEvent) => {move: (event: PointerEvent) => void, end?: () => void}} begin
 */
export function onDrag(area, begin) {
  area.addEventListener("pointerdown", (down) => {
    if (down.button !== 0 || !down.isPrimary) return;
    const { move, end } = begin(down);
    const drag = new AbortController();
    const finish = () => {
      drag.abort();
      end?.();
    };
    area.setPointerCapture(down.pointerId);
    area.addEventListener("pointermove", (event) => event.isPrimary && move(event), { signal: drag.signal });
    area.addEventListener("pointerup", finish, { signal: drag.signal });
    area.addEventListener("pointercancel", finish, { signal: drag.signal });
  });
}
