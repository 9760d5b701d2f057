"""The sliding sample as each kind of array, and the way from each back to joint positions."""

from __future__ import annotations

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


def placed(poses: np.ndarray, trans: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """World positions (T, 22, 3) and rotations (T, 22, 3, 3)."""
    local = poses.reshape(len(poses), -1, 3).astype(float)
    points, turns = [trans + PELVIS], [Rotation.from_rotvec(local[:, 0])]
    for joint, parent in enumerate(PARENTS[1:], 1):
        points.append(points[parent] + turns[parent].apply(OFFSETS[joint]))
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


def support(points: np.ndarray, up: int = 1) -> float:
    """The mean speed of the slowest heel or toe, in m/s. It is zero in a sound walk."""
    steps = np.delete(np.diff(points[:, [7, 8, 10, 11]].astype(float), axis=0), up, axis=-1)
    return float(np.linalg.norm(steps, axis=-1).min(axis=1).mean() * FPS)


def bone_lengths(points: np.ndarray) -> np.ndarray:
    return np.linalg.norm(points[:, 1:22] - points[:, PARENTS[1:]], axis=-1)
