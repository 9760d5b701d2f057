"""Our reader and writer against Autodesk's SDK, on scenes that have one feature each."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import pytest
from cases import CASES, EDITED, FOOT, HIPS, SHIN, THIGH, TOE, base_nodes, legs, scaled, waves
from fbx_builder.scene import ROTATION, Scene
from poses import READ_TOLERANCE, WRITE_TOLERANCE, SdkScene, changed_joints, distance, largest_step, probe, sdk_rate

BLIND_SPOTS = {
    "post_rotation": "post-rotation",
    "pivots": "pivot",
    "rotation_inactive": "switched off",
    "reduced_mixamo_keys": "cubic or stepped keys",
    "stepped_keys": "cubic or stepped keys",
    "stale_range": "outside the declared range",
    "range_elsewhere": "outside the declared range",
    "additive_layer": "layer",
    "override_layer": "layer",
    "duplicate_names": "shares its name",
    "mirrored_in_x": "mirrored",
    "hinge": "limits",
    "order_6": "misplaces",
    "linear_keys": "misplaces",
    "missing_curves": "misplaces",
}
SEEN_BY_ASSIMP = [
    *(name for name in CASES if name.startswith(("binary", "ascii", "order", "fps", "keys_", "shared"))),
    *("late_start", "negative_start", "off_grid", "scale_100", "muted_layer"),
]


def saved(scene: Scene, folder: Path) -> Path:
    (folder / "clip.fbx").write_bytes(scene.to_bytes())
    return folder / "clip.fbx"


@pytest.mark.parametrize("case", CASES)
def test_the_sdk_sees_what_we_read_and_what_we_meant(case: str, tmp_path: Path) -> None:
    file, edited = saved(CASES[case](), tmp_path), tmp_path / "edited.fbx"
    read = probe(file)
    meant = probe(file, "edit", EDITED, edited)
    read_again = probe(edited)
    before, after = (SdkScene(path, sdk_rate(read["walk"])).takes for path in (file, edited))

    assert read.keys() == read_again.keys() == before.keys() == after.keys()
    for take, poses in read.items():
        assert distance(poses, before[take]) < READ_TOLERANCE
        assert distance(meant[take], before[take]) > 1
        assert distance(meant[take], after[take]) < WRITE_TOLERANCE
        assert distance(meant[take], read_again[take]) < READ_TOLERANCE
        assert read_again[take].times == pytest.approx(poses.times, abs=1e-9)
        assert changed_joints(before[take], after[take]) == set(EDITED)


@pytest.mark.parametrize("case", [case for case in SEEN_BY_ASSIMP if case not in BLIND_SPOTS])
def test_assimp_agrees_where_it_applies(case: str, tmp_path: Path) -> None:
    file = saved(CASES[case](), tmp_path)
    assert distance(probe(file, "assimp", EDITED)["walk"], probe(file)["walk"]) < READ_TOLERANCE


@pytest.mark.parametrize(("case", "cause"), BLIND_SPOTS.items())
def test_assimp_is_refused_with_the_cause(case: str, cause: str, tmp_path: Path) -> None:
    with pytest.raises(RuntimeError, match=cause):
        probe(saved(CASES[case](), tmp_path), "assimp", EDITED)


@pytest.mark.parametrize(
    ("case", "fps", "start", "frames"),
    [
        ("stale_range", 30, 0, 31),
        ("range_elsewhere", 30, 0, 31),
        ("late_start", 30, 100, 31),
        ("off_grid", 30, 1 / 60, 31),
        ("reduced_mixamo_keys", 30, 0, 31),
        ("fps_72", 72, 0, 61),
        ("fps_37.5", 37.5, 0, 61),
        ("keys_denser_than_header", 60, 0, 61),
        ("keys_off_header_rate", 24, 0, 25),
    ],
)
def test_frames_follow_the_keys(case: str, fps: float, start: float, frames: int, tmp_path: Path) -> None:
    assert probe(saved(CASES[case](), tmp_path))["walk"].times == pytest.approx(start + np.arange(frames) / fps)


@pytest.mark.parametrize(("case", "width"), [("binary_7400", 4), ("binary_7700", 8)])
def test_a_named_record_with_no_end_offset_is_read_as_the_sdk_reads_it(case: str, width: int, tmp_path: Path) -> None:
    file = saved(CASES[case](), tmp_path)
    sound, data = probe(file)["walk"], bytearray(file.read_bytes())
    for name in (b"\x0aFBXVersionI", b"\x10PropertyTemplateS", b"\x09TypeFlagsS"):
        start = data.rindex(name) - 3 * width
        data[start : start + width] = bytes(width)
    file.write_bytes(data)
    assert distance(sound, SdkScene(file, 30).takes["walk"]) < READ_TOLERANCE
    assert distance(probe(file)["walk"], sound) == 0
    meant = probe(file, "edit", EDITED, tmp_path / "edited.fbx")
    assert distance(meant["walk"], SdkScene(tmp_path / "edited.fbx", 30).takes["walk"]) < WRITE_TOLERANCE


def test_keys_between_frames_leave_the_declared_rate_standing(tmp_path: Path) -> None:
    scene = legs()
    steps = np.unique(np.r_[0, 1200, np.arange(13, 1190, 37), np.arange(14, 1190, 37)])
    for joint in range(len(scene.joints)):
        base_nodes(scene)[joint, ROTATION] = waves(joint, steps / 1200)
    assert probe(saved(scene, tmp_path))["walk"].times == pytest.approx(np.arange(31) / 30)


def test_assimp_is_refused_where_it_takes_another_way_between_keys(tmp_path: Path) -> None:
    scene = legs()
    base_nodes(scene)[THIGH, ROTATION] = waves(1, np.delete(np.arange(31), [3, 4]) / 30, 80)
    with pytest.raises(RuntimeError, match="misplaces joint .* at frame 3 "):
        probe(saved(scene, tmp_path), "assimp", EDITED)


def test_no_limb_flips_between_frames(tmp_path: Path) -> None:
    probe(saved(CASES["wrapped_angles"](), tmp_path), "edit", EDITED, tmp_path / "edited.fbx")
    assert largest_step(SdkScene(tmp_path / "edited.fbx", 60).takes["walk"], EDITED) < 15


@pytest.mark.parametrize("padding", range(16))
def test_the_footer_is_sound_at_any_length(padding: int, tmp_path: Path) -> None:
    scene = legs(frames=3)
    scene.joints[TOE].name = "t" * (padding + 1)
    meant = probe(saved(scene, tmp_path), "edit", EDITED, tmp_path / "edited.fbx")
    assert distance(meant["walk"], SdkScene(tmp_path / "edited.fbx", 30).takes["walk"]) < WRITE_TOLERANCE


@pytest.mark.parametrize("case", ["binary_7400", "ascii_7700"])
def test_the_sdk_finds_an_added_property_once(case: str, tmp_path: Path) -> None:
    once, twice = tmp_path / "once.fbx", tmp_path / "twice.fbx"
    probe(saved(CASES[case](), tmp_path), "edit", EDITED, once)
    probe(once, "edit", EDITED, twice)
    assert twice.read_bytes().count(b"LeftToeContact") == once.read_bytes().count(b"LeftToeContact")
    (hips,) = (node for node in SdkScene(twice, 30).gltf["nodes"] if node["name"] == "Hips")
    assert hips["extras"]["fromFBX"]["userProperties"]["LeftToeContact"]["type"] == "eFbxDouble"


@pytest.mark.parametrize("inherit", [0, 2])
def test_scale_is_inherited_by_its_type(inherit: int, tmp_path: Path) -> None:
    """FBX2glTF drops inherit types, so the joints that it gives are combined here by their definitions."""
    scale = (1.2, 0.9, 1.1)
    plain = SdkScene(saved(scaled(1, (1, 1, 1)), tmp_path), 30).takes["walk"]
    assert plain.local is not None
    file = saved(scaled(inherit, scale), tmp_path)
    ours = probe(file)["walk"]

    position, turn, total, own = np.zeros((3, 1)), np.eye(3), np.ones(3), np.ones(3)
    for joint in (HIPS, THIGH, SHIN, FOOT, TOE):
        local = plain.local[:, plain.joints.index(ours.joints[joint])]
        position = position + (turn * total) @ local[..., 3:]
        assert abs(ours.world[:, joint, :, 3:] - position).max() < READ_TOLERANCE
        turn, total = turn @ local[..., :3], total / own if inherit == 2 else total
        own = np.array(scale if joint in (HIPS, SHIN) else (1, 1, 1))
        total = total * own

    meant = probe(file, "edit", EDITED[1:], tmp_path / "edited.fbx")
    assert distance(meant["walk"], probe(tmp_path / "edited.fbx")["walk"]) < READ_TOLERANCE
