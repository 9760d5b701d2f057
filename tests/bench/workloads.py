"""The files that the benchmark works on, most of them made from one BVH."""

from __future__ import annotations

import re
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

MAKE_FBX = Path(__file__).resolve().parents[2] / "scripts" / "make_fbx.py"
MAKE_BATCH = Path(__file__).with_name("batch.py")
MAKE_ROBOT = Path(__file__).resolve().parents[1] / "robots" / "machines.py"
CLIMB = Path("/usr/share/assimp/models/BVH/01_03.bvh")
CLIMB_FRAMES = 20_000
ROBOT_FRAMES = 30_000
LONG_BYTES = 50_000_000
CUT_FRAMES = 600
LONG_FBX_PLAYS = 12
SKIN_VERTICES = 30_000
SKINNED_TAKES = 40
GAME_FPS = 30
CROWD = 300
FOLDER_CLIPS, FOLDER_SECONDS = 1000, 4
RERUN_CLIPS, RERUN_SECONDS = 5000, 1
MANY_SAMPLES, SAMPLE_FRAMES = 40_000, 12


@dataclass(frozen=True)
class Clip:
    path: Path
    frames: int
    """Of all its takes."""


class Source:
    """A BVH, played forward and back for as long as is asked."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.hierarchy, _, frame_time, rows = re.split(r"Frames:\s*(\d+)\s*Frame Time:\s*(\S+)\s*", path.read_text())
        self.frame_time = float(frame_time)
        self.rows = [row + "\n" for row in rows.splitlines() if row.strip()]
        self.cycle = self.rows + self.rows[-2:0:-1]

    def write(self, path: Path, frames: range) -> Clip:
        with path.open("w") as file:
            file.write(f"{self.hierarchy}Frames: {len(frames)}\nFrame Time: {self.frame_time * frames.step:.7f}\n")
            file.writelines(self.cycle[frame % len(self.cycle)] for frame in frames)
        return Clip(path, len(frames))

    def write_crowd(self, path: Path, characters: int) -> Clip:
        """A second of motion, with each character under a root of its own, in a row."""
        body = self.hierarchy[self.hierarchy.index("ROOT") : self.hierarchy.index("MOTION")]
        frames = self.at_game_rate(0, 1)
        with path.open("w") as file:
            file.write("HIERARCHY\n")
            file.writelines(re.sub(r"(ROOT|JOINT) ", rf"\1 c{one}_", body) for one in range(characters))
            file.write(f"MOTION\nFrames: {len(frames)}\nFrame Time: {self.frame_time * frames.step:.7f}\n")
            for frame in frames:
                rows = (self.rows[1 + frame + one % 200].split(maxsplit=1) for one in range(characters))
                file.write(" ".join(f"{float(x) + 50 * one:.4f} {rest.strip()}" for one, (x, rest) in enumerate(rows)))
                file.write("\n")
        return Clip(path, characters * len(frames))

    def at_game_rate(self, start: int, seconds: int) -> range:
        step = max(1, round(1 / (GAME_FPS * self.frame_time)))
        return range(start, start + seconds * GAME_FPS * step, step)

    def write_folder(self, folder: Path, clips: int, seconds: int) -> Path:
        folder.mkdir()
        for index in range(clips):
            self.write(folder / f"{index:04}.bvh", self.at_game_rate(index * len(self.cycle) // clips, seconds))
        return folder


def _make_fbx(bvh: Path, fbx: Path, flags: Sequence[str]) -> Path:
    # In a process of its own: a child's peak memory starts at its parent's, so this one must stay small.
    subprocess.run([sys.executable, "-B", MAKE_FBX, bvh, fbx, *flags], check=True)
    return fbx


def _make_batch(path: Path, samples: int) -> Path:
    subprocess.run([sys.executable, "-B", MAKE_BATCH, path, str(samples), str(SAMPLE_FRAMES)], check=True)
    return path


class Workloads:
    def __init__(self, clip: Path, folder: Path) -> None:
        source = Source(clip)
        frames = LONG_BYTES * len(source.rows) // sum(map(len, source.rows))
        self.long = source.write(folder / "long.bvh", range(frames))
        self.tenth = source.write(folder / "tenth.bvh", range(frames // 10))
        self.climb = Source(CLIMB).write(folder / "climb.bvh", range(CLIMB_FRAMES))
        self.cut = source.write(folder / "cut.bvh", range(CUT_FRAMES))
        self.long_fbx = Clip(
            _make_fbx(clip, folder / "long.fbx", [f"--repeat={LONG_FBX_PLAYS}"]),
            1 + LONG_FBX_PLAYS * (len(source.rows) - 1),
        )
        take = source.write(folder / "take.bvh", source.at_game_rate(0, FOLDER_SECONDS))
        self.skinned_fbx = Clip(
            _make_fbx(take.path, folder / "skinned.fbx", [f"--vertices={SKIN_VERTICES}", f"--takes={SKINNED_TAKES}"]),
            SKINNED_TAKES * take.frames,
        )
        self.many_takes, self.few_takes = (
            _make_fbx(take.path, folder / f"{takes}.fbx", [f"--takes={takes}"]) for takes in (400, 40)
        )
        self.crowd, self.group = (source.write_crowd(folder / f"{size}.bvh", size) for size in (CROWD, CROWD // 10))
        self.many_samples, self.few_samples = (
            _make_batch(folder / f"{samples}.npy", samples) for samples in (MANY_SAMPLES, MANY_SAMPLES // 10)
        )
        lengths = (ROBOT_FRAMES, ROBOT_FRAMES // 10)
        subprocess.run([sys.executable, "-B", MAKE_ROBOT, folder, *map(str, lengths)], check=True)
        self.robot_model = folder / "g1.xml"
        self.robot, self.short_robot = (Clip(folder / f"{length}.csv", length) for length in lengths)
        self.short_clips = source.write_folder(folder / "short", FOLDER_CLIPS, FOLDER_SECONDS)
        self.small_clips = source.write_folder(folder / "small", RERUN_CLIPS, RERUN_SECONDS)
