"""World poses of a file as our library reads them, and as Autodesk's SDK does, inside FBX2glTF."""

from __future__ import annotations

import json
import os
import re
import struct
import subprocess
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from fbx_builder.scene import Floats
from scipy.spatial.transform import Rotation

ROOT = Path(__file__).resolve().parents[2]
FOOTPLANT = Path(os.environ.get("FOOTPLANT", ROOT / "build/footplant"))
POSE_PROBE = FOOTPLANT.parent / "tests/pose_probe"
FBX2GLTF = Path(os.environ.get("FBX2GLTF", ROOT / "node_modules/fbx2gltf/bin/Linux/FBX2glTF"))

READ_TOLERANCE = 0.01
"""In centimetres, as is the next."""
WRITE_TOLERANCE = 0.05
SDK_RATES = (24, 30, 60)
CENTIMETRES = 100
CAMERAS = ("Producer ", "Camera")
"""How the names of those in the corpus begin. The SDK hides MotionBuilder's own, and FBX2glTF turns the others."""
REST = {"translation": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]}

JointPath = tuple[str, ...]
"""The names from a root down to a joint."""


@dataclass
class Poses:
    """One take."""

    joints: list[JointPath]
    times: Floats
    world: Floats
    """Frames x joints x 3 x 4, in centimetres."""
    local: Floats | None = None

    @property
    def fps(self) -> float:
        return float((len(self.times) - 1) / (self.times[-1] - self.times[0]))


def run(*command: str | Path) -> str:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{Path(command[0]).name} ended with {done.returncode}: {done.stderr}{done.stdout[-2000:]}")
    return done.stdout


def probe(file: Path, mode: str = "native", joints: Sequence[str] = (), edited: Path | None = None) -> dict[str, Poses]:
    """Runs pose_probe. In the modes `edit` and `clean` it writes `edited`, and gives the poses that were meant."""
    with tempfile.TemporaryDirectory() as folder:
        paths: list[JointPath] = []
        takes: dict[str, Poses] = {}
        for line in run(POSE_PROBE, file, folder, mode, *joints).splitlines():
            kind, name, *numbers = line.split("\t")
            if kind == "joint":
                paths.append((*(paths[int(numbers[0])] if numbers[0] != "-1" else ()), name))
            else:
                world = np.fromfile(Path(folder, f"{len(takes)}.f64")).reshape(-1, len(paths), 3, 4)
                takes[name] = Poses(paths, float(numbers[1]) + np.arange(len(world)) / float(numbers[0]), world)
        if edited is not None:
            edited.write_bytes(Path(folder, "edited.fbx").read_bytes())
        return takes


def converted(file: Path, fps: int) -> tuple[str, bytes]:
    """The log of FBX2glTF, and the GLB that it makes."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["--binary", "--user-properties", "--anim-framerate", f"bake{fps}", "--fbx-temp-dir", folder]
        log = run(FBX2GLTF, *flags, "--input", file, "--output", f"{folder}/scene")
        return log, Path(folder, "scene.glb").read_bytes()


class SdkScene:
    """An FBX whose takes the SDK has sampled at `fps`, one of SDK_RATES, or a GLB with a key at each such frame."""

    def __init__(self, file: Path, fps: int) -> None:
        log, self.glb = ("", file.read_bytes()) if file.suffix == ".glb" else converted(file, fps)
        glb = self.glb
        (json_size,) = struct.unpack_from("<I", glb, 12)
        self.gltf: dict[str, Any] = json.loads(glb[20 : 20 + json_size])
        self._buffer = glb[28 + json_size :]
        # The log prints frame numbers as unsigned.
        spans = re.findall(r"^Animation (.*): \[(-?\d+) - (-?\d+)\]$", log, re.MULTILINE)
        self._first_frames = {name: (int(first) + 2**63) % 2**64 - 2**63 for name, first, _ in spans}
        self.takes = {animation["name"]: self._poses(animation, fps) for animation in self.gltf.get("animations", [])}

    def _floats(self, index: int) -> Floats:
        accessor = self.gltf["accessors"][index]
        view = self.gltf["bufferViews"][accessor["bufferView"]]
        width = {"SCALAR": 1, "VEC3": 3, "VEC4": 4}[accessor["type"]]
        start = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        return np.frombuffer(self._buffer, "<f4", accessor["count"] * width, start).reshape(-1, width).astype(float)

    def _poses(self, animation: dict[str, Any], fps: int) -> Poses:
        nodes = self.gltf["nodes"]
        frames = len(self._floats(animation["samplers"][0]["input"]))
        values = {
            part: np.tile([node.get(part, rest) for node in nodes], (frames, 1, 1)) for part, rest in REST.items()
        }
        for channel in animation["channels"]:
            if (part := channel["target"]["path"]) in values:
                sampler = animation["samplers"][channel["sampler"]]
                values[part][:, channel["target"]["node"]] = self._floats(sampler["output"])
        local = np.tile(np.eye(4), (frames, len(nodes), 1, 1))
        turns = Rotation.from_quat(values["rotation"].reshape(-1, 4)).as_matrix().reshape(frames, -1, 3, 3)
        local[..., :3, :3] = turns * values["scale"][..., None, :]
        local[..., :3, 3] = values["translation"] * CENTIMETRES

        world = local.copy()
        order: list[int] = list(self.gltf["scenes"][0]["nodes"])
        paths: dict[int, JointPath] = dict.fromkeys(order, ())
        for parent in order:
            for child in nodes[parent].get("children", []):
                world[:, child] = world[:, parent] @ local[:, child]
                paths[child] = (*paths[parent], nodes[child]["name"])
                order.append(child)
        times = (self._first_frames.get(animation["name"], 0) + np.arange(frames)) / fps
        return Poses([paths[node] for node in order], times, world[:, order, :3], local[:, order, :3])


def sdk_rate(poses: Poses) -> int:
    """The lowest of the SDK's rates with the most frames in common with `poses`."""
    return max(SDK_RATES, key=lambda rate: int((abs(poses.times * rate - np.round(poses.times * rate)) < 1e-4).sum()))


def distance(ours: Poses, theirs: Poses, lever: float = 10) -> float:
    """The furthest that two readings put a joint apart, or a point `lever` cm along one of its axes.

    It is taken over all of our joints, at the frames that both have.
    """
    nearest = np.round((ours.times - theirs.times[0]) * theirs.fps).astype(int).clip(0, len(theirs.times) - 1)
    common = abs(theirs.times[nearest] - ours.times) < 1e-5
    assert common.sum() >= min(2, len(ours.times)), "the readings share no frames"
    paths = [path for path in ours.joints if not path[0].startswith(CAMERAS)]
    first = ours.world[common][:, [ours.joints.index(path) for path in paths]]
    second = theirs.world[nearest[common]][:, [theirs.joints.index(path) for path in paths]]
    axes = [world[..., :3] / np.linalg.norm(world[..., :3], axis=-2, keepdims=True) for world in (first, second)]
    apart = np.linalg.norm(first[..., 3] - second[..., 3], axis=-1).max()
    return float(np.maximum(apart, lever * np.linalg.norm(axes[0] - axes[1], axis=-2).max()))


def changed_joints(before: Poses, after: Poses) -> set[str]:
    """The names of those whose local motion differs between two readings by the SDK."""
    assert before.joints == after.joints
    assert np.array_equal(before.times, after.times)
    assert before.local is not None
    assert after.local is not None
    same = np.isclose(before.local, after.local, rtol=1e-4, atol=1e-3).all(axis=(0, 2, 3))
    return {path[-1] for path, is_same in zip(before.joints, same, strict=True) if not is_same}


def largest_step(poses: Poses, names: Collection[str]) -> float:
    """The furthest that any of those joints turns in its parent's space from one sample to the next, in degrees."""
    assert poses.local is not None
    bases = poses.local[:, [bool(path) and path[-1] in names for path in poses.joints], :, :3]
    turns = bases / np.linalg.norm(bases, axis=-2, keepdims=True)
    cosines = ((turns[1:] * turns[:-1]).sum(axis=(-2, -1)) - 1) / 2
    return float(np.degrees(np.arccos(cosines.min().clip(-1, 1))))


def corpus(extension: str) -> list[Path]:
    """The real clips of that kind, or none if FOOTPLANT_CLIPS is not set."""
    if not (folder := os.environ.get("FOOTPLANT_CLIPS")):
        return []
    files = sorted(Path(folder).rglob(f"*{extension}"))
    assert files, f"no {extension} files in {folder}"
    return files
