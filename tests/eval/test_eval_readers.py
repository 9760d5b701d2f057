"""The evaluation's readers, against positions that are known without them."""

from __future__ import annotations

import base64
import json
import os
import pickle

import bodies
import joblib
import numpy as np
import pytest
from eval_samples import SAMPLE, TRUE, skeleton_of, write_opencap, write_plate_trial
from harness import SAMPLE_FBX

from eval.common import Unusable
from eval.readers.arrays import read_array
from eval.readers.bvh import read_bvh
from eval.readers.containers import read_container
from eval.readers.laboratory import read_performance, read_plate_trial
from eval.readers.scenes import Scene

ARM = """HIERARCHY
ROOT Base
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Elbow
  {
    OFFSET 0 2 0
    CHANNELS 3 Xrotation Yrotation Zrotation
    End Site
    {
      OFFSET 0 0 3
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.04
1 0 0 0 0 0 0 90 0
0 0 0 90 90 0 0 0 0
"""


def test_a_bvh_is_posed_in_the_order_of_its_channels_and_written_back(work):
    known = [[[1, 0, 0], [1, 2, 0], [4, 2, 0]], [[0, 0, 0], [0, 0, 2], [3, 0, 2]]]
    bvh = read_bvh(work.write("arm.bvh", ARM.replace("\n", "\r\n")))
    for poses in (bvh.poses(), read_bvh(work.write("again.bvh", bvh.text())).poses()):
        assert (poses.names, poses.parents, poses.fps) == (["Base", "Elbow", "Elbow_End"], [-1, 0, 1], 25)
        np.testing.assert_allclose(poses.positions, known, atol=1e-9)


def test_a_short_row_is_refused(work):
    with pytest.raises(Unusable, match="not 2 rows of 9 values"):
        read_bvh(work.write("arm.bvh", ARM.removesuffix("0\n")))


@pytest.mark.parametrize(
    ("interpolation", "keys", "x"),
    [
        ("LINEAR", [0, 8], [0, 2, 4, 6, 8]),
        ("STEP", [0, 8], [0, 0, 0, 0, 8]),
        # From 0 to 8, leaving at 16 a second and arriving at rest: 16 t - 8 t².
        ("CUBICSPLINE", [99, 0, 16, 0, 8, 99], [0, 3.5, 6, 7.5, 8]),
    ],
)
def test_a_gltf_is_sampled_between_its_keys(work, interpolation, keys, x):
    quarter_turn = [0, 0, 0, 1, 0, 0, np.sqrt(0.5), np.sqrt(0.5)]
    data = np.array([1, 2, *quarter_turn, *np.outer(keys, [1, 0, 0]).ravel()], "<f4").tobytes()
    arrays = (("SCALAR", 2, 0), ("VEC4", 2, 8), ("VEC3", len(keys), 40))
    gltf = {
        "buffers": [{"uri": "data:;base64," + base64.b64encode(data).decode()}],
        "bufferViews": [{"buffer": 0}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": t, "count": n, "byteOffset": at} for t, n, at in arrays
        ],
        "nodes": [{"name": "tip", "translation": [1, 0, 0]}, {"name": "base", "scale": [2, 1, 1], "children": [0]}],
        "animations": [
            {
                "samplers": [{"input": 0, "output": 1}, {"input": 0, "output": 2, "interpolation": interpolation}],
                "channels": [
                    {"sampler": n, "target": {"node": 1, "path": path}}
                    for n, path in enumerate(("rotation", "translation"))
                ],
            }
        ],
    }
    poses = Scene(work.write("arm.gltf", json.dumps(gltf)), 4).poses("", start=1, frames=5, fps=4)
    angles = np.linspace(0, np.pi / 2, 5)
    known = np.column_stack([x + 2 * np.cos(angles), 2 * np.sin(angles), 0 * angles])
    np.testing.assert_allclose(poses.positions[:, poses.joint("tip")], known, atol=1e-5)


def test_the_sample_fbx_has_the_positions_of_the_sample_bvh():
    poses = Scene(SAMPLE_FBX, 30).poses("", start=0, frames=len(TRUE), fps=30)
    (toe,) = (n for n, name in enumerate(poses.names) if name.endswith("LeftToeBase"))
    np.testing.assert_allclose(
        100 * poses.positions[:, toe], SAMPLE.positions[:, SAMPLE.joint("LeftToeBase")], atol=0.05
    )


def test_a_sample_of_a_pickled_batch_is_read_without_its_padding(work):
    batch = np.stack([bodies.joints(), bodies.joints() + 1])
    np.save(work / "results.npy", {"motion": batch.transpose(0, 2, 3, 1), "text": ["a", "b"]})
    np.testing.assert_array_equal(read_array(work / "results.npy", "NJCT", 1, 50, 20).positions, batch[1, :50])


def test_normalised_features_give_back_their_joints(work):
    joints = bodies.joints() - bodies.joints()[0, 0] * [1, 0, 1]
    np.save(work / "mean.npy", np.full(263, 0.5))
    np.save(work / "std.npy", np.full(263, 2.0))
    np.save(work / "walk.npy", (bodies.features_of(joints) - 0.5) / 2)
    poses = read_array(work / "walk.npy", "TC", 0, 100, 20, work / "mean.npy")
    np.testing.assert_allclose(poses.positions, joints[:100], atol=1e-9)


def test_arrays_are_read_from_joblib(work):
    joblib.dump({"dof": np.arange(6.0), "fps": np.float64(30)}, work / "walk.pkl")
    content = read_container(work / "walk.pkl")
    assert (content["dof"].tolist(), content["fps"]) == ([0, 1, 2, 3, 4, 5], 30)


@pytest.mark.parametrize("name", ["plain.pkl", "in_numpy.npy", "in_joblib.pkl"])
def test_a_pickle_runs_no_code(work, name):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(work / "made"),)

    work.write("plain.pkl", pickle.dumps(MakesFolder()))
    np.save(work / "in_numpy.npy", {"motion": MakesFolder()})
    joblib.dump({"motion": np.array([MakesFolder()])}, work / "in_joblib.pkl")
    with pytest.raises(Unusable, match="its pickle"):
        read_container(work / name)
    assert not (work / "made").exists()


def test_opencap_bodies_are_read_by_name(work):
    write_opencap(work / "walk", wham=TRUE + 1, mocap=TRUE, mono=TRUE[:-1] + 2)
    performance = read_performance(work / "walk/sample_wham.json")
    assert performance.fps == 30
    for joints, shift in ((performance.markers, 0), (performance.wham, 1), (performance.opencap, 2)):
        np.testing.assert_allclose(joints, skeleton_of(TRUE[:-1]) + shift)


@pytest.mark.parametrize("forces", ["MarkerData/walk_forces.mot", "ID/walk_grf.mot"])
def test_markers_and_forces_give_joints_and_stances(work, forces):
    stances = write_plate_trial(work / "MarkerData/walk.trc", work / forces)
    trial = read_plate_trial(work / "MarkerData/walk.trc")
    assert trial.fps == 30 and len(stances) > 6
    np.testing.assert_allclose(trial.stances, stances, atol=1e-6)
    np.testing.assert_allclose(trial.joints[:, 1:9], skeleton_of(TRUE)[:, 1:9], atol=0.01)
    np.testing.assert_allclose(trial.joints[:40, 1:9], skeleton_of(TRUE)[:40, 1:9], atol=1e-7)

    (work / forces).unlink()
    with pytest.raises(Unusable, match="its forces are missing"):
        read_plate_trial(work / "MarkerData/walk.trc")
