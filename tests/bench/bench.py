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

    def clean(self, path: Path, *flags: str, afresh: bool = True) -> Figures:
        """The whole process of `footplant clean`."""
        if afresh:
            self.clear()
        command = [str(self.build / "footplant"), "clean", str(path), "-o", f"{self.output}/", "-q", "--no-config"]
        start = time.perf_counter()
        _, status, usage = os.wait4(os.posix_spawn(command[0], [*command, *flags], os.environ), 0)
        wall = time.perf_counter() - start
        if status != 0:
            sys.exit(f"{' '.join(command)} failed")
        return {"cpu": usage.ru_utime + usage.ru_stime, "wall": wall, "memory": usage.ru_maxrss * MAXRSS_UNIT}

    def job(self, clip: Clip, reader: str) -> Figures:
        """The stages, the whole job and Assimp's load, one straight after another."""
        flags = ["--reader=native"] if reader == "native" else []
        return self.stages(reader, clip) | self.clean(clip.path, "-j1", *flags) | self.probe("assimp", clip.path)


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
    figures["parse"] = runner.probe("parse", work.long.path)
    figures["relax"] = runner.stages("relax", work.cut)
    for name, clip in (("takes", work.skinned_fbx), ("long", work.long)):
        for threads in ("-j1", "-j2"):
            figures[f"{name} {threads}"] = runner.clean(clip.path, threads)
    for name, (large, small, *flags) in growing(work).items():
        for size, path in (("large", large), ("small", small)):
            figures[f"{name} {size}"] = runner.clean(Path(path), "-j1", *map(str, flags))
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
    parse = figures["parse"]["parse"] / work.long.frames * MICROSECONDS
    samples = figures["samples large"]
    sweeps = figures["relax"]["solve"] / work.cut.frames * MICROSECONDS
    print_table(
        [
            ["what", "time"],
            ["the bare parse", f"{parse:.2f} µs of CPU per frame"],
            [
                "a G1",
                f"{figures['frames of a G1 large']['cpu'] / work.robot.frames * MICROSECONDS:.0f} µs of CPU per frame",
            ],
            ["the sweeps of `--solver relax`", f"{sweeps:.0f} µs of CPU per frame"],
            *([f"{FOLDER_CLIPS:,} clips, `{j}`", both_times(figures[j])] for j in ("-j1", "-j2")),
            *(
                [f"{RERUN_CLIPS:,} clips, {run}", f"{figures[run]['cpu']:.2f} s of CPU"]
                for run in ("first run", "rerun")
            ),
            [f"{MANY_SAMPLES:,} samples", f"{samples['cpu']:.1f} s of CPU, {samples['memory'] / MEGABYTE:.0f} MB"],
        ]
    )


def at_most(what: str, ratio: float, limit: float) -> list[str]:
    return [what, f"{ratio:.3g}", f"at most {limit:g}", "met" if ratio <= limit else "missed"]


def at_least(what: str, ratio: float, limit: float) -> list[str]:
    return [what, f"{ratio:.{2 if ratio < 100 else 0}f}", f"at least {limit:g}", "met" if ratio >= limit else "missed"]


def print_ratios(rounds: Sequence[Round], work: Workloads) -> None:
    def ratio(first: str, second: str, key: str, second_key: str = "") -> float:
        return median(one[first][key] / one[second][second_key or key] for one in rounds)

    def against_assimp(job: str) -> float:
        return ratio(job, job, "cpu", "load")

    def growth(key: str) -> float:
        return max(ratio(f"BVH{reader}", f"tenth{reader}", key) for reader in ("", ", native"))

    def sweeps_against(key: str) -> float:
        return ratio("relax", "BVH, native", "solve", key) * work.long.frames / work.cut.frames

    robot = ratio("frames of a G1 large", "BVH, native", "cpu")
    memory = median(one["BVH, native"]["memory"] for one in rounds)
    print_table(
        [
            ["ratio", "measured", "target", ""],
            at_most("BVH, `--reader native` / Assimp's load", against_assimp("BVH, native"), 0.45),
            at_most("BVH, `--reader native` / the bare parse", ratio("BVH, native", "parse", "cpu", "parse"), 2),
            at_most("BVH, default reader / Assimp's load", against_assimp("BVH"), 1),
            at_least("the sweeps alone / BVH, `--reader native`", sweeps_against("cpu"), 100),
            at_least("`relax` / `direct`, solve stage", sweeps_against("solve"), 200),
            at_most("long FBX / Assimp's load", against_assimp("long FBX"), 2),
            at_most("skinned FBX / Assimp's load", against_assimp("skinned FBX"), 2),
            at_most("a frame of a G1 / one of BVH, `--reader native`", robot * work.long.frames / work.robot.frames, 5),
            at_most("ten times the frames: time, the worse reader", growth("cpu"), 12),
            at_most("ten times the frames: memory, the worse reader", growth("memory"), 12),
            *(
                at_most(f"ten times the {name}: {what}", ratio(f"{name} large", f"{name} small", key), 12)
                for name in (*growing(work), "samples")
                for what, key in (("time", "cpu"), ("memory", "memory"))
            ),
            at_most("peak memory, `--reader native` / file size", memory / work.long.path.stat().st_size, 3),
            at_least("a folder, `-j1` / `-j2`, wall time", ratio("-j1", "-j2", "wall"), 1.8),
            at_least("skinned FBX, `-j1` / `-j2`, wall time", ratio("takes -j1", "takes -j2", "wall"), 1.5),
            ["BVH, `-j1` / `-j2`, wall time", f"{ratio('long -j1', 'long -j2', 'wall'):.2f}", "", ""],
            at_most("a batch in Python / the core alone", ratio("batch", "batch", "python", "core"), 1.15),
            at_most("unchanged rerun / first run", ratio("rerun", "first run", "cpu"), 0.1),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder with footplant and tests/bench_probe")
    parser.add_argument("--clip", type=Path, default=DEFAULT_CLIP, help="the BVH that all the work is made from")
    parser.add_argument("--rounds", type=int, default=7, help="a single clip's figures are the median of so many")
    arguments = parser.parse_args()
    if not arguments.clip.is_file():
        parser.error(f"there is no {arguments.clip}; install assimp-testmodels, or name a BVH with --clip")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    with tempfile.TemporaryDirectory(prefix="footplant-bench-") as folder:
        work = Workloads(arguments.clip, Path(folder))
        runner = Runner(arguments.build, Path(folder) / "out")
        rounds = [measure_clips(runner, work) for _ in range(arguments.rounds)]
        folders = measure_folders(runner, work)
        print_stages(medians_of(rounds), work)
        print_others(medians_of(rounds) | folders, work)
        print_ratios([one | folders for one in rounds], work)


if __name__ == "__main__":
    main()
