"""VRM animations: GLB files whose extension says which node is which bone."""

from __future__ import annotations

import json
import struct
from pathlib import Path

import pytest
from harness import SAMPLE_FBX, Workspace


def split(glb: bytes) -> tuple[dict, bytes]:
    (size,) = struct.unpack_from("<I", glb, 12)
    return json.loads(glb[20 : 20 + size]), glb[20 + size :]


def joined(scene: dict, rest: bytes) -> bytes:
    text = json.dumps(scene).encode()
    text += b" " * (-len(text) % 4)
    return struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text) + len(rest), len(text), b"JSON") + text + rest


def translated_nodes(scene: dict) -> set[int]:
    targets = [channel["target"] for channel in scene["animations"][0]["channels"]]
    return {target["node"] for target in targets if target["path"] == "translation"}


@pytest.mark.parametrize("root", ["adjust", "follow", "remove"])
def test_a_vrma_is_cleaned_and_keeps_its_extension_data(work: Workspace, sdk: Path, root: str) -> None:
    work.call(sdk, "--binary", "--anim-framerate", "bake30", "-i", SAMPLE_FBX, "-o", "made")
    scene, rest = split((work / "made.glb").read_bytes())
    (hips,) = (index for index, node in enumerate(scene["nodes"]) if node["name"].endswith("Hips"))
    scene["nodes"].append({"name": "happy"})
    scene["extensionsUsed"] = ["VRMC_vrm_animation"]
    scene["extensions"] = {
        "VRMC_vrm_animation": {
            "specVersion": "1.0",
            "humanoid": {"humanBones": {"hips": {"node": hips}}},
            "expressions": {"preset": {"happy": {"node": len(scene["nodes"]) - 1}}},
        }
    }
    work.write("in/Walk.VRMA", joined(scene, rest))
    (take,) = work.data("clean", "in", "-o", "out", "--root", root, "--preview")["clips"][0]["takes"]
    assert take["outcome"] == "cleaned"
    found = work.data("contacts", "out/Walk.VRMA")["takes"][0]
    assert found["before"]["support"] < take["support_before"] / 10
    assert found["motion"] == ("in_place" if root == "remove" else "travelling")
    cleaned, _ = split((work / "out/Walk.VRMA").read_bytes())
    for key in ("extensions", "extensionsUsed", "nodes"):
        assert cleaned[key] == scene[key]
    assert translated_nodes(cleaned) - translated_nodes(scene) <= {hips}
    assert "Walk.VRMA" in (work / "out/index.html").read_text()
