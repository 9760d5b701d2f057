"""Times footplant beside its baselines, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from workloads import FOLDER_CLIPS, MAKE_BATCH, MANY_SAMPLES, RERUN_CLIPS, Clip, Workloads

DEFAULT_CLIP = Path("/usr/share/assimp/models/BVH/01_01.bvh")
STAGES = ("read", "rig", "detect", "solve", "pose", "measure", "write")
MICROSECONDS = MEGABYTE = 1e6
MAXRSS_UNIT = 1 if sys.platform == "darwin" else 1024

Figures = dict[str, float]
"""By name: times in seconds, and memory in bytes."""
Round = dict[str, Figures]
"""By what was run."""


def figures_from(command: Sequence[str | Path]) -> Figures:
    lines = subprocess.check_output(command, text=True).splitlines()
    return {name: float(seconds) for name, seconds in map(str.split, lines)}


@dataclass(frozen=True)
class Runner:
    build: Path
    earlier: Path
    """The build of the last release."""
    output: Path

    def probe(self, *arguments: str | Path) -> Figures:
        return figures_from([self.build / "tests" / "bench_probe", *arguments])

    def batch(self) -> Figures:
        """A batch in Python, and then the core alone on it."""
        self.clear()
        self.output.mkdir()
        arguments: list[str | Path] = [self.output / "batch.npy", "1000", "196", self.build / "python"]
        in_python = figures_from([sys.executable, "-B", MAKE_BATCH, *arguments])
        return in_python | self.probe("core", self.output / "batch.npy")

    def stages(self, variant: str, clip: Clip) -> Figures:
        self.clear()
        return self.probe(variant, clip.path, self.output / clip.path.name)

    def clear(self) -> None:
        shutil.rmtree(self.output, ignore_errors=True)

    def clean(self, path: Path, *flags: str, afresh: bool = True, earlier: bool = False) -> Figures:
        """The whole process of `footplant clean`."""
        if afresh:
            self.clear()
        program = (self.earlier if earlier else self.build) / "footplant"
        command = [str(program), "clean", str(path), "-o", f"{self.output}/", "-q", "--no-config"]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], [*command, *flags], os.environ), 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        return {"cpu": usage.ru_utime + usage.ru_stime, "wall": wall, "memory": usage.ru_maxrss * MAXRSS_UNIT}

    def job(self, clip: Clip, reader: str) -> Figures:
        """The stages, the whole job in both releases and Assimp's load, one straight after another."""
        flags = ["-j1", "--reader=native"] if reader == "native" else ["-j1"]
        figures = self.stages(reader, clip)
        figures |= {f"earlier {key}": value for key, value in self.clean(clip.path, *flags, earlier=True).items()}
        return figures | self.clean(clip.path, *flags) | self.probe("assimp", clip.path)


def jobs_of(work: Workloads) -> dict[str, tuple[Clip, str]]:
    """Each clip with its reader."""
    return {
        "BVH, native": (work.long, "native"),
        "BVH": (work.long, "default"),
        "tenth, native": (work.tenth, "native"),
        "tenth": (work.tenth, "default"),
        "long FBX": (work.long_fbx, "default"),
        "skinned FBX": (work.skinned_fbx, "default"),
    }


def growing(work: Workloads) -> dict[str, tuple[Path | str, ...]]:
    """A file, one with a tenth as many, and their flags."""
    return {
        "takes": (work.many_takes, work.few_takes),
        "characters": (work.crowd.path, work.group.path),
        "characters, with `--preview`": (work.crowd.path, work.group.path, "--preview"),
        "frames of a G1": (work.robot.path, work.short_robot.path, f"--robot={work.robot_model}", "--fps=30"),
    }


def measure_clips(runner: Runner, work: Workloads) -> Round:
    """The two sides of a ratio run close together, so that the drift of a shared machine falls on both."""
    figures = {name: runner.job(*job) for name, job in jobs_of(work).items()}
    figures["relax"] = runner.stages("relax", work.cut)
    for name, clip in (("takes", work.skinned_fbx), ("long", work.long)):
        for threads in ("-j1", "-j2"):
            figures[f"{name} {threads}"] = runner.clean(clip.path, threads)
    for name, (large, small, *flags) in growing(work).items():
        for size, path in (("large", large), ("small", small)):
            figures[f"{name} {size}"] = runner.clean(Path(path), "-j1", *map(str, flags))
    for limbs in ("legs", "all"):
        figures[f"climb {limbs}"] = runner.clean(work.climb.path, "-j1", f"--limbs={limbs}")
    figures["batch"] = runner.batch()
    return figures


def measure_folders(runner: Runner, work: Workloads) -> Round:
    figures = {threads: runner.clean(work.short_clips, threads) for threads in ("-j1", "-j2")}
    figures["first run"] = runner.clean(work.small_clips, "-j1")
    figures["rerun"] = runner.clean(work.small_clips, "-j1", afresh=False)
    figures["samples large"] = runner.clean(work.many_samples, "-j1")
    figures["samples small"] = runner.clean(work.few_samples, "-j1")
    return figures


def medians_of(rounds: Sequence[Round]) -> Round:
    return {
        name: {key: median(one[name][key] for one in rounds) for key in figures} for name, figures in rounds[0].items()
    }


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in (rows[0], ["-" * width for width in widths], *rows[1:]):
        print("| " + " | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) + " |")
    print()


def print_stages(figures: Round, work: Workloads) -> None:
    jobs = jobs_of(work)
    times = {stage: stage for stage in STAGES} | {"cpu": "whole job", "load": "Assimp's load"}
    rows = [["µs of CPU per frame", *jobs]]
    for key, label in times.items():
        rows.append([label, *(f"{figures[job][key] / jobs[job][0].frames * MICROSECONDS:.2f}" for job in jobs)])
    rows.append(["frames", *(f"{clip.frames:,}" for clip, _ in jobs.values())])
    rows.append(["file, MB", *(f"{clip.path.stat().st_size / MEGABYTE:.1f}" for clip, _ in jobs.values())])
    rows.append(["peak memory, MB", *(f"{figures[job]['memory'] / MEGABYTE:.0f}" for job in jobs)])
    print_table(rows)


def both_times(run: Figures) -> str:
    """Together they show whether the run had its cores to itself."""
    return f"{run['wall']:.2f} s of wall time, {run['cpu']:.2f} s of CPU"


def print_others(figures: Round, work: Workloads) -> None:
    def per_frame(seconds: float, clip: Clip) -> str:
        return f"{seconds / clip.frames * MICROSECONDS:.3g} µs of CPU per frame"

    def whole_job(name: str, clip: Clip) -> str:
        return f"{per_frame(figures[name]['cpu'], clip)}, {figures[name]['memory'] / MEGABYTE:.0f} MB"

    samples = figures["samples large"]
    print_table(
        [
            ["job", "time and memory"],
            ["a climb", whole_job("climb legs", work.climb)],
            ["a climb, `--limbs all`", whole_job("climb all", work.climb)],
            ["a G1 robot", whole_job("frames of a G1 large", work.robot)],
            ["the sweeps of `--solver relax`", f"{figures['relax']['solve'] / work.cut.frames * 1e3:.2g} ms per frame"],
            *([f"{FOLDER_CLIPS:,} clips, `{j}`", both_times(figures[j])] for j in ("-j1", "-j2")),
            *(
                [f"{RERUN_CLIPS:,} clips, {run}", f"{figures[run]['cpu']:.2f} s of CPU"]
                for run in ("first run", "rerun")
            ),
            [f"{MANY_SAMPLES:,} samples", f"{samples['cpu']:.1f} s of CPU, {samples['memory'] / MEGABYTE:.0f} MB"],
        ]
    )


def ratio_of(rounds: Sequence[Round], first: str, second: str, key: str, second_key: str = "") -> str:
    """The median of the ratios within each round."""
    return f"{median(one[first][key] / one[second][second_key or key] for one in rounds):.2f}"


def print_comparison(rounds: Sequence[Round]) -> None:
    columns = {
        "time / 0.2's": ("cpu", "earlier cpu"),
        "peak memory / 0.2's": ("memory", "earlier memory"),
        "time / Assimp's load": ("cpu", "load"),
    }
    jobs = ("BVH", "BVH, native", "skinned FBX", "long FBX")
    rows = ([job, *(ratio_of(rounds, job, job, *keys) for keys in columns.values())] for job in jobs)
    print_table([["job", *columns], *rows])


def print_scaling(rounds: Sequence[Round], work: Workloads) -> None:
    pairs = {"frames": ("BVH", "tenth")}
    pairs |= {name: (f"{name} large", f"{name} small") for name in (*growing(work), "samples")}
    rows = ([name, *(ratio_of(rounds, *pair, key) for key in ("cpu", "memory"))] for name, pair in pairs.items())
    print_table([["with ten times the", "time", "memory"], *rows])
    print_table(
        [
            ["ratio", "measured"],
            ["a folder, `-j1` / `-j2`, wall time", ratio_of(rounds, "-j1", "-j2", "wall")],
            ["skinned FBX, `-j1` / `-j2`, wall time", ratio_of(rounds, "takes -j1", "takes -j2", "wall")],
            ["BVH, `-j1` / `-j2`, wall time", ratio_of(rounds, "long -j1", "long -j2", "wall")],
            ["a batch in Python / the core alone", ratio_of(rounds, "batch", "batch", "python", "core")],
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder with footplant and tests/bench_probe")
    parser.add_argument("earlier", type=Path, help="the folder with the footplant of release 0.2")
    parser.add_argument("--clip", type=Path, default=DEFAULT_CLIP, help="the BVH that all the work is made from")
    parser.add_argument("--rounds", type=int, default=7, help="a single clip's figures are the median of so many")
    arguments = parser.parse_args()
    if not arguments.clip.is_file():
        parser.error(f"there is no {arguments.clip}; install assimp-testmodels, or name a BVH with --clip")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory(prefix="footplant-bench-") as folder:
        work = Workloads(arguments.clip, Path(folder))
        runner = Runner(arguments.build, arguments.earlier, Path(folder) / "out")
        rounds = [measure_clips(runner, work) for _ in range(arguments.rounds)]
        folders = measure_folders(runner, work)
        print_comparison(rounds)
        print_stages(medians_of(rounds), work)
        print_others(medians_of(rounds) | folders, work)
        print_scaling([one | folders for one in rounds], work)


if __name__ == "__main__":
    main()
