"""Any clips, before and after cleaning with no flags. No label is needed."""

from __future__ import annotations

from pathlib import Path

from ..common import MALFORMED, Unusable, reason
from ..legs import SCENES, Reader
from ..markdown import Table, centi, change, number
from ..measures import measure
from ..program import Program, in_parallel

ARRAYS = (".npy", ".npz", ".pkl")
READ = (".bvh", *SCENES, *ARRAYS)
NOT_READ = {
    ".pt": "the evaluation does not read PyTorch's files",
    ".vrma": "the evaluation does not read VRM animations",
    ".csv": "the evaluation reads only the listed trajectories of robots, and no other table",
}


def table(program: Program, folder: Path, files: list[Path], fps: float | None, mean: Path | None) -> Table:
    """`fps` and `mean` are for arrays."""

    def evaluate(file: Path) -> tuple[list[list[str]], list[str]]:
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

    results = in_parallel(evaluate, (file for file in files if file.suffix.lower() in (*READ, *NOT_READ)))
    return Table(
        ["take", "support, cm/s", "skate, cm/s", "jerk ratio", "feet moved, cm", "footplant's outcome"],
        [row for rows, _ in results for row in rows],
        [line for _, skipped in results for line in skipped],
    )
