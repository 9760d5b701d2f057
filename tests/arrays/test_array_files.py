"""Each kind of array, through the command."""

from __future__ import annotations

import zipfile
from pathlib import Path

import bodies
import numpy as np
import pytest
from bodies import UPPER_BODY, bone_lengths, support
from harness import SAMPLE_BVH, Workspace, labels_of, walk
from scipy.spatial.transform import Rotation

JOINTS = bodies.joints()
POSES, TRANS = bodies.smpl()
TO_Z_UP = Rotation.from_euler("x", 90, degrees=True)


def cleaned(work: Workspace, content: np.ndarray | dict, *flags: str):
    """What comes back, and its report."""
    name = "motion.npz" if isinstance(content, dict) else "motion.npy"
    np.savez(work / name, **content) if isinstance(content, dict) else np.save(work / name, content)
    work.run("clean", name, "-o", "out", *flags)
    result = np.load(work / "out" / name)
    return dict(result) if isinstance(content, dict) else result, work.report(f"out/{name}")


def codes(report: dict) -> list[str]:
    return [warning["code"] for warning in report["warnings"]]


def test_joints_stop_sliding_and_keep_their_bones_and_upper_body(work: Workspace) -> None:
    wobbly = JOINTS.copy()
    wobbly[:, [4, 5], 1] += 0.02 * np.sin(np.arange(len(JOINTS)) / 7)[:, None]
    result, report = cleaned(work, wobbly, "--fps", "30")
    assert support(wobbly) > 0.15 and support(result) < 0.01
    assert np.ptp(bone_lengths(wobbly)[:, 6]) > 0.03
    assert np.abs(bone_lengths(result) - bone_lengths(wobbly)).max() < 1e-9
    assert np.ptp((result - wobbly)[:, UPPER_BODY], axis=1).max() < 1e-9
    assert report["array"] == {"kind": "joints", "skeleton": "SMPL", "layout": "TJC"}


@pytest.mark.parametrize(
    "saved",
    [
        lambda j: j[None].astype("f4"),
        lambda j: j[:, None],
        lambda j: j.transpose(1, 2, 0),
        lambda j: j.transpose(1, 2, 0)[None].astype(">f4"),
        lambda j: np.asfortranarray(j),
        lambda j: j.transpose(0, 2, 1).copy(),
        lambda j: j.reshape(-1, 66),
        lambda j: j[..., [0, 2, 1]] * [1, -1, 1] * 1000,
        lambda j: j * [1, -1, -1],
        lambda j: j * [-1, 1, 1],
    ],
)
def test_any_layout_type_or_axes_gives_the_same_motion(work: Workspace, saved) -> None:
    expected = saved(cleaned(work, JOINTS, "--fps", "30")[0])
    result, _ = cleaned(work, saved(JOINTS), "--fps", "30")
    assert np.abs(result - expected).max() < 1e-4 * np.abs(expected).max()
    assert (work / "out/motion.npy").read_bytes()[:128] == (work / "motion.npy").read_bytes()[:128]


@pytest.mark.parametrize(
    "saved", [lambda j: j[:22], lambda j: j[:22].transpose(1, 2, 0), lambda j: j[:3].transpose(1, 2, 0)]
)
def test_the_bones_settle_a_shape_that_could_be_read_two_ways(work: Workspace, saved) -> None:
    array = saved(JOINTS)
    _, report = cleaned(work, array)
    assert report["array"]["layout"] == ("TJC" if array.shape[1] == 22 else "JCT")


def test_a_sample_is_cleaned_as_if_it_were_alone(work: Workspace) -> None:
    samples = [JOINTS, 0.7 * JOINTS[:90], JOINTS[:60]]
    batch = np.zeros((3, *JOINTS.shape))
    batch[2] = np.nan
    for place, sample in zip(batch, samples, strict=True):
        place[: len(sample)] = sample
    result, report = cleaned(work, batch, "--fps", "30")
    assert [(take["name"], take["frames"]) for take in report["takes"]] == [("0", 121), ("1", 90), ("2", 60)]
    for index, sample in enumerate(samples):
        np.testing.assert_array_equal(result[index, : len(sample)], cleaned(work, sample, "--fps", "30")[0])
        np.testing.assert_array_equal(result[index, len(sample) :], batch[index, len(sample) :])


def damaged(sample: np.ndarray, damage: str) -> np.ndarray:
    if damage == "one infinity":
        sample = sample.copy()
        sample[37, min(4, sample.shape[1] - 1)] = np.inf
        return sample
    noise = np.random.default_rng(3).normal(size=sample.shape)
    return {"zeros": 0 * sample, "all NaN": np.nan * sample, "huge": 1e30 * sample, "noise": noise}[damage]


KINDS = {
    "joints": {"joints": JOINTS[:60]},
    "flat joints": {"joints": JOINTS[:60].reshape(60, -1)},
    "features": {"features": bodies.features_of(JOINTS[:61])},
    "MotionStreamer": {"features": bodies.streamer_features(POSES[:60], JOINTS[:60])},
    "Motion-X": {"features": bodies.motion_x(POSES[:60], TRANS[:60])},
    "smpl": {"poses": POSES[:60], "trans": TRANS[:60]},
}


@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize(
    ("kind", "damage"),
    [(kind, damage) for kind in KINDS for damage in ("zeros", "one infinity", "all NaN", "huge")]
    + [("joints", "noise"), ("features", "noise")],
)
def test_a_bad_sample_is_left_and_the_rest_are_cleaned(work: Workspace, kind: str, damage: str, place: int) -> None:
    alone, _ = cleaned(work, KINDS[kind], "--fps", "30")
    batch = {
        key: np.stack([damaged(one, damage) if i == place else one for i in range(3)])
        for key, one in KINDS[kind].items()
    }
    result, report = cleaned(work, batch, "--fps", "30", "--preview", "--emit", "npy,csv,events")
    for key, samples in result.items():
        for index, sample in enumerate(samples):
            np.testing.assert_array_equal(sample, batch[key][index] if index == place else alone[key])
    bad = report["takes"].pop(place)
    assert (bad["outcome"], bad["reason"], codes(bad), bad["after"]["support"]) == (
        "left",
        "bad_sample",
        ["bad_sample"],
        None,
    )
    assert "motion.npz" not in bad["warnings"][0]["message"]
    assert all(take["changed"] for take in report["takes"])
    assert work.data("check", "motion.npz", "--fps", "30", code=1)["totals"]["takes_not_judged"] == 1


def test_a_sample_of_no_length_is_left_and_a_batch_of_bad_samples_is_refused(work: Workspace) -> None:
    _, report = cleaned(work, {"joints": np.stack([JOINTS] * 2), "lengths": [0, 90]}, "--fps", "30")
    assert [take["outcome"] for take in report["takes"]] == ["left", "cleaned"]
    np.save(work / "a.npy", np.stack([damaged(JOINTS, "one infinity")] * 2))
    assert "(0, 37, 4, 0)" in work.refusal("clean", "a.npy", "-o", "out")


@pytest.mark.parametrize("joints", [22, 24])
@pytest.mark.parametrize("apart", [0.4, 30])
def test_people_in_one_array_are_cleaned_each_on_their_own(work: Workspace, joints: int, apart: float) -> None:
    first = np.concatenate([JOINTS, JOINTS[:, 20:22] + 0.05], axis=1)[:, :joints]
    people = [first, 0.8 * first[::-1] + [apart, 0, 0], np.repeat(first[:1], len(first), axis=0)]
    result, report = cleaned(work, np.concatenate(people, axis=1), "--fps", "30", "--preview")
    assert [take["character"] for take in report["takes"]] == ["body_1", "body_2", "body_3"]
    for person, found in zip(people, np.split(result, 3, axis=1), strict=True):
        assert np.abs(found - cleaned(work, person, "--fps", "30")[0]).max() < 1e-6


def test_joints_that_are_not_on_the_body_are_not_dragged(work: Workspace) -> None:
    for others in (np.zeros_like(JOINTS), JOINTS[:, ::-1] + [1.2, 0, 0], np.repeat(JOINTS[:1, :3], 121, axis=0)):
        result, report = cleaned(work, np.concatenate([JOINTS, others], axis=1), "--fps", "30")
        np.testing.assert_array_equal(result[:, 22:], others)
        assert support(result) < 0.01 and codes(report) == ["loose_joints"]


def test_kit_has_its_right_leg_first(work: Workspace) -> None:
    kit = JOINTS[:, [0, 3, 6, 12, 15, 17, 19, 21, 16, 18, 20, 2, 5, 8, 11, 11, 1, 4, 7, 10, 10]]
    reports = [cleaned(work, joints, "--fps", "30")[1] for joints in (kit, JOINTS)]
    assert reports[0]["array"]["skeleton"] == "KIT-ML"
    assert labels_of(reports[0]["takes"][0]) == labels_of(reports[1]["takes"][0])


@pytest.mark.parametrize("motion", [{"poses": POSES, "trans": TRANS}, {"joints": JOINTS}])
def test_keys_that_may_be_derived_from_the_pose_are_named(work: Workspace, motion: dict) -> None:
    derived = {"Th": TRANS, "verts": np.zeros((121, 50, 3)), "velocity": np.diff(TRANS, axis=0)}
    apart = {"betas": np.zeros((121, 10)), "left_hand_pose": np.zeros((121, 45)), "time": np.arange(121.0)}
    apart |= {"K": np.eye(3), "text": np.array("a walk"), "fps": np.array(30)}
    assert codes(cleaned(work, motion | apart)[1]) == []
    (warning,) = cleaned(work, motion | apart | derived)[1]["warnings"]
    assert warning["code"] == "stale_array" and "'Th', 'velocity', 'verts';" in warning["message"]


def test_landmarks_go_with_the_joint_that_they_are_on(work: Workspace) -> None:
    turns = bodies.placed(POSES, TRANS)[1]
    heel = JOINTS[:, 7] + turns[:, 7] @ [0, -0.05, -0.05]
    given = np.concatenate([JOINTS, JOINTS[:, 20:22] + 0.05, heel[:, None]], axis=1)
    result, _ = cleaned(work, given, "--fps", "30")
    assert np.ptp((result - given)[:, [0, 22, 23]], axis=1).max() < 1e-9
    assert np.abs(result - given)[:, 7].max() > 0.02
    assert np.ptp(np.linalg.norm(result[:, 24] - result[:, 7], axis=-1)) < 1e-9


def test_rotations_follow_the_positions(work: Workspace) -> None:
    world = bodies.placed(POSES, TRANS)[1]
    local = Rotation.from_rotvec(POSES.reshape(-1, 3)).as_matrix().reshape(-1, 24, 3, 3)[:, :22]
    given = {"posed_joints": JOINTS, "global_rot_mats": world, "local_rot_mats": local, "root_positions": JOINTS[:, 0]}
    result, report = cleaned(work, given)
    poses = Rotation.from_matrix(result["local_rot_mats"].reshape(-1, 3, 3)).as_rotvec().reshape(-1, 66)
    points, turns = bodies.placed(poses, result["root_positions"] - bodies.PELVIS)
    assert support(points) < 0.01 and report["takes"][0]["fps"] == 30
    assert np.abs(points - result["posed_joints"]).max() < 1e-9
    assert np.abs(turns - result["global_rot_mats"]).max() < 1e-9


@pytest.mark.parametrize("by_legs", [True, False])
def test_an_unknown_skeleton_is_described_by_its_legs_or_parents(work: Workspace, by_legs: bool) -> None:
    order = [0, *range(21, 0, -1)]
    legs = [
        f"--leg={side}={','.join(str(order.index(j)) for j in leg)}"
        for side, leg in zip("lr", bodies.LEGS, strict=True)
    ]
    parents = ["--parents=" + ",".join(str(order.index(bodies.PARENTS[j]) if j else -1) for j in order)]
    result, _ = cleaned(work, JOINTS[:, order], "--fps", "30", *(legs if by_legs else parents))
    result = result[:, np.argsort(order)]
    assert support(result) < 0.01
    assert np.ptp((result - JOINTS)[:, UPPER_BODY], axis=1).max() < 1e-9


def z_up(poses: np.ndarray, trans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    root = (TO_Z_UP * Rotation.from_rotvec(poses[:, :3])).as_rotvec()
    return np.c_[root, poses[:, 3:]], TO_Z_UP.apply(trans + bodies.PELVIS) - bodies.PELVIS


@pytest.fixture
def model(work: Workspace) -> list[str]:
    np.savez_compressed(work / "body.npz", **bodies.body_model())
    return ["--smpl-model", "body.npz"]


def test_amass_keeps_all_but_the_legs_and_the_path(work: Workspace, model: list[str]) -> None:
    poses, trans = z_up(np.c_[POSES, np.ones((len(POSES), 93))], TRANS)
    given = {"poses": poses, "trans": trans, "root_orient": poses[:, :3], "pose_body": poses[:, 3:66]}
    given |= {"betas": 2 * np.eye(16)[0], "gender": np.array("female"), "mocap_frame_rate": np.array(30.0)}
    result, report = cleaned(work, given, *model, "--fps", "60")
    assert support(bodies.placed(result["poses"], result["trans"])[0], up=2) < 0.01
    moved = np.flatnonzero((result["poses"] != poses).reshape(len(poses), -1, 3).any(axis=(0, 2)))
    assert {1, 2, 4, 5} <= set(moved) <= {1, 2, 4, 5, 7, 8, 10, 11}
    np.testing.assert_array_equal(result["pose_body"], result["poses"][:, 3:66])
    assert (report["up"], report["takes"][0]["fps"], codes(report)) == ("+z", 30, ["fps_ignored"])
    assert report["array"]["rest_joints"] == "model"


def test_gvhmr_is_cleaned_on_the_estimate_at_its_usual_rate(work: Workspace) -> None:
    given = {"global_orient": POSES[:, :3], "body_pose": POSES[:, 3:66], "transl": TRANS * 0.8 + [0, 0.4, 0]}
    given |= {"betas": np.zeros((len(POSES), 10)), "transl_incam": TRANS, "joints": JOINTS}
    result, report = cleaned(work, {key: value.astype("f4") for key, value in given.items()})
    assert result["transl"].dtype == "f4" and np.array_equal(result["transl_incam"], TRANS.astype("f4"))
    before, after = (
        work.data("contacts", clip)["takes"][0]["before"]["support"] for clip in ("motion.npz", "out/motion.npz")
    )
    assert before > 0.1 and after < 0.01
    assert report["array"]["rest_joints"] == "built-in estimate" and codes(report) == ["stale_array", "assumed_fps"]


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
def test_the_rest_of_an_archive_stays_as_it_was(work: Workspace, method: int) -> None:
    save = np.savez_compressed if method == zipfile.ZIP_DEFLATED else np.savez
    save(work / "a.npz", text=np.array({"a": "pickle"}), poses=POSES, größe=np.arange(9), trans=TRANS, fps=30)
    with zipfile.ZipFile(work / "a.npz", "a") as archive:
        archive.writestr("notes.txt", "not an array")
    work.run("clean", "a.npz", "-o", "out")
    before, after = (zipfile.ZipFile(work / name) for name in ("a.npz", "out/a.npz"))
    described = [[(one.filename, one.date_time, one.compress_type) for one in z.infolist()] for z in (before, after)]
    assert described[0] == described[1] and after.testzip() is None
    assert {name for name in before.namelist() if before.read(name) != after.read(name)} == {"poses.npy", "trans.npy"}


@pytest.mark.parametrize("normalised", [False, True])
def test_features_are_brought_up_to_date(work: Workspace, normalised: bool) -> None:
    features = bodies.features_of(JOINTS)
    mean, std = features.mean(axis=0), features.std(axis=0) / 10 + 0.001
    np.save(work / "Mean.npy", mean)
    np.save(work / "Std.npy", std)
    given = ((features - mean) / std if normalised else features).T[:, None]
    result, report = cleaned(work, given, "--fps", "30", "--mean", "Mean.npy")
    result = result[:, 0].T * std + mean if normalised else result[:, 0].T
    points = bodies.points_of(result)
    assert support(points) < 0.01 and ("mean" in report["array"]) == normalised
    again = bodies.features_of(points)
    assert np.abs(again[:, 193:] - result[:-1, 193:]).max() < 1e-9
    assert np.abs(features[:, 193:] - result[:, 193:]).max() > 0.005
    # The data set's own way from rotations to positions, for the left leg.
    turn = bodies.headings_of(result).transpose(0, 2, 1)
    for parent, joint, bone in zip(
        (0, 1, 4, 7), (1, 4, 7, 10), [(1, 0, 0), (0, -1, 0), (0, -1, 0), (0, 0, 1)], strict=True
    ):
        x, y = result[:, 61 + 6 * joint : 67 + 6 * joint].reshape(-1, 2, 3).transpose(1, 0, 2)
        turn = turn @ np.stack([x, y, np.cross(x, y)], axis=-1)
        offset = points[:, joint] - points[:, parent]
        assert np.median(np.abs(turn @ bone - offset / np.linalg.norm(offset, axis=1, keepdims=True))) < 1e-9


def test_the_rotations_are_made_as_a_generator_has_learnt_them(work: Workspace, sliding: Path) -> None:
    given = np.load(sliding / "humanml263/momask_s_walk.npy")
    result, _ = cleaned(work, given, "--strength", "0.01")
    legs = [61 + 6 * joint + i for joint in (1, 2, 4, 5, 7, 8) for i in range(6)]
    assert 0 < np.abs(result - given)[:, legs].mean() < np.abs(given - given.mean(axis=0))[:, legs].mean()


def test_an_array_with_nothing_to_gain_keeps_its_bytes(work: Workspace) -> None:
    still = np.repeat(POSES[:1], 40, axis=0), np.repeat(TRANS[:1], 40, axis=0)
    points = bodies.placed(*still)[0]
    (work / "in").mkdir()
    np.save(work / "in/joints.npy", points.astype("f4"))
    np.save(work / "in/features.npy", bodies.features_of(points))
    np.savez_compressed(work / "in/smpl.npz", poses=still[0], trans=still[1])
    work.run("clean", "in", "-o", "out")
    for name, content in work.contents("in").items():
        assert (work / "out" / name).read_bytes() == content
        assert work.report(f"out/{name}")["takes"][0]["reason"] == "nothing_to_gain"


def test_joints_smpl_and_bvh_have_the_same_contacts(work: Workspace, model: list[str]) -> None:
    np.save(work / "a.npy", JOINTS)
    np.savez(work / "a.npz", poses=POSES, trans=TRANS, betas=2 * np.eye(10)[0])
    found = [
        labels_of(work.data("contacts", clip, "--fps", "30", *model)["takes"][0])
        for clip in (SAMPLE_BVH, "a.npy", "a.npz")
    ]
    for labels in found[1:]:
        for name, spans in found[0].items():
            assert len(labels[name]) == len(spans) > 2
            assert np.abs(np.subtract(labels[name], spans)).max() <= 1


def test_a_folders_arrays_are_inputs_if_asked_for_or_alone(work: Workspace) -> None:
    (work / "in").mkdir()
    np.save(work / "in/a.npy", JOINTS)
    np.save(work / "in/weights.npy", np.ones((5, 7)))
    work.run("contacts", "in", "-o", "in", "--emit", "npy", "--preview")
    assert "a.npy" in (work / "in/index.html").read_text() and (work / "in/a.npy.contacts.npy").exists()
    statuses = {clip["name"]: clip["status"] for clip in work.data("clean", "in", "-o", "one")["clips"]}
    assert statuses == {"a.npy": "done", "weights.npy": "skipped"}
    work.write("in/b.bvh", walk())
    assert work.redone("in", "-o", "two") == {"b.bvh"}
    assert work.redone("in", "-o", "two", "--arrays") == {"a.npy"}
    work.run("check", "in/a.npy", "--fps", "30", code=1)
    work.run("clean", "in/a.npy", "-o", "b.npy", "--fps", "30")
    work.run("check", "b.npy", "--fps", "30")
    assert "TJC" in work.run("inspect", "b.npy").stdout
    assert "--junit" in work.refusal("check", "--junit", "in/a.npy", "b.npy")


def test_another_model_or_a_changed_one_redoes_the_clip(work: Workspace, model: list[str]) -> None:
    np.savez(work / "a.npz", poses=POSES, trans=TRANS, fps=30)
    assert [work.redone("a.npz", "-o", "out", *flags) for flags in ([], model, model)] == [{"a.npz"}, {"a.npz"}, set()]
    np.savez(work / "body.npz", **{key: 1.1 * value for key, value in bodies.body_model().items()})
    assert work.redone("a.npz", "-o", "out", *model) == {"a.npz"}
