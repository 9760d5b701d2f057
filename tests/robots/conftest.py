from __future__ import annotations

from pathlib import Path

import numpy as np
import pytest
from harness import CLIPS, Workspace
from machines import FPS, G1, csv_text


@pytest.fixture
def robots() -> Path:
    """The real trajectories and models that lie beside the corpus."""
    if not CLIPS:
        pytest.skip("FOOTPLANT_CLIPS is not set")
    return Path(CLIPS).resolve().parent / "robots"


@pytest.fixture
def cleaned(work: Workspace):
    """Cleans a qpos as a CSV. It gives the result, and the report's take."""

    def clean(qpos, *flags, machine=G1):
        work.write("robot.xml", machine.mjcf())
        work.write("plain.csv", csv_text(qpos))
        model = () if "--robot" in flags else ("--robot", "robot.xml")
        work.run("clean", "plain.csv", "-o", "result.csv", "--overwrite", f"--fps={FPS}", *model, *flags)
        return np.loadtxt(work / "result.csv", delimiter=","), work.report("result.csv")["takes"][0]

    return clean
