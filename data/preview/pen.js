// Before is dashed and hollow, and after is solid and filled, so that they can be told apart without colour.

import { colour } from "./dom.js";

/** @typedef {CanvasRenderingContext2D} Pen */

/** @type {(pen: Pen, look: Version["look"], width: number) => void} */
export function strokeAs(pen, look, width) {
  pen.strokeStyle = colour(look);
  pen.lineWidth = width;
  pen.lineCap = look === "before" ? "butt" : "round";
  pen.setLineDash(look === "before" ? [2 + 1.5 * width, 1.5 + width / 2] : []);
  pen.stroke();
  pen.setLineDash([]);
}

/** @type {(pen: Pen, pixels: Pixel[]) => void} */
export function traceThrough(pen, pixels) {
  pixels.forEach(([x, y], i) => (i === 0 ? pen.moveTo(x, y) : pen.lineTo(x, y)));
}

/**
 * The track of a planted point: round for a toe and square for a heel. One that stood still is a dot.
 * @type {(pen: Pen, track: Pixel[], look: Version["look"], part: Part, width: number) => void}
 */
export function smear(pen, track, look, part, width) {
  if (track.length === 0) return;
  const rim = 3;
  const [x, y] = track[0];
  const isDot = track.every((pixel) => Math.hypot(pixel[0] - x, pixel[1] - y) < 1);
  /** @type {(ink: string, size: number) => void} */
  const paint = (ink, size) => {
    pen.strokeStyle = colour(ink);
    pen.lineWidth = size;
    pen.stroke();
  };
  pen.beginPath();
  // A line of no length has no caps.
  traceThrough(pen, isDot ? [track[0], [x + 0.01, y]] : track);
  pen.lineCap = part === "toe" ? "round" : "square";
  if (look === "before") {
    paint("before", width + 2 * rim);
    paint("before-wash", width + rim);
  } else {
    paint("after", width);
  }
}

/** @type {(pen: Pen, text: string, at: Pixel, align?: CanvasTextAlign) => void} */
export function caption(pen, text, [x, y], align = "left") {
  pen.textAlign = align;
  pen.strokeStyle = colour("panel");
  pen.lineWidth = 3;
  pen.strokeText(text, x, y);
  pen.fillStyle = colour("muted");
  pen.fillText(text, x, y);
}
