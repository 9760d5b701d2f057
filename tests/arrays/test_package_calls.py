"""What the Python package adds for data sets: lists of clips, typed keywords, progress and Ctrl-C."""

from __future__ import annotations

import inspect
import os
import signal
import sys
import typing
from pathlib import Path

import bodies
import numpy as np
import pytest
from bodies import support
from harness import ROOT, Workspace

if os.environ.get("FOOTPLANT_SANITIZED"):
    pytest.skip("the package is not built under the sanitizers", allow_module_level=True)

import footplant

JOINTS = bodies.joints()
POSES, TRANS = bodies.smpl()
REST = bodies.placed(np.zeros((1, 72)), np.zeros((1, 3)))[0][0]


def test_a_list_of_clips_gives_lists_and_each_is_cleaned_as_if_alone() -> None:
    clips = [JOINTS, (0.8 * JOINTS[:70]).astype(">f4"), 0 * JOINTS[:9], JOINTS[:50].astype("f2")]
    result = footplant.clean_joints(clips, 30)
    assert result.outcome[:3] == ["cleaned", "cleaned", "left"] and result._repr_html_()
    np.testing.assert_array_equal(result.joints[2], clips[2])
    assert [len(labels) for labels in result.contacts] == [121, 70, 9, 50]
    for number in (0, 1, 3):
        alone = footplant.clean_joints(clips[number], 30)
        assert result.joints[number].dtype == clips[number].dtype and alone.outcome == result.outcome[number]
        np.testing.assert_array_equal(result.joints[number], alone.joints)
        np.testing.assert_array_equal(result.contacts[number], alone.contacts)
    assert np.isnan(footplant.metrics(clips, 30)["support"]).tolist() == [False, False, True, False]
    labels = [one * [1, 1, 0, 0] for one in result.contacts[:2]]
    np.testing.assert_array_equal(footplant.contacts(clips[:2], 30, contacts=labels)[1], labels[1])
    mixed = [0 * JOINTS[:5], JOINTS[:40].transpose(1, 2, 0), JOINTS[:9], JOINTS[None, :30]]
    assert [len(labels) for labels in footplant.contacts(mixed, 30)] == [5, 40, 9, 30]
    assert footplant.clean_joints([JOINTS, JOINTS], 30).joints.shape == (2, 121, 22, 3)


@pytest.mark.parametrize(
    "features", [bodies.features_of(JOINTS), bodies.streamer_features(POSES, JOINTS), bodies.motion_x(POSES, TRANS)]
)
def test_statistics_are_arrays_or_files(features: np.ndarray, tmp_path: Path) -> None:
    mean, std = features.mean(axis=0), features.std(axis=0) / 10 + 0.001
    np.save(tmp_path / "mean.npy", mean)
    np.save(tmp_path / "std.npy", std)
    given = (features - mean) / std
    expected = footplant.clean_joints(given, 30, mean=tmp_path / "mean.npy").joints
    np.testing.assert_allclose(expected * std + mean, footplant.clean_joints(features, 30).joints, atol=1e-5)
    np.testing.assert_array_equal(
        footplant.clean_joints([given, given[:40]], 30, mean=mean, std=std).joints[0], expected
    )


def test_smpl_is_cleaned_on_the_rest_joints_and_gives_its_joints() -> None:
    result = footplant.clean_smpl(POSES, TRANS, 30, rest_joints=REST)
    np.testing.assert_allclose(result.joints, bodies.placed(result.poses, result.trans)[0], atol=1e-9)
    assert support(result.joints) < 0.005 and result.report["array"]["rest_joints"] == "given"
    several = footplant.clean_smpl(
        [POSES[:50], POSES], [TRANS[:50], TRANS], 30, rest_joints=[0.9 * REST, REST], betas=[0]
    )
    np.testing.assert_array_equal(several.joints[1], result.joints)
    padded = footplant.clean_smpl([POSES] * 2, [TRANS] * 2, 30, rest_joints=[0.9 * REST, REST], lengths=[50, 121])
    np.testing.assert_array_equal(padded.joints[0], np.r_[several.joints[0], np.full((71, 22, 3), np.nan)])


def test_the_keywords_are_those_of_the_table_of_settings() -> None:
    table = footplant._native.known_keywords(True)
    hints = typing.get_type_hints(footplant.FileSettings)
    assert set(hints) - {"progress"} == {{"leg": "legs", "arm": "arms"}.get(name, name) for name in table}
    for name, choices in table.items():
        assert all(repr(choice) in str(hints[name]) for choice in set(choices) - {"yes", "no"}), name
    for call in (footplant.clean_joints, footplant.clean_smpl, footplant.clean_pose, footplant.clean_file):
        assert inspect.signature(call).parameters["max_root_move"].annotation == "float | None"


@pytest.mark.unsanitized
def test_a_type_checker_knows_the_keywords(work: Workspace) -> None:
    calls = ["root='keep', max_root_move=0.2, range=(1, 9), legs=[(1, 4, 7, 10)]", "root='kept'", "strenght=1"]
    work.write(
        "use.py", "\n".join(["import footplant", *(f"footplant.clean_joints([1.0], {one})" for one in calls)]).encode()
    )
    found = work.call(sys.executable, "-m", "mypy", "use.py", code=1, env={"MYPYPATH": str(ROOT / "python")}).stdout
    assert {line.split(":")[1] for line in found.splitlines() if "error:" in line} == {"3", "4"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: footplant.clean_joints(JOINTS, max_root_move=-1), "^max_root_move: expected"),
        (lambda: footplant.clean_joints(JOINTS, max_root_mov=1), "did you mean 'max_root_move'"),
        (lambda: footplant.clean_joints(JOINTS, jobs=0), "^jobs: expected"),
        (lambda: footplant.clean_joints(JOINTS, legs=[(1, 4)]), "^legs: expected"),
        (lambda: footplant.clean_joints(JOINTS, range=(500, 600)), r"range=\(500, 600\)"),
        (lambda: footplant.clean_joints(JOINTS, progress="yes"), "^progress: "),
        (lambda: footplant.clean_joints(JOINTS[:, ::-1]), r"legs=\{'left': \(1, 4, 7, 10\)\}, or give parents="),
        (lambda: footplant.clean_joints(np.stack([JOINTS] * 2, axis=1)), 'layout="NTJC" or layout="TNJC"'),
        (lambda: footplant.clean_joints(9 * bodies.features_of(JOINTS)), "give mean="),
        (lambda: footplant.clean_joints(JOINTS, mean=np.zeros(263)), "^mean and std: "),
        (lambda: footplant.clean_joints(9 * bodies.features_of(JOINTS), mean=[0], std=[1]), "263 numbers"),
        (lambda: footplant.clean_smpl([POSES, POSES[:9]], [TRANS]), "^trans: it has 1 entries for 2 clips"),
        (lambda: footplant.clean_smpl(POSES, TRANS, rest_joints=REST[:9]), "^rest_joints: "),
        (
            lambda: footplant.clean_pose(POSES[:, :66], TRANS, bodies.PARENTS, bodies.OFFSETS, root_mode="x"),
            "^root_mode: ",
        ),
        (lambda: footplant.clean_file(ROOT / "README.md", ROOT / "README.md/a.bvh", unity_clips=3), "^unity_clips: "),
    ],
)
def test_an_error_names_the_keyword_and_no_flag(call, message: str) -> None:
    with pytest.raises(ValueError, match=message) as error:
        call()
    assert "--" not in str(error.value)


@pytest.mark.parametrize("jobs", [1, 3])
def test_progress_counts_up_to_all_the_samples(jobs: int, capsys: pytest.CaptureFixture[str]) -> None:
    batch, seen = np.stack([JOINTS[:12]] * 300), []
    result = footplant.clean_joints(batch, 30, jobs=jobs, progress=lambda *counts: seen.append(counts))
    assert seen == sorted(set(seen)) and seen[-1] == (300, 300) and (jobs > 1 or len(seen) == 300)
    np.testing.assert_array_equal(result.joints, np.stack([footplant.clean_joints(batch[0], 30).joints] * 300))
    assert not capsys.readouterr().err
    footplant.contacts(batch, 30, jobs=jobs, progress=True)
    assert capsys.readouterr().err.endswith("footplant: 300 of 300\n")


@pytest.mark.parametrize("jobs", [1, 3])
@pytest.mark.parametrize("as_file", [False, True])
def test_ctrl_c_stops_a_call_before_its_end(tmp_path: Path, jobs: int, as_file: bool) -> None:
    batch, seen = np.stack([JOINTS.astype("f4")] * 2000), {}
    np.save(tmp_path / "a.npy", batch)
    # A function that is written in Python would handle the signal itself.
    settings = {"jobs": jobs, "progress": seen.__setitem__}
    old = signal.signal(signal.SIGALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_REAL, 0.7)
            if as_file:
                footplant.clean_file(tmp_path / "a.npy", tmp_path / "b.npy", **settings)
            else:
                footplant.clean_joints(batch, 30, **settings)
    finally:
        signal.signal(signal.SIGALRM, old)
    assert 2000 not in seen and [path.name for path in tmp_path.iterdir()] == ["a.npy"]
