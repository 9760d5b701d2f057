"""Real crawls and get-ups with more damage than the referee gives them, on its reader and its labels."""

import os
import sys

import numpy as np
import pytest
from harness import FOOTPLANT

REFEREE = os.environ.get("FOOTPLANT_REFEREE")
pytestmark = [pytest.mark.unsanitized, pytest.mark.skipif(not REFEREE, reason="FOOTPLANT_REFEREE is not set")]


def scores(kind, flags, folder):
    """For each clip: the referee's scores before and after, and the pelvis's peak acceleration likewise."""
    sys.path.insert(0, REFEREE)
    import bvh
    import damages
    import floorwork
    from body import Body
    from cleaned import run_clean
    from damage import DAMAGES

    for seed, source in enumerate(floorwork.SUITE):
        original = bvh.read(source)
        body, damaged = Body.of(original), original.copy()
        (DAMAGES.get(kind) or getattr(damages, kind))(damaged, body, np.random.default_rng([1, seed]))
        bvh.write(damaged, folder / source.name)
        output, report = run_clean(FOOTPLANT, folder / source.name, folder / "out", *flags)
        versions = (damaged, bvh.read(output))
        pops = [np.linalg.norm(np.diff(body.positions(one)[:, 0], 2, axis=0), axis=1).max() for one in versions]
        yield *(floorwork.score(original, damaged, one, report["takes"][0]) for one in versions), pops


@pytest.mark.parametrize("kind", ["none", "drift", "fast", "creep", "surge", "retarget"])
def test_by_default_the_toes_are_planted_and_hands_and_knees_slide_no_more(kind, tmp_path):
    for before, after, pops in scores(kind, [], tmp_path):
        assert after["toe"] < min(1.2, before["toe"] / 2)
        assert after["hand"] < before["hand"] + 0.1 and after["knee"] < before["knee"] + 0.1
        assert after["jerk"] < 1.25 and pops[1] < 1.5 * pops[0]


@pytest.mark.parametrize("kind", ["creep", "veer", "surge", "jitter", "retarget"])
def test_all_limbs_are_held_under_other_damage(kind, tmp_path):
    results = [after for _, after, _ in scores(kind, ["--limbs", "all"], tmp_path)]
    means = {key: np.mean([result[key] for result in results]) for key in results[0]}
    assert max(means["hand"], means["knee"], means["toe"]) < 1.2
    assert means["f1"] > 0.95 and means["pose"] < 3 and means["jerk"] < 1.1
