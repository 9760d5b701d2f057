"""--extract, --emit root and --loop close, as the Autodesk SDK and a reader of glTF see their results."""

from __future__ import annotations

import json
from dataclasses import replace

import jsonschema
import moves
import numpy as np
import pytest
from harness import ROOT, Workspace, walk
from poses import SdkScene
from puppet import AHEAD, FPS, UP, ease, person, pitch, yaw
from scipy.spatial.transform import Rotation

FORMATS = pytest.mark.parametrize("name", ["hero.glb", "hero.fbx"])
PUPPET = person()


def poses_of(work: Workspace, name):
    """Frames x joints of the puppet x 3 x 4, in metres."""
    poses = SdkScene(work / name, FPS).takes["one"]
    names = [path[-1:] for path in poses.joints]
    return poses.world[:, [names.index((PUPPET.name(joint),)) for joint in range(len(PUPPET.parents))]] * [
        1,
        1,
        1,
        0.01,
    ]


def heading_of(world):
    return np.degrees(np.unwrap(np.arctan2(world[:, 0, 2], world[:, 2, 2])))


def root_file(work: Workspace, name):
    file = json.loads((work / f"{name}.root.json").read_text())
    jsonschema.validate(file, json.loads((ROOT / "data/root.schema.json").read_text()))
    (take,) = file["takes"]
    unit = 0.01 if name.endswith(".fbx") else 1
    return (
        take
        | {"heading": np.array(take["heading"])}
        | {key: unit * np.array(take[key]) for key in ("distance", "rise", "position")}
    )


def extracted(work: Workspace, name, motion, parts):
    """The poses before and after, and the path. A game that adds the path must get the motion back."""
    PUPPET.write(work / name, {"one": motion})
    work.run("clean", name, "-o", "out", "--root", "remove", "--emit", "root", *(["--extract", parts] if parts else []))
    before, after, path = poses_of(work, name), poses_of(work, f"out/{name}"), root_file(work, f"out/{name}")
    has = {part: part in path["extracted"] for part in ("travel", "turn", "rise")}
    start = before[0, 1, :, 3] * [1, 0, 1]
    pivot = start + (not has["travel"]) * path["position"]
    for joint in range(1, len(PUPPET.parents)):
        turned = yaw(has["turn"] * path["heading"]).apply(after[:, joint, :, 3] - pivot)
        played = start + path["position"] + turned + has["rise"] * np.outer(path["rise"], UP)
        assert np.linalg.norm(played - before[:, joint, :, 3], axis=1).max() < 0.002
    return before, after, path


def about_turn():
    """Half a turn on the spot, which the root bone carries."""
    motion = moves.turn(PUPPET, 180, steps=3)
    return replace(motion, root_turn=motion.body_turn)


@FORMATS
@pytest.mark.parametrize("motion", [about_turn(), moves.turn(PUPPET, -180, steps=3)], ids=["root", "pelvis"])
def test_half_a_turn_is_taken_out(work: Workspace, name, motion):
    before, after, path = extracted(work, name, motion, "travel,turn")
    assert path["heading"][-1] == pytest.approx(heading_of(before[:, 1])[-1], abs=0.1)
    assert abs(path["heading"][-1]) == pytest.approx(180, abs=0.1)
    assert np.abs(heading_of(after[:, 1])).max() < 6
    assert np.abs(after[:, 0] - after[0, 0]).max() < 1e-4
    assert np.abs(after[-1] - after[0]).max() < 0.002


@FORMATS
@pytest.mark.parametrize("ledge", [0, 0.5])
def test_a_jump_is_taken_out_and_its_crouches_stay(work: Workspace, name, ledge):
    jump = moves.jump(PUPPET, length=0.3, ledge=ledge)
    _, after, path = extracted(work, name, jump, "rise")
    assert path["extracted"] == ["rise"]
    assert path["rise"] == pytest.approx(jump.feet[0, :, 1], abs=0.005)
    assert after[:, 1, 1, 3] == pytest.approx(0.9 + (jump.body - jump.feet[0])[:, 1], abs=0.005)
    assert after[-1, 1, 2, 3] == pytest.approx(0.3, abs=0.002)


@FORMATS
def test_by_default_only_the_travel_is_taken_out(work: Workspace, name):
    before, after, path = extracted(work, name, moves.jump(PUPPET, length=1.5), None)
    assert path["extracted"] == ["travel"]
    assert path["distance"][-1] == pytest.approx(1.5, abs=0.01)
    assert after[:, 1, 1, 3] == pytest.approx(before[:, 1, 1, 3], abs=1e-4)


@FORMATS
def test_a_walk_has_no_turn_or_rise_to_take_out(work: Workspace, name):
    speed = 0.5 / 0.6
    _, after, path = extracted(
        work, name, moves.travelling(moves.gait(PUPPET), speed, on_root=True), "travel,turn,rise"
    )
    assert path["extracted"] == ["travel"]
    assert path["distance"] == pytest.approx(speed * np.arange(31) / FPS, abs=1e-4)
    assert not path["heading"].any() and not path["rise"].any()
    assert np.abs(after[:, 0, :, 3]).max() < 1e-4


def test_the_path_of_a_cycle_in_place_is_the_one_that_its_ground_calls_for(work: Workspace):
    PUPPET.write(work / "hero.glb", {"one": moves.gait(PUPPET)})
    work.run("contacts", "hero.glb", "-o", "out", "--emit", "root")
    path = root_file(work, "out/hero.glb")
    assert (path["extracted"], path["fps"]) == ([], FPS)
    assert path["position"] == pytest.approx(np.outer(np.arange(31) / FPS * 0.5 / 0.6, AHEAD), abs=0.002)


@pytest.mark.parametrize(
    "command", [["clean", "--overwrite", "--root", "remove"], ["contacts"]], ids=["clean", "contacts"]
)
def test_a_path_that_was_taken_out_in_place_outlasts_another_run(work: Workspace, command):
    work.write("clips/walk.bvh", walk(90))
    work.run("clean", "clips", "-o", "clips", "--overwrite", "--root", "remove", "--emit", "root")
    first = (work / "clips/walk.bvh.root.json").read_bytes()
    assert root_file(work, "clips/walk.bvh")["extracted"] == ["travel"]
    work.run(*command, "clips", "-o", "clips", "--emit", "root", "--no-cache")
    assert (work / "clips/walk.bvh.root.json").read_bytes() == first


def test_another_file_under_the_name_is_kept(work: Workspace):
    work.add_walks("walk.bvh")
    work.write("out/walk.bvh.root.json", '{"mine": 1}')
    assert "not a file of root motion" in work.refusal("clean", "walk.bvh", "-o", "out", "--emit", "root")
    assert (work / "out/walk.bvh.root.json").read_text() == '{"mine": 1}'


def test_extract_alone_is_warned_of_and_a_slip_is_refused(work: Workspace):
    work.add_walks("walk.bvh")
    assert "without --root remove" in work.run("clean", "walk.bvh", "-o", "out", "--extract", "turn", "-v").stderr
    assert "did you mean 'turn'" in work.refusal("clean", "walk.bvh", "-o", "out", "--extract", "travel,trun")


ARM = len(PUPPET.parents) - 4


def open_cycle(gap, speed=0.0):
    """A walk whose pelvis, feet and one arm end `gap` metres from where they began, and at another velocity."""
    cycle = moves.gait(PUPPET)
    share = np.linspace(0, 1, 31)
    cycle.body += np.outer(gap * share**3, [0.5, -0.5, 0.2])
    cycle.feet += np.outer(gap * ease(share), [0, 0.3, 0.5])
    cycle.extra_turns = {ARM: pitch(20 * np.sin(2 * np.pi * share) + 200 * gap * share**4)}
    return replace(moves.travelling(cycle, speed, on_root=True), extra_turns=cycle.extra_turns)


def seam_of(world):
    """The gap from the last pose to the first, and the kink there against the sharpest bend elsewhere."""
    points = world[:, 1:, :, 3] - world[:, :1, :, 3]
    kink = np.linalg.norm(points[1] - points[0] - points[-1] + points[-2], axis=-1)
    bends = np.linalg.norm(np.diff(points, 2, axis=0), axis=-1).max(axis=0)
    turn = Rotation.from_matrix(world[-1, :, :, :3] @ world[0, :, :, :3].swapaxes(1, 2)).magnitude().max()
    return max(np.abs(points[-1] - points[0]).max(), turn), (kink / bends).max()


@FORMATS
@pytest.mark.parametrize("speed", [0, 0.5 / 0.6], ids=["in place", "travelling"])
def test_a_cycle_that_almost_closes_is_closed_on_all_joints(work: Workspace, name, speed):
    PUPPET.write(work / name, {"one": open_cycle(0.06, speed)})
    work.run("clean", name, "-o", "out", "--loop", "close")
    before, after = poses_of(work, name), poses_of(work, f"out/{name}")
    gap, kink = seam_of(before)
    assert gap > 0.1 and kink > 1.5
    if speed:  # The way that the pelvis has strayed is travel too.
        after[:, 0, :, 3] = np.linspace(0, after[-1, 1, :, 3] - after[0, 1, :, 3], 31)
        assert after[-1, 0, 2, 3] == pytest.approx(speed, abs=0.02)
    gap, kink = seam_of(after)
    assert gap < 1e-4 and kink < 1.2
    assert np.linalg.norm(after - before, axis=2)[:, 1:, 3].max() < 0.15
    (take,) = work.report(f"out/{name}")["takes"]
    assert take["loop"] and take["changed"] and take["after"]["support"] < 0.01


@FORMATS
def test_a_cycle_that_lacks_its_last_frame_is_played_whole(work: Workspace, name):
    whole, short = (moves.gait(PUPPET, period=period, phases=[0.2, 0.7]) for period in (24, 25))
    PUPPET.write(work / name, {"one": replace(short, body=short.body[:-1], feet=short.feet[:, :-1])})
    PUPPET.write(work / f"whole_{name}", {"one": whole})
    work.run("clean", name, "-o", "out", "--loop", "close")
    after = poses_of(work, f"out/{name}")
    assert seam_of(after)[0] < 1e-4
    assert np.linalg.norm(after - poses_of(work, f"whole_{name}"), axis=2)[..., 3].max() < 0.015


def test_hips_that_sway_in_a_walk_take_no_turn(work: Workspace):
    cycle = moves.travelling(moves.gait(PUPPET), 0.5 / 0.6)
    cycle.body_turn = yaw(18 * np.sin(np.linspace(0, 2 * np.pi, 31)))
    assert extracted(work, "hero.glb", cycle, "travel,turn")[2]["extracted"] == ["travel"]


def test_a_cycle_that_is_far_off_is_not_closed(work: Workspace):
    half = moves.gait(PUPPET)
    PUPPET.write(work / "hero.glb", {"one": replace(half, body=half.body[:16], feet=half.feet[:, :16])})
    work.run("clean", "hero.glb", "-o", "plain")
    assert "the loop is not closed" in work.run("clean", "hero.glb", "-o", "out", "--loop", "close", "-v").stderr
    assert "loop_not_closed" in [warning["code"] for warning in work.report("out/hero.glb")["takes"][0]["warnings"]]
    assert (work / "out/hero.glb").read_bytes() == (work / "plain/hero.glb").read_bytes()


def test_a_cycle_that_closes_keeps_its_bytes(work: Workspace):
    PUPPET.write(work / "hero.glb", {"one": moves.idle(PUPPET)})
    work.run("clean", "hero.glb", "-o", "out", "--loop", "close")
    assert (work / "out/hero.glb").read_bytes() == (work / "hero.glb").read_bytes()
