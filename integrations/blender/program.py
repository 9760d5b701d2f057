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


def run(bvh: str, arguments: list[str], outputs: list[str], labels: Any = None) -> list[str]:
    """Gives the program action.bvh and labels.json, and returns the text of each of its `outputs`."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "action.bvh").write_text(bvh, encoding="utf-8")
        (folder / "labels.json").write_text(json.dumps(labels), encoding="utf-8")
        command = [str(PROGRAM), *arguments, "action.bvh", "--no-config", "-q"]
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
        return [(folder / output).read_text(encoding="utf-8") for output in outputs]


def clean(bvh: str, flags: list[str]) -> Cleaned:
    outputs = ["out.bvh", "out.bvh.contacts.json", "out.bvh.events.json"]
    cleaned, report, events = run(bvh, ["clean", "-o", "out.bvh", "--emit=events", *flags], outputs)
    return Cleaned(cleaned, json.loads(report)["takes"], json.loads(events)["takes"])


def measure(bvh: str, cleaned: Cleaned) -> list[float | None]:
    """The `support` of each character, in a motion that has the contacts of `cleaned`."""
    arguments = ["contacts", "-o", "out.json", "--contacts=labels.json"]
    (report,) = run(bvh, arguments, ["out.json"], {"takes": cleaned.takes})
    return [take["before"]["support"] for take in json.loads(report)["takes"]]
