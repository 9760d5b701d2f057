"""The evaluation's measures and damage, on motion whose faults are known."""

from __future__ import annotations

import numpy as np
import pytest
from eval_samples import LEG_JOINTS, SLIDE_SPEED, SLIDING, TOES_DOWN, TRUE, legs_of, skeleton_of
from harness import SAMPLE_BVH
from scipy.spatial.transform import Rotation

from eval.common import Unusable
from eval.damage import DAMAGES, Capture
from eval.legs import Legs
from eval.measures import measure
from eval.readers.bvh import read_bvh
from eval.readers.laboratory import PlateTrial
from eval.tables.damaged import ON_FOOT, f1_score, true_contacts
from eval.tables.laboratory import foot_distance, step_errors

TIME = np.arange(len(TRUE))[:, None, None] / 30


def alone(legs):
    return measure(legs, legs)


def test_a_true_walk_has_no_support_and_a_sliding_one_has_its_slide():
    assert alone(legs_of(TRUE)).support < 0.001
    assert 0.25 < SLIDE_SPEED < 0.3
    assert alone(legs_of(SLIDING)).support == pytest.approx(SLIDE_SPEED, rel=0.05)


def test_a_standing_body_that_drifts_has_that_speed_at_any_rate():
    for fps in (20, 120):
        drift = np.arange(200)[:, None, None, None] / fps * [0.03, 0, 0.04]
        result = alone(Legs(TRUE[:1, LEG_JOINTS] + drift, fps))
        assert (result.support, result.skate, result.jerk_ratio) == pytest.approx((0.05, 0.05, 1))


def test_lifting_the_feet_does_not_hide_their_slide():
    hopping = SLIDING + 0.1 * (np.arange(len(TRUE)) % 4 > 1)[:, None, None] * [0, 1, 0]
    result = measure(legs_of(SLIDING), legs_of(hopping))
    assert result.support == pytest.approx(alone(legs_of(SLIDING)).support)
    assert result.jerk_ratio > 2


def test_feet_move_against_the_hips_and_not_with_them():
    moved = SLIDING + [1, 0, 0]
    moved[:, LEG_JOINTS[0][2:]] += [0, 0, 0.06]
    assert measure(legs_of(SLIDING), legs_of(moved)).feet_moved == pytest.approx(0.03)


def test_an_in_place_walk_is_measured_against_its_ground_but_not_against_any_that_is_claimed():
    speed = 4 * SLIDE_SPEED
    in_place = TRUE - TIME * [0, 0, speed]
    padded = np.concatenate([in_place, in_place[[-1] * 60]])
    assert alone(legs_of(padded, 1.1 * speed)).support < 0.001
    assert alone(legs_of(in_place, speed / 2)).support > 0.2


def test_a_result_of_another_length_is_refused():
    with pytest.raises(Unusable, match="121 frames, and the result 120"):
        measure(legs_of(TRUE), legs_of(TRUE[1:]))


def test_the_distance_from_markers_ignores_one_shift_and_turn_but_no_tilt():
    truth = skeleton_of(TRUE)
    turned, tilted = (truth @ Rotation.from_rotvec(turn).as_matrix() + 3 for turn in ([0, 2, 0], [0.1, 0, 0]))
    assert foot_distance(turned, truth) < 1e-9
    assert foot_distance(tilted, truth) > 0.1
    apart = truth.copy()
    apart[:, 3:5, 1] += 0.02
    apart[:, 7:9, 1] -= 0.02
    assert foot_distance(apart, truth) == pytest.approx(0.02)


def test_steps_are_timed_and_missed_or_split_ones_are_seen():
    stances = np.array([[0, -np.inf, 0.5], [0, 1.0, 1.6], [1, 0.4, 1.1], [1, 2.0, 2.5]])
    steps = {"1": [(0, 52), (103, 158)], "5": [(40, 60), (70, 110)]}
    feet = [{"joints": {"hip": hip}, "steps": [{"start": a, "end": b} for a, b in steps[hip]]} for hip in steps]
    errors = step_errors(PlateTrial(np.zeros((300, 10, 3)), 100, stances), {"feet": feet})
    np.testing.assert_allclose(
        errors, [[1, np.nan, 0.015], [1, 0.025, -0.025], [2, -0.005, -0.005], [0, np.nan, np.nan]]
    )


def test_true_contacts_are_those_that_the_walk_was_made_with():
    toes = TRUE[:, [leg[-1] for leg in LEG_JOINTS]]
    rests, free = true_contacts(toes, toes[..., 1].min(), 30, ON_FOOT)
    assert np.mean(rests != TOES_DOWN) < 0.05
    assert free.mean() > 0.25 and not (free & TOES_DOWN).any()


def test_f1_leaves_out_frames_in_doubt():
    frames = np.arange(20)[:, None]
    # 6 frames are right, 2 missed, 4 in doubt and 2 wrong.
    assert f1_score([[{"start": 2, "end": 14}]], rests=frames < 8, free=frames >= 12) == 0.75


@pytest.mark.parametrize(
    ("damage", "least", "most"),
    [
        ("slow", 1.43, 1.45),
        ("fast", 1.43, 1.45),
        ("drift", 0.1, 1),
        ("hover", 0.02, 0.1),
        ("wobble", 0.02, 0.1),
        ("proportions", 0.03, 0.15),
    ],
)
def test_damage_moves_the_toes_as_far_as_it_should_and_is_repeatable(damage, least, most):
    bvh = read_bvh(SAMPLE_BVH)
    capture = Capture("walk.bvh", bvh, LEG_JOINTS, [], 0.01)
    first, second = (DAMAGES[damage](capture).poses().positions / 100 for _ in range(2))
    np.testing.assert_array_equal(first, second)
    assert least < np.linalg.norm(first - SLIDING, axis=-1)[:, [leg[-1] for leg in LEG_JOINTS]].max() < most
