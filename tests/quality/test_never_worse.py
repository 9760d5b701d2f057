"""The limits of docs/method.md on every real take, as the referee's own readers and measures see what was written."""

from __future__ import annotations

import importlib
import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]
FOOTPLANT = Path(os.environ.get("FOOTPLANT", ROOT / "build/footplant"))
REFEREE = os.environ.get("FOOTPLANT_REFEREE")
CLIPS = Path(os.environ.get("FOOTPLANT_CLIPS", ""))
# Beside the corpus are stylised game characters, and the output of generators.
FOLDERS = [CLIPS, CLIPS.parent / "game", CLIPS.parent / "sliding/bvh"] if REFEREE else []
FILES = sorted(path for folder in FOLDERS for path in folder.rglob("*") if path.suffix in (".bvh", ".fbx", ".glb"))
TO_Y_UP = {"+y": np.eye(3), "+z": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])}

pytestmark = [pytest.mark.unsanitized, pytest.mark.skipif(not REFEREE, reason="FOOTPLANT_REFEREE is not set")]


@pytest.fixture(autouse=True)
def referee(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.syspath_prepend(REFEREE)
    monkeypatch.setattr("sys.dont_write_bytecode", True)


def clean(source: Path, folder: Path) -> tuple[Path, Any]:
    """The output, with its report taken away from beside it."""
    subprocess.run([FOOTPLANT, "clean", source, "-o", folder, "-q", "--no-cache"], check=True)
    path = folder / f"{source.name}.contacts.json"
    report = json.loads(path.read_text())
    path.unlink()
    return folder / source.name, report


class Reading:
    """A file through the referee's readers, which for FBX is the Autodesk SDK."""

    def __init__(self, path: Path, report: Any) -> None:
        self.path, self.report = path, report
        if path.suffix != ".bvh":
            self.module = importlib.import_module("scene")
            self.module.FPS = 24 if report["takes"][0]["fps"] == 24 else 30
            self.scene = self.module.Scene(path)

    def legs(self, take: Any) -> Any:
        if self.path.suffix == ".bvh":
            legs = importlib.import_module("cleaned").bvh_legs(self.path, self.report)
        else:
            legs = self.scene_legs(take)
        # Over a moving ground, speeds are taken against it.
        ground = np.array(take["ground_direction"]) @ TO_Y_UP[self.report["up"]]
        travel = (
            np.outer(np.arange(len(legs.pelvis)) * legs.dt, ground) * take["ground_speed"] * 0.85 / take["leg_length"]
        )
        legs.pelvis, legs.joints = legs.pelvis - travel, legs.joints - travel[:, None, None]
        return legs

    def scene_legs(self, take: Any) -> Any:
        scene = self.scene

        def node(name: str) -> int:
            # A mesh may have the name of its bone.
            return min(
                (i for i, other in enumerate(scene.names) if other == name), key=lambda i: "mesh" in scene.nodes[i]
            )

        legs = []
        for foot in take["feet"]:
            hip, knee, ankle = (node(foot["joints"][part]) for part in ("hip", "knee", "ankle"))
            below = [i for i in scene.nodes[ankle].get("children", []) if "mesh" not in scene.nodes[i]]
            legs.append(
                [hip, knee, ankle, node(foot["joints"]["toe"]) if foot["joints"]["toe"] else [*below, ankle][0]]
            )
        positions = scene.positions(take["name"] if take["name"] in scene.takes else list(scene.takes)[take["index"]])
        legs_of = importlib.import_module("unlabelled").Legs.of
        return legs_of(positions, node(take["pelvis"]), np.array(legs), 1 / self.module.FPS)


@pytest.mark.parametrize("source", FILES, ids=lambda path: path.name)
def test_no_take_is_harmed_misreported_or_moved_by_a_second_pass(source: Path, tmp_path: Path) -> None:
    unlabelled = importlib.import_module("unlabelled")
    if "no legs found" in subprocess.run([FOOTPLANT, "inspect", source], capture_output=True, text=True).stderr:
        pytest.skip("no legs are found in it")
    once, report = clean(source, tmp_path / "once")
    twice, again = clean(once, tmp_path / "twice")
    if not any(take["changed"] for take in report["takes"]):
        assert once.read_bytes() == source.read_bytes()
        return
    readings = [Reading(path, report) for path in (source, once, twice)]
    faults = []
    for take, found in zip(report["takes"], again["takes"], strict=True):
        if not take["changed"]:
            continue
        before, after, second = (reading.legs(take) for reading in readings)
        told, seen = take["after"]["support"], found["before"]["support"]
        moved = np.linalg.norm(second.joints - after.joints, axis=-1).max()
        own = unlabelled.harms(unlabelled.measure(before, before), unlabelled.measure(before, after))
        own += [f"support is told as {told:.3f} and found as {seen:.3f}"] * (abs(told - seen) > 0.01)
        own += [f"{take['motion']} is found as {found['motion']}"] * (take["motion"] != found["motion"])
        own += [f"a second pass moves it {100 * moved:.1f} cm"] * bool(take["outcome"] == "cleaned" and moved >= 0.01)
        faults += [(take["name"], fault) for fault in own]
    assert not faults, "".join(f"\nFAULT {source.name} {one}" for one in faults)


@pytest.mark.parametrize("name", ["Bat.fbx", "Dragon.fbx"])
def test_a_flying_loop_gets_no_steps_and_is_left(name: str, tmp_path: Path) -> None:
    _, report = clean(CLIPS.parent / "game" / name, tmp_path)
    (take,) = (take for take in report["takes"] if take["name"].endswith("Flying"))
    assert (take["outcome"], take["reason"], take["ground_speed"]) == ("left", "airborne", 0)
    assert not any(foot["steps"] for foot in take["feet"])


@pytest.mark.parametrize(
    ("name", "action"), [("../game/Skeleton.fbx", "Attack"), ("../game/Velociraptor.fbx", "Death")]
)
def test_an_action_still_starts_in_the_pose_of_the_idle(name: str, action: str, tmp_path: Path) -> None:
    output, report = clean(CLIPS / name, tmp_path)
    takes = [next(take for take in report["takes"] if take["name"].endswith(end)) for end in (action, "Idle")]

    def gap(path: Path) -> float:
        first, second = (Reading(path, report).legs(take).joints[0] for take in takes)
        return float(np.linalg.norm(first - second, axis=-1).max())

    assert takes[0]["changed"]
    assert gap(output) < gap(CLIPS / name) + 0.001


@pytest.mark.parametrize("name", ["gltf/Fox.glb", "quaternius/Horse.fbx"])
def test_a_cycle_does_not_creep_when_it_is_cleaned_again_and_again(name: str, tmp_path: Path) -> None:
    """With its report it is left. Without, a cycle that gave way takes a little more, and then rests."""
    output, report = clean(CLIPS / name, tmp_path / "1")
    for again in "2345":
        output, _ = clean(output, tmp_path / again)
    source, fifth = Reading(CLIPS / name, report), Reading(output, report)
    for take in (take for take in report["takes"] if take["motion"] == "in_place"):
        assert np.linalg.norm(fifth.legs(take).joints - source.legs(take).joints, axis=-1).max() < 0.2, take["name"]


def test_a_keyed_sole_is_hardly_tilted(tmp_path: Path) -> None:
    source = CLIPS.parent / "stylised/Rogue.glb"
    output, report = clean(source, tmp_path)
    (take,) = (take for take in report["takes"] if take["name"] == "Dualwield_Melee_Attack_Stab")
    assert take["after"]["support"] < take["before"]["support"] / 4

    def pitches(path: Path) -> Any:
        feet = np.diff(Reading(path, report).legs(take).joints[:, :, 2:], axis=2)[:, :, 0]
        return np.degrees(np.arcsin(feet[..., 1] / np.linalg.norm(feet, axis=-1)))

    assert np.abs(pitches(output) - pitches(source)).max() < 3


def test_a_dodge_that_skids_is_not_dragged_back(tmp_path: Path) -> None:
    _, report = clean(CLIPS.parent / "stylised/Rogue.glb", tmp_path)
    skids = [take for take in report["takes"] if (take["before"]["slide"] or 0) > 2.5]
    assert skids
    for take in skids:
        assert take["after"]["pose_change"] < 2, take["name"]
        assert take["outcome"] != "cleaned", take["name"]
