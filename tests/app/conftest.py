from __future__ import annotations

import json
import os
from pathlib import Path

import pytest
from harness import ROOT, SAMPLE_FBX, Workspace


@pytest.fixture
def sdk() -> Path:
    """FBX2glTF, which reads FBX with the Autodesk SDK."""
    return Path(os.environ.get("FBX2GLTF", ROOT / "node_modules/fbx2gltf/bin/Linux/FBX2glTF"))


@pytest.fixture
def two_takes(work: Workspace, sdk: Path) -> str:
    """A glTF, with its buffer beside it, whose takes "Walk" and "Aim|additive" are both the sliding sample."""
    work.call(sdk, "--anim-framerate", "bake30", "-i", SAMPLE_FBX, "-o", "made")
    scene = json.loads((work / "made_out/made.gltf").read_text())
    scene["animations"] = [{**scene["animations"][0], "name": name} for name in ("Walk", "Aim|additive")]
    (buffer,) = scene["buffers"]
    work.write(f"in/{buffer['uri']}", (work / "made_out" / buffer["uri"]).read_bytes())
    work.write("in/hero.gltf", json.dumps(scene))
    return "in/hero.gltf"
