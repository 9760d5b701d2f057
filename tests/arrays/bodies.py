"""The sliding sample as each kind of array, and the way from each back to joint positions."""

from __future__ import annotations

from itertools import accumulate
from pathlib import Path

import numpy as np
from fbx_builder.bvh import read_bvh
from scipy.spatial.transform import Rotation

SAMPLE = read_bvh(min((Path(__file__).resolve().parents[2] / "data/samples").glob("*.bvh")))
FPS = 30
PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19)
LEGS = ((1, 4, 7, 10), (2, 5, 8, 11))
UPPER_BODY = [0, 1, 2, 3, 6, 9, *range(12, 22)]
# The sample's joint for each of SMPL's. One that it lacks is a short bone that never turns.
SOURCES = (
    "Hips LeftUpLeg RightUpLeg Spine LeftLeg RightLeg - LeftFoot RightFoot Chest LeftToeBase RightToeBase Neck "
    "- - Head LeftArm RightArm LeftForeArm RightForeArm LeftHand RightHand"
)
JOINTS = [SAMPLE.names.index(name) if name != "-" else None for name in SOURCES.split()]
PELVIS = np.array([0, -0.3, 0.02])
OFFSETS = np.array([PELVIS, *(SAMPLE.offsets[j] / 100 if j else [0, 0.02, 0] for j in JOINTS[1:])])


def with_legs(pelvis: list[float], left: list[list[float]], right: list[list[float]]) -> np.ndarray:
    """OFFSETS with another pelvis, and other hips, knees, ankles and toes."""
    offsets = OFFSETS.copy()
    offsets[[0, *LEGS[0], *LEGS[1]]] = [pelvis, *left, *right]
    return offsets


# The neutral bodies, from skeletons that were exported from the models.
SMPL = with_legs(
    [-0.0018, -0.2233, 0.0282],
    [[0.0695, -0.0914, -0.0068], [0.0343, -0.3752, -0.0045], [-0.0136, -0.398, -0.0437], [0.0264, -0.0558, 0.1193]],
    [[-0.0677, -0.0905, -0.0043], [-0.0383, -0.3826, -0.0089], [0.0158, -0.3984, -0.0423], [-0.0254, -0.0481, 0.1233]],
)
SMPLX = with_legs(
    [0.0031, -0.3514, 0.012],
    [[0.0582, -0.0928, -0.026], [0.0547, -0.3788, -0.0094], [-0.0435, -0.4031, -0.0319], [0.0473, -0.058, 0.1182]],
    [[-0.0633, -0.1039, -0.0213], [-0.0442, -0.3624, -0.0168], [0.0154, -0.4107, -0.0202], [-0.0388, -0.0583, 0.119]],
)


def smpl() -> tuple[np.ndarray, np.ndarray]:
    """Poses (T, 72) and translations, for a body with OFFSETS."""
    poses = np.zeros((len(SAMPLE.root_path), 24, 3))
    for joint, source in enumerate(JOINTS):
        if source is not None:
            poses[:, joint] = Rotation.from_matrix(SAMPLE.rotations[source]).as_rotvec()
    return poses.reshape(-1, 72), SAMPLE.root_path / 100 - PELVIS


def body_model() -> dict[str, np.ndarray]:
    """Each joint is midway between two vertices. Its rest joints are OFFSETS when the first beta is 2."""
    rest = placed(np.zeros((1, 72)), np.zeros((1, 3)))[0][0]
    vertices = np.repeat(rest, 2, axis=0) + np.tile([[0.1, 0, 0], [-0.1, 0, 0]], (22, 1))
    shapes = np.zeros((44, 3, 10))
    shapes[:, :, 0] = 0.1 * vertices
    return {"J_regressor": np.repeat(np.eye(22), 2, axis=1) / 2, "v_template": 0.8 * vertices, "shapedirs": shapes}


def placed(poses: np.ndarray, trans: np.ndarray, offsets: np.ndarray = OFFSETS) -> tuple[np.ndarray, np.ndarray]:
    """World positions (T, 22, 3) and rotations (T, 22, 3, 3)."""
    local = poses.reshape(len(poses), -1, 3).astype(float)
    points, turns = [trans + offsets[0]], [Rotation.from_rotvec(local[:, 0])]
    for joint, parent in enumerate(PARENTS[1:], 1):
        points.append(points[parent] + turns[parent].apply(offsets[joint]))
        turns.append(turns[parent] * Rotation.from_rotvec(local[:, joint]))
    return np.stack(points, axis=1), np.stack([turn.as_matrix() for turn in turns], axis=1)


def joints() -> np.ndarray:
    return placed(*smpl())[0]


def features_of(points: np.ndarray) -> np.ndarray:
    """HumanML3D's features under a heading that turns steadily, with no rotations. They are a frame shorter."""
    half_turn = 0.01
    back = Rotation.from_rotvec(np.outer(2 * half_turn * np.arange(len(points)), [0, 1, 0])).as_matrix()
    ground = points[:, :1] * [1, 0, 1]
    steps = np.diff(points, axis=0)
    features = np.zeros((len(steps), 263))
    features[:, 0] = half_turn
    features[:, 1:3] = np.einsum("tij,tj->ti", back[1:], steps[:, 0])[:, ::2]
    features[:, 3] = points[:-1, 0, 1]
    features[:, 4:67] = np.einsum("tij,tkj->tki", back, points - ground)[:-1, 1:].reshape(-1, 63)
    features[:, 193:259] = np.einsum("tij,tkj->tki", back[:-1], steps).reshape(-1, 66)
    features[:, 259:] = (steps[:, [7, 10, 8, 11]] ** 2).sum(axis=-1) < 0.002
    return features


def headings_of(features: np.ndarray) -> np.ndarray:
    return Rotation.from_rotvec(np.outer(-2 * (np.cumsum(features[:, 0]) - features[:, 0]), [0, 1, 0])).as_matrix()


def points_of(features: np.ndarray) -> np.ndarray:
    headings = headings_of(features)
    local = np.c_[np.outer(features[:, 3], [0, 1, 0]), features[:, 4:67]].reshape(-1, 22, 3)
    steps = np.einsum("tij,tj->ti", headings[1:, :, ::2], features[:-1, 1:3])
    return np.einsum("tij,tkj->tki", headings, local) + np.cumsum(np.r_[np.zeros((1, 3)), steps], axis=0)[:, None]


def streamer_features(poses: np.ndarray, points: np.ndarray) -> np.ndarray:
    """MotionStreamer's 272, with the first frame's heading kept in its turn."""
    local = Rotation.from_rotvec(poses[:, :66].reshape(-1, 3)).as_matrix().reshape(-1, 22, 3, 3)
    back = Rotation.from_rotvec(np.outer(-np.arctan2(local[:, 0, 0, 2], local[:, 0, 2, 2]), [0, 1, 0])).as_matrix()
    local[:, 0] = back @ local[:, 0]
    ground = points[:, 0] * [1, 0, 1]
    features = np.zeros((len(poses), 272))
    features[1:, :2] = np.einsum("tij,tj->ti", back[:-1], np.diff(ground, axis=0))[:, ::2]
    features[:, 2:8] = np.r_[back[:1], back[1:] @ back[:-1].transpose(0, 2, 1)][:, :2].reshape(-1, 6)
    features[:, 8:74] = np.einsum("tij,tkj->tki", back, points - ground[:, None]).reshape(-1, 66)
    features[1:, 74:140] = np.diff(features[:, 8:74], axis=0)
    features[:, 140:] = local[:, :, :2].reshape(-1, 132)
    return features


def streamer_motion(features: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The poses and the world positions in those features."""
    first, second = np.moveaxis(np.c_[features[:, 2:8], features[:, 140:]].reshape(-1, 23, 2, 3), 2, 0)
    third = np.cross(first, second)
    rows = np.stack([first, np.cross(third, first), third], axis=2)
    rows /= np.linalg.norm(rows, axis=-1, keepdims=True)
    to_world = np.array(list(accumulate(rows[:, 0].transpose(0, 2, 1), np.matmul)))
    steps = np.einsum("tij,tj->ti", np.r_[np.eye(3)[None], to_world[:-1]][..., ::2], features[:, :2]) * [1, 0, 1]
    points = np.einsum("tij,tkj->tki", to_world, features[:, 8:74].reshape(-1, 22, 3))
    rows[:, 1] = to_world @ rows[:, 1]
    poses = Rotation.from_matrix(rows[:, 1:].reshape(-1, 3, 3)).as_rotvec().reshape(-1, 66)
    return poses, points + np.cumsum(steps, axis=0)[:, None]


def motion_x(poses: np.ndarray, trans: np.ndarray) -> np.ndarray:
    """Motion-X's 322, with noise for the hands and the face."""
    return np.c_[
        poses[:, :66], np.random.default_rng(4).normal(size=(len(poses), 243)), trans, np.zeros((len(poses), 10))
    ]


def support(points: np.ndarray, up: int = 1) -> float:
    """The mean speed of the slowest heel or toe, in m/s. It is zero in a sound walk."""
    steps = np.delete(np.diff(points[:, [7, 8, 10, 11]].astype(float), axis=0), up, axis=-1)
    return float(np.linalg.norm(steps, axis=-1).min(axis=1).mean() * FPS)


def bone_lengths(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, 1:22] - points[:, PARENTS[1:]], axis=-1)
