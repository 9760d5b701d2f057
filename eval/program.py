"""Runs footplant."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from .catalogue import Clip
from .common import MALFORMED, Json, Unusable, reason

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Cleaned:
    path: Path
    report: Json


@dataclass(frozen=True)
class Program:
    path: Path
    scratch: Path

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def clean(self, clip: Path, *flags: str | Path) -> Cleaned:
        output = self.new_folder() / clip.name
        command = [self.path, "clean", clip, "-o", output.parent, "--no-config", "--no-cache", "-q", "-j", "1", *flags]
        done = subprocess.run(list(map(str, command)), capture_output=True, text=True, errors="replace")
        report = output.with_name(f"{clip.name}.contacts.json")
        if done.returncode != 0 or not report.is_file():
            said = done.stderr.strip().removeprefix("error: ").removeprefix(str(clip)).lstrip(": ")
            raise Unusable(
                f"footplant does not clean it: {said or f'it wrote no report, and exited with {done.returncode}'}"
            )
        return Cleaned(output, json.loads(report.read_text("utf-8")))


def in_parallel(function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(function, items))


def for_each_clip(function: Callable[[Clip], Result], clips: list[Clip]) -> list[Result]:
    """In parallel. An error names its clip."""

    def named(clip: Clip) -> Result:
        try:
            return function(clip)
        except (Unusable, *MALFORMED) as error:
            raise Unusable(f"{clip.path}: {reason(error)}") from error

    return in_parallel(named, clips)
