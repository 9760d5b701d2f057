"""Reads a well-formed BVH file with one root."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from .scene import Floats


@dataclass
class Motion:
    names: list[str]
    parents: list[int]
    offsets: Floats
    """Joints x 3."""
    root_path: Floats
    """Frames x 3."""
    rotations: Floats
    """Joints x frames x 3 x 3, each in its parent's space."""
    fps: float


def read_bvh(path: Path) -> Motion:
    """End Sites become joints, named after their parents."""
    hierarchy, _, motion = path.read_text().partition("MOTION")
    names: list[str] = []
    parents: list[int] = []
    offsets: list[list[float]] = []
    columns: list[tuple[int, str]] = []
    open_joints = [-1]
    for words in map(str.split, hierarchy.splitlines()):
        keyword = words[0] if words else ""
        if keyword in ("ROOT", "JOINT", "End"):
            names.append(f"{names[open_joints[-1]]}_End" if keyword == "End" else words[1])
            parents.append(open_joints[-1])
            open_joints.append(len(names) - 1)
        elif keyword == "OFFSET":
            offsets.append([float(word) for word in words[1:]])
        elif keyword == "CHANNELS":
            columns += [(len(names) - 1, channel) for channel in words[2:]]
        elif keyword == "}":
            open_joints.pop()

    frame_time, *numbers = motion.partition("Time:")[2].split()
    rows = np.array(numbers, float).reshape(-1, len(columns))
    root_path = np.tile(offsets[0], (len(rows), 1))
    rotations = np.tile(np.eye(3), (len(names), len(rows), 1, 1))
    for (joint, channel), values in zip(columns, rows.T, strict=True):
        if channel.endswith("rotation"):
            rotations[joint] = rotations[joint] @ Rotation.from_euler(channel[0], values, degrees=True).as_matrix()
        elif joint == 0:
            root_path[:, "XYZ".index(channel[0])] = values
    return Motion(names, parents, np.array(offsets), root_path, rotations, round(1 / float(frame_time), 1))
