"""Stray keys and layers, as the program tells of them."""

from __future__ import annotations

import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest
from cases import THIGH, base_nodes, layered, legs, waves
from fbx_builder.scene import ROTATION
from poses import FOOTPLANT

LEGS = [f"--leg={side}={side}UpLeg,{side}Leg,{side}Foot" for side in ("Left", "Right")]


def told_of(file: Path, content: bytes) -> str:
    """The file's warnings, or the error."""
    file.write_bytes(content)
    done = subprocess.run([FOOTPLANT, "contacts", file, "--up=y", *LEGS], capture_output=True, text=True, check=False)
    return done.stderr if done.returncode else " ".join(one["code"] for one in json.loads(done.stdout)["warnings"])


@pytest.mark.parametrize(("last", "told"), [(4, ""), (60, "stray_key"), (3300, "remove stray keys")])
def test_a_stray_key_is_warned_of_or_refused(tmp_path: Path, last: float, told: str) -> None:
    scene = legs(frames=121)
    base_nodes(scene)[THIGH, ROTATION] = waves(1, np.r_[np.arange(120) / 30, last])
    scene.takes[0].stop = last
    found = told_of(tmp_path / "clip.fbx", scene.to_bytes())
    assert told in found and bool(told) == bool(found)


def test_the_takes_of_a_file_share_one_limit(tmp_path: Path) -> None:
    keys = np.r_[np.arange(120) / 30, 400, np.zeros(3 * 121)].astype("<f4").tobytes()
    accessor = {"bufferView": 0, "componentType": 5126, "count": 121}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    scene = {
        "asset": {"version": "2.0"},
        "nodes": [{}],
        "buffers": [{"byteLength": len(keys)}],
        "bufferViews": [{"buffer": 0, "byteLength": len(keys)}],
        "accessors": [{**accessor, "type": "SCALAR"}, {**accessor, "type": "VEC3", "byteOffset": 4 * 121}],
        "animations": [{"samplers": [{"input": 0, "output": 1}], "channels": [channel]}] * 40,
    }
    text = json.dumps(scene).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(keys), b"BIN") + keys
    found = told_of(tmp_path / "clip.glb", struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks)
    assert "animations[2]" in found and "limit" in found


@pytest.mark.parametrize(("order", "told"), [(0, ""), (4, "layered_rotation_order")])
def test_layers_over_another_rotation_order_are_warned_of(tmp_path: Path, order: int, told: str) -> None:
    scene = layered({})
    scene.joints[THIGH].properties["RotationOrder"] = order
    assert told_of(tmp_path / "clip.fbx", scene.to_bytes()) == told
