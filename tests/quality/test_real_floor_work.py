"""Real crawls and get-ups with more damage than the referee gives them, on its reader and its labels."""

import os
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from harness import FOOTPLANT
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import RotationSpline

REFEREE = os.environ.get("FOOTPLANT_REFEREE")
pytestmark = [pytest.mark.unsanitized, pytest.mark.skipif(not REFEREE, reason="FOOTPLANT_REFEREE is not set")]


def quadrupled(clip):
    """At four times its frame rate."""
    keys, times = np.arange(len(clip.values)), np.arange(0, len(clip.values) - 1, 0.25)
    dense = replace(clip.copy(), values=CubicSpline(keys, clip.values)(times), dt=clip.dt / 4)
    for index, joint in enumerate(clip.joints):
        if joint.columns("rotation"):
            dense.set_rotation(index, RotationSpline(keys, clip.rotation(index))(times))
    return dense


def scores(kind, flags, folder, resampled=lambda clip: clip):
    """For each clip: the referee's scores before and after, and the pelvis's peak acceleration likewise."""
    sys.path.insert(0, REFEREE)
    import bvh
    import damages
    import floorwork
    from body import Body
    from cleaned import run_clean
    from damage import DAMAGES

    for seed, source in enumerate(floorwork.SUITE):
        original = resampled(bvh.read(source))
        body, damaged = Body.of(original), original.copy()
        (DAMAGES.get(kind) or getattr(damages, kind))(damaged, body, np.random.default_rng([1, seed]))
        bvh.write(damaged, folder / source.name)
        output, report = run_clean(FOOTPLANT, folder / source.name, folder / "out", *flags)
        versions = (damaged, bvh.read(output))
        pops = [np.linalg.norm(np.diff(body.positions(one)[:, 0], 2, axis=0), axis=1).max() for one in versions]
        yield *(floorwork.score(original, damaged, one, report["takes"][0]) for one in versions), pops


@pytest.mark.parametrize("speed", [0.5, 0.75])
@pytest.mark.parametrize("name", ["Male1_B3_Walk.bvh", "Male1_B6_WalkBackwards.bvh"])
def test_a_hand_that_swings_back_as_fast_as_the_body_goes_on_does_not_rest(name, speed, tmp_path):
    sys.path.insert(0, REFEREE)
    import bvh
    from body import Body
    from cleaned import run_clean
    from damage import root_scaled

    clip = bvh.read(Path(REFEREE).parent / "clips/accad" / name)
    root_scaled(speed)(clip, Body.of(clip), None)
    bvh.write(clip, tmp_path / name)
    assert run_clean(FOOTPLANT, tmp_path / name, tmp_path / "out")[1]["takes"][0]["supports"] == []


@pytest.mark.parametrize("kind", ["none", "drift", "fast", "creep", "surge", "retarget"])
def test_by_default_the_toes_are_planted_and_hands_and_knees_slide_no_more(kind, tmp_path):
    for before, after, pops in scores(kind, [], tmp_path):
        assert after["toe"] < min(1.2, before["toe"] / 2)
        assert after["hand"] < before["hand"] + 0.1 and after["knee"] < before["knee"] + 0.1
        assert after["jerk"] < 1.25 and pops[1] < 1.5 * pops[0]


@pytest.mark.parametrize("kind", ["creep", "veer", "surge", "jitter", "retarget", "drift"])
def test_all_limbs_are_held_under_other_damage(kind, tmp_path):
    results = [
        after
        for _, after, _ in scores(
            kind, ["--limbs", "all"], tmp_path, quadrupled if kind == "drift" else lambda clip: clip
        )
    ]
    means = {key: np.mean([result[key] for result in results]) for key in results[0]}
    assert max(means["hand"], means["knee"], means["toe"]) < 1.2
    assert means["f1"] > 0.95 and means["pose"] < 3 and means["jerk"] < 1.1
