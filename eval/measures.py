"""Measures of sliding and of side effects. docs/results.md defines them. Lengths are in metres, and Y is up."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import minimum_filter1d

from .common import Flags, Floats, Unusable
from .legs import ANKLE, HIP, TOE, Legs

RATE = 30
"""Clips are thinned to about this rate, so that the noise of fast capture does not count as sliding."""
FLOOR_SECONDS = 1.0
DOWN_HEIGHT = 0.04
SKATE_HEIGHT = 0.025
FEWEST_FRAMES = 4
GROUND_CANDIDATES = 500
GROUND_LEEWAY = 0.25
SAME_PLACE = 0.005
INVISIBLE_JERK = 20.0
"""In m/s³. It is added to both sides of a ratio, which would otherwise be noise for a clip that stands still."""


@dataclass(frozen=True)
class Sliding:
    """One version of a take, measured against the input."""

    support: float
    skate: float
    jerk_ratio: float
    feet_moved: float


def thinned(points: Floats, fps: float) -> tuple[Floats, float]:
    stride = max(1, round(fps / RATE))
    return points[::stride], fps / stride


def ground_velocity(points: Floats, fps: float) -> Floats:
    """From each frame to the next, on the two horizontal axes."""
    return np.asarray(np.diff(points[..., ::2], axis=0) * fps)


def mean_speed(points: Floats, fps: float, during: Flags) -> float:
    """Over the ground, between neighbouring frames that are both in `during`. NaN if there are none."""
    speeds = np.linalg.norm(ground_velocity(points, fps), axis=-1)[during[:-1] & during[1:]]
    return float(speeds.mean()) if speeds.size else np.nan


def jerk_ratio(before: Floats, after: Floats, fps: float) -> float:
    def jerk(points: Floats) -> float:
        kept, rate = thinned(points, fps)
        return float(np.linalg.norm(np.diff(kept, 3, axis=0), axis=-1).mean()) * rate**3 + INVISIBLE_JERK

    return jerk(after) / jerk(before)


def _toe_heights(joints: Floats, fps: float) -> Floats:
    """Over the lowest toe around that time, for each pair of neighbouring frames and each leg."""
    # The greater of the two, so that a dip of one frame does not set the floor.
    heights = np.maximum(joints[:-1, :, TOE, 1], joints[1:, :, TOE, 1])
    floor = minimum_filter1d(heights.min(axis=1), 2 * round(fps * FLOOR_SECONDS / 2) + 1)
    return np.asarray(heights - floor[:, None])


def _support(velocities: Floats, ground: Floats) -> float:
    """`velocities` is frames x points x 2."""
    return float(np.linalg.norm(velocities - ground, axis=-1).min(axis=1).mean())


def _best_ground(velocities: Floats, speed: float) -> Floats:
    """The constant velocity of about this speed that leaves the least support. The points' own are the candidates."""
    if speed == 0:
        return np.zeros(2)
    candidates = velocities.reshape(-1, 2)
    candidates = candidates[:: len(candidates) // GROUND_CANDIDATES + 1]
    speeds = np.linalg.norm(candidates, axis=-1, keepdims=True) + 1e-9
    candidates = candidates / speeds * np.clip(speeds, speed * (1 - GROUND_LEEWAY), speed * (1 + GROUND_LEEWAY))
    return np.asarray(candidates[np.argmin([_support(velocities, ground) for ground in candidates])])


def measure(source: Legs, version: Legs) -> Sliding:
    """The input decides when a foot is down, so lifting the feet off the floor cannot hide their slide."""
    if version.joints.shape != source.joints.shape:
        raise Unusable(f"the input has {len(source.joints)} frames, and the result {len(version.joints)}")
    before, fps = thinned(source.joints, source.fps)
    after, _ = thinned(version.joints, source.fps)
    if source.ground_speed:
        # Exporters pad a short take with its last pose, and no game plays that part over a moving ground.
        end = np.flatnonzero(np.abs(before - before[-1]).max(axis=(1, 2, 3)) > SAME_PLACE).max(initial=0) + 2
        before, after = before[:end], after[:end]
    if len(before) < FEWEST_FRAMES:
        raise Unusable("it has too few frames")
    down = _toe_heights(before, fps).min(axis=1) < DOWN_HEIGHT
    velocities = ground_velocity(after[:, :, ANKLE:], fps).reshape(len(down), -1, 2)[down]
    ground = _best_ground(velocities, source.ground_speed)
    nearness = 2 - np.exp2(np.minimum(_toe_heights(after, fps) / SKATE_HEIGHT, 1))
    toe_speeds = np.linalg.norm(ground_velocity(after[:, :, TOE], fps) - ground, axis=-1)
    moves = after - before
    moves -= moves[:, :, HIP].mean(axis=1)[:, None, None]
    return Sliding(
        support=_support(velocities, ground),
        skate=float(np.average(toe_speeds, weights=nearness)),
        jerk_ratio=jerk_ratio(before[:, :, ANKLE:], after[:, :, ANKLE:], fps),
        feet_moved=float(np.linalg.norm(moves[:, :, ANKLE:], axis=-1).mean()),
    )
