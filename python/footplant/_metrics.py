"""The report's measures of sliding, and the metrics that papers use."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._calls import Run
from ._results import Floats, first_characters
from ._settings import JointsSettings, Unpack, takes_keywords

OWN = ("support", "skate", "jerk", "slide", "pop")


def mean_of(values: Floats) -> float:
    return float(values.mean()) if values.size else np.nan


def skating_ratio(heights: Floats, steps: Floats, fps: float) -> float:
    """Karunratanakul et al., "Guided Motion Diffusion for Controllable Human Motion Synthesis" (2023)."""
    highest, slowest, window = 0.05, 0.5, 5
    speeds = steps * fps
    padded = np.pad(speeds, ((window // 2, window // 2), (0, 0)))
    smoothed = sum(padded[shift : shift + len(speeds)] for shift in range(window)) / window
    is_low = (heights[:-1] < highest) & (heights[1:] < highest)
    return mean_of((is_low & (speeds > slowest) & (smoothed > slowest)).any(axis=1))


def height_weighted_slide(heights: Floats, steps: Floats) -> float:
    """Zhang et al., "Mode-Adaptive Neural Networks for Quadruped Motion Control" (2018)."""
    highest = 0.025
    return 100 * mean_of(steps * (2 - 2 ** np.clip(heights[1:] / highest, 0, 1)))


def distance_past_tolerance(distances: Floats) -> float:
    """Yuan et al., "PhysDiff: Physics-Guided Human Motion Diffusion Model" (2023)."""
    tolerance = 0.005
    return 1000 * mean_of(np.where(distances > tolerance, distances, 0))


def jitter(points: Floats, fps: float) -> float:
    """Shin et al., "WHAM: Reconstructing World-grounded Humans with Accurate 3D Motion" (2024)."""
    return mean_of(np.linalg.norm(np.diff(points, 3, axis=0), axis=-1)) * fps**3 / 10


def published(points: Floats, toes: list[int], up: Floats, fps: float) -> dict[str, float]:
    """`points` are in metres, with the floor at zero."""
    heights = points @ up
    steps = np.linalg.norm(np.diff(points[:, toes], axis=0) * (up == 0), axis=-1)
    return {
        "skating_ratio": skating_ratio(heights[:, toes], steps, fps),
        "height_weighted_slide": height_weighted_slide(heights[:, toes], steps),
        "float": distance_past_tolerance(heights.min(axis=1)),
        "penetration": distance_past_tolerance(-heights.min(axis=1)),
        "jitter": jitter(points, fps),
    }


@takes_keywords(JointsSettings)
def metrics(
    joints: ArrayLike, fps: float | None = None, *, lengths: ArrayLike | None = None, **settings: Unpack[JointsSettings]
) -> dict[str, Any]:
    """Measure foot sliding and smoothness. The arguments are those of `clean_joints`.

    Returns a dict of floats, or of arrays for a batch. A value that cannot be measured, such as the `support` of a jump
    that never lands, is NaN.

    `support`, `skate`, `slide` (m/s), `jerk` (m/s³) and `pop` (rad/s²) are the report's measures. The rest follow
    papers, which put the floor at height zero: `skating_ratio` (GMD), `height_weighted_slide` (MANN, cm a frame),
    `float` and `penetration` (PhysDiff, mm, of the lowest joint) and `jitter` (WHAM, 10 m/s³). They assume positions
    in metres unless `unit` is given.

    >>> footplant.metrics(joints, fps=20)["support"] > 0.05
    True
    """
    run = Run(
        {"joints": joints, "lengths": lengths},
        {"fps": fps, **settings},
        cleans=False,
        places_joints=True,
    )
    sign, axis = run.report["up"]
    up = np.eye(3)["xyz".index(axis)] * float(f"{sign}1")
    rows = []
    for take in first_characters(run.report):
        points = run.positions(take["index"]) * run.call.unit()
        toes = [run.joint_names.index(foot["joints"]["toe"] or foot["joints"]["ankle"]) for foot in take["feet"]]
        own = {name: np.nan if take["before"][name] is None else take["before"][name] for name in OWN}
        rows.append({**own, **published(points, toes, up, take["fps"])})
    return {name: np.array([row[name] for row in rows]) for name in rows[0]} if run.samples() else rows[0]
