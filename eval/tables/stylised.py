"""Keyframed game characters and creatures."""

from __future__ import annotations

import re

import numpy as np

from ..catalogue import Clip
from ..legs import Reader
from ..markdown import Table, change
from ..measures import FEWEST_FRAMES, measure
from ..program import Program, for_each_clip

GAIT = re.compile("walk|run|trot|sneak", re.IGNORECASE)
LEFT_OUT = re.compile("fly|fall|jump_idle|turn", re.IGNORECASE)
"""Takes in the air, and turns in place."""
SLIDES = 0.05
"""The support, in m/s, over which a take counts as sliding."""
WORSE = 0.01
"""The rise of support, in m/s, that counts."""


def _evaluate(program: Program, clip: Clip) -> list[tuple[bool, float, float]]:
    """For each take: whether it is a gait, and its support before and after."""
    cleaned = program.clean(clip.path)
    source, result = (Reader(path, cleaned.report) for path in (clip.path, cleaned.path))
    takes = []
    for take in cleaned.report["takes"]:
        if take["frames"] >= FEWEST_FRAMES and not LEFT_OUT.search(take["name"]):
            legs = source.legs(take)
            before, after = (measure(legs, version).support for version in (legs, result.legs(take)))
            takes.append((bool(GAIT.search(take["name"])), before, after))
    return takes


def table(program: Program, clips: list[Clip]) -> Table:
    takes = [take for takes in for_each_clip(lambda clip: _evaluate(program, clip), clips) for take in takes]
    rows = []
    for title, wanted in (("walks, runs and trots", True), ("idles, attacks, jumps, deaths and others", False)):
        before, after = np.reshape([supports for gait, *supports in takes if gait == wanted], (-1, 2)).T
        slides = before > SLIDES
        counts = [len(before), slides.sum(), (after < before / 2)[slides].sum(), (after > before + WORSE).sum()]
        medians = change(float(np.median(before[slides])), float(np.median(after[slides]))) if slides.any() else ""
        rows.append([title, *map(str, counts[:3]), medians, str(counts[3])])
    heads = ["takes", "all", "that slide", "of those, at least halved", "their median support, cm/s", "made worse"]
    return Table(heads, rows)
