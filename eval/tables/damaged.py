"""Capture that is damaged on purpose, and scored on the contact times that it had before: on foot, and on the floor."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from ..catalogue import Clip
from ..common import Flags, Floats, Json, intervals
from ..damage import DAMAGES, Capture
from ..legs import ANKLE, KNEE, TOE, metres_per_unit
from ..markdown import Table, number
from ..measures import jerk_ratio, mean_speed
from ..program import Program, for_each_clip, in_parallel
from ..readers.bvh import Bvh, read_bvh

SIDES = ("Left", "Right")
LEG_NAMES = (("UpLeg", "Leg", "Foot", "ToeBase"), ("Hip", "Knee", "Ankle", "Toe"))
ARM_NAMES = ("Arm", "ForeArm", "Hand")
WRIST = 2
SMOOTHING_SECONDS = 0.015


@dataclass(frozen=True)
class Thresholds:
    """In metres and seconds. A point surely rests, surely is free, or is in doubt and not scored."""

    still_speed: float
    free_speed: float
    height: float
    shortest: float


ON_FOOT = Thresholds(still_speed=0.2, free_speed=0.8, height=0.08, shortest=0.05)
ON_FLOOR = Thresholds(still_speed=0.1, free_speed=0.4, height=0.1, shortest=0.2)


@dataclass(frozen=True)
class Trial:
    capture: Capture
    damaged: Bvh
    result: Bvh
    take: Json | None
    """From footplant's report. None if `result` is the input."""


Score = Callable[[Trial], list[float]]


def _load(clip: Clip, seconds: float, with_arms: bool) -> Capture:
    bvh = read_bvh(clip.path)
    # CMU's first frame is a T-pose.
    bvh = replace(bvh, values=bvh.values[1:][: round(seconds * bvh.fps)])
    poses = bvh.poses()
    leg_names = LEG_NAMES[0] if "LeftUpLeg" in bvh.names else LEG_NAMES[1]
    legs = [[poses.joint(side + name) for name in leg_names] for side in SIDES]
    arms = [[poses.joint(side + name) for name in ARM_NAMES] for side in SIDES if with_arms]
    return Capture(clip.entry.name, bvh, legs, arms, metres_per_unit(poses.positions[:, legs]))


def true_contacts(points: Floats, floor: float, fps: float, limits: Thresholds) -> tuple[Flags, Flags]:
    """Frames x points, from undamaged capture: where each surely rests, and where it surely does not."""
    smooth = gaussian_filter1d(points, SMOOTHING_SECONDS * fps, axis=0, mode="nearest")
    speeds, heights = np.linalg.norm(np.gradient(smooth, axis=0), axis=-1) * fps, points[..., 1] - floor
    rests = (speeds < limits.still_speed) & (heights < limits.height)
    for column in rests.T:
        for start, end in intervals(column):
            column[start:end] = end - start >= limits.shortest * fps
    return rests, (speeds > limits.free_speed) | (heights > 2 * limits.height)


def f1_score(found: list[list[Json]], rests: Flags, free: Flags) -> float:
    """Of the contacts that a report lists for each point. NaN if nothing rests and nothing is found."""
    labels = np.zeros_like(rests)
    for column, contacts in zip(labels.T, found, strict=True):
        for contact in contacts:
            column[contact["start"] : contact["end"]] = True
    right, wrong = np.sum(labels & rests), np.sum(labels & free) + np.sum(rests & ~labels)
    return float(right / (right + wrong / 2)) if right + wrong else np.nan


def _points(trial: Trial) -> list[Floats]:
    """The joints in metres: undamaged, damaged, and in the result."""
    return [bvh.poses().positions * trial.capture.metres for bvh in (trial.capture.bvh, trial.damaged, trial.result)]


def _pose_change(trial: Trial) -> float:
    joints = [joint for limb in trial.capture.legs + trial.capture.arms for joint in limb[:TOE]]
    turns = [trial.damaged.rotation(joint).transpose(0, 2, 1) @ trial.result.rotation(joint) for joint in joints]
    return float(np.degrees(np.sqrt(np.mean(Rotation.from_matrix(np.concatenate(turns)).magnitude() ** 2))))


def _knee_pop(points: Floats, legs: list[list[int]], fps: float) -> float:
    """Nearly the greatest angular acceleration of a knee."""
    bones = np.diff(points[:, legs][:, :, :TOE], axis=2)
    bones /= np.linalg.norm(bones, axis=-1, keepdims=True)
    bend = np.arccos(np.clip(bones.prod(axis=2).sum(axis=-1), -1, 1))
    smooth = gaussian_filter1d(bend, SMOOTHING_SECONDS * fps, axis=0, mode="nearest")
    return float(np.quantile(np.abs(np.diff(smooth, 2, axis=0)), 0.995))


def _score_feet(trial: Trial) -> list[float]:
    truth, before, after = _points(trial)
    legs, fps = trial.capture.legs, trial.damaged.fps
    toes, ankles = ([leg[part] for leg in legs] for part in (TOE, ANKLE))
    (planted, free), (heel_down, _) = (
        true_contacts(truth[:, joints], np.quantile(truth[:, joints, 1], 0.1), fps, ON_FOOT)
        for joints in (toes, ankles)
    )
    feet = {foot["name"]: foot["toe"] for foot in trial.take["feet"]} if trial.take else None
    return [
        100 * mean_speed(after[:, toes], fps, planted),
        100 * mean_speed(after[:, ankles], fps, heel_down),
        _pose_change(trial),
        f1_score([feet["left"], feet["right"]], planted, free) if feet else np.nan,
        jerk_ratio(before[:, toes + ankles], after[:, toes + ankles], fps),
        _knee_pop(after, legs, fps) / _knee_pop(before, legs, fps),
    ]


def _score_floor_work(trial: Trial) -> list[float]:
    truth, before, after = _points(trial)
    capture, fps = trial.capture, trial.damaged.fps
    joints = [arm[WRIST] for arm in capture.arms] + [leg[part] for part in (KNEE, TOE) for leg in capture.legs]
    rests, free = true_contacts(truth[:, joints], np.median(truth[:, joints, 1].min(axis=1)), fps, ON_FLOOR)
    speeds = [100 * mean_speed(after[:, joints[n : n + 2]], fps, rests[:, n : n + 2]) for n in (0, 2, 4)]
    f1 = np.nan
    if trial.take:
        found = {support["joint"]: support["contacts"] for support in trial.take["supports"]}
        f1 = f1_score([found.get(capture.bvh.names[joint], []) for joint in joints[:4]], rests[:, :4], free[:, :4])
    return [*speeds, _pose_change(trial), f1, jerk_ratio(before[:, joints], after[:, joints], fps)]


def _rows(
    program: Program, captures: list[Capture], methods: dict[str, list[str]], score: Score, decimals: list[int]
) -> list[list[str]]:
    """`methods` has the flags of each row."""

    def evaluate(case: tuple[Capture, Bvh]) -> list[list[float]]:
        capture, damaged = case
        path = program.new_folder() / capture.name
        path.write_text(damaged.text(), "utf-8")
        results = (program.clean(path, *flags) for flags in methods.values())
        trials = [Trial(capture, damaged, read_bvh(done.path), done.report["takes"][0]) for done in results]
        return [score(trial) for trial in (Trial(capture, damaged, damaged, None), *trials)]

    groups = {
        "damaged": [(capture, damage(capture)) for capture in captures for damage in DAMAGES.values()],
        "undamaged": [(capture, capture.bvh) for capture in captures],
    }
    rows = []
    for group, cases in groups.items():
        scores = np.array(in_parallel(evaluate, cases))
        counts = np.isfinite(scores).sum(axis=0)
        means = np.nansum(scores, axis=0) / np.where(counts > 0, counts, np.nan)
        for method, values in zip(["none: the input", *methods], means, strict=True):
            rows.append([group, method, *map(number, values, decimals)])
    return rows


def feet_table(program: Program, clips: list[Clip]) -> Table:
    methods = {
        "the article's `inertial`": ["--detector", "threshold", "--solver", "inertial"],
        "the article's `relax`": ["--detector", "threshold", "--solver", "relax"],
        "**footplant's default**": [],
    }
    captures = for_each_clip(lambda clip: _load(clip, seconds=8, with_arms=False), clips)
    heads = ["toe, cm/s", "heel, cm/s", "pose change, degrees", "contact F1", "jerk ratio", "knee pop ratio"]
    return Table(["clips", "method", *heads], _rows(program, captures, methods, _score_feet, [1, 1, 1, 2, 2, 2]))


def floor_table(program: Program, clips: list[Clip]) -> Table:
    methods = {"the default, `--limbs legs`": [], "**`--limbs all`**": ["--limbs", "all"]}
    captures = for_each_clip(lambda clip: _load(clip, seconds=20, with_arms=True), clips)
    heads = ["hands, cm/s", "knees, cm/s", "toes, cm/s", "pose change, degrees", "contact F1", "jerk ratio"]
    return Table(["clips", "method", *heads], _rows(program, captures, methods, _score_floor_work, [1, 1, 1, 1, 2, 2]))
