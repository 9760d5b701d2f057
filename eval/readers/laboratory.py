"""Measurements from gait laboratories, in their public formats or as the derived .npz files that README.md describes.

Joints are frames x PARENTS x 3, in metres with Y up.
"""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..common import Floats, Unusable, intervals

PARENTS = (-1, 0, 1, 2, 3, 0, 5, 6, 7, 0)
"""The pelvis; the hip, knee, ankle and toe of the left leg, and then of the right; the chest."""
LEGS = ((1, 2, 3, 4), (5, 6, 7, 8))
BODIES = ("pelvis", *(f"{body}_{side}" for side in "lr" for body in ("femur", "tibia", "talus", "toes")), "torso")
MARKERS = tuple(f"{side}_{marker}" for side in "lr" for marker in ("hjc", "knee", "ankle", "toe"))
PELVIS_OVER_HIPS, CHEST_OVER_HIPS = 0.07, 0.32
LOADED_NEWTONS = 20


@dataclass(frozen=True)
class Performance:
    """One motion, captured in three ways."""

    wham: Floats
    markers: Floats
    opencap: Floats
    fps: float


@dataclass(frozen=True)
class PlateTrial:
    joints: Floats
    fps: float
    stances: Floats
    """Rows of the leg, and the seconds at which its plate is loaded and unloaded. Infinite beyond the recording."""


def read_performance(path: Path) -> Performance:
    """From an .npz, or from OpenCap's sample_wham.json and the two files beside it."""
    if path.suffix == ".npz":
        with np.load(path) as file:
            wham, markers, opencap = (file[key][:, : len(PARENTS)] for key in ("estimate", "truth", "peer"))
            return Performance(wham.astype(float), markers.astype(float), opencap.astype(float), float(file["fps"]))
    samples = [json.loads(path.with_name(f"sample_{kind}.json").read_bytes()) for kind in ("wham", "mocap", "mono")]
    times = min((sample["time"] for sample in samples), key=len)
    wham, markers, opencap = (
        np.stack([sample["bodies"][body]["translation"][: len(times)] for body in BODIES], axis=1) for sample in samples
    )
    return Performance(wham, markers, opencap, round((len(times) - 1) / (times[-1] - times[0]), 3))


def read_trc(path: Path) -> tuple[Floats, dict[str, Floats]]:
    """The times, and each marker's path in metres by its name in lower case. A gap is NaN."""
    lines = path.read_text().splitlines()
    unit = dict(zip(lines[1].split(), lines[2].split(), strict=True))["Units"]
    names = lines[3].lower().split()[2:]
    rows = np.genfromtxt(lines[5:], delimiter="\t", usecols=range(1, 2 + 3 * len(names)), ndmin=2)
    points = rows[:, 1:].reshape(len(rows), -1, 3) / {"m": 1, "mm": 1000}[unit]
    return rows[:, 0], dict(zip(names, points.swapaxes(0, 1), strict=True))


def read_mot(path: Path) -> dict[str, Floats]:
    """Each column by its name."""
    header, *rows = path.read_text().partition("endheader")[2].strip().splitlines()
    return dict(zip(header.split(), np.loadtxt(rows, ndmin=2).T, strict=True))


def _filled(times: Floats, path: Floats) -> Floats:
    seen = np.isfinite(path).all(axis=1)
    return np.stack([np.interp(times, times[seen], axis) for axis in path[seen].T], axis=1)


def _stances(forces: dict[str, Floats], times: Floats, legs: Floats) -> Floats:
    """A stance belongs to the foot that is nearest its centre of pressure when the force is greatest."""
    clock = forces["time"]
    between = np.concatenate([[-np.inf], (clock[:-1] + clock[1:]) / 2 - times[0], [np.inf]])
    stances = []
    for plate in (name.removesuffix("vy") for name in forces if re.search(r"force_(\d+_)?vy$", name)):
        for start, end in intervals(forces[f"{plate}vy"] > LOADED_NEWTONS):
            peak = start + int(np.argmax(forces[f"{plate}vy"][start:end]))
            feet = legs[np.abs(times - clock[peak]).argmin(), :, 2:].mean(axis=1)
            pressure = [forces[f"{plate}p{axis}"][peak] for axis in "xyz"]
            stances.append([np.linalg.norm(feet - pressure, axis=1).argmin(), between[start], between[end]])
    return np.reshape(sorted(stances), (-1, 3))


def read_plate_trial(path: Path) -> PlateTrial:
    """From an .npz, or from a .trc with OpenCap's markers and the .mot of its forces."""
    if path.suffix == ".npz":
        with np.load(path) as file:
            return PlateTrial(file["joints"][:, : len(PARENTS)].astype(float), float(file["fps"]), file["stances"])
    places = [path.with_name(f"{path.stem}_forces.mot"), path.parent.parent / "ID" / f"{path.stem}_grf.mot"]
    forces = next((place for place in places if place.is_file()), None)
    if forces is None:
        raise Unusable(f"its forces are missing: neither {places[0]} nor {places[1]} is there")
    times, markers = read_trc(path)
    legs = np.stack([_filled(times, markers[name]) for name in MARKERS], axis=1)
    hips = legs[:, ::4].mean(axis=1, keepdims=True)
    joints = np.concatenate([hips + [0, PELVIS_OVER_HIPS, 0], legs, hips + [0, CHEST_OVER_HIPS, 0]], axis=1)
    fps = round((len(times) - 1) / float(times[-1] - times[0]), 3)
    return PlateTrial(joints, fps, _stances(read_mot(forces), times, joints[:, LEGS]))
