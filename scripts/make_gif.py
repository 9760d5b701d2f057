"""Draws the sample walk beside what footplant makes of it. scripts/make-gif runs this.

usage: make_gif.py FOOTPLANT OUTPUT.gif
"""

from __future__ import annotations

import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from eval.common import ROOT, Flags, Floats, Poses, intervals
from eval.program import Program
from eval.readers.bvh import read_bvh

SAMPLE = ROOT / "data/samples/walk.bvh"
WIDTH, HEIGHT, GUTTER = 436, 340, 12
OVERSAMPLING = 3
FRAME_MILLISECONDS, HELD_MILLISECONDS = 60, 1500
FRAMES = 55
COLOURS = 96
# Lengths are in the sample's centimetres. It walks along +Z, with Y up.
PIXELS_PER_CM = 1.25
PITCH = np.radians(24)
ORIGIN = (0.1 * WIDTH, 0.83 * HEIGHT)
TILE = 50
FLOOR_HALF_WIDTH = 45
TOUCH_HEIGHT = 0.01
PRINT_RADIUS = 4.5

PAPER, FLOOR, SEAM = "#ffffff", "#eef0f3", "#c3c9d2"
NEAR, FAR, WORDS = "#252b35", "#98a1ae", "#5a6472"


@dataclass(frozen=True)
class Version:
    title: str
    caption: str
    colour: str
    poses: Poses

    def toes(self) -> Floats:
        return self.poses.positions[:, [self.poses.joint(f"{side}ToeBase") for side in ("Left", "Right")]]


class Panel:
    """A fixed view, from the side and above."""

    def __init__(self) -> None:
        self.image = Image.new("RGB", (WIDTH * OVERSAMPLING, HEIGHT * OVERSAMPLING), PAPER)
        self.pen = ImageDraw.Draw(self.image)

    def pixel(self, point: Floats | tuple[float, float, float]) -> tuple[float, float]:
        x, y, z = point
        right, up = z, y * np.cos(PITCH) + x * np.sin(PITCH)
        return OVERSAMPLING * (ORIGIN[0] + PIXELS_PER_CM * right), OVERSAMPLING * (ORIGIN[1] - PIXELS_PER_CM * up)

    def stroke(self, start: Floats, end: Floats, radius: float, colour: str) -> None:
        ends, size = [self.pixel(start), self.pixel(end)], radius * PIXELS_PER_CM * OVERSAMPLING
        self.pen.line(ends, colour, round(2 * size))
        for centre in ends:
            self.pen.circle(centre, size, colour)

    def write(self, place: tuple[float, float], words: str, size: int, colour: str, anchor: str = "la") -> None:
        font = ImageFont.load_default(size * OVERSAMPLING)
        at = (place[0] * OVERSAMPLING, place[1] * OVERSAMPLING)
        self.pen.text(at, words, colour, font, anchor, stroke_width=size // 20, stroke_fill=colour)

    def floor(self) -> None:
        top, bottom = (self.pixel((x, 0, 0))[1] for x in (FLOOR_HALF_WIDTH, -FLOOR_HALF_WIDTH))
        self.pen.rectangle((0, top, self.image.width, bottom), FLOOR)
        for z in range(-TILE, round(WIDTH / PIXELS_PER_CM), TILE):
            left = self.pixel((0, 0, z))[0]
            self.pen.line([(left, top), (left, bottom)], SEAM, OVERSAMPLING)

    def footprint(self, toe: Floats, colour: str) -> None:
        """Where a toe has been during one contact, and how far apart those places are."""
        marks = toe * [1, 0, 1]
        for start, end in zip(marks, [*marks[1:], marks[-1]], strict=True):
            self.stroke(start, end, PRINT_RADIUS, colour)
        x = self.pixel(marks.mean(axis=0))[0] / OVERSAMPLING
        length = np.linalg.norm(marks - marks[0], axis=-1).max()
        self.write((x, HEIGHT - 18), f"{length:.0f} cm", 18, colour, "mm")

    def figure(self, poses: Poses, frame: int) -> None:
        points = poses.positions[frame]
        # The right side is the near one, and is drawn last.
        for joint in sorted(range(1, len(points)), key=lambda joint: not poses.names[joint].startswith("Left")):
            name, parent = poses.names[joint], points[poses.parents[joint]]
            if name == "Head_End":
                centre = (parent + points[joint]) / 2
                self.stroke(centre, centre, 9.5, NEAR)
            else:
                self.stroke(parent, points[joint], 2.2, FAR if name.startswith("Left") else NEAR)


def draw(version: Version, touching: Flags, frame: int) -> Image.Image:
    panel = Panel()
    panel.floor()
    for side, toe in enumerate(version.toes().swapaxes(0, 1)):
        for start, end in intervals(touching[: frame + 1, side]):
            panel.footprint(toe[start:end], version.colour)
    panel.figure(version.poses, frame)
    panel.write((12, 4), version.title, 24, version.colour)
    panel.write((12, 34), version.caption, 16, WORDS)
    return panel.image.reduce(OVERSAMPLING)


def main(program: Path, output: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        cleaned = read_bvh(Program(program, Path(scratch)).clean(SAMPLE).path).poses()
    before = Version("Before", "planted feet slide", "#d63b2f", read_bvh(SAMPLE).poses())
    after = Version("After footplant", "planted feet stay", "#12874a", cleaned)
    # Both sides leave prints in the same frames: those in which the input's toe is on the floor.
    heights = before.toes()[..., 1]
    touching = heights < heights.min() + TOUCH_HEIGHT
    frames = []
    # The last frame comes first, for viewers that do not play the picture.
    for frame in (FRAMES - 1, *range(FRAMES - 1)):
        sheet = Image.new("RGB", (2 * WIDTH + GUTTER, HEIGHT), PAPER)
        for n, version in enumerate((before, after)):
            sheet.paste(draw(version, touching, frame), (n * (WIDTH + GUTTER), 0))
        frames.append(sheet)
    palette = frames[0].quantize(COLOURS)
    first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
    durations = [HELD_MILLISECONDS] + [FRAME_MILLISECONDS] * len(rest)
    first.save(output, save_all=True, append_images=rest, duration=durations, loop=0)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
