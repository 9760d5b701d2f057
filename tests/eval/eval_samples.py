"""Generated motion whose contacts are known, and the files of gait laboratories that hold it."""

from __future__ import annotations

import json
from pathlib import Path

import numpy as np
from harness import SAMPLE_BVH

from eval.common import intervals
from eval.legs import Legs
from eval.readers.bvh import read_bvh

SAMPLE = read_bvh(SAMPLE_BVH).poses()
LEG_JOINTS = [[SAMPLE.joint(side + part) for part in ("UpLeg", "Leg", "Foot", "ToeBase")] for side in ("Left", "Right")]
# The sample's legs are 0.85 m long, and its root moves 25% too fast.
SLIDING = SAMPLE.positions / 100
_EXCESS = (SLIDING[:, :1] - SLIDING[:1, :1]) * [0.2, 0, 0.2]
TRUE = SLIDING - _EXCESS
SLIDE_SPEED = _EXCESS[-1, 0, 2] / ((len(TRUE) - 1) / SAMPLE.fps)
TOES_DOWN = TRUE[:, [leg[-1] for leg in LEG_JOINTS], 1] < TRUE[:, LEG_JOINTS[0][-1], 1].min() + 1e-4


def legs_of(positions: np.ndarray, ground_speed: float = 0) -> Legs:
    return Legs(positions[:, LEG_JOINTS], 30, ground_speed)


def skeleton_of(positions: np.ndarray) -> np.ndarray:
    """The ten joints of a laboratory's recording."""
    return positions[:, [0, *LEG_JOINTS[0], *LEG_JOINTS[1], SAMPLE.joint("Chest")]]


def write_opencap(folder: Path, **versions: np.ndarray) -> None:
    bodies = ["pelvis", "femur_l", "tibia_l", "talus_l", "toes_l", "femur_r", "tibia_r", "talus_r", "toes_r", "torso"]
    folder.mkdir(parents=True)
    for kind, positions in versions.items():
        paths = dict(zip(bodies, skeleton_of(positions).swapaxes(0, 1).tolist(), strict=True))
        content = {
            "time": (np.arange(len(positions)) / 30).tolist(),
            "bodies": {body: {"rotation": [], "translation": paths[body]} for body in sorted(paths)},
        }
        (folder / f"sample_{kind}.json").write_text(json.dumps(content))


def write_plate_trial(markers: Path, forces: Path) -> list[list[float]]:
    """The true walk from second 2, in millimetres, with a gap in one knee. A plate is loaded while a toe is down.

    Returns the stances.
    """
    times = 2 + np.arange(len(TRUE)) / 30
    names = [f"{side}_{part}" for side in ("L", "r") for part in ("HJC", "knee", "ankle", "toe")]
    cells = np.char.mod("%.5f", 1000 * TRUE[:, LEG_JOINTS].reshape(len(TRUE), -1))
    cells[40, 3:6] = ""
    lines = [
        "PathFileType\t4",
        "DataRate\tUnits",
        "30\tmm",
        "Frame#\tTime\t" + "\t\t\t".join(names),
        "\t\tX1\tY1\tZ1",
        "",
    ]
    lines += ["\t".join([str(n + 1), f"{times[n]:.8f}", *row, ""]) for n, row in enumerate(cells)]
    markers.parent.mkdir(parents=True, exist_ok=True)
    markers.write_text("\n".join(lines) + "\n")

    columns = {"time": times}
    # The first plate is under the right foot.
    for plate, side in ((1, 1), (2, 0)):
        columns[f"ground_force_{plate}_vy"] = np.where(TOES_DOWN[:, side], 700, 19)
        for axis, values in zip("xyz", TRUE[:, LEG_JOINTS[side][-1]].T, strict=True):
            columns[f"ground_force_{plate}_p{axis}"] = values
    forces.parent.mkdir(parents=True, exist_ok=True)
    np.savetxt(forces, np.transpose(list(columns.values())), header="endheader\n" + "\t".join(columns), comments="")
    return [
        [side, (start - 0.5) / 30 if start else -np.inf, (end - 0.5) / 30 if end < len(TRUE) else np.inf]
        for side in (0, 1)
        for start, end in intervals(TOES_DOWN[:, side])
    ]
