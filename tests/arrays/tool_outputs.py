"""The sliding sample as the best-known tools would hold it before they save it."""

from __future__ import annotations

from collections import defaultdict

import bodies
import numpy as np

POSES, TRANS = (array.astype("f4") for array in bodies.smpl())
TRANS *= np.float32([1.1, 1, 1.1])


def mdm(frames: int = 121) -> dict:
    motion = np.stack([bodies.joints()[:frames].transpose(1, 2, 0)] * 2).astype("f4")
    lengths = np.array([frames, frames * 2 // 3])
    return {"motion": motion, "text": ["a walk", "größer"], "lengths": lengths, "num_samples": 2, "num_repetitions": 1}


def aist(frames: int = 121) -> dict:
    scaling = np.float32([93.7])
    return {
        "smpl_loss": 1.7,
        "smpl_poses": POSES[:frames].copy(),
        "smpl_scaling": scaling,
        "smpl_trans": TRANS[:frames] * scaling,
    }


def wham(frames: int = 121) -> defaultdict:
    people: defaultdict = defaultdict(dict)
    for number, length in ((np.int64(2), frames), (10, frames * 2 // 3)):
        people[number] = {
            "pose": np.c_[-POSES[:length, :3], POSES[:length, 3:]],
            "trans": TRANS[:length] + np.float32(4),
            "pose_world": POSES[:length].copy(),
            "trans_world": TRANS[:length].copy(),
            "betas": np.zeros((length, 10), "f4"),
            "verts": np.ones((length, 40, 3), "f4"),
            "frame_ids": np.arange(length),
        }
    return people


def gvhmr(frames: int = 121, *, shares: bool = False) -> dict:
    """On a CPU, its dictionaries are views of one `body_pose`. From a GPU each is a copy."""
    body = POSES[None, :frames, 3:66].copy()

    def parameters(root: np.ndarray, path: np.ndarray) -> dict:
        betas = np.broadcast_to(np.zeros(10, "f4"), (frames, 10))
        return {
            "body_pose": body[0] if shares else body[0].copy(),
            "betas": betas,
            "global_orient": root.copy(),
            "transl": path.copy(),
        }

    return {
        "smpl_params_global": parameters(POSES[:frames, :3], TRANS[:frames]),
        "smpl_params_incam": parameters(-POSES[:frames, :3], TRANS[:frames] + np.float32(4)),
        "K_fullimg": np.ones((frames, 3, 3), "f4"),
        "net_outputs": {"decode_dict": {"body_pose": body if shares else body.copy()}},
    }
