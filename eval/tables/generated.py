"""The output of motion generators, beside its authors' own foot fix where there is one."""

from __future__ import annotations

from dataclasses import astuple

import numpy as np

from ..catalogue import Clip
from ..legs import Reader
from ..markdown import Table, centi, change, number
from ..measures import Sliding, measure
from ..program import Program, for_each_clip


def _mean(versions: list[Sliding]) -> Sliding:
    return Sliding(*np.mean([astuple(version) for version in versions], axis=0))


def _evaluate(program: Program, clip: Clip) -> list[Sliding]:
    """The input, footplant's result, and any fix by the authors. A batch gives the mean of its samples."""
    mean = clip.companion if "mean" in clip.entry.needs else None
    cleaned = program.clean(clip.path, *([f"--mean={mean}"] if mean else []))
    paths = [clip.path, cleaned.path, *([clip.companion] if clip.companion and not mean else [])]
    versions = [[Reader(path, cleaned.report, mean).legs(take) for take in cleaned.report["takes"]] for path in paths]
    return [_mean([measure(*pair) for pair in zip(versions[0], takes, strict=True)]) for takes in versions]


def _row(title: str, before: Sliding, after: Sliding, fix: Sliding | None = None) -> list[str]:
    ours = [change(before.support, after.support), change(before.skate, after.skate)]
    theirs = [centi(fix.support), centi(fix.skate)] if fix else ["", ""]
    return [title, *ours, number(after.jerk_ratio, 2), centi(after.feet_moved), *theirs]


def table(program: Program, clips: list[Clip]) -> Table:
    results = for_each_clip(lambda clip: _evaluate(program, clip), clips)
    rows = [_row(clip.entry.label, *result) for clip, result in zip(clips, results, strict=True)]
    if fixed := [result for result in results if len(result) == 3]:
        means = (_mean([result[version] for result in fixed]) for version in range(3))
        rows.append(_row(f"**mean of the {len(fixed)} with a fix**", *means))
    means = (_mean([result[version] for result in results]) for version in range(2))
    rows.append(_row(f"**mean of all {len(results)}**", *means))
    ours = ["support, cm/s", "skate, cm/s", "jerk ratio", "feet moved, cm"]
    return Table(["clip", *ours, "authors' fix: support", "authors' fix: skate"], rows)
