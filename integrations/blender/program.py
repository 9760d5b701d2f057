"""Runs the copy of footplant that the extension carries."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAM = Path(__file__).parent / "bin" / ("footplant.exe" if os.name == "nt" else "footplant")


class Refusal(Exception):
    """Why nothing was done, in words for the user."""


@dataclass
class Cleaned:
    bvh: str
    takes: list[Any]  # Of the report: one for each character.
    events: list[Any]


def clean(bvh: str, flags: list[str]) -> Cleaned:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "action.bvh").write_text(bvh, encoding="utf-8")
        command = [str(PROGRAM), "clean", "action.bvh", "-o", "out.bvh", "--emit=events", "--no-config", "-q", *flags]
        try:
            # Blender unpacks an extension without the modes of its files.
            if not os.access(PROGRAM, os.X_OK):
                PROGRAM.chmod(0o755)
            no_window = getattr(subprocess, "CREATE_NO_WINDOW", 0)
            done = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8", creationflags=no_window)
        except OSError as error:
            raise Refusal(f"footplant cannot be run ({error}); install the extension for this system") from error
        if done.returncode != 0:
            # The flags that it goes on to suggest are those of the command line.
            cause = done.stderr.strip().removeprefix("error: action.bvh: ").split("; ")[0]
            raise Refusal(f"The action cannot be cleaned: {cause}")
        report, events = (json.loads((folder / f"out.bvh.{kind}.json").read_bytes()) for kind in ("contacts", "events"))
        return Cleaned((folder / "out.bvh").read_text(encoding="utf-8"), report["takes"], events["takes"])
