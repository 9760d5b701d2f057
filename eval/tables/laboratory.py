"""footplant against instruments: video capture against markers, and steps against force plates."""

from __future__ import annotations

from collections import defaultdict

import numpy as np

from ..catalogue import Clip
from ..common import Floats, Json
from ..legs import ANKLE
from ..markdown import Table, centi, number
from ..program import Program, for_each_clip
from ..readers.laboratory import LEGS, PARENTS, PlateTrial, read_performance, read_plate_trial

MARGIN_SECONDS = 0.05
"""An edge this near an end of the clip is not timed, and a stance with no more than this in the clip is not counted."""


def _clean(program: Program, joints: Floats, fps: float) -> tuple[Floats, Json]:
    path = program.new_folder() / "capture.npz"
    np.savez(path, joints=joints, parents=np.array(PARENTS), fps=fps)
    cleaned = program.clean(path)
    with np.load(cleaned.path) as file:
        return file["joints"], cleaned.report["takes"][0]


def foot_distance(joints: Floats, truth: Floats) -> float:
    """The mean over ankles and toes, after the one shift and turn about the vertical that fit the legs best."""
    ours, true = (points[:, LEGS] - points[:, LEGS].mean(axis=(0, 1, 2)) for points in (joints, truth))
    (xx, xz), (zx, zz) = ours[..., ::2].reshape(-1, 2).T @ true[..., ::2].reshape(-1, 2)
    angle = np.arctan2(xz - zx, xx + zz)
    ours[..., ::2] = ours[..., ::2] @ np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    return float(np.linalg.norm(ours - true, axis=-1)[:, :, ANKLE:].mean())


def video_table(program: Program, clips: list[Clip]) -> Table:
    def distances(clip: Clip) -> list[float]:
        take = read_performance(clip.path)
        ours, markers = (_clean(program, joints, take.fps)[0] for joints in (take.wham, take.markers))
        return [foot_distance(joints, take.markers) for joints in (take.wham, ours, take.opencap, markers)]

    results = for_each_clip(distances, clips)
    rows = [[clip.entry.label, *map(centi, values)] for clip, values in zip(clips, results, strict=True)]
    rows.append([f"**mean of all {len(results)}**", *map(centi, np.mean(results, axis=0))])
    return Table(
        ["performance", "WHAM, cm", "WHAM and footplant, cm", "OpenCap Monocular, cm", "markers moved, cm"], rows
    )


def step_errors(trial: PlateTrial, take: Json) -> list[tuple[int, float, float]]:
    """For each stance: how many of the report's steps overlap it, and how late they begin and end, in seconds."""
    # A foot changes its state at some time between two frames, and the middle is the best guess.
    steps = {
        int(foot["joints"]["hip"]): (np.array([[step["start"], step["end"]] for step in foot["steps"]]) - 0.5)
        / trial.fps
        for foot in take["feet"]
    }
    last = (len(trial.joints) - 1) / trial.fps - MARGIN_SECONDS
    errors = []
    for leg, down, up in trial.stances:
        if up > MARGIN_SECONDS and down < last:
            found = [(start, end) for start, end in steps[LEGS[int(leg)][0]] if start < up and end > down]
            touch = found[0][0] - down if found and down > MARGIN_SECONDS else np.nan
            errors.append((len(found), touch, found[-1][1] - up if found and up < last else np.nan))
    return errors


def steps_table(program: Program, clips: list[Clip]) -> Table:
    def evaluate(clip: Clip) -> list[tuple[int, float, float]]:
        trial = read_plate_trial(clip.path)
        return step_errors(trial, _clean(program, trial.joints, trial.fps)[1])

    motions: dict[str, list[tuple[int, float, float]]] = defaultdict(list)
    for clip, errors in zip(clips, for_each_clip(evaluate, clips), strict=True):
        motions[clip.entry.label] += errors
    rows = []
    for motion, stances in motions.items():
        counts, *edges = np.reshape(stances, (-1, 3)).T
        timed = [1000 * np.abs(edge[np.isfinite(edge)]) for edge in edges]
        cells = [f"{number(edge.mean(), 0)} ({len(edge)})" if len(edge) else "" for edge in timed]
        rows.append([motion, str(len(counts)), str(np.sum(counts == 0)), str(np.sum(counts > 1)), *cells])
    return Table(["motion", "stances", "missed", "split", "touch-down, ms", "lift-off, ms"], rows)
