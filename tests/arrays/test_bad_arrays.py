"""Arrays that cannot be used get one message, with the cause and the way out."""

from __future__ import annotations

import io
import struct
import zipfile

import bodies
import numpy as np
import pytest
from harness import Workspace

JOINTS = bodies.joints()[:30]
POSES, TRANS = (array[:30] for array in bodies.smpl())
TURNS = bodies.placed(POSES, TRANS)[1]
FEATURES = bodies.features_of(JOINTS)
RANDOM = np.random.default_rng(1)


def npy(array) -> bytes:
    np.save(stream := io.BytesIO(), array)
    return stream.getvalue()


def npz(**arrays) -> bytes:
    np.savez(stream := io.BytesIO(), **arrays)
    return stream.getvalue()


def changed(array: np.ndarray, place, value) -> np.ndarray:
    array = array.copy()
    array[place] = value
    return array


def standardised(features: np.ndarray) -> np.ndarray:
    return (features - features.mean(axis=0)) / (features.std(axis=0) + 0.01)


def promising(size: int) -> bytes:
    """An archive whose directory says that its member inflates to `size`."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("joints.npy", npy(JOINTS))
    content = bytearray(stream.getvalue())
    struct.pack_into("<I", content, content.rfind(b"PK\1\2") + 24, size)
    return bytes(content)


CASES = {
    "noise.npy": (npy(RANDOM.normal(size=(30, 22, 3))), "no motion of a known skeleton"),
    "other_order.npy": (npy(JOINTS[:, ::-1]), "--parents"),
    "image.npy": (npy(np.zeros((64, 64, 3), "u1")), "no motion"),
    "empty.npy": (npy(np.zeros((0, 22, 3))), "empty"),
    "number.npy": (npy(1.5), "no motion"),
    "words.npy": (npy(["a", "b"]), "type"),
    "two_people.npy": (npy(np.stack([JOINTS, JOINTS + 1], axis=1)), "--layout TNJC"),
    "square.npy": (npy(np.zeros((263, 263))), "--layout CT"),
    "infinite.npy": (npy(changed(JOINTS, (7, 4, 1), np.inf)), "(7, 4, 1)"),
    "lost.npy": (npy(changed(JOINTS, (slice(None), 4), np.nan)), "(0, 4, 0)"),
    "cut.npy": (npy(JOINTS)[:-9], "cut short"),
    "promise.npy": (npy(JOINTS).replace(b"(30, 22, 3), }      ", b"(30000000, 22, 3), }"), "cut short"),
    "normalised.npy": (npy((FEATURES - FEATURES.mean(axis=0)) / 0.02), "--mean"),
    "normalised_272.npy": (npy(standardised(bodies.streamer_features(POSES, JOINTS))), "MotionStreamer features are"),
    "normalised_322.npy": (npy(standardised(bodies.motion_x(POSES, TRANS))), "Motion-X features are normalised"),
    "rest.npz": (npz(poses=POSES, trans=TRANS, rest_joints=JOINTS[0, :9]), "at least 22 joints"),
    "absolute.npy": (npy(changed(FEATURES, np.s_[:, 1:3], JOINTS[1:, 0, ::2] + 1)), "absolute"),
    "lfs.npy": (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    "cut.npz": (npz(joints=JOINTS)[:-50], "cut short"),
    "flipped.npz": (npz(joints=JOINTS).replace(JOINTS[9].tobytes(), JOINTS[8].tobytes()), "damaged at 'joints.npy'"),
    "bomb.npz": (promising(2**31), "512 MiB"),
    "understated.npz": (promising(200), "damaged"),
    "keys.npz": (npz(a=[1.0], b=[2.0]), "('a', 'b')"),
    "no_path.npz": (npz(poses=POSES), "'trans'"),
    "short.npz": (npz(poses=POSES[:20], trans=TRANS), "30 frames"),
    "time_last.npz": (npz(poses=POSES.T, trans=TRANS), "frames first"),
    "degrees.npz": (npz(poses=np.degrees(POSES), trans=TRANS), "radians"),
    "infinite.npz": (npz(posed_joints=JOINTS, global_rot_mats=changed(TURNS, (7, 4, 1, 2), np.inf)), "(7, 4, 1, 2)"),
    "lengths.npz": (npz(joints=JOINTS, lengths=[31]), "from 1 to 30"),
    "rate.npz": (npz(joints=JOINTS, fps=np.nan), "--fps"),
    "loop.npz": (npz(joints=JOINTS, parents=np.roll(np.arange(22), 1)), "loop"),
}


@pytest.mark.parametrize("name", CASES)
def test_the_message_names_the_file_and_the_cause(work: Workspace, name: str) -> None:
    content, cause = CASES[name]
    work.write(name, content)
    error = work.refusal("clean", name, "-o", "out")
    assert error.startswith(f"error: {name}: ") and cause in error
    assert not work.files("out")


def test_a_layout_settles_what_is_ambiguous(work: Workspace) -> None:
    work.write("a.npy", CASES["two_people.npy"][0])
    assert [take["frames"] for take in work.data("contacts", "a.npy", "--layout", "tnjc")["takes"]] == [30, 30]
    assert "a letter for each axis" in work.refusal("contacts", "a.npy", "--layout", "TJC")


def test_the_statistics_of_another_model_are_refused(work: Workspace) -> None:
    mean, std = np.zeros(263), np.full(263, 0.02)
    work.write("a.npy", npy(FEATURES / std))
    work.write("mean.npy", npy(mean))
    assert "std.npy" in work.refusal("contacts", "a.npy", "--mean", "mean.npy")
    work.write("std.npy", npy(changed(std, np.s_[:4], 0.02 / 25)))
    assert "trained with" in work.refusal("contacts", "a.npy", "--mean", "mean.npy")


def test_seeded_damage_never_crashes(work: Workspace) -> None:
    sound = [npy(JOINTS[:6]), npy(FEATURES[:6]), npz(poses=POSES[:6], trans=TRANS[:6], lengths=[6])]
    random = np.random.default_rng(2)
    for number in range(150):
        content = bytearray(sound[number % 3])
        for place in random.integers(-200, 200, size=3):
            content[place] = random.choice([0, 255, ord("9"), content[place] ^ 64])
        work.write(f"in/{number}.{'npz' if number % 3 == 2 else 'npy'}", bytes(content))
    clips = work.data("clean", "in", "-o", "out", code=2)["clips"]
    assert len(clips) == 150 and {"done", "failed"} <= {clip["status"] for clip in clips}
