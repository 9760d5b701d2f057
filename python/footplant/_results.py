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
    """Of the report's takes, one for each sample."""
    takes = report["takes"]
    return [take for take in takes if take.get("character") == takes[0].get("character")]


@dataclass(eq=False, repr=False)
class Result:
    """In a notebook, a result shows the motion before and after."""

    report: dict[str, Any]
    """As in a `.contacts.json`, with an entry in `takes` for each sample, and None for each null."""
    outcome: str | list[str]
    """It is cleaned, partly or left. For a batch, or a file of several takes, it is a list with one for each."""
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
        """A result can be sent between processes, without its preview."""
        return {**vars(self), "_page": None}


@dataclass(eq=False, repr=False)
class JointsResult(Result):
    joints: Clips
    """In the shape and type that was given."""
    contacts: Clips
    """(T, 4) or (N, T, 4): 1 where the left heel, left toe, right heel or right toe is still."""


@dataclass(eq=False, repr=False)
class SmplResult(Result):
    poses: Clips
    trans: Clips
    joints: Clips
    """(T, 22, 3) or (N, T, 22, 3): where the cleaned joints are in the world. NaN in padding and in a bad sample."""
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
    """Of the cleaned clip. Its report is beside it."""
