"""Models are read as MuJoCo reads them."""

from __future__ import annotations

import itertools
import re
from pathlib import Path

import numpy as np
import pytest
from harness import FOOTPLANT, ROOT
from machines import DOG, G1, sliding_walk
from mjcf_forms import EVERY_FORM

HUNDREDTH_OF_A_MILLIMETRE = 1e-5
SPHERE, CAPSULE, BOX = 2, 3, 6


def expected_balls(truth):
    """Of the spheres, capsules and boxes, in the first pose."""
    for geom in np.flatnonzero(truth["collides"] & np.isin(truth["geom_type"], (SPHERE, CAPSULE, BOX))):
        kind, size = truth["geom_type"][geom], truth["geom_size"][geom]
        corners = size * list(itertools.product((-1, 1), repeat=3))
        for centre in (
            corners if kind == BOX else corners * [0, 0, 0] + np.outer([1, -1] * 4, [0, 0, size[1] * (kind == CAPSULE)])
        ):
            place = truth["geom_xpos"][0, geom] + truth["geom_xmat"][0, geom].reshape(3, 3) @ centre
            yield [*place, 0 if kind == BOX else size[0]]


def compare_with_mujoco(work, model):
    work.call(ROOT / ".venv/mujoco/bin/python", Path(__file__).with_name("in_mujoco.py"), model, "truth.npz")
    truth = np.load(work / "truth.npz")
    poses = "\n".join(" ".join(map(repr, row)) for row in truth["qpos"].tolist())
    lines = [
        line.split("\t")
        for line in work.call(FOOTPLANT.parent / "tests/robot_probe", model, input=poses).stdout.splitlines()
    ]
    names = {kind: [line[1] for line in lines if line[0] == kind] for kind in ("joint", "link")}
    ours = {
        kind: np.array([line[2:] for line in lines if line[0] == kind], float)
        for kind in ("joint", "link", "ball", "mass")
    }
    assert names["joint"] == list(truth["joints"]) and names["link"] == list(truth["links"]) * len(truth["qpos"])
    np.testing.assert_allclose(ours["joint"], truth["limits"], atol=1e-9)
    theirs = np.concatenate([truth["xpos"][:, 1:], truth["xmat"][:, 1:]], axis=2).reshape(-1, 12)
    assert np.abs(ours["link"] - theirs).max() < HUNDREDTH_OF_A_MILLIMETRE / 2
    assert np.linalg.norm(ours["mass"] - truth["subtree_com"][:, 1], axis=1).max() < 0.002
    for ball in expected_balls(truth):
        assert np.linalg.norm(ours["ball"] - ball, axis=1).min() < HUNDREDTH_OF_A_MILLIMETRE


def test_every_real_model_is_posed_as_mujoco_poses_it(work, robots):
    models = sorted([*robots.glob("*.xml"), *robots.glob("*.urdf")])
    assert models
    for model in models:
        compare_with_mujoco(work, model)


def test_classes_includes_frames_degrees_and_references_are_as_in_mujoco(work):
    for name, text in EVERY_FORM.items():
        work.write(name, text)
    compare_with_mujoco(work, "robot.xml")


@pytest.mark.parametrize("machine", [G1, DOG])
def test_a_urdf_gives_what_an_mjcf_does(work, cleaned, machine):
    qpos = sliding_walk(machine)
    work.write("robot.urdf", machine.urdf())
    result, _ = cleaned(qpos, machine=machine)
    assert np.abs(result - qpos).max() > 0.03
    np.testing.assert_allclose(cleaned(qpos, "--robot", "robot.urdf")[0], result, atol=1e-6)


def test_the_legs_are_named_by_their_places(cleaned):
    feet = cleaned(sliding_walk(DOG), machine=DOG)[1]["feet"]
    knees = {foot["name"]: foot["joints"]["knee"][:2] for foot in feet}
    assert knees == {"front_left": "FL", "front_right": "FR", "hind_left": "RL", "hind_right": "RR"}


def test_a_sole_that_is_only_a_mesh_is_asked_for_and_then_used(work, cleaned):
    work.write("mesh.xml", re.sub(r"(<geom [^>]*>\n)+", '<geom type="mesh" mesh="foot"/>\n', G1.mjcf()))
    soles = [f"--sole={side}_ankle_roll_link=-0.05,0.12,-0.025,0.025,-0.035" for side in ("left", "right")]
    result, _ = cleaned(sliding_walk(), "--robot", "mesh.xml", *soles)
    assert np.abs(G1.soles(result)[..., 2].min(axis=(1, 2))).max() < 0.001
    message = work.refusal("inspect", "plain.csv", "--robot", "mesh.xml")
    assert "'left_ankle_roll_link', 'right_ankle_roll_link' is only a mesh" in message and "--sole" in message
    assert "the sole of 'right_ankle_roll_link' is" in work.refusal(
        "inspect", "plain.csv", "--robot=mesh.xml", soles[0]
    )


def test_a_shape_that_collides_only_in_a_pair_is_a_sole(work, cleaned):
    numbers = itertools.count()
    model = re.sub("<geom ", lambda _: f'<geom name="{next(numbers)}" contype="0" conaffinity="0" ', G1.mjcf())
    pairs = "".join(f'<pair geom1="floor" geom2="{number}"/>' for number in range(8))
    work.write("pairs.xml", model.replace("</mujoco>", f"<contact>{pairs}</contact></mujoco>"))
    assert np.array_equal(cleaned(sliding_walk(), "--robot", "pairs.xml")[0], cleaned(sliding_walk())[0])
