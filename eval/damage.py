"""Makes sound capture slide in the ways that pipelines do. The times of its contacts stay as they were."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from .common import Floats
from .legs import ANKLE, HIP, KNEE, TOE
from .readers.bvh import Bvh

WAVES = 8


@dataclass(frozen=True)
class Capture:
    """An undamaged clip with Y up, whose root carries its travel."""

    name: str
    bvh: Bvh
    legs: list[list[int]]
    arms: list[list[int]]
    """Shoulder, elbow and wrist. Empty unless the arms are to be damaged and measured."""
    metres: float
    """For each of its units."""

    def noise(self, seed: str, columns: int, lowest: float, highest: float) -> Floats:
        """Frames x columns of sine waves between these frequencies in Hz, with an RMS of 1 in the long run."""
        # Python promises this generator's sequence for a seed, and NumPy does not promise its own.
        draws = random.Random(f"{self.name} {seed}")
        shares, phases = np.array([draws.random() for _ in range(2 * WAVES * columns)]).reshape(2, WAVES, columns)
        time = np.arange(len(self.bvh.values))[:, None, None] / self.bvh.fps
        waves = np.sin(2 * np.pi * ((lowest + shares * (highest - lowest)) * time + phases))
        return np.asarray(waves.sum(axis=1) * np.sqrt(2 / WAVES))

    def root_columns(self, axes: str) -> list[int]:
        return [self.bvh.columns(0, "position")[axis] for axis in axes]

    def plus(self, columns: list[int], change: Floats) -> Bvh:
        values = self.bvh.values.copy()
        values[:, columns] += change
        return replace(self.bvh, values=values)


def root_speed(capture: Capture, factor: float) -> Bvh:
    columns = capture.root_columns("XZ")
    path = capture.bvh.values[:, columns]
    return capture.plus(columns, (factor - 1) * (path - path[0]))


def drift(capture: Capture) -> Bvh:
    """As from one camera: 20 cm/s RMS on each horizontal axis."""
    velocity = 0.2 / capture.metres * capture.noise("drift", 2, 0.05, 0.6)
    return capture.plus(capture.root_columns("XZ"), np.cumsum(velocity, axis=0) / capture.bvh.fps)


def hover(capture: Capture) -> Bvh:
    """The body floats and sinks by 3 cm RMS."""
    return capture.plus(capture.root_columns("Y"), 0.03 / capture.metres * capture.noise("hover", 1, 0.05, 0.5))


def proportions(capture: Capture) -> Bvh:
    """The same rotations on another body: upper limbs 15% longer, lower limbs 15% shorter, hips 30% wider."""
    offsets = capture.bvh.offsets.copy()
    for limb in capture.legs + capture.arms:
        offsets[limb[KNEE]] *= 1.15
        offsets[limb[ANKLE]] *= 0.85
    offsets[[leg[HIP] for leg in capture.legs], 0] *= 1.3
    return replace(capture.bvh, offsets=offsets)


def wobble(capture: Capture) -> Bvh:
    """As from a generator: each angle of the hips, knees and ankles errs by 1.2 degrees RMS."""
    joints = [joint for leg in capture.legs for joint in leg[:TOE]]
    columns = [column for joint in joints for column in capture.bvh.columns(joint, "rotation").values()]
    return capture.plus(columns, 1.2 * capture.noise("wobble", len(columns), 0.5, 3))


DAMAGES: dict[str, Callable[[Capture], Bvh]] = {
    "slow": lambda capture: root_speed(capture, 0.75),
    "fast": lambda capture: root_speed(capture, 1.25),
    "drift": drift,
    "hover": hover,
    "proportions": proportions,
    "wobble": wobble,
}
