"""Keyed characters and creatures, whose steps are known since the tests pose them."""

from __future__ import annotations

import json
import struct

import moves
import numpy as np
import puppet as puppets
import pytest
from harness import Workspace, spans
from poses import SdkScene
from puppet import AHEAD, FPS, UP, ease, pitch

BODIES = {
    "person": puppets.person,
    "horse": puppets.horse,
    "beetle": lambda: puppets.crawler(3),
    "spider": lambda: puppets.crawler(4),
    "bird": puppets.bird,
    "monster": puppets.monster,
}
EITHER_WAY = pytest.mark.parametrize("skinned", [True, False], ids=["skinned", "bare"])


def cleaned(work: Workspace, puppet, motion, *flags, name="hero.glb", alone=False, **options):
    """The report of `motion`, in a file that also has an idle."""
    puppet.write(work / name, {"one": motion} | ({} if alone else {"other": moves.idle(puppet)}), **options)
    work.run("clean", name, "-o", "out", "--take", "one", *flags)
    return work.report(f"out/{name}")["takes"][0]


def down_frames(foot, frames):
    down = np.zeros(frames, bool)
    for start, end in spans(foot["steps"]):
        down[start:end] = True
    return down


def world_of(work: Workspace, name, puppet, joint):
    """Frames x 3 x 4, in metres."""
    poses = SdkScene(work / name, FPS).takes["one"]
    return poses.world[:, [path[-1:] for path in poses.joints].index((puppet.name(joint),))] * [1, 1, 1, 0.01]


def check_one_step_each(take, puppet, middles):
    """`middles` are by leg of the puppet, the frames at which its stance is half over."""
    feet = {foot["joints"]["ankle"]: foot for foot in take["feet"]}
    assert feet.keys() == {puppet.name(leg[2]) for leg in puppet.legs}
    period = take["frames"] - 1
    for leg, middle in zip(puppet.legs, middles, strict=True):
        down = down_frames(feet[puppet.name(leg[2])], take["frames"])
        assert (down & ~np.roll(down, 1)).sum() == 1
        assert down[round(middle) % period] and not down[round(middle + period / 2) % period]


GAITS = {
    "even": {},
    "eased": {"uneven": 1},
    "hovering": {"hover": 0.1, "uneven": 0.5},
    "shuffling": {"lift": 0.03, "sweep": 0.25, "uneven": 1},
    "backward": {"way": -AHEAD, "uneven": 0.7},
    "sideways": {"way": np.array([1.0, 0, 0]), "sweep": 0.18, "uneven": 0.7},
    "brief": {"duty": 0.15, "period": 16, "sweep": 0.4},
}


@EITHER_WAY
@pytest.mark.parametrize("style", GAITS)
@pytest.mark.parametrize("body", BODIES)
def test_each_foot_of_a_gait_steps_once_and_is_held(work: Workspace, body, style, skinned):
    puppet = BODIES[body]()
    sweep = 0.25 if len(puppet.legs) > 4 else 0.5
    options = {"period": 30, "duty": 0.6, "sweep": sweep} | GAITS[style]
    options["sweep"] = min(options["sweep"], sweep)
    take = cleaned(work, puppet, moves.gait(puppet, **options), skinned=skinned)
    middles = [(phase + options["duty"] / 2) * options["period"] for phase in moves.phases_of(puppet)]
    check_one_step_each(take, puppet, middles)
    assert take["motion"] == "in_place"
    # An eased stance is fastest in its middle, at one and a half times its mean.
    mean = options["sweep"] / (options["duty"] * options["period"] / FPS)
    assert 0.98 < take["ground_speed"] / mean < 1.02 + 0.4 * options.get("uneven", 0)
    assert take["after"]["support"] < max(take["before"]["support"] / 2, 0.005) or options["duty"] < 0.5


@EITHER_WAY
@pytest.mark.parametrize("command", [["clean", "--strength", "0"], ["contacts"]], ids=["left", "contacts"])
def test_a_foot_that_touches_for_one_frame_steps_even_if_the_take_is_left(work: Workspace, command, skinned):
    puppet = puppets.person()
    puppet.write(work / "run.glb", {"one": moves.bouncing_run(puppet)}, skinned)
    work.run(*command, "run.glb", "-o", "out")
    check_one_step_each(work.report("out/run.glb")["takes"][0], puppet, [0, 12])


def test_a_gait_that_travels_gets_its_steps_too(work: Workspace):
    puppet = puppets.person()
    take = cleaned(work, puppet, moves.travelling(moves.bouncing_run(puppet), 3, on_root=True))
    assert take["motion"] == "travelling"
    check_one_step_each(take, puppet, [0, 12])


@EITHER_WAY
@pytest.mark.parametrize("body", ["person", "horse"])
def test_a_jump_has_its_take_off_and_its_landing(work: Workspace, body, skinned):
    puppet = BODIES[body]()
    for foot in cleaned(work, puppet, moves.jump(puppet), skinned=skinned)["feet"]:
        assert spans(foot["steps"]) == [(0, 16), (33, 51)]


def test_feet_stand_before_a_long_hang_in_the_air_and_after_it(work: Workspace):
    puppet = puppets.person()
    frame = np.arange(100)
    up = ease((frame - 10) / 6) - ease((frame - 84) / 6)
    path = np.outer(up * (0.3 + 0.1 * np.cos(frame / 5)), UP)
    take = cleaned(work, puppet, puppets.Motion(path, np.array([path, path]), foot_turns=[pitch(40 * up)] * 2))
    for foot in take["feet"]:
        down = down_frames(foot, 100)
        assert down[:10].all() and down[91:].all() and not down[14:86].any()


IN_THE_AIR = {
    "a jump's loop with a toe at the floor": {"height": -0.02},
    "a glide just over the floor": {"height": 0.1, "bob": 0},
    "a hover": {"height": 1, "bob": 0.005},
    "floating in water": {"height": -1, "bob": 0.01},
    "treading water": {"height": -1.2, "kick": 0.15},
    "treading water at the floor's height": {"height": 0.05, "kick": 0.1},
    "pedalling in a fall": {"height": 0.6, "kick": 0.15},
}


@EITHER_WAY
@pytest.mark.parametrize("kind", IN_THE_AIR)
@pytest.mark.parametrize("body", ["person", "horse"])
def test_a_body_in_the_air_has_no_steps_and_keeps_its_bytes(work: Workspace, body, kind, skinned):
    puppet = BODIES[body]()
    take = cleaned(work, puppet, moves.dangle(puppet, **IN_THE_AIR[kind]), skinned=skinned)
    assert (take["motion"], [foot["steps"] for foot in take["feet"]]) == ("airborne", [[]] * len(puppet.legs))
    assert (work / "out/hero.glb").read_bytes() == (work / "hero.glb").read_bytes()


def test_a_fish_is_said_to_have_no_legs(work: Workspace):
    fish = puppets.fish()
    wave = 15 * np.sin(np.linspace(0, 2 * np.pi, 31))
    turns = {joint: puppets.yaw(wave) for joint in range(2, len(fish.parents))}
    fish.write(work / "fish.glb", {"one": puppets.Motion(np.zeros((31, 3)), [], extra_turns=turns)}, skinned=False)
    assert "no legs found" in work.refusal("clean", "fish.glb", "-o", "out")


def depths(work: Workspace, name, puppet):
    """Legs x frames, of the soles in the floor."""
    worlds = [(world_of(work, name, puppet, ankle), box - puppet.places[ankle]) for ankle, box in puppet.boxes.items()]
    return np.array([-(world[:, 1, :3] @ box.T + world[:, 1, 3:]).min(axis=1).clip(max=0) for world, box in worlds])


def rolling_walk(puppet):
    """Big boots roll from heel to toe on the floor, so that their joints are at no one height."""
    walk = moves.gait(puppet, uneven=1, sweep=0.45)
    walk.body -= 0.03 * UP
    walk.foot_turns = [pitch(-60 * path[:, 2]) for path in walk.feet]
    for path, turn, leg in zip(walk.feet, walk.foot_turns, puppet.legs, strict=True):
        ankle = puppet.places[leg[2]]
        path[:, 1] -= (turn.as_matrix()[:, 1] @ (puppet.boxes[leg[2]] - ankle).T).min(axis=1) + ankle[1]
    return walk


@pytest.mark.parametrize("name", ["hero.glb", "hero.fbx"])
def test_a_big_boot_goes_no_deeper_into_the_floor(work: Workspace, name):
    puppet = puppets.person(sole=(0.12, 0.25, 0.25))
    sunk = {}
    for skinned in (False, True):
        take = cleaned(work, puppet, rolling_walk(puppet), name=name, skinned=skinned)
        assert take["after"]["support"] < take["before"]["support"] / 2
        sunk[skinned] = (depths(work, f"out/{name}", puppet) - depths(work, name, puppet)).max()
    assert sunk[True] < 0.01 < sunk[False]


def test_a_heavy_mesh_gives_the_result_of_its_outermost_vertices(work: Workspace):
    puppet = puppets.person(sole=(0.12, 0.25, 0.25))
    light, heavy = (cleaned(work, puppet, rolling_walk(puppet), more_vertices=count) for count in (0, 30000))
    assert light["changed"] and heavy == light


@pytest.mark.parametrize("damage", [{"bufferView": None}, {"count": 10**7}, {"type": "VEC2"}], ids=str)
def test_a_mesh_that_cannot_be_read_leaves_the_joints_to_stand_in(work: Workspace, damage):
    puppet = puppets.person()
    bare = cleaned(work, puppet, moves.gait(puppet, uneven=1), skinned=False)
    data = puppet.write(
        work / "hero.glb", {"one": moves.gait(puppet, uneven=1), "other": moves.idle(puppet)}
    ).read_bytes()
    (size,) = struct.unpack_from("<I", data, 12)
    gltf = json.loads(data[20 : 20 + size])
    index = gltf["meshes"][0]["primitives"][0]["attributes"]["POSITION"]
    changed = gltf["accessors"][index] | damage
    gltf["accessors"][index] = {key: value for key, value in changed.items() if value is not None}
    work.write("hero.glb", data[:20] + json.dumps(gltf, separators=",:").encode().ljust(size) + data[20 + size :])
    assert "the mesh cannot be read" in work.run("inspect", "hero.glb").stdout
    work.run("clean", "hero.glb", "-o", "out", "--take", "one")
    assert work.report("out/hero.glb")["takes"] == [bare]


@pytest.mark.parametrize("drag", [0.2, 0.35])
def test_a_lunge_keeps_its_reach(work: Workspace, drag):
    puppet = puppets.person()
    take = cleaned(work, puppet, moves.lunge(puppet, reach=0.45, drag=drag), "--contacts", all_planted(work, 46))
    assert take["after"]["support"] < 0.8 * take["before"]["support"]
    assert np.ptp(world_of(work, "out/hero.glb", puppet, 1)[:, 2, 3]) > 0.85 * 0.45 - 0.03


def all_planted(work: Workspace, frames):
    planted = [{"start": 0, "end": frames}]
    feet = [{"name": name, "toe": planted, "heel": planted} for name in ("left", "right")]
    return work.write(
        "labels.json", json.dumps({"schema": "footplant.contacts/1", "takes": [{"name": "one", "feet": feet}]})
    )


def test_a_step_stays_a_step_even_if_the_labels_deny_it(work: Workspace):
    puppet = puppets.person()
    out = np.sin(np.linspace(0, np.pi, 46)) ** 2
    step = moves.idle(puppet, 46)
    step.body -= 0.03 * UP
    step.feet[0] += np.outer(0.2 * out, AHEAD) + np.outer(0.06 * np.sin(np.pi * out), UP)
    cleaned(work, puppet, step, "--contacts", all_planted(work, 46))
    ankle = world_of(work, "out/hero.glb", puppet, puppet.legs[0][2])[:, :, 3]
    assert np.ptp(ankle[:, 2]) > 0.7 * 0.2 and np.ptp(ankle[:, 1]) > 0.01


@pytest.mark.parametrize("alone", [False, True], ids=["in a set", "alone"])
@pytest.mark.parametrize("eased", [True, False], ids=["eased", "steady"])
@pytest.mark.parametrize(
    ("body", "degrees", "steps"),
    [("person", 90, 2), ("person", -45, 1), ("person", 180, 3), ("horse", 60, 3), ("beetle", -60, 4)],
)
def test_a_turn_whose_rotation_was_taken_out_keeps_its_steps(work: Workspace, body, degrees, steps, eased, alone):
    puppet = BODIES[body]()
    turn = moves.turn(puppet, degrees, steps, eased, in_place=True)
    take = cleaned(work, puppet, turn, "--emit", "root", alone=alone)
    seconds = (take["frames"] - 1) / FPS
    assert take["ground_turn"] * seconds == pytest.approx(-degrees, rel=0.05)
    assert json.loads((work / "out/hero.glb.root.json").read_text())["takes"][0]["heading"][-1] == pytest.approx(
        degrees, rel=0.05
    )
    for foot in take["feet"]:
        assert len(foot["steps"]) == steps + 1
    for leg in puppet.legs:
        before, after = (world_of(work, name, puppet, leg[-1])[:, :, 3] for name in ("hero.glb", "out/hero.glb"))
        assert np.linalg.norm(after - before, axis=1).max() < 0.01


def test_a_turn_that_is_still_in_the_root_has_no_turning_ground(work: Workspace):
    puppet = puppets.person()
    take = cleaned(work, puppet, moves.turn(puppet))
    assert (take["motion"], take["ground_turn"], take["reason"]) == ("stationary", 0, "nothing_to_gain")
