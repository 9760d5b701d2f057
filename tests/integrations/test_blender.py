from __future__ import annotations

import os
import sys
from pathlib import Path

from harness import FOOTPLANT, ROOT, SAMPLE_BVH, SAMPLE_FBX, Workspace
from package_blender import pack

# A Python that has bpy, which needs a NumPy of its own.
PYTHON = os.environ.get("FOOTPLANT_BPY", ROOT / ".venv/bpy/bin/python")


def test_the_extension_installs_and_plants_feet(work: Workspace) -> None:
    pack(FOOTPLANT, work / "footplant.zip")
    script = Path(__file__).with_name("in_blender.py")
    home = {"BLENDER_USER_RESOURCES": str(work / "blender")}
    work.call(
        sys.executable,
        "-B",
        ROOT / "tests/interop/floor_moves.py",
        "crawl.bvh",
        env={"PYTHONPATH": str(ROOT / "scripts")},
    )
    done = work.call(PYTHON, script, work / "footplant.zip", SAMPLE_BVH, SAMPLE_FBX, work / "crawl.bvh", env=home)
    print(done.stdout)
    assert "all holds" in done.stdout
