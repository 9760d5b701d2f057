"""What the calls return."""

from __future__ import annotations

import html
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Clips: TypeAlias = "Floats | Any"
"""An array, or for a list of clips of different lengths a list of arrays."""


def first_characters(report: dict[str, Any]) -> list[dict[str, Any]]:
    """One of the report's takes per sample: that of the first character."""
    takes = report["takes"]
    return [take for take in takes if take.get("character") == takes[0].get("character")]


@dataclass(eq=False, repr=False)
class Result:
    """The base of all results. In a notebook, it displays the motion before and after cleaning."""

    report: dict[str, Any]
    """The content of a `.contacts.json` report, with one entry in `takes` per sample. JSON nulls are None."""
    outcome: str | list[str]
    """One of "cleaned", "partly" (partly cleaned) or "left" (unchanged); a list for a batch or for several takes."""
    _page: Callable[[], str] | None = field(repr=False)

    def _repr_html_(self) -> str | None:
        if self._page is None:
            return None
        return f'<iframe srcdoc="{html.escape(self._page())}" style="width: 100%; height: 800px; border: 0"></iframe>'

    def __repr__(self) -> str:
        outcomes = [take["outcome"] for take in self.report["takes"]]
        counts = (f"{outcomes.count(outcome)} {outcome}" for outcome in dict.fromkeys(outcomes))
        return f"<footplant.{type(self).__name__}: {', '.join(counts)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A result can be pickled, but loses its preview."""
        return {**vars(self), "_page": None}


@dataclass(eq=False, repr=False)
class JointsResult(Result):
    joints: Clips
    """The cleaned motion, with the same shape and dtype as the input."""
    contacts: Clips
    """(T, 4) or (N, T, 4): 1 where the left heel, left toe, right heel or right toe is planted."""


@dataclass(eq=False, repr=False)
class SmplResult(Result):
    poses: Clips
    trans: Clips
    joints: Clips
    """(T, 22, 3) or (N, T, 22, 3): world positions of the cleaned joints. NaN in padding and in invalid samples."""
    contacts: Clips


@dataclass(eq=False, repr=False)
class PoseResult(Result):
    rotations: Clips
    root: Clips
    contacts: Clips


@dataclass(eq=False, repr=False)
class RobotResult(Result):
    qpos: Clips
    contacts: Clips
    """(T, 2 × feet), or with a batch axis: 1 where the heel and the toe of each foot are planted, left first."""


@dataclass(eq=False, repr=False)
class FileResult(Result):
    path: Path
    """The path of the cleaned clip. Its report is next to it."""
