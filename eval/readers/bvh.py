"""Reads, poses and writes BVH files."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from ..common import Floats, Poses, Unusable


@dataclass(frozen=True)
class Bvh:
    """An End Site is a joint with no channels. Parents come before their children."""

    names: list[str]
    parents: list[int]
    offsets: Floats
    channels: list[tuple[int, str]]
    """The joint and the name of each column of `values`."""
    values: Floats
    fps: float

    def columns(self, joint: int, kind: str) -> dict[str, int]:
        """The joint's columns of `position` or `rotation` by their axis, in the file's order."""
        named = enumerate(self.channels)
        return {name[0].upper(): n for n, (owner, name) in named if owner == joint and name[1:].lower() == kind}

    def rotation(self, joint: int) -> Floats:
        """Frames x 3 x 3, in the parent's space."""
        columns = self.columns(joint, "rotation")
        if not columns:
            return np.tile(np.eye(3), (len(self.values), 1, 1))
        angles = self.values[:, list(columns.values())]
        return np.asarray(Rotation.from_euler("".join(columns), angles, degrees=True).as_matrix())

    def poses(self) -> Poses:
        """A position channel replaces the joint's offset on its axis."""
        places: list[Floats] = []
        turns: list[Floats] = []
        for joint, parent in enumerate(self.parents):
            place, turn = np.tile(self.offsets[joint], (len(self.values), 1)), self.rotation(joint)
            for axis, column in self.columns(joint, "position").items():
                place[:, "XYZ".index(axis)] = self.values[:, column]
            if parent >= 0:
                place, turn = places[parent] + (turns[parent] @ place[..., None])[..., 0], turns[parent] @ turn
            places.append(place)
            turns.append(turn)
        return Poses(self.names, self.parents, np.stack(places, axis=1), self.fps)

    def text(self) -> str:
        roots = [line for joint, parent in enumerate(self.parents) if parent < 0 for line in self._block(joint)]
        rows = [" ".join(f"{value:.6f}" for value in row) for row in self.values.tolist()]
        motion = ["MOTION", f"Frames: {len(rows)}", f"Frame Time: {1 / self.fps:.9f}"]
        return "\n".join(["HIERARCHY", *roots, *motion, *rows, ""])

    def _block(self, joint: int) -> Iterator[str]:
        channels = [name for owner, name in self.channels if owner == joint]
        children = [child for child, parent in enumerate(self.parents) if parent == joint]
        keyword = "ROOT" if self.parents[joint] < 0 else "JOINT"
        yield f"{keyword} {self.names[joint]}" if channels or children else "End Site"
        yield "{"
        yield "OFFSET " + " ".join(f"{value:.6f}" for value in self.offsets[joint])
        if channels or children:
            yield " ".join(["CHANNELS", str(len(channels)), *channels])
        for child in children:
            yield from self._block(child)
        yield "}"


def read_bvh(path: Path) -> Bvh:
    lines = [words for line in path.read_text("utf-8-sig", "replace").splitlines() if (words := line.split())]
    if ["MOTION"] not in lines:
        raise Unusable("it has no MOTION section")
    motion = lines.index(["MOTION"])
    names: list[str] = []
    parents: list[int] = []
    offsets: list[list[str]] = []
    channels: list[tuple[int, str]] = []
    current = -1
    for keyword, *rest in lines[:motion]:
        if keyword in ("ROOT", "JOINT", "End"):
            names.append(f"{names[current]}_End" if keyword == "End" else " ".join(rest).rstrip(" {"))
            parents.append(current)
            current = len(names) - 1
        elif keyword == "OFFSET":
            offsets.append(rest)
        elif keyword == "CHANNELS":
            channels += [(current, name) for name in rest[1:]]
        elif keyword == "}":
            current = parents[current]
    frames, frame_time = int(lines[motion + 1][-1]), float(lines[motion + 2][-1])
    rows = lines[motion + 3 :][:frames]
    if len(rows) != frames or any(len(row) != len(channels) for row in rows):
        raise Unusable(f"its motion is not {frames} rows of {len(channels)} values")
    return Bvh(names, parents, np.array(offsets, float), channels, np.array(rows, float), 1 / frame_time)
