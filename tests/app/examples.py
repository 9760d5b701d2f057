"""Writes the inputs that the guides use, each in the layout of a real tool.

usage: examples.py FOLDER    with scripts, tests/arrays and tests/robots on PYTHONPATH
"""

from __future__ import annotations

import pickle
import sys
from pathlib import Path

import bodies
import machines
import numpy as np
import tool_outputs


def video_capture() -> dict[int, dict[str, np.ndarray]]:
    """One person as WHAM saves them. The sliding walk also floats upward, and a knee pops in one frame."""
    poses, trans = bodies.smpl()
    time = np.arange(len(poses)) / bodies.FPS
    trans[:, 1] += 0.03 * time + 0.02 * np.sin(2.5 * time)
    poses[50, 3 * bodies.LEGS[0][1]] += 0.4
    return {0: {"pose_world": poses.astype("f4"), "trans_world": trans.astype("f4")}}


def write_examples(folder: Path) -> None:
    for name in ("generator", "video", "robot/motions"):
        (folder / name).mkdir(parents=True, exist_ok=True)
    np.save(folder / "generator/results.npy", tool_outputs.mdm(80) | {"text": ["a person walks", "a short walk"]})
    (folder / "video/wham_output.pkl").write_bytes(pickle.dumps(video_capture(), protocol=4))
    (folder / "robot/g1.xml").write_text(machines.G1.mjcf())
    (folder / "robot/motions/walk.csv").write_text(machines.csv_text(machines.as_xyzw(machines.sliding_walk())))


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]))
