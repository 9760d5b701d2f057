"""The body that SMPL parameters are cleaned on, and the feature vectors that hold such parameters."""

from __future__ import annotations

import bodies
import numpy as np
import pytest
from bodies import placed, support
from harness import Workspace
from scipy.spatial.transform import Rotation
from test_array_files import cleaned, codes, z_up

POSES, TRANS = bodies.smpl()
JOINTS, TURNS = placed(POSES, TRANS)
PARTS = {"global_orient": POSES[:, :3], "transl": TRANS}


@pytest.mark.parametrize(
    ("keys", "body"),
    [
        ({"poses": POSES, "trans": TRANS}, "SMPL"),
        ({"poses": np.pad(POSES, ((0, 0), (0, 84))), "trans": TRANS}, "SMPL"),
        (PARTS | {"body_pose": POSES[:, 3:]}, "SMPL"),
        ({"poses": np.pad(POSES, ((0, 0), (0, 93))), "trans": TRANS}, "SMPL-X"),
        ({"poses": POSES, "trans": TRANS, "jaw_pose": POSES[:, -3:]}, "SMPL-X"),
        (PARTS | {"body_pose": POSES[:, 3:66]}, "SMPL-X"),
    ],
)
def test_the_keys_choose_the_body(work: Workspace, keys: dict, body: str) -> None:
    np.savez(work / "a.npz", **keys)
    assert work.data("contacts", "a.npz")["array"]["skeleton"] == body


def test_smplx_slides_less_on_its_own_legs_and_the_choice_can_be_overridden(work: Workspace) -> None:
    slides = {}
    for name in ("smpl", "smplx"):
        result, report = cleaned(work, {"poses": POSES, "trans": TRANS}, "--smpl-type", name)
        slides[report["array"]["skeleton"]] = support(placed(result["poses"], result["trans"], bodies.SMPLX)[0])
    assert slides["SMPL-X"] < 0.005 and slides["SMPL"] > 3 * slides["SMPL-X"]


@pytest.mark.parametrize("key", ["joints", "full_pose"])
@pytest.mark.parametrize("up", [1, 2])
def test_joints_beside_the_parameters_give_the_body_and_follow(work: Workspace, key: str, up: int) -> None:
    def with_heel_and_finger(poses: np.ndarray, trans: np.ndarray) -> np.ndarray:
        points, turns = placed(poses, trans)
        extra = points[:, [7, 20]] + turns[:, [7, 20]] @ [0.02, -0.05, -0.05]
        return np.concatenate([points, extra], axis=1)

    poses, trans = z_up(POSES, TRANS) if up == 2 else (POSES, TRANS)
    joints = with_heel_and_finger(poses, trans)
    joints[5, 3] = np.nan
    result, report = cleaned(work, {"poses": poses, "trans": trans, key: joints, "fps": 30})
    assert report["array"]["rest_joints"] == "the file's joints" and not codes(report)
    assert support(result[key], up) < 0.005 and np.isnan(result[key]).sum() == 3
    assert np.nanmax(np.abs(result[key] - with_heel_and_finger(result["poses"], result["trans"]))) < 1e-9


@pytest.mark.parametrize(
    "joints", [JOINTS * [1, -1, -1], JOINTS - JOINTS[:, :1], JOINTS[:, ::-1], 100 * JOINTS, np.nan * JOINTS]
)
def test_joints_in_another_space_are_left_and_named(work: Workspace, joints: np.ndarray) -> None:
    result, report = cleaned(work, {"poses": POSES, "trans": TRANS, "joints": joints, "fps": 30})
    assert report["array"]["rest_joints"] == "built-in estimate" and codes(report) == ["stale_array"]
    np.testing.assert_array_equal(result["joints"], joints)


def cleaned_features(work: Workspace, features: np.ndarray, normalised: bool, *flags: str) -> tuple[np.ndarray, dict]:
    mean, std = features.mean(axis=0), features.std(axis=0) + 0.001
    np.save(work / "Mean.npy", mean)
    np.save(work / "Std.npy", std)
    result, report = cleaned(work, (features - mean) / std if normalised else features, "--mean=Mean.npy", *flags)
    assert ("mean" in report["array"]) == normalised and report["takes"][0]["fps"] == 30
    return result * std + mean if normalised else result, report


def turning_walk() -> tuple[np.ndarray, np.ndarray]:
    turn = Rotation.from_rotvec(np.outer(0.4 + 0.01 * np.arange(len(POSES)), [0, 1, 0]))
    poses = np.c_[(turn * Rotation.from_rotvec(POSES[:, :3])).as_rotvec(), POSES[:, 3:]]
    steps = turn.apply(np.diff(TRANS, axis=0, prepend=TRANS[:1]))
    return poses, TRANS[0] + np.cumsum(steps, axis=0)


@pytest.mark.parametrize("normalised", [False, True])
@pytest.mark.parametrize("flags", [[], ["--root=remove", "--extract=travel,turn"]])
def test_every_column_of_motion_streamer_follows(work: Workspace, normalised: bool, flags: list[str]) -> None:
    poses, trans = turning_walk()
    given = bodies.streamer_features(poses, placed(poses, trans)[0])
    result, _ = cleaned_features(work, given, normalised, *flags)
    poses, points = bodies.streamer_motion(result)
    if flags:
        assert np.abs(result[:, 4]).mean() < np.abs(given[:, 4]).mean() / 2
    else:
        assert support(bodies.streamer_motion(given)[1]) > 0.15 and support(points) < 0.005
    assert np.abs(placed(poses, points[:, 0] - bodies.PELVIS)[0] - points).max() < 1e-7
    assert np.abs(bodies.streamer_features(poses, points) - result).max() < 1e-7


def test_a_generators_noise_in_motion_streamer_is_read_as_its_authors_read_it(work: Workspace) -> None:
    noise = np.random.default_rng(5).normal(scale=0.001, size=(len(POSES), 272))
    result, _ = cleaned_features(work, bodies.streamer_features(POSES, JOINTS) + noise, False)
    found = work.report("out/motion.npy")["takes"][0]["after"]["support"]
    assert support(bodies.streamer_motion(result)[1]) < 0.02 and found < 0.02


@pytest.mark.parametrize("normalised", [False, True])
def test_motion_x_changes_only_in_its_legs_and_its_path(work: Workspace, normalised: bool) -> None:
    given = bodies.motion_x(POSES, TRANS)
    result, report = cleaned_features(work, given, normalised)
    assert support(placed(given[:, :66], given[:, 309:312], bodies.SMPLX)[0]) > 0.15
    assert support(placed(result[:, :66], result[:, 309:312], bodies.SMPLX)[0]) < 0.005
    moved = set(np.flatnonzero(np.abs(result - given).max(axis=0) > 1e-12) // 3)
    assert moved <= {1, 2, 4, 5, 7, 8, 10, 11, 103} and report["array"]["skeleton"] == "SMPL-X"


def test_motion_x_may_be_a_batch_of_single_frames(work: Workspace) -> None:
    np.save(work / "a.npy", bodies.motion_x(POSES, TRANS)[:40, None])
    assert [take["frames"] for take in work.data("contacts", "a.npy", "--layout=NTC")["takes"]] == [1] * 40


@pytest.mark.parametrize(("features", "frames"), [(263, 272), (263, 322), (272, 263), (322, 272)])
@pytest.mark.parametrize("time_last", [False, True])
def test_as_many_frames_as_another_kind_has_features(
    work: Workspace, features: int, frames: int, time_last: bool
) -> None:
    poses, trans = (np.concatenate([one, one[::-1], one])[: frames + 1] for one in (POSES, TRANS))
    points = placed(poses, trans)[0]
    kinds = [bodies.features_of(points), bodies.streamer_features(poses, points), bodies.motion_x(poses, trans)]
    (given,) = (kind[:frames] for kind in kinds if kind.shape[1] == features)
    np.save(work / "a.npy", given.T[:, None] if time_last else given)
    assert work.data("contacts", "a.npy")["takes"][0]["frames"] == frames
