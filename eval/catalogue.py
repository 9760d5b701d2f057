"""The clips of clips.tsv, and where a folder has them."""

from __future__ import annotations

import csv
import hashlib
import os
from dataclasses import dataclass
from pathlib import Path

LIST = Path(__file__).with_name("clips.tsv")


@dataclass(frozen=True)
class Entry:
    table: str
    name: str
    label: str
    """The title of its row. Empty for a file that another one needs."""
    needs: str
    """The name of its robot's model, its features' mean, or its authors' fix."""
    repository: str
    commit: str
    path: str
    licence: str
    sha256: str
    note: str


@dataclass(frozen=True)
class Clip:
    entry: Entry
    path: Path
    companion: Path | None
    """The file that the entry `needs`."""


def read_list() -> list[Entry]:
    with LIST.open(encoding="utf-8", newline="") as file:
        return [Entry(**row) for row in csv.DictReader(file, delimiter="\t")]


def files_under(folder: Path) -> list[Path]:
    """At any depth, but not in hidden folders."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [path for name in names if (path := Path(parent, name)).is_file()]
    return sorted(files)


class Catalogue:
    """A listed file is known by its digest, or else by its listed name or its path in its repository."""

    def __init__(self, entries: list[Entry], files: list[Path]) -> None:
        self._entries = entries
        suffixes = {Path(entry.name).suffix for entry in entries}
        readable = (file for file in files if file.suffix.lower() in suffixes and os.access(file, os.R_OK))
        by_digest = {hashlib.sha256(file.read_bytes()).hexdigest(): file for file in readable}
        self._exact = {entry.name: by_digest[entry.sha256] for entry in entries if entry.sha256 in by_digest}
        self._found = dict(self._exact)
        for entry in entries:
            # A bare file name in a repository, such as results.npy, is too common to go by.
            endings = (f"/{entry.name}", *(f"/{path}" for path in entry.path.split(" + ")[:1] if "/" in path))
            if alike := [file for file in files if file.as_posix().endswith(endings)]:
                self._found.setdefault(entry.name, alike[0])

    def _of(self, table: str) -> list[Entry]:
        return [entry for entry in self._entries if entry.table == table]

    def clips(self, table: str) -> list[Clip]:
        """Those that are there, with what they need."""
        return [
            Clip(entry, self._found[entry.name], self._found.get(entry.needs))
            for entry in self._of(table)
            if entry.label and entry.name in self._found and (not entry.needs or entry.needs in self._found)
        ]

    def files(self, table: str) -> list[Path]:
        return [self._found[entry.name] for entry in self._of(table) if entry.name in self._found]

    def missing(self, table: str) -> list[str]:
        return [entry.name for entry in self._of(table) if entry.name not in self._found]

    def differing(self, table: str) -> list[Path]:
        """Files that stand for a listed one, and have another digest."""
        names = (entry.name for entry in self._of(table))
        return [self._found[name] for name in names if name in self._found and name not in self._exact]
