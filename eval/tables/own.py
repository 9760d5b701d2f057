"""Any clips, before and after cleaning with no flags. No label is needed."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from ..common import MALFORMED, Unusable, reason
from ..legs import SCENES, Reader
from ..markdown import Table, centi, change, number
from ..measures import measure
from ..program import Program, in_parallel
from . import robots

ARRAYS = (".npy", ".npz", ".pkl")
READ = (".bvh", *SCENES, *ARRAYS)
TRAJECTORIES = (*ARRAYS, ".csv", ".txt")
NOT_READ = {
    ".pt": "the evaluation does not read PyTorch's files",
    ".vrma": "the evaluation does not read VRM animations",
    ".csv": "if it is the trajectory of a robot, give --robot MODEL",
}
Part = tuple[list[list[str]], list[str]]
"""The rows of one file, and what was skipped in it."""


def table(program: Program, folder: Path, files: list[Path], fps: float | None, mean: Path | None) -> Table:
    """`fps` and `mean` are for arrays."""

    def evaluate(file: Path) -> Part:
        name, suffix = file.relative_to(folder).as_posix(), file.suffix.lower()
        if suffix in NOT_READ:
            return [], [f"{name}: {NOT_READ[suffix]}"]
        flags = [f"--{flag}={value}" for flag, value in (("fps", fps), ("mean", mean)) if value and suffix in ARRAYS]
        try:
            cleaned = program.clean(file, *flags)
            source, result = (Reader(path, cleaned.report, mean) for path in (file, cleaned.path))
        except (Unusable, *MALFORMED) as error:
            return [], [f"{name}: {reason(error)}"]
        rows, skipped = [], []
        for take in (takes := cleaned.report["takes"]):
            title = ", ".join([name, *(take[key] for key in ("name", "character") if key in take and len(takes) > 1)])
            try:
                legs = source.legs(take)
                before, after = measure(legs, legs), measure(legs, result.legs(take))
            except (Unusable, *MALFORMED) as error:
                skipped.append(f"{title}: {reason(error)}")
                continue
            outcome = ": ".join(take[key] for key in ("outcome", "reason") if take.get(key))
            title += f" (in place, at {legs.ground_speed:.1f} m/s)" if legs.ground_speed else ""
            slides = [change(before.support, after.support), change(before.skate, after.skate)]
            rows.append([title, *slides, number(after.jerk_ratio, 2), centi(after.feet_moved), outcome])
        return rows, skipped

    heads = ["take", "support, cm/s", "skate, cm/s", "jerk ratio", "feet moved, cm", "footplant's outcome"]
    return _gather(heads, evaluate, [file for file in files if file.suffix.lower() in (*READ, *NOT_READ)])


def robot_table(program: Program, folder: Path, files: list[Path], fps: float | None, model: Path) -> Table:
    def evaluate(file: Path) -> Part:
        name = file.relative_to(folder).as_posix()
        try:
            return [robots.row(name, robots.evaluate(program, file, model, *([f"--fps={fps}"] if fps else [])))], []
        except (Unusable, *MALFORMED) as error:
            return [], [f"{name}: {reason(error)}"]

    return _gather(robots.HEADS, evaluate, [file for file in files if file.suffix.lower() in TRAJECTORIES])


def _gather(heads: list[str], evaluate: Callable[[Path], Part], files: list[Path]) -> Table:
    parts = in_parallel(evaluate, files)
    return Table(heads, [row for rows, _ in parts for row in rows], [line for _, lines in parts for line in lines])
