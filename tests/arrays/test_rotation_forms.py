"""SMPL's rotations come back in the form that they came in, or are refused if their order cannot be told."""

from __future__ import annotations

import bodies
import numpy as np
import pytest
from harness import Workspace
from scipy.spatial.transform import Rotation

POSES, TRANS = (array[:60] for array in bodies.smpl())
TURNS = POSES.reshape(60, 24, 3)
# From matrices (..., 3, 3) to each form.
FORMS = {
    "xyzw": lambda m: Rotation.from_matrix(m.reshape(-1, 3, 3)).as_quat().reshape(*m.shape[:-2], 4),
    "wxyz": lambda m: np.roll(FORMS["xyzw"](m), 1, -1),
    "two rows": lambda m: m[..., :2, :].reshape(*m.shape[:-2], 6),
    "two columns": lambda m: FORMS["two rows"](m.swapaxes(-1, -2)),
    "two columns, interleaved": lambda m: m[..., :2].reshape(*m.shape[:-2], 6),
    "3 by 2": lambda m: m[..., :2],
    "rows": lambda m: m.reshape(*m.shape[:-2], 9),
    "columns": lambda m: FORMS["rows"](m.swapaxes(-1, -2)),
    "matrices": lambda m: m,
}


def matrices(turns: np.ndarray) -> np.ndarray:
    return Rotation.from_rotvec(turns.reshape(-1, 3)).as_matrix().reshape(*turns.shape, 3)


def cleaned(work: Workspace, **arrays: np.ndarray) -> dict[str, np.ndarray]:
    np.savez(work / "a.npz", fps=30, **arrays)
    work.run("clean", "a.npz", "-o", "out", "--smpl-type=smpl")
    return dict(np.load(work / "out/a.npz"))


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("keys", ["whole", "flat", "flat with 25 joints", "root and body"])
def test_each_form_gives_the_motion_that_axis_angle_does(work: Workspace, form: str, keys: str) -> None:
    def stored(turns: np.ndarray) -> dict[str, np.ndarray]:
        values = FORMS[form](matrices(np.concatenate([turns, turns[:, -1:]], axis=1) if "25" in keys else turns))
        if keys == "root and body":
            return {"global_orient": values[:, 0], "body_pose": values[:, 1:22]}
        return {"poses": values if keys == "whole" else values.reshape(60, -1)}

    expected = cleaned(work, poses=TURNS, trans=TRANS)
    assert np.abs(expected["poses"] - TURNS).max() > 0.02
    result = cleaned(work, **stored(TURNS), trans=TRANS)
    assert np.abs(result["trans"] - expected["trans"]).max() < 1e-6
    for key, values in stored(expected["poses"]).items():
        # A quaternion and its negative are one rotation.
        gaps = np.minimum(np.abs(result[key] - values), np.abs(result[key] + values) if "xy" in form else 1)
        assert gaps.max() < 1e-6


def test_6d_from_a_network_need_not_be_orthonormal(work: Workspace) -> None:
    expected = cleaned(work, poses=TURNS, trans=TRANS)
    raw = FORMS["two rows"](matrices(TURNS)) * np.repeat([1.6, 0.7], 3)
    raw[..., 3:] += 0.1 * raw[..., :3]
    assert np.abs(cleaned(work, poses=raw.reshape(60, -1), trans=TRANS)["trans"] - expected["trans"]).max() < 1e-6


def straight_kneed() -> np.ndarray:
    turns = TURNS.copy()
    turns[:, [4, 5]] = 0
    return turns


UNCLEAR = {
    "rows or columns": {"poses": FORMS["two rows"](matrices(straight_kneed()))},
    "wxyz or xyzw": {"poses": np.full((60, 24, 4), 0.5)},
    "in which order": {"poses": np.c_[POSES, POSES]},
    "in another form": {"global_orient": FORMS["wxyz"](matrices(TURNS))[:, 0], "body_pose": POSES[:, 3:]},
    "are no rotation": {"poses": 3 * FORMS["rows"](matrices(TURNS))},
    "(60, 24, 5)": {"poses": np.zeros((60, 24, 5))},
    "(60, 3, 24)": {"poses": TURNS.swapaxes(1, 2)},
}


@pytest.mark.parametrize("cause", UNCLEAR)
def test_what_cannot_be_told_is_refused(work: Workspace, cause: str) -> None:
    np.savez(work / "a.npz", trans=TRANS, **UNCLEAR[cause])
    assert cause in work.refusal("clean", "a.npz", "-o", "out")
    assert not work.files("out")
