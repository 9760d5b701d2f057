"""Runs the real program on clips in a scratch folder."""

from __future__ import annotations

import json
import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
FOOTPLANT = Path(os.environ.get("FOOTPLANT", ROOT / "build/footplant")).resolve()
SAMPLE_BVH = min((ROOT / "data/samples").glob("*.bvh"))
SAMPLE_FBX = min((ROOT / "data/samples").glob("*.fbx"))
# The program for Windows, if FOOTPLANT is a script that runs it under Wine.
EXE = os.environ.get("FOOTPLANT_EXE")
CLIPS = os.environ.get("FOOTPLANT_CLIPS")
# What earlier releases wrote, and what was written for them. Never remake or edit these.
RELEASE_0_1 = ROOT / "tests/app/fixtures/release-0.1"
RELEASE_0_2 = ROOT / "tests/app/fixtures/release-0.2"

# A door on a hinge: animated, but with no legs.
PROP = """HIERARCHY
ROOT Door
{
OFFSET 0 0 0
CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
End Site
{
OFFSET 90 0 0
}
}
MOTION
Frames: 3
Frame Time: 0.04
0 0 0 0 0 0
0 0 0 0 0 10
0 0 0 0 0 20
"""


def walk(frames: int = 60, first: int = 0) -> str:
    """A stretch of the sliding sample."""
    head, frame_time, *rows = re.split(r"Frames:.*\n|(?<=\d)\n(?=[-\d])", SAMPLE_BVH.read_text())
    kept = [row.strip() for row in rows[first : first + frames]]
    assert len(kept) == frames
    return f"{head}Frames: {frames}\n{frame_time}\n" + "\n".join(kept) + "\n"


def fall(frames: int = 30) -> str:
    """The sample's legs walk on while it falls."""
    head, *rows = re.split(r"(?<=\d)\n(?=[-\d])", walk(frames))
    for frame, row in enumerate(rows):
        x, y, rest = row.split(maxsplit=2)
        rows[frame] = f"{x} {float(y) + 600 - 490 * (frame / 30) ** 2:.3f} {rest}"
    return "\n".join([head, *rows])


def code_blocks(page: str) -> list[tuple[str, str]]:
    """The language and the text of each, in a page under docs/."""
    return re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / "docs" / page).read_text(), re.MULTILINE | re.DOTALL)


def listing(page: str, mark: str) -> str:
    """The one code block of a page that has `mark` in it."""
    (block,) = (block for _, block in code_blocks(page) if mark in block)
    return block


@dataclass
class Workspace:
    folder: Path

    def __truediv__(self, name: str) -> Path:
        return self.folder / name

    def write(self, name: str, content: str | bytes) -> Path:
        path = self / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add_walks(self, *names: str) -> None:
        """Each is a little different from the others."""
        for first, name in enumerate(names):
            self.write(name, walk(first=first))

    def call(self, *command: str | Path, code: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        """Runs any program, with footplant on its PATH, and checks its exit code."""
        environment = {**os.environ, "PATH": f"{FOOTPLANT.parent}{os.pathsep}{os.environ['PATH']}"}
        options = {"cwd": self.folder, "input": "", **options, "env": {**environment, **options.get("env", {})}}
        done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=1200, check=False, **options)
        assert done.returncode == code, done.stdout[-3000:] + done.stderr[-3000:]
        return done

    def run(self, *arguments: str | Path, code: int = 0, **options: Any) -> subprocess.CompletedProcess[str]:
        done = self.call(FOOTPLANT, *arguments, code=code, **options)
        if EXE:
            # Messages have the system's own separator.
            done.stderr = done.stderr.replace("\\", "/")
            done.stdout = done.stdout if done.stdout.startswith("{") else done.stdout.replace("\\", "/")
        return done

    def refusal(self, *arguments: str | Path) -> str:
        """The one error that the program must stop with."""
        (error,) = (line for line in self.run(*arguments, code=2).stderr.splitlines() if line.startswith("error: "))
        return error

    def data(self, *arguments: str | Path, code: int = 0) -> Any:
        return json.loads(self.run(*arguments, "--json", code=code).stdout)

    def redone(self, *arguments: str | Path) -> set[str]:
        """The clips that `clean` worked on."""
        return {clip["name"] for clip in self.data("clean", *arguments)["clips"] if clip["status"] == "done"}

    def report(self, clip: str) -> Any:
        return json.loads((self / f"{clip}.contacts.json").read_text(encoding="utf-8"))

    def files(self, folder: str, hidden: bool = False) -> dict[str, Path]:
        top = self / folder
        named = {path.relative_to(top).as_posix(): path for path in top.rglob("*") if path.is_file()}
        return {name: path for name, path in named.items() if hidden or "/." not in f"/{name}"}

    def contents(self, folder: str, hidden: bool = False) -> dict[str, bytes]:
        return {name: path.read_bytes() for name, path in self.files(folder, hidden).items()}

    def times(self, folder: str) -> dict[str, int]:
        return {name: path.stat().st_mtime_ns for name, path in self.files(folder).items()}


def as_if_in_place(contents: dict[str, bytes]) -> dict[str, bytes]:
    """The report of a clip that was cleaned in place lists no `outputs` that a later run may replace."""

    def without_outputs(digests: re.Match[bytes]) -> bytes:
        kept = {key: json.loads(digests[1])[key] for key in ("clip", "settings")}
        return f'"digests": {json.dumps(kept)}'.encode()

    return {name: re.sub(rb'"digests": (\{[^}]*\})', without_outputs, content) for name, content in contents.items()}


def spans(intervals: list[dict[str, Any]]) -> list[tuple[int, int]]:
    return [(interval["start"], interval["end"]) for interval in intervals]


def labels_of(take: dict[str, Any]) -> dict[str, list[tuple[int, int]]]:
    return {f"{foot['name']} {part}": spans(foot[part]) for foot in take["feet"] for part in ("heel", "toe")}
