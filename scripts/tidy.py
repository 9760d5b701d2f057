#!/usr/bin/python3
"""Run clang-tidy on the project's C++, or on the files under the given paths.

Most of clang-tidy's time goes to the headers of Eigen and the standard library, so files that share their flags are
checked together as one translation unit. Those whose private names clash with another's are moved to a further unit.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FILES_PER_UNIT = 24


@dataclass
class Unit:
    flags: tuple[str, ...]
    files: list[Path]


def sources_in(compiled: Path) -> list[Path]:
    """The file itself, or those that it includes if it is one of the build's own groups."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def units_of(build: Path, wanted: list[Path]) -> list[Unit]:
    by_flags: dict[tuple[str, ...], set[Path]] = defaultdict(set)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        # Paths and definitions only: the compiler's own warnings are the build's to give.
        words = " ".join(re.findall(r"(?<= )-(?:isystem |I|D)(?:\\.|\"[^\"]*\"|\S)+", entry["command"]))
        for file in sources_in(Path(entry["file"]).resolve()):
            if not file.is_relative_to(build) and any(file.is_relative_to(path) for path in wanted):
                by_flags[tuple(shlex.split(words))].add(file)
    units = []
    for flags, unsorted in by_flags.items():
        files = sorted(unsorted)
        units += [Unit(flags, files[at : at + FILES_PER_UNIT]) for at in range(0, len(files), FILES_PER_UNIT)]
    return sorted(units, key=lambda unit: -len(unit.files))


def clang_tidy(unit: Unit, *options: str) -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder, "unit.cpp")
        source.write_text("".join(f'#include "{file}"  // NOLINT\n' for file in unit.files))
        command = ["clang-tidy", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", *options, str(source)]
        compiler = ["-std=c++20", "-ferror-limit=0", *unit.flags]
        return subprocess.run([*command, "--", *compiler], capture_output=True, text=True, check=False)


def without_clashes(unit: Unit) -> list[Unit]:
    """Splits a unit until each part compiles, or is a single file."""
    if len(unit.files) == 1:
        return [unit]
    # clang-tidy refuses to run with no check at all, so it gets one that costs nothing.
    errors = clang_tidy(unit, "--checks=-*,bugprone-suspicious-include").stdout
    if "clang-diagnostic-error" not in errors:
        return [unit]
    blamed = set(re.findall(r"^(.+?):\d+:\d+: error:", errors, re.MULTILINE))
    moved = [file for file in unit.files[1:] if str(file) in blamed] or unit.files[len(unit.files) // 2 :]
    kept = [file for file in unit.files if file not in moved]
    return without_clashes(Unit(unit.flags, kept)) + without_clashes(Unit(unit.flags, moved))


def findings(unit: Unit) -> str:
    runs = [clang_tidy(part) for part in without_clashes(unit)]
    return "".join(run.stdout or f"{run.stderr}clang-tidy failed\n" for run in runs if run.returncode != 0)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT])
    args = parser.parse_args()
    units = units_of(args.build.resolve(), [path.resolve() for path in args.paths])
    if not units:
        parser.error("the build has no C++ file there")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        text = "".join(pool.map(findings, units))
    print(text or f"clang-tidy found nothing in {sum(len(unit.files) for unit in units)} files")
    return 1 if text else 0


if __name__ == "__main__":
    sys.exit(main())
