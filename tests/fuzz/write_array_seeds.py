"""Writes a few frames of each kind of array as seeds for fuzzing."""

from __future__ import annotations

import pickle
import sys
from pathlib import Path

import joblib
import numpy as np

TOP = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(TOP / "scripts"), str(TOP / "tests" / "arrays")]

import bodies  # noqa: E402
import tool_outputs  # noqa: E402
import torch_files  # noqa: E402


def main(folder: Path) -> None:
    poses, trans = (array[:6].astype("f4") for array in bodies.smpl())
    joints, turns = (array.astype("f4") for array in bodies.placed(poses, trans))
    arrays = [joints, np.stack([joints.transpose(1, 2, 0)] * 2).astype(">f2"), bodies.features_of(joints).astype("f4")]
    arrays += [bodies.streamer_features(poses, joints).astype("f2"), bodies.motion_x(poses, trans).astype("f2")]
    archives = [
        {"poses": poses, "trans": trans, "mocap_framerate": 30, "gender": "neutral"},
        {"global_orient": poses[:, :3], "body_pose": poses[:, 3:66], "transl": trans, "lengths": [5]},
        {"posed_joints": joints[:2], "global_rot_mats": turns[:2], "root_positions": trans[:2]},
        {"poses": poses, "trans": trans, "joints": joints, "rest_joints": joints[0]},
        {"joints": joints, "parents": bodies.PARENTS},
        {"rotations": poses[:, :66], "root": trans, "parents": bodies.PARENTS, "offsets": bodies.OFFSETS},
    ]
    for kind in ("npy", "npz", "pkl", "pt"):
        (folder / kind).mkdir(parents=True, exist_ok=True)
    for number, array in enumerate(arrays):
        np.save(folder / f"npy/{number}.npy", array)
    for number, archive in enumerate(archives):
        np.savez(folder / f"npz/{number}.npz", **archive)
    np.savez_compressed(folder / "npz/deflated.npz", **archives[0])
    np.save(folder / "npy/objects.npy", tool_outputs.mdm(2))
    people = {number: person | {"verts": np.array([None])} for number, person in tool_outputs.wham(3).items()}
    twins = tool_outputs.aist(2)
    twins["twin"] = twins["smpl_trans"]
    for number, content in enumerate([tool_outputs.mdm(2), twins, people, tool_outputs.gvhmr(2, shares=True)]):
        joblib.dump(content, folder / f"pkl/{number}.joblib")
        for protocol in (0, 2, 4, 5):
            (folder / f"pkl/{number}.{protocol}").write_bytes(pickle.dumps(content, protocol))
        (folder / f"pt/{number}.pt").write_bytes(
            torch_files.saved(tool_outputs.wham(3) if content is people else content)
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
