"""Joint positions from arrays of positions, and from HumanML3D's features."""

from __future__ import annotations

from pathlib import Path

import numpy as np

from ..common import Floats, Poses, Unusable
from .containers import read_container

POSITION_KEYS = ("array", "joints", "posed_joints", "motion")
HUMANML_WIDTH = 263


def read_array(path: Path, layout: str, sample: int, frames: int, fps: float, mean: Path | None = None) -> Poses:
    """`layout` orders the axes, as --layout does. The joints are named by number."""
    content = read_container(path)
    keys = list(content) if len(content) == 1 else [key for key in POSITION_KEYS if key in content]
    if not keys:
        raise Unusable(f"it has none of the keys {', '.join(POSITION_KEYS[1:])}")
    array = np.asarray(content[keys[0]], float)
    if array.ndim != len(layout):
        array = array.squeeze()
    array = array.transpose([layout.index(axis) for axis in "NTJC" if axis in layout])
    array = (array[sample] if "N" in layout else array)[:frames].reshape(frames, -1)
    if array.shape[1] == HUMANML_WIDTH:
        positions = humanml_positions(array if mean is None else _denormalised(array, mean))
    elif array.shape[1] % 3 == 0:
        positions = array.reshape(frames, -1, 3)
    else:
        raise Unusable(f"the evaluation does not read frames of {array.shape[1]} values")
    names = [str(joint) for joint in range(positions.shape[1])]
    return Poses(names, [-1] * len(names), positions, fps)


def _denormalised(features: Floats, mean: Path) -> Floats:
    std = mean.with_name(mean.name.replace("mean", "std").replace("Mean", "Std"))
    return np.asarray(features * np.load(std) + np.load(mean))


def humanml_positions(features: Floats) -> Floats:
    """Columns: half the turn to the next frame; the step to it, in its heading; the root's height; 21 joints."""
    # Points on the floor are complex numbers x + iz, so a product turns them.
    heading = np.exp(2j * (np.cumsum(features[:, 0]) - features[:, 0]))
    steps = (features[:-1, 1] + 1j * features[:-1, 2]) * heading[1:]
    root = np.cumsum(np.concatenate([[0], steps]))
    x, y, z = (np.insert(features[:, 4 + axis : 67 : 3], 0, 0, axis=1) for axis in range(3))
    y[:, 0] = features[:, 3]
    floor = root[:, None] + (x + 1j * z) * heading[:, None]
    return np.stack([floor.real, y, floor.imag], axis=-1)
