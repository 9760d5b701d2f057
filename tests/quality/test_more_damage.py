"""The referee's limits for damaged clips, on kinds of damage that the referee does not have."""

import os
import sys
from pathlib import Path

import pytest

REFEREE = os.environ.get("FOOTPLANT_REFEREE")
FOOTPLANT = os.environ.get("FOOTPLANT", str(Path(__file__).resolve().parents[2] / "build/footplant"))


@pytest.mark.unsanitized
@pytest.mark.skipif(not REFEREE, reason="FOOTPLANT_REFEREE is not set")
@pytest.mark.parametrize("kinds", ["SEEN", "HELD_OUT"])
def test_the_limits_hold_on_other_damage(kinds, tmp_path):
    sys.path.insert(0, REFEREE)
    import bench
    import damages

    chosen = {"none": bench.DAMAGES["none"], **getattr(damages, kinds)}
    cases = bench.make_cases([bench.CLIPS / name for name in bench.SUITE], chosen, tmp_path / "damaged", seed=3)
    scores = bench.clean_and_score([FOOTPLANT, "-q"], cases, tmp_path / "cleaned")
    assert bench.summarise(cases, scores) == []
