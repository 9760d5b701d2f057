"""What trackers and lifters write: no root motion, gaps, swapped legs, pops and jitter."""

from __future__ import annotations

import bodies
import numpy as np
import pytest
from bodies import UPPER_BODY, support
from harness import Workspace
from scipy.spatial.transform import Rotation
from test_array_files import JOINTS, POSES, TRANS, cleaned, codes

# The SMPL joint that stands for each of theirs.
HUMAN36M = [0, 2, 5, 8, 1, 4, 7, 3, 9, 12, 15, 16, 18, 20, 17, 19, 21]
MEDIAPIPE = [15] * 11 + [16, 17, 18, 19] + [20, 21] * 4 + [1, 2, 4, 5, 7, 8, 7, 8, 10, 11]
LEFT, RIGHT = [1, 4, 7, 10], [2, 5, 8, 11]


def squats(depth: float, rest: float = 0) -> np.ndarray:
    """Two and a half squats on flat feet that stay where they are, after standing for `rest` seconds."""
    time = np.maximum(np.arange(round((5 + rest) * 30)) / 30 - rest, 0)
    bend = 0.1 + depth * np.sin(np.pi * time / 2) ** 2
    poses = np.zeros((len(time), 24, 3))
    poses[:, [1, 2, 7, 8], 0], poses[:, [4, 5], 0], poses[:, 3, 0] = -bend[:, None], 2 * bend[:, None], bend / 2
    points = bodies.placed(poses, np.zeros((len(time), 3)))[0]
    return points - points[:, 10:11]


def warnings_of(report: dict, code: str) -> list[tuple[int, int]]:
    return [(one["start"], one["end"]) for one in report["takes"][0]["warnings"] if one["code"] == code]


def apart(one: np.ndarray, other: np.ndarray) -> float:
    return float(np.linalg.norm(one - other, axis=-1).max())


@pytest.mark.parametrize("rest", [0, 12])
@pytest.mark.parametrize("form", ["lifter", "lifter, y down", "mediapipe", "mediapipe with visibility"])
def test_in_a_squat_with_no_root_motion_the_hips_move(work: Workspace, form: str, rest: float) -> None:
    order, ankles, hips = (MEDIAPIPE, [27, 28], [23, 24]) if "mediapipe" in form else (HUMAN36M, [3, 6], [0])
    truth = squats(0.9, rest)[:, order] * ([1, 1, 1] if form == "lifter" else [1, -1, -1])
    given = truth - truth[:, hips].mean(axis=1, keepdims=True)
    given += np.random.default_rng(1).normal(0, 0.0005, given.shape)
    assert np.ptp(given[:, ankles], axis=0).max() > 0.3
    if "visibility" in form:
        given = np.concatenate([given, np.full((*given.shape[:2], 1), 0.9)], axis=-1)
    result, report = cleaned(work, {"joints": given, "fps": 30})
    np.testing.assert_array_equal(result["joints"][..., 3:], given[..., 3:])
    points = result["joints"][..., :3]
    assert apart(points - points[:, ankles].mean(axis=(0, 1)), truth - truth[:, ankles].mean(axis=(0, 1))) < 0.02
    assert report["up"] == ("+y" if form == "lifter" else "-y")


@pytest.mark.parametrize("height", [-1, 0, 2])
def test_squats_that_drift_and_float_come_back_at_any_height(work: Workspace, height: float) -> None:
    truth = squats(0.8)
    time = np.arange(len(truth))[:, None] / 30
    drift = [0.05, -0.04, 0.08] * time + [0.03, 0.06, 0] * np.sin(2.5 * time) + [0, height, 0]
    given = truth + drift[:, None]
    given[70:74, 5] = np.nan
    result = cleaned(work, {"joints": given, "fps": 30})[0]["joints"]
    assert np.nanmax(np.linalg.norm(result - result[0, 0] - truth + truth[0, 0], axis=-1)) < 0.02


def test_a_body_that_hangs_from_its_hands_is_not_stood_on_its_feet(work: Workspace) -> None:
    given = np.repeat(squats(0)[:1], 150, axis=0)
    bar = given[0, 16:18] + [0, 0.5, 0.1]
    given[..., 1] += 0.3 + 0.35 * np.sin(np.pi * np.arange(150)[:, None] / 60) ** 2
    given[:, 20:22] = bar + [0, 0.3, 0]
    given[:, 18:20] = (given[:, 16:18] + given[:, 20:22]) / 2 + [[0.1, 0, 0], [-0.1, 0, 0]]
    result = cleaned(work, {"joints": given, "fps": 30})[0]["joints"]
    assert apart(result[:, UPPER_BODY], given[:, UPPER_BODY]) < 1e-6


@pytest.mark.parametrize("joints", [[8], [0], list(range(22))])
def test_a_gap_in_the_legs_is_written_back_and_the_rest_is_cleaned(work: Workspace, joints: list[int]) -> None:
    given = JOINTS.copy()
    given[50:70, joints] = np.nan
    result, report = cleaned(work, given, "--fps", "30", "--preview")
    np.testing.assert_array_equal(result[50:70], given[50:70])
    assert max(support(result[:45]), support(result[75:])) < support(JOINTS) / 10
    assert warnings_of(report, "gap") == [(50, 70)]
    contacts = [contact for foot in report["takes"][0]["feet"] for contact in foot["toe"]]
    assert all(contact["end"] <= 50 or contact["start"] >= 70 for contact in contacts)


def test_a_gap_in_an_arm_costs_the_feet_nothing(work: Workspace) -> None:
    given = JOINTS.copy()
    given[:30, 20] = given[50:70, 20] = np.nan
    result, report = cleaned(work, given, "--fps", "30")
    np.testing.assert_array_equal(np.isnan(result), np.isnan(given))
    assert support(result) < support(JOINTS) / 10
    assert warnings_of(report, "gap") == [(0, 30), (50, 70)]
    assert "'left_wrist'" in report["takes"][0]["warnings"][0]["message"]


@pytest.mark.parametrize("key", ["joints", "poses", "trans"])
def test_repair_fills_a_short_gap_and_not_a_long_one(work: Workspace, key: str) -> None:
    given = {"joints": JOINTS.copy()} if key == "joints" else {"poses": POSES.copy(), "trans": TRANS.copy()}
    columns = {"joints": 7, "poses": slice(12, 15), "trans": slice(3)}[key]
    given[key][80:100, columns] = np.nan
    wanted = cleaned(work, given, "--fps", "30")[0][key]
    given[key][20:24, columns] = np.nan
    result, report = cleaned(work, given, "--fps", "30", "--repair")
    assert (warnings_of(report, "repaired_gap"), warnings_of(report, "gap")) == ([(20, 24)], [(80, 100)])
    assert np.isnan(result[key][80:100, columns]).all()
    assert np.abs(result[key][:50] - wanted[:50]).max() < (np.radians(10) if key == "poses" else 0.03)


@pytest.mark.parametrize("first", [0, 1])
def test_legs_that_trade_places_are_warned_of_or_traded_back(work: Workspace, first: int) -> None:
    given = JOINTS.copy()
    for frames in (slice(30, 31), slice(62, 70)):
        given[frames, LEFT[first:] + RIGHT[first:]] = JOINTS[frames, RIGHT[first:] + LEFT[first:]]
    _, report = cleaned(work, given, "--fps", "30")
    assert warnings_of(report, "swapped_legs") == [(30, 31), (62, 70)]
    assert "--repair" in report["takes"][0]["warnings"][0]["message"]
    result, report = cleaned(work, given, "--fps", "30", "--repair")
    assert warnings_of(report, "repaired_swap") == [(30, 31), (62, 70)]
    assert apart(result, cleaned(work, JOINTS, "--fps", "30")[0]) < 0.02


def test_rotations_that_trade_places_or_pop_are_mended(work: Workspace) -> None:
    poses, trans = POSES.reshape(-1, 24, 3).copy(), TRANS.copy()
    poses[62:66, LEFT + RIGHT] = poses[62:66, RIGHT + LEFT]
    poses[20, 4, 0] += 0.5
    poses[40, 18] = (Rotation.from_rotvec([0, 0.6, 0]) * Rotation.from_rotvec(poses[40, 18])).as_rotvec()
    trans[90, 2] += 0.1
    result, report = cleaned(work, {"poses": poses, "trans": trans}, "--fps", "30", "--repair")
    assert warnings_of(report, "repaired_swap") == [(62, 66)]
    assert warnings_of(report, "repaired_pop") == [(20, 21), (40, 41), (90, 91)]
    wanted = cleaned(work, {"poses": POSES, "trans": TRANS}, "--fps", "30")[0]
    assert apart(bodies.placed(**result)[0], bodies.placed(**wanted)[0]) < 0.03


def test_jitter_is_smoothed_in_every_joint(work: Workspace) -> None:
    given = JOINTS + np.random.default_rng(2).normal(0, 0.006, JOINTS.shape)
    result, report = cleaned(work, given, "--fps", "30", "--repair")
    jerks = [np.linalg.norm(np.diff(points, 3, axis=0), axis=-1).mean(axis=0) for points in (given, result)]
    assert (jerks[1] < jerks[0] / 2).all()
    assert support(result) < support(JOINTS) / 10
    assert warnings_of(report, "repaired_jitter") == [(0, len(JOINTS))]


def test_repair_keeps_to_a_range_and_finds_nothing_in_a_sound_clip(work: Workspace) -> None:
    result, report = cleaned(work, JOINTS, "--fps", "30", "--repair")
    assert codes(report["takes"][0]) == []
    np.testing.assert_array_equal(result, cleaned(work, JOINTS, "--fps", "30")[0])
    given = JOINTS.copy()
    given[[30, 100], 20] += 0.1
    result, report = cleaned(work, given, "--fps", "30", "--repair", "--range", "0:60")
    assert warnings_of(report, "repaired_pop") == [(30, 31)]
    np.testing.assert_array_equal(result[60:], given[60:])
