"""What cleaning does to a robot, scored on the true contacts and with kinematics of the tests' own."""

from __future__ import annotations

import numpy as np
import pytest
from machines import DOG, FPS, G1, X, Y, Z, crouched, damaged, jump, sliding_walk, true_walk, turned
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation


def heights(qpos, machine=G1):
    """By frame and foot."""
    return machine.soles(qpos)[..., 2].min(axis=2)


def slide(qpos, rests, machine=G1, fps=FPS):
    """The mean speed of all the points of the soles that rest."""
    return fps * np.linalg.norm(np.diff(machine.soles(qpos)[..., :2], axis=0), axis=-1)[rests].mean()


@pytest.mark.parametrize("machine", [G1, DOG])
def test_a_walk_stands_still_on_the_floor_and_comes_nearer_to_the_truth(cleaned, machine):
    (truth, rests), qpos = true_walk(machine), sliding_walk(machine)
    assert slide(qpos, rests, machine) > 0.04 and heights(qpos, machine)[1:][rests].mean() > 0.03
    result, take = cleaned(qpos, machine=machine)
    assert take["outcome"] == "cleaned" and take["after"]["floor_gap"] < 0.001 < 0.03 < take["before"]["floor_gap"]
    assert slide(result, rests, machine) < 0.002
    assert np.abs(heights(result, machine)[1:][rests]).mean() < 0.0005 and heights(result, machine).min() > -0.001
    assert np.abs(heights(result, machine) - heights(truth, machine)).max() < 0.02
    others = np.setdiff1d(np.arange(3, qpos.shape[1]), np.add(machine.legs, 7))
    assert np.array_equal(result[:, others], np.round(qpos[:, others], 6))
    speeds = [np.abs(np.diff(one[:, 7:], axis=0)).max() * FPS for one in (qpos, result)]
    assert speeds[1] < 1.1 * speeds[0] + 0.5


def test_the_rate_does_not_matter(cleaned):
    qpos, rests = sliding_walk(), true_walk()[1]
    dense = CubicSpline(np.arange(len(qpos)), qpos)(np.arange(0, len(qpos) - 0.9, 0.25))
    result, _ = cleaned(dense, "--fps=120")
    assert slide(result, np.repeat(rests, 4, axis=0), fps=120) < 0.002 and heights(result).min() > -0.001
    assert np.abs(np.diff(result[:, 7:], 3, axis=0)).max() < 1.2 * np.abs(np.diff(dense[:, 7:], 3, axis=0)).max()


@pytest.mark.parametrize("motion", [lambda: true_walk()[0], jump], ids=["walk", "jump"])
def test_a_sound_motion_keeps_its_bytes(work, cleaned, motion):
    assert cleaned(motion())[1]["reason"] == "nothing_to_gain"
    assert (work / "result.csv").read_bytes() == (work / "plain.csv").read_bytes()


def test_a_second_cleaning_changes_nothing(cleaned):
    assert cleaned(cleaned(sliding_walk())[0])[1]["reason"] == "nothing_to_gain"


def test_one_foot_that_slides_beside_an_exact_one_is_held(cleaned):
    qpos = crouched(G1, 60)
    soles = G1.soles(qpos)
    soles[:, 0] += np.outer(np.linspace(0, 0.08, 60), X)[:, None]
    result, _ = cleaned(G1.reaching(qpos, soles), "--quat=wxyz")
    assert slide(result, np.ones((59, 2), bool)) < 0.001


@pytest.mark.parametrize("offset", [0.12, -0.07])
def test_a_jump_keeps_its_height(cleaned, offset):
    truth = jump()
    qpos = truth + np.outer(offset + np.linspace(0, 0.03, len(truth)), np.eye(36)[2])
    result, take = cleaned(qpos)
    assert heights(truth).max() > 0.19 and np.abs(heights(result) - heights(truth)).max() < 0.01
    assert [len(foot["toe"]) for foot in take["feet"]] == [2, 2]


@pytest.mark.parametrize("slowness", [2, 4])
def test_a_jump_survives_a_rate_that_is_too_low(cleaned, slowness):
    truth = jump()
    truth = CubicSpline(np.arange(len(truth)), truth)(np.arange(0, len(truth) - 1, 1 / slowness))
    result, _ = cleaned(truth + 0.05 * np.eye(36)[2])
    assert np.abs(heights(result) - heights(truth)).max() < 0.02


def test_a_body_that_only_bobs_is_put_on_the_floor(cleaned):
    qpos = crouched(G1, 120) + np.outer(0.07 + 0.06 * np.sin(np.arange(120) / 7), np.eye(36)[2])
    assert np.abs(heights(cleaned(qpos, "--quat=wxyz")[0])).max() < 0.001


def test_a_swinging_foot_that_is_in_the_floor_clears_it(cleaned):
    truth, rests = true_walk()
    soles = G1.soles(truth)
    soles[..., 2] *= -0.2
    result, _ = cleaned(G1.reaching(truth, soles))
    middle = heights(truth) > 0.04
    assert heights(result)[middle].min() > 0.015 and heights(result).min() > -0.001 and slide(result, rests) < 0.002


@pytest.mark.parametrize(("tilt", "kept"), [(4, 0), (20, 20)])
def test_a_foot_that_is_nearly_flat_is_put_flat_and_one_on_its_toes_stays_so(cleaned, tilt, kept):
    qpos = crouched(G1, 45)
    qpos[:, [11, 17]] += np.radians(tilt)
    result, take = cleaned(qpos, "--quat=wxyz")
    pitch = np.degrees(G1.bodies(result)[1][6].as_rotvec()[:, 1])
    assert np.abs(pitch - kept).max() < 0.3 and np.abs(heights(result)).max() < 0.001
    assert bool(take["feet"][0]["heel"]) == (kept == 0)


def test_a_foot_rolls_from_its_heel_to_its_toe(cleaned):
    qpos, pitch = crouched(G1, 60), Rotation.from_rotvec(np.outer(np.linspace(-0.35, 0.35, 60), Y))
    soles = G1.soles(qpos)
    edge = np.where(pitch.as_rotvec()[:, 1:2] < 0, soles[:, 0, 0], soles[:, 0, 2]) + G1.radius * Z
    soles[:, 0] = np.stack(
        [pitch.apply(point + G1.radius * Z - edge) + edge - G1.radius * Z for point in soles[:, 0].swapaxes(0, 1)],
        axis=1,
    )
    result, take = cleaned(damaged(G1.reaching(qpos, soles)), "--quat=wxyz")
    angles = G1.bodies(result)[1][6].as_rotvec()[:, 1]
    assert angles[0] < -0.3 and angles[-1] > 0.3 and np.abs(heights(result)).max() < 0.001
    assert np.linalg.norm(np.diff(G1.soles(result)[:, 0, :, :2], axis=0), axis=-1).min(axis=1).max() * FPS < 0.002
    (heel,), (toe,) = take["feet"][0]["heel"], take["feet"][0]["toe"]
    assert heel["start"] == 0 < toe["start"] < heel["end"] < toe["end"] == 60


def test_no_joint_of_a_leg_ends_past_its_limit(cleaned):
    qpos, rests = sliding_walk(), true_walk()[1]
    most = round(qpos[:, 10].max() - 0.15, 3)
    tight = G1.changed("knee", limits=(0, most)).changed("elbow", limits=(0, 0.01))
    result, take = cleaned(qpos, machine=tight)
    assert (
        result[:, [10, 16]].max() <= most and take["before"]["past_limit"] > 0.14 and take["after"]["past_limit"] == 0
    )
    assert slide(result, rests) < 0.002 and heights(result).min() > -0.001
    assert result[:, 25].max() == pytest.approx(qpos[:, 25].max(), abs=1e-6)


def test_a_robot_that_lies_with_its_feet_up_is_not_pushed_into_the_floor(cleaned):
    qpos = crouched(G1, 60)
    qpos[:, :3] = 0
    qpos = turned(qpos, Rotation.from_rotvec(-np.pi / 2 * Y))
    qpos[:, 2] = 0.08
    qpos[:, [7, 13]] = -1 + 0.2 * np.sin(np.arange(60) / 5)[:, None]
    result, take = cleaned(qpos, "--quat=wxyz")
    assert heights(qpos).min() > 0.15 and np.abs(result - qpos).max() < 1e-5
    assert not any(foot["toe"] for foot in take["feet"])


def test_a_climb_keeps_its_heights_unless_the_floor_is_said_to_be_flat(cleaned):
    truth, rests = true_walk()
    soles, qpos = G1.soles(truth), truth.copy()
    soles[..., 2] += 0.2 * np.linalg.norm(soles[..., :2].mean(axis=2, keepdims=True) + 1, axis=-1)
    qpos[:, 2] += 0.2 * np.linalg.norm(qpos[:, :2] + 1, axis=-1) - 0.03
    qpos = G1.reaching(qpos, soles) * [1.1, 1.1, *[1] * 34]
    result, take = cleaned(qpos)
    assert "levels" in [warning["code"] for warning in take["warnings"]]
    assert np.abs(heights(result) - heights(qpos)).max() < 0.01 and slide(result, rests) < slide(qpos, rests) / 5
    assert np.abs(heights(cleaned(qpos, "--floor=flat")[0]).min(axis=1)).max() < 0.002


@pytest.mark.parametrize("direction", [1, -1])
def test_one_stair_is_kept(cleaned, direction):
    truth, rests = true_walk()
    soles, qpos, time = G1.soles(truth), truth.copy(), np.arange(len(truth)) / FPS
    for foot, lift_off in enumerate([1.65, 1.15]):
        soles[:, foot, :, 2] += 0.15 * ((time[:, None] - lift_off) / 0.3).clip(0, 1)
    qpos[:, 2] += 0.15 * ((time - 1.6) / 0.6).clip(0, 1)
    qpos, rests = damaged(G1.reaching(qpos, soles))[::direction], rests[::direction]
    result, take = cleaned(qpos)
    assert "levels" in [warning["code"] for warning in take["warnings"]]
    assert np.abs(heights(result) - heights(qpos)).max() < 0.03 and slide(result, rests) < slide(qpos, rests) / 5


def test_a_foot_that_is_held_in_the_air_is_not_on_a_stair(cleaned):
    qpos = crouched(G1, 120)
    soles = G1.soles(qpos)
    soles[:, 0, :, 2] += np.interp(np.arange(120), [20, 35, 85, 100], [0, 0.2, 0.2, 0])[:, None]
    result, take = cleaned(damaged(G1.reaching(qpos, soles)))
    assert not take["warnings"] and np.abs(heights(result)[:, 1]).max() < 0.002
    assert heights(result)[40:80, 0].min() > 0.17


def test_the_settings_are_obeyed(cleaned):
    qpos, rests = np.round(sliding_walk(), 6), true_walk()[1]
    assert np.array_equal(cleaned(qpos, "--root=keep")[0][:, :2], qpos[:, :2])
    assert np.abs(heights(cleaned(qpos, "--floor=0.3")[0]).min(axis=1) - 0.3).max() < 0.001
    unlevelled = cleaned(qpos, "--floor=none")[0]
    assert np.abs(heights(unlevelled) - heights(qpos)).max() < 0.01 and slide(unlevelled, rests) < 0.01
    half = cleaned(qpos, "--strength=0.5")[0]
    assert slide(half, rests) == pytest.approx(slide(qpos, rests) / 2, rel=0.15)
    assert heights(half).min(axis=1).mean() == pytest.approx(heights(qpos).min(axis=1).mean() / 2, rel=0.1)
    assert np.array_equal(cleaned(qpos, "--ends=pinned")[0][[0, -1]], qpos[[0, -1]])
    part = cleaned(qpos, "--range=20:80")[0]
    assert np.array_equal(part[:20], qpos[:20]) and np.abs(heights(part).min(axis=1))[35:65].max() < 0.001
    result, take = cleaned(qpos, "--limbs=all")
    assert np.array_equal(result, cleaned(qpos)[0]) and take["warnings"][0]["code"] == "flags_conflict"


def test_a_cycle_in_place_closes_and_keeps_to_its_ground(cleaned):
    truth, rests = (values[: FPS + 1] for values in true_walk())
    travel = np.outer(np.arange(FPS + 1) / FPS, truth[FPS, :3] - truth[0, :3])
    qpos = truth + np.eye(36)[2] * 0.05
    qpos[:, :3] -= travel
    result, take = cleaned(qpos)
    assert take["motion"] == "in_place" and take["loop"] and np.abs(result[0] - result[-1]).max() < 1e-5
    result[:, :3] += travel
    assert slide(result, rests[:FPS]) < 0.01 and np.abs(heights(result).min(axis=1)).max() < 0.001
