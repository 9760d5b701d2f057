"""The Python package, as it is built beside the program."""

from __future__ import annotations

import doctest
import html
import json
import os
import pickle
import shutil
import signal
import sys
import threading
from pathlib import Path

import bodies
import numpy as np
import pytest
import tomllib
from bodies import support
from harness import ROOT, SAMPLE_FBX, Workspace, listing
from machines import G1, sliding_walk
from scipy.spatial.transform import Rotation

if os.environ.get("FOOTPLANT_SANITIZED"):
    pytest.skip("the package is not built under the sanitizers", allow_module_level=True)

import footplant

JOINTS = bodies.joints()
POSES, TRANS = bodies.smpl()
TURNS = Rotation.from_rotvec(POSES[:, :66].reshape(-1, 3))
for constant in (JOINTS, POSES, TRANS):
    constant.flags.writeable = False


def run_python(work: Workspace, program: str, code: int = 0, **environment: str) -> None:
    environment["PYTHONPATH"] = str(Path(footplant.__file__).parents[1])
    work.call(sys.executable, "-c", program, code=code, env=environment)


def test_it_gives_what_the_command_does(work: Workspace) -> None:
    np.save(work / "a.npy", JOINTS.astype("f4"))
    work.run("clean", "a.npy", "-o", "out", "--fps=30", "--root=keep", "--range=10:100", "--loop=no", "--emit=npy")
    result = footplant.clean_joints(JOINTS.astype("f4"), fps=30, root="keep", range=(10, 100), loop=False)
    assert result.joints.dtype == "f4"
    np.testing.assert_array_equal(result.joints, np.load(work / "out/a.npy"))
    np.testing.assert_array_equal(result.contacts, np.load(work / "out/a.npy.contacts.npy"))
    assert result.report["takes"][0]["after"] == work.report("out/a.npy")["takes"][0]["after"]
    assert f"footplant {footplant.__version__}\n" == work.run("--version").stdout
    assert footplant.__version__ == tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


def test_it_takes_lists_and_views_and_never_hands_back_its_argument() -> None:
    expected = footplant.clean_joints(JOINTS, 30).joints
    for given in (JOINTS.tolist(), np.repeat(JOINTS, 2, axis=1)[:, ::2], memoryview(JOINTS.copy())):
        np.testing.assert_array_equal(footplant.clean_joints(given, np.float32(30)).joints, expected)
    assert not np.shares_memory(footplant.clean_joints(JOINTS, strength=0).joints, JOINTS)


@pytest.mark.parametrize("jobs", [1, 3])
def test_a_batch_is_its_samples(jobs: int) -> None:
    batch = np.stack([JOINTS, JOINTS * 0.8, JOINTS])
    result = footplant.clean_joints(batch, 30, lengths=[121, 80, 50], jobs=jobs)
    alone = footplant.clean_joints(batch[1, :80], 30)
    np.testing.assert_array_equal(result.joints[1], np.r_[alone.joints, batch[1, 80:]])
    np.testing.assert_array_equal(result.contacts[1], np.r_[alone.contacts, np.zeros((41, 4))])
    assert footplant.contacts(JOINTS[None]).shape == (1, 121, 4)
    assert footplant.metrics(batch)["support"].shape == (3,)


def test_a_bad_sample_and_what_cannot_be_measured_are_nan() -> None:
    falling = JOINTS[:30] + np.outer(6 - 4.9 * (np.arange(30) / 30) ** 2, [0, 1, 0])[:, None]
    batch = np.stack([0 * falling, falling, JOINTS[:30]])
    found = footplant.metrics(batch, 30)
    assert np.isnan(found["support"]).tolist() == np.isnan(found["slide"]).tolist() == [True, True, False]
    assert all(np.isnan(values[0]) for values in found.values())
    result = footplant.clean_joints(batch, 30)
    assert [take.get("reason") for take in result.report["takes"]] == ["bad_sample", "airborne", None]
    assert not result.contacts[:2].any() and result.contacts[2].any() and result._repr_html_()


FORK = """
import os, signal, sys, numpy, footplant
threads = lambda: len(os.listdir("/proc/self/task"))
batch, alone = numpy.load("batch.npy"), threads()
result = footplant.clean_joints(batch, 30, jobs=3)
footplant.clean_file("batch.npy", "out/first.npy")
assert threads() == alone
children = []
for name in "abcd":
    children.append(os.fork())
    if children[-1] == 0:
        signal.alarm(100)
        assert result._repr_html_()
        del result
        for number in range(20):
            footplant.clean_file("batch.npy", f"out/{name}{number}.npy", strength=0)
        os._exit(0)
assert [os.waitpid(child, 0)[1] for child in children] == [0] * 4
"""
NO_THREADS = """
#include <stdlib.h>
extern "C" int pthread_create() { abort(); }
"""


def test_a_result_holds_no_threads_and_survives_a_fork(work: Workspace) -> None:
    np.save(work / "batch.npy", np.stack([JOINTS[:30]] * 3))
    run_python(work, FORK)


@pytest.mark.parametrize(("jobs", "code"), [(1, 0), (2, -signal.SIGABRT)])
def test_one_job_starts_no_thread(work: Workspace, jobs: int, code: int) -> None:
    np.save(work / "a.npy", np.stack([JOINTS] * 3))
    work.call("c++", "-shared", "-fPIC", "-xc++", "-", "-o", "no_threads.so", input=NO_THREADS)
    calls = f"clean_joints(load('a.npy'), jobs={jobs})._repr_html_(); clean_file('a.npy', 'b.npy', jobs={jobs})"
    environment = {"LD_PRELOAD": str(work / "no_threads.so"), "OPENBLAS_NUM_THREADS": "1"}
    run_python(work, f"from numpy import load; from footplant import *; {calls}", code, **environment)


def test_other_threads_run_meanwhile() -> None:
    """With the interval this long, a thread gives way only by releasing the lock."""
    interval, seen = sys.getswitchinterval(), []
    call, batch = footplant._native.Call("joints", False, [], {}), np.stack([JOINTS] * 50)
    worker = threading.Thread(target=lambda: (call.run([{"joints": batch}], True, False, None), seen.append("done")))
    sys.setswitchinterval(1000)
    try:
        worker.start()
        seen.append("meanwhile")
        worker.join()
    finally:
        sys.setswitchinterval(interval)
    assert seen == ["meanwhile", "done"]


@pytest.mark.parametrize(
    ("stored", "read"),
    [
        (Rotation.as_rotvec, Rotation.from_rotvec),
        (Rotation.as_matrix, Rotation.from_matrix),
        (Rotation.as_quat, Rotation.from_quat),
        (lambda turns: np.roll(turns.as_quat(), 1, -1), lambda values: Rotation.from_quat(np.roll(values, -1, -1))),
    ],
)
def test_a_pose_comes_back_in_its_own_form(stored, read) -> None:
    values = stored(TURNS)
    result = footplant.clean_pose(
        values.reshape(-1, 22, *values.shape[1:]), JOINTS[:, 0], bodies.PARENTS, bodies.OFFSETS, fps=30
    )
    poses = read(result.rotations.reshape(values.shape)).as_rotvec().reshape(-1, 66)
    assert support(bodies.placed(poses, result.root - bodies.PELVIS)[0]) < 0.01


def test_smpl_is_cleaned_on_the_users_body(tmp_path: Path) -> None:
    np.savez(tmp_path / "body.npz", **bodies.body_model())
    result = footplant.clean_smpl(POSES, TRANS, fps=30, betas=[2], smpl_model=tmp_path / "body.npz")
    assert support(bodies.placed(result.poses, result.trans)[0]) < 0.01 and result.contacts.shape == (121, 4)


def test_a_skeleton_and_contacts_can_be_given() -> None:
    legs_only = JOINTS[:, [0, 1, 4, 7, 10, 2, 5, 8, 11]]
    expected = footplant.contacts(JOINTS, 30)
    for skeleton in ({"legs": [range(1, 5), range(5, 9)]}, {"parents": np.array([-1, 0, 1, 2, 3, 0, 5, 6, 7])}):
        np.testing.assert_array_equal(footplant.contacts(legs_only, 30, **skeleton), expected)
    expected[:, 2:] = 0
    np.testing.assert_array_equal(footplant.clean_joints(JOINTS, 30, contacts=expected).contacts, expected)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: footplant.clean_joints(np.zeros((9, 5))), "joints: .* no motion"),
        (lambda: footplant.clean_joints("walk.npy"), "not an array of numbers"),
        (lambda: footplant.clean_joints(JOINTS, fps=0), "fps: expected a number above 0"),
        (lambda: footplant.clean_joints(JOINTS, rot="keep"), "did you mean 'root'"),
        (lambda: footplant.clean_joints(JOINTS, lengths=[1, 2]), "lengths"),
        (lambda: footplant.clean_joints(JOINTS, parents=[-1, 0]), "2 joints"),
        (lambda: footplant.clean_smpl(POSES, TRANS[:9]), "9 frames"),
        (
            lambda: footplant.clean_pose(np.full((121, 22, 4), 0.5), TRANS, bodies.PARENTS, bodies.OFFSETS),
            "quaternions=",
        ),
        (lambda: footplant.clean_file("missing.bvh", "out.bvh"), "missing.bvh"),
        (lambda: footplant.clean_file(SAMPLE_FBX, SAMPLE_FBX), "overwrite"),
    ],
)
def test_bad_input_is_a_value_error(call, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        call()


def test_the_figures_of_papers_on_a_glide() -> None:
    """A rigid figure glides at 1 m/s and 20 fps, with a wave of known jerk along its way."""
    frames = np.arange(41)
    figure = bodies.placed(np.zeros((1, 72)), np.zeros((1, 3)))[0]
    glide = figure - [0, figure[0, 10, 1], 0] + np.outer(0.05 * frames + 1e-7 * frames**3, [0, 0, 1])[:, None]
    low, high, sunk = (footplant.metrics(glide + [0, height, 0], fps=20) for height in (0.0125, 0.06, -0.02))
    assert (low["skating_ratio"], high["skating_ratio"]) == (1, 0)
    assert low["height_weighted_slide"] == pytest.approx(5.016 * (2 - 2**0.5)) and high["height_weighted_slide"] == 0
    assert [high["float"], high["penetration"], sunk["float"], sunk["penetration"]] == pytest.approx([60, 0, 0, 20])
    assert low["jitter"] == pytest.approx(6e-7 * 20**3 / 10, rel=1e-6)
    in_centimetres = footplant.metrics(100 * glide[..., [2, 0, 1]] + [0, 0, 6], fps=20, unit="cm")
    assert in_centimetres["float"] == pytest.approx(60)
    assert footplant.metrics(JOINTS, 30)["support"] > 0.15


def test_a_result_shows_its_page_and_can_be_pickled(tmp_path: Path) -> None:
    results = [footplant.clean_joints(JOINTS, 30), footplant.clean_file(SAMPLE_FBX, tmp_path / "out.fbx")]
    assert results[1].report == json.loads((tmp_path / "out.fbx.contacts.json").read_text())
    for result in results:
        assert html.unescape(result._repr_html_().split('"')[1]).lower().startswith("<!doctype html>")
        assert pickle.loads(pickle.dumps(result)).report == result.report


@pytest.mark.parametrize("name", [name for name in footplant.__all__ if name.islower() and name[0] != "_"])
def test_the_example_of_each_call_runs(name: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    shutil.copy(SAMPLE_FBX, "walk.fbx")
    names = {"footplant": footplant, "joints": JOINTS, "poses": POSES, "trans": TRANS, "root": JOINTS[:, 0]}
    Path("g1.xml").write_text(G1.mjcf())
    names |= {"qpos": sliding_walk()}
    names |= {"rotations": POSES[:, :66], "parents": bodies.PARENTS, "offsets": bodies.OFFSETS}
    example = doctest.DocTestParser().get_doctest(getattr(footplant, name).__doc__, names, name, None, 0)
    failed, tried = doctest.DocTestRunner().run(example)
    assert tried and not failed


@pytest.mark.parametrize("name", ["mdm_walk_pick_up_results.npy", "omnicontrol_run_circle_results.npy"])
@pytest.mark.parametrize("source", ["docs", "file"])
def test_a_real_pickle_is_cleaned_in_memory_or_as_a_file(
    work: Workspace, sliding: Path, name: str, source: str
) -> None:
    shutil.copy(sliding / "joints" / name, work / "results.npy")
    as_file = "import footplant; footplant.clean_file('results.npy', 'cleaned.npy')"
    run_python(work, listing("reference/python.md", "allow_pickle") if source == "docs" else as_file)
    before, after = (np.load(work / file, allow_pickle=True).item() for file in ("results.npy", "cleaned.npy"))
    assert list(before) == list(after) and before["motion"].shape == after["motion"].shape
    slides = [
        [support(one.transpose(2, 0, 1)[:n]) for one, n in zip(data["motion"], data["lengths"], strict=True)]
        for data in (before, after)
    ]
    assert np.less(slides[1], slides[0]).all() and np.mean(slides[1]) < np.mean(slides[0]) / 2


@pytest.mark.parametrize("form", ["joints", "features", "pose", "smpl"])
def test_all_limbs_hold_a_hand_that_creeps_over_the_floor(form: str) -> None:
    poses = np.zeros((90, 24, 3))
    poses[:, 0, 0] = np.pi / 2
    poses[:, 16, 2] = np.linspace(0.3, 0.5, 90)
    poses[:, 18, 2], poses[:, 7:9, 0] = 0.8, 1
    trans = np.tile([0, 0.1, 0] - bodies.PELVIS, (90, 1))
    given = bodies.placed(poses.reshape(90, 72), trans)[0]

    def hand_slide(limbs: str) -> float:
        settings = {"fps": 30, "up": "y", "limbs": limbs}
        if form == "joints":
            points = footplant.clean_joints(given, **settings).joints
        elif form == "features":
            points = bodies.points_of(footplant.clean_joints(bodies.features_of(given), **settings).joints)
        elif form == "pose":
            arms = [(16, 18, 20), (17, 19, 21)]
            result = footplant.clean_pose(
                poses[:, :22], given[:, 0], bodies.PARENTS, bodies.OFFSETS, legs=bodies.LEGS, arms=arms, **settings
            )
            points = bodies.placed(result.rotations, result.root - bodies.PELVIS)[0]
        else:
            result = footplant.clean_smpl(poses.reshape(90, 72), trans, **settings)
            # The rest joints that it was cleaned on are its own, so it is measured by a second call.
            return float(
                footplant.clean_smpl(result.poses, result.trans, **settings).report["takes"][0]["before"]["hand_slide"]
            )
        return float(30 * np.linalg.norm(np.diff(points[:, 20, ::2], axis=0), axis=1).mean())

    assert hand_slide("legs") > 0.01
    assert hand_slide("all") < 0.001
