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
export function drawTrail(pen, track, look, part, width) {
  if (track.length === 0) return;
  const rim = 3;
  /** @type {(ink: string, size: number) => void} */
  const paint = (ink, size) => {
    pen.strokeStyle = pen.fillStyle = colour(ink);
    pen.lineWidth = part === "toe" ? size : 0.75 * size;
    pen.lineCap = part === "toe" ? "round" : "butt";
    pen.beginPath();
    traceThrough(pen, track);
    pen.stroke();
    pen.beginPath();
    for (const [x, y] of [track[0], track[track.length - 1]]) {
      pen.roundRect(x - size / 2, y - size / 2, size, size, part === "toe" ? size / 2 : 0);
    }
    pen.fill();
  };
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
