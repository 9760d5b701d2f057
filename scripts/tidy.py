#!/usr/bin/python3
"""Run clang-tidy on the project's C++, or on the folders under the given paths.

Most of its time goes to the headers of Eigen and the standard library, so it takes the build's units: whole folders.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def sources_in(compiled: Path) -> list[Path]:
    """The file itself, or those that it includes if it is one of the build's own units."""
    if compiled.parent.name != "Unity":
        return [compiled]
    return [Path(name).resolve() for name in re.findall(r'#include "(.+)"', compiled.read_text())]


def findings(entry: dict[str, str]) -> str:
    # Paths and definitions only: the compiler's own warnings are the build's to give.
    flags = " ".join(re.findall(r"(?<= )-(?:isystem |I|D)(?:\\.|\"[^\"]*\"|\S)+", entry["command"]))
    options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}", "--checks=-bugprone-suspicious-include"]
    command = ["clang-tidy-22", *options, entry["file"], "--", "-std=c++20", *shlex.split(flags)]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    return (run.stdout or f"{run.stderr}clang-tidy failed\n") if run.returncode != 0 else ""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a configured build folder")
    parser.add_argument("paths", type=Path, nargs="*", default=[ROOT])
    args = parser.parse_args()

    def is_wanted(file: Path) -> bool:
        is_ours = not any(file.is_relative_to(folder) for folder in (args.build.resolve(), ROOT / ".venv"))
        return is_ours and any(file.is_relative_to(path.resolve()) for path in args.paths)

    entries = json.loads((args.build / "compile_commands.json").read_text())
    units = [entry for entry in entries if any(map(is_wanted, sources_in(Path(entry["file"]).resolve())))]
    if not units:
        parser.error("the build has no C++ file there")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        text = "".join(pool.map(findings, units))
    print(text or f"clang-tidy found nothing in {len(units)} units")
    return 1 if text else 0


if __name__ == "__main__":
    sys.exit(main())
