"""Trajectories of robots, on a floor at z = 0."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from ..catalogue import Clip
from ..common import Flags, Floats
from ..markdown import Table, change, number
from ..program import Program, for_each_clip

HEADS = ["trajectory", "slide, cm/s", "float, cm", "deepest, cm", "past a limit, %", "change, degrees"]
FALLING = -3.0
"""The vertical acceleration of the centre of mass, in m/s², under which a robot may be in the air."""
SMOOTHING_SECONDS = 0.025


def _supported(centre_of_mass: Floats, fps: float) -> Flags:
    """The frames in which the feet must bear the robot, since it does not fall then or within a 30th of a second."""
    height = gaussian_filter1d(centre_of_mass[:, 2], SMOOTHING_SECONDS * fps, mode="nearest")
    falling = np.gradient(np.gradient(height)) * fps**2 < FALLING
    return np.asarray(~maximum_filter1d(falling, 2 * max(1, round(fps / 30)) + 1))


def _measure(soles: Floats, supported: Flags, fps: float) -> list[float]:
    """Slide, float, and the greatest depth in the floor."""
    stillest = np.linalg.norm(np.diff(soles[..., :2], axis=0), axis=-1).min(axis=1) * fps
    lowest = soles[..., 2].min(axis=1)
    slide = stillest[supported[:-1] & supported[1:]].mean()
    return [slide, np.maximum(lowest[supported], 0).mean(), max(0, -lowest.min())]


def evaluate(program: Program, trajectory: Path, model: Path, *flags: str) -> list[float]:
    """The values of a row."""
    # Nothing else needs MuJoCo.
    from ..readers.robots import Robot, read_qpos

    cleaned = program.clean(trajectory, "--robot", model, *flags)
    robot, array, fps = Robot(model), cleaned.report["array"], cleaned.report["takes"][0]["fps"]
    before, after = (robot.play(read_qpos(path, array, robot)) for path in (trajectory, cleaned.path))
    supported = _supported(before.centre_of_mass, fps)
    pairs = zip(_measure(before.soles, supported, fps), _measure(after.soles, supported, fps), strict=True)
    turn = np.degrees(np.sqrt(np.mean((after.leg_angles - before.leg_angles) ** 2)))
    return [*(value for pair in pairs for value in pair), before.past_limit.mean(), after.past_limit.mean(), turn]


def row(title: str, values: list[float]) -> list[str]:
    lengths = [change(*values[n : n + 2]) for n in (0, 2, 4)]
    return [title, *lengths, f"{100 * values[6]:.0f} → {100 * values[7]:.0f}", number(values[8])]


def table(program: Program, clips: list[Clip]) -> Table:
    def with_its_model(clip: Clip) -> list[float]:
        assert clip.companion
        return evaluate(program, clip.path, clip.companion)

    results = for_each_clip(with_its_model, clips)
    rows = [row(clip.entry.label, values) for clip, values in zip(clips, results, strict=True)]
    rows.append(row(f"**mean of all {len(results)}**", np.mean(results, axis=0).tolist()))
    return Table(HEADS, rows)
