// Contacts as they are shown and edited. One that runs over a loop's seam is two spans, and one bar.

import { spanAt } from "./take.js";
import { framesText } from "./words.js";

/** @param {Span[]} spans Sorted, with those that touch made one. */
function joined(spans) {
  /** @type {Span[]} */
  const result = [];
  for (const { start, end } of spans.filter((span) => span.end > span.start).sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

/** @type {(spans: Span[], within: Span) => Span[]} */
const cutTo = (spans, within) =>
  joined(spans.map(({ start, end }) => ({ start: Math.max(start, within.start), end: Math.min(end, within.end) })));

/** @param {Take} take The frames that no range covers. */
export function uncovered({ ranges, frames }) {
  const ends = [0, ...ranges.map(({ end }) => end)];
  return joined(ends.map((start, i) => ({ start, end: ranges[i]?.start ?? frames })));
}

/**
 * The contacts that the take was cleaned with, and outside its ranges those of the whole take.
 * @type {(take: Take, foot: Site, part: Part) => Span[]}
 */
export const foundContacts = (take, foot, part) =>
  joined([...(foot[part] ?? []), ...uncovered(take).flatMap((gap) => cutTo(foot.whole?.[part] ?? [], gap))]);

/** @type {(take: Take, frame: number) => Span | undefined} */
export const cycleAt = (take, frame) =>
  spanAt(
    take.ranges.filter(({ loop }) => loop),
    frame,
  );

/** @type {(take: Take, spans: Span[]) => Bar[]} */
export function barsOf(take, spans) {
  const cycles = take.ranges.filter(({ loop }) => loop);
  return [...cycles, ...uncovered({ ...take, ranges: cycles })]
    .sort((a, b) => a.start - b.start)
    .reduce((/** @type {Bar[]} */ bars, range) => {
      const own = cutTo(spans, range);
      const [first, last] = [own[0], own[own.length - 1]];
      if (cycleAt(take, range.start) && own.length > 1 && first.start === range.start && last.end === range.end) {
        const period = range.end - range.start;
        return [...bars, ...own.slice(1, -1), { start: last.start, end: first.end + period, cycle: range }];
      }
      return [...bars, ...own];
    }, []);
}

/** @param {Bar} bar One or two, within the take. */
export function piecesOf({ start, end, cycle }) {
  if (!cycle) return [{ start, end }];
  const period = cycle.end - cycle.start;
  return cutTo(
    [-period, 0, period].map((shift) => ({ start: start + shift, end: end + shift })),
    cycle,
  );
}

/** @param {Bar} bar */
export function barText(bar) {
  const [early, late] = piecesOf(bar);
  return late ? `frames ${late.start}–${early.end - 1}, over the seam` : framesText(early);
}

/** @param {Bar[]} bars */
export const spansOfBars = (bars) => joined(bars.flatMap(piecesOf));

/** @type {(bars: Bar[], frame: number) => Bar | undefined} */
export const barAt = (bars, frame) => bars.find((bar) => spanAt(piecesOf(bar), frame));

/** @type {(bar: Bar, frame: number) => number} `frame` as a bar over the seam counts it: in the nearest cycle. */
export function frameOn({ start, end, cycle }, frame) {
  if (!cycle || !spanAt([cycle], frame)) return frame;
  const period = cycle.end - cycle.start;
  return frame + period * Math.round(((start + end - 1) / 2 - frame) / period);
}

/** @type {(one: Span | null, other: Span | null) => boolean} */
export const isSame = (one, other) => one?.start === other?.start && one?.end === other?.end;
