"""The types that the readers, the measures and the tables share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from pickle import UnpicklingError
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parents[1]

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Json = dict[str, Any]


class Unusable(Exception):
    """A file cannot be measured. The message says why."""


MALFORMED = (ValueError, LookupError, TypeError, ArithmeticError, OSError, EOFError, BadZipFile, UnpicklingError)
"""What NumPy, SciPy, MuJoCo and the parsers raise for a file of a shape that the readers do not expect."""


def reason(error: Exception) -> str:
    return str(error) if isinstance(error, Unusable) else f"the evaluation's reader fails with {error!r}"


@dataclass(frozen=True)
class Poses:
    """One take, in the file's own units and axes."""

    names: list[str]
    parents: list[int]
    """-1 for a root, and where the file does not say."""
    positions: Floats
    """Frames x joints x 3, in world space."""
    fps: float

    def joint(self, name: str) -> int:
        """Exporters often name a mesh after its bone. Of the two, the bone has children."""
        found = [index for index, other in enumerate(self.names) if other == name]
        if len(found) > 1:
            found = [index for index in found if index in self.parents] or found
        if len(found) != 1:
            raise Unusable(f"the evaluation finds {len(found)} joints named '{name}', and needs one")
        return found[0]


def intervals(flags: Flags) -> list[tuple[int, int]]:
    """The start and the exclusive end of each run of true values."""
    padded = np.concatenate([[False], flags, [False]])
    starts, ends = np.flatnonzero(padded[1:] & ~padded[:-1]), np.flatnonzero(padded[:-1] & ~padded[1:])
    return list(zip(starts.tolist(), ends.tolist(), strict=True))
