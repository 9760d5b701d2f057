"""The importers, against stand-ins for the engines."""

from __future__ import annotations

import json
import runpy
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import godot_stand_ins
import pytest
from harness import ROOT, SAMPLE_FBX, Workspace

UNITY = ROOT / "integrations/unity"
STEPS = [("left", "up", 2.2), ("left", "down", 2.5), ("right", "down", 3), ("left", "down", 3.5), ("left", "up", 3.9)]
WALK = {"name": "Rig|Walk", "start": 2, "end": 4, "starts_down": {"left": True, "right": False}}
WALK["events"] = [{"foot": foot, "kind": kind, "time": time} for foot, kind, time in STEPS]
IDLE = {"name": "Rig|Idle", "start": 0, "end": 2, "starts_down": {"left": True, "right": True}, "events": []}
EVENTS = json.dumps({"schema": "footplant.events/1", "takes": [IDLE, WALK]})


@pytest.fixture(scope="module")
def unity(tmp_path_factory: pytest.TempPathFactory) -> Path:
    program = tmp_path_factory.mktemp("unity") / "editor.exe"
    sources = [*UNITY.glob("Editor/*.cs"), Path(__file__).with_name("unity_stand_ins.cs")]
    subprocess.run(["mcs", "-warnaserror", "-r:System.Web.Extensions", f"-out:{program}", *sources], check=True)
    return program


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        ("60 120 30 false", ["0.500 OnFootstep left", "1.000 OnFootstep right", "1.500 OnFootstep left"]),
        ("67.2 78 24 false", ["0.200 OnFootstep right"]),
        ("75 105 30 true", ["0.000 OnFootstep left", "0.500 OnFootstep right"]),
        ("80 100 30 false Jump", ["0.250 Jump", "0.333 OnFootstep right"]),
        ("60 120 30 false OnFootstep", ["0.250 OnFootstep"]),
    ],
    ids=["whole", "fractional", "loop", "the user's event", "the user's footstep"],
)
def test_unity_times_events_from_the_start_of_the_cut(work: Workspace, unity: Path, cut: str, expected: Any) -> None:
    work.write("hero.fbx.events.json", EVENTS)
    done = work.call("mono", unity, "hero.fbx", "Rig|Walk", *cut.split())
    assert done.stdout.splitlines() == expected
    assert "depends on hero.fbx.events.json" in done.stderr


def test_unity_takes_the_projects_names_and_what_footplant_writes(work: Workspace, unity: Path) -> None:
    work.run("contacts", SAMPLE_FBX, "-o", "Assets", "--emit", "events")
    (take,) = json.loads((work / f"Assets/{SAMPLE_FBX.name}.events.json").read_text())["takes"]
    work.write("Assets/footplant.json", '{"down": "Step", "up": "Lift"}')
    command = ["mono", unity, f"Assets/{SAMPLE_FBX.name}", take["name"], "0", "300", "30", "false"]
    names = [line.split()[1] for line in work.call(*command).stdout.splitlines()]
    assert names == [{"down": "Step", "up": "Lift"}[event["kind"]] for event in take["events"]]
    work.write("Assets/footplant.json", "down = Step")
    assert "Assets/footplant.json is not JSON" in work.call(*command).stderr


def test_unity_serves_a_clip_whose_take_has_been_renamed(work: Workspace, unity: Path) -> None:
    command = ["mono", unity, "hero.fbx", "_1_a_old_name", "60", "120", "30", "false"]
    work.write("hero.fbx.events.json", json.dumps({"schema": "footplant.events/1", "takes": [WALK]}))
    for take in ("Rig|Walk", "Take 001"):
        assert work.call(*command, env={"TAKES": take}).stdout.count("OnFootstep") == 3
    among_several = work.call(*command, env={"TAKES": "Rig|Walk,Rig|Idle"})
    assert not among_several.stdout and "choose its Source Take again" in among_several.stderr


def test_unity_finds_a_meta_for_every_part_of_the_package() -> None:
    parts = {path for path in UNITY.rglob("*") if path.suffix != ".meta"}
    assert {path.with_suffix("") for path in UNITY.rglob("*.meta")} == parts


class Sequence:
    """Stands for an AnimSequence. Its methods are those of AnimationLibrary, whose first argument it is."""

    def __init__(self, name: str, source: Path, length: float, fps: int = 30) -> None:
        self.name, self.source, self.length, self.fps = name, source, length, fps
        self.tracks: dict[str, list[Any]] = {"mine": [("notify", 0.1, "Jump")]}
        self.curves: dict[str, Any] = {}

    def get_name(self) -> str:
        return self.name

    def get_editor_property(self, name: str) -> Any:
        return {"asset_import_data": SimpleNamespace(get_first_filename=lambda: str(self.source))}[name]

    def get_sequence_length(self) -> float:
        return self.length

    def get_num_keys(self) -> int:
        return round(self.length * self.fps) + 1

    def is_valid_anim_notify_track_name(self, track: str) -> bool:
        return track in self.tracks

    def add_animation_notify_track(self, track: str) -> None:
        self.tracks[track] = []

    def remove_animation_notify_events_by_track(self, track: str) -> None:
        self.tracks[track] = [item for item in self.tracks[track] if item[0] != "notify"]

    def remove_animation_sync_markers_by_track(self, track: str) -> None:
        self.tracks[track] = [item for item in self.tracks[track] if item[0] != "marker"]

    def add_animation_notify_event(self, track: str, time: float, kind: str) -> None:
        self.tracks[track].append(("notify", time, kind))

    def add_animation_sync_marker(self, name: str, time: float, track: str) -> None:
        self.tracks[track].append(("marker", time, name))

    def does_curve_exist(self, name: str, _kind: str) -> bool:
        return name in self.curves

    def remove_curve(self, name: str) -> None:
        del self.curves[name]

    def add_curve(self, name: str) -> None:
        assert name not in self.curves
        self.curves[name] = []

    def add_float_curve_keys(self, name: str, times: list[float], values: list[float]) -> None:
        """As in Unreal, a key goes to the nearest frame, and replaces the one that is there."""
        self.curves[name] += {round(time * self.fps): value for time, value in zip(times, values, strict=True)}.items()


def run_in_unreal(patch: pytest.MonkeyPatch, selection: list[Any], *arguments: str) -> list[str]:
    """Returns the warnings."""
    warnings: list[str] = []
    unreal = SimpleNamespace(
        AnimSequence=Sequence,
        AnimationLibrary=Sequence,
        AnimNotify_PlaySound="sound",
        RawCurveTrackTypes=SimpleNamespace(RCT_FLOAT="float"),
        EditorAssetLibrary=SimpleNamespace(save_loaded_asset=lambda _: None, load_blueprint_class=lambda path: path),
        EditorUtilityLibrary=SimpleNamespace(get_selected_assets=lambda: selection),
        log=lambda _: None,
        log_warning=warnings.append,
    )
    patch.setitem(sys.modules, "unreal", unreal)
    runpy.run_path(str(ROOT / "integrations/unreal/footplant_events.py"))["main"](list(arguments))
    return warnings


def test_unreal_gets_notifies_markers_and_curves_once(work: Workspace, monkeypatch: pytest.MonkeyPatch) -> None:
    work.write("hero.fbx.events.json", EVENTS)
    walk, idle = (Sequence(f"hero_Anim_Rig_{name}", work / "hero.fbx", 2) for name in ("Walk", "Idle"))
    for _ in range(2):
        assert run_in_unreal(monkeypatch, [walk, "a mesh", idle]) == []
    assert walk.tracks == {
        "mine": [("notify", 0.1, "Jump")],
        "footplant left": [
            ("notify", 0.5, "sound"),
            ("marker", 0.5, "L"),
            ("notify", 1.5, "sound"),
            ("marker", 1.5, "L"),
        ],
        "footplant right": [("notify", 1, "sound"), ("marker", 1, "R")],
    }
    assert walk.curves["contact_r"] == [(0, 0), (29, 0), (30, 1), (60, 1)]
    assert walk.curves["contact_l"][:5] == [(0, 1), (5, 1), (6, 0), (14, 0), (15, 1)]
    assert idle.curves["contact_l"] == [(0, 1), (60, 1)]


def test_unreal_takes_names_and_leaves_what_it_cannot_time(work: Workspace, monkeypatch: pytest.MonkeyPatch) -> None:
    work.write("hero.fbx.events.json", EVENTS)
    walk, short, other = (
        Sequence(name, work / "hero.fbx", time) for name, time in [("RigWalk", 2), ("RigWalk", 1), ("X", 2)]
    )
    flags = ["--track", "Steps", "--marker", "{foot}", "--curve", "Foot_{F}", "--notify", "/Game/Step"]
    too_short, unnamed = run_in_unreal(monkeypatch, [walk, short, other], *flags)
    assert "import the whole take" in too_short
    assert "--take" in unnamed
    assert not short.curves
    assert {item[2] for item in walk.tracks["Steps"]} == {"/Game/Step", "left", "right"}
    assert set(walk.curves) == {"Foot_L", "Foot_R"}


def test_unreal_keeps_a_step_that_is_shorter_than_its_frames(work: Workspace, monkeypatch: pytest.MonkeyPatch) -> None:
    tap = [{"foot": "left", "kind": kind, "time": time} for kind, time in [("down", 3), ("up", 3.01)]]
    work.write("hero.fbx.events.json", json.dumps({"schema": "footplant.events/1", "takes": [{**WALK, "events": tap}]}))
    walk = Sequence("Walk", work / "hero.fbx", 2, fps=24)
    assert run_in_unreal(monkeypatch, [walk]) == []
    assert walk.curves["contact_l"] == [(0, 0), (23, 0), (24, 1), (25, 0), (48, 0)]


@pytest.mark.parametrize(
    ("take", "animation"),
    [
        ("Rig|Walk", "Rig|Walk"),
        ("mixamo.com", "mixamo_com"),
        ("Walk-loop", "Walk"),
        ("Walk_Loop_01", "Walk_01"),
        ("Walk_Cycle.002", "Walk_002"),
        ("Walk$loop_fast", "Walk_fast"),
        ("animation_0", "Animation"),
    ],
)
def test_godot_finds_a_take_under_the_name_that_it_gives_it(work: Workspace, take: str, animation: str) -> None:
    others = [{**IDLE, "name": name} for name in ("Walk_Loop_02", "Walkcycle")]
    work.write(
        "hero.glb.events.json", json.dumps({"schema": "footplant.events/1", "takes": [*others, {**WALK, "name": take}]})
    )
    animations = {name: godot_stand_ins.Animation(2) for name in (animation, "Walk_02")}
    godot_stand_ins.import_model(work / "hero.glb", animations)
    assert animations[animation].calls() == [(0.5, "left"), (1, "right"), (1.5, "left")]
    assert animations["Walk_02"].calls() == []


def test_godot_saves_an_animation_again_that_has_a_file_of_its_own(work: Workspace) -> None:
    work.write("hero.glb.events.json", EVENTS)
    for path, files in [("res://walk.res", 1), ("res://hero.glb::Animation_1", 0), ("", 0)]:
        walk = godot_stand_ins.Animation(2, path)
        for _ in range(2):
            saved = godot_stand_ins.import_model(work / "hero.glb", {"Rig|Walk": walk})
        assert len(walk.calls()) == 3
        assert list(saved.items()) == [(path, walk.calls())] * files


def test_godot_says_which_version_its_script_needs() -> None:
    """Typed loop variables came with 4.2."""
    assert "Godot 4.2" in godot_stand_ins.SCRIPT.read_text()
    assert "Godot 4.2" in (ROOT / "docs/reference/engines.md").read_text()
