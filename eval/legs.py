"""The legs of a take, ready to be measured.

A report tells the evaluation how to read a file: its takes, frame rate, up axis and leg joints, and the speed at which
a game is to move a take that is played in place. Every position comes from the evaluation's own readers.
"""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from .common import Floats, Json, Poses, Unusable
from .readers.arrays import HUMANML_WIDTH, read_array
from .readers.bvh import read_bvh
from .readers.scenes import Scene

LEG_LENGTH = 0.85
"""Metres. Clips are scaled so that a thigh and a shin add up to this, whatever their units."""
HIP, KNEE, ANKLE, TOE = range(4)
PARTS = ("hip", "knee", "ankle", "toe")
STRAIGHT_DEGREES_PER_SECOND = 5
SCENES = (".fbx", ".glb", ".gltf")
# A report calls the joints of SMPL by name, and those of other arrays by number.
SMPL_LEGS = {
    f"{side}_{part}": str(first + 3 * n)
    for side, first in (("left", 1), ("right", 2))
    for n, part in enumerate(("hip", "knee", "ankle", "foot"))
}


@dataclass(frozen=True)
class Legs:
    joints: Floats
    """Frames x legs x PARTS x 3, in metres for the standard leg, with Y up."""
    fps: float
    ground_speed: float = 0.0
    """Of the ground under a take that is played in place, in m/s."""


def leg_joints(poses: Poses, take: Json) -> list[list[int]]:
    """Legs x PARTS. Where there is no toe, the ankle's first child stands in, or else the ankle."""
    legs = []
    for foot in take["feet"]:
        names = [name for part in PARTS if (name := foot["joints"][part]) is not None]
        leg = [poses.joint(name if name in poses.names else SMPL_LEGS.get(name, name)) for name in names]
        if len(leg) < len(PARTS):
            leg.append(poses.parents.index(leg[ANKLE]) if leg[ANKLE] in poses.parents else leg[ANKLE])
        legs.append(leg)
    return legs


def metres_per_unit(joints: Floats) -> float:
    bones = np.linalg.norm(np.diff(joints[:, :, :TOE], axis=2), axis=-1)
    return LEG_LENGTH / float(np.median(bones.sum(axis=-1)))


def _upright(points: Floats, up: str) -> Floats:
    axis = "xyz".index(up[-1])
    return np.roll(points, 1 - axis, axis=-1) * (-1 if up[0] == "-" else 1)


class Reader:
    """Reads the takes of one file: the input that `report` describes, or a cleaned version of it."""

    def __init__(self, path: Path, report: Json, mean: Path | None = None) -> None:
        self._path, self._report, self._mean = path, report, mean
        self._scene = Scene(path, report["takes"][0]["fps"]) if path.suffix.lower() in SCENES else None

    def legs(self, take: Json) -> Legs:
        if abs(take["ground_turn"]) > STRAIGHT_DEGREES_PER_SECOND:
            raise Unusable("it turns in place, and the evaluation's ground moves only in a straight line")
        poses = self._poses(take)
        up = "+y" if self._path.suffix.lower() == ".fbx" else self._report["up"]
        joints = _upright(poses.positions[:, leg_joints(poses, take)], up)
        if not np.isfinite(joints).all():
            raise Unusable("its legs have gaps")
        return Legs(joints * metres_per_unit(joints), poses.fps, take["ground_speed"] * LEG_LENGTH / take["leg_length"])

    def _poses(self, take: Json) -> Poses:
        if self._scene:
            return self._scene.poses(take["name"], take["start_time"], take["frames"], take["fps"])
        if "array" not in self._report:
            return read_bvh(self._path).poses()
        array = self._report["array"]
        if array["kind"] not in ("joints", "features"):
            raise Unusable(
                "it holds rotations, and the evaluation has no body model; "
                f"save its joint positions or its {HUMANML_WIDTH} features"
            )
        mean = self._mean if array.get("mean") else None
        return read_array(self._path, array["layout"], take["index"], take["frames"], take["fps"], mean)
