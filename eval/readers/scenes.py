"""Poses glTF files, and FBX files after Autodesk's SDK has converted them to glTF."""

from __future__ import annotations

import base64
import json
import os
import platform
import re
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import unquote

import numpy as np
from scipy.interpolate import CubicHermiteSpline, interp1d
from scipy.spatial.transform import Rotation, Slerp

from ..common import ROOT, Floats, Json, Poses, Unusable

FBX2GLTF = Path(os.environ.get("FBX2GLTF", ROOT / "node_modules/fbx2gltf/bin" / platform.system() / "FBX2glTF"))
BAKING_RATES = (24, 30, 60)
FLOAT_COMPONENT = 5126
UNANIMATED = {"translation": [0.0, 0.0, 0.0], "rotation": [0.0, 0.0, 0.0, 1.0], "scale": [1.0, 1.0, 1.0]}


class Scene:
    def __init__(self, path: Path, fps: float) -> None:
        """An FBX is baked at the converter's rate that is nearest `fps`, and comes out with Y up."""
        self._starts: dict[str, float] = {}
        data = self._convert(path, fps) if path.suffix.lower() == ".fbx" else path.read_bytes()
        embedded = b""
        if data.startswith(b"glTF"):
            end = 20 + int.from_bytes(data[12:16], "little")
            data, embedded = data[20:end], data[end + 8 :]
        self._gltf: Json = json.loads(data)
        self._buffers = [_buffer(path, item["uri"]) if "uri" in item else embedded for item in self._gltf["buffers"]]

    def _convert(self, path: Path, fps: float) -> bytes:
        if not os.access(FBX2GLTF, os.X_OK):
            raise Unusable(f"FBX is read with {FBX2GLTF}, which is missing; scripts/eval installs it")
        rate = min(BAKING_RATES, key=lambda rate: abs(rate - fps))
        with tempfile.TemporaryDirectory() as folder:
            command = [str(FBX2GLTF), "--binary", f"--anim-framerate=bake{rate}", f"--fbx-temp-dir={folder}"]
            done = subprocess.run([*command, "-i", str(path), "-o", f"{folder}/baked"], capture_output=True)
            if done.returncode != 0:
                raise Unusable(f"FBX2glTF cannot convert it: {done.stderr.decode(errors='replace').strip()}")
            # It moves each take to time 0. Only its log has the first frame, as an unsigned number.
            for name, frame in re.findall(r"Animation (.*): \[(\d+) - ", done.stdout.decode(errors="replace")):
                self._starts[name] = int.from_bytes(int(frame).to_bytes(8, "big"), "big", signed=True) / rate
            return Path(folder, "baked.glb").read_bytes()

    def poses(self, name: str, start: float, frames: int, fps: float) -> Poses:
        """The take of that name, from the time `start` in seconds."""
        animations = self._gltf.get("animations", [])
        named = animations if len(animations) == 1 else [item for item in animations if item.get("name") == name]
        if len(named) != 1:
            raise Unusable(f"the evaluation finds {len(named)} animations named '{name}', and needs one")
        times = start - self._starts.get(name, 0) + np.arange(frames) / fps
        tracks = {
            (target.get("node"), target["path"]): named[0]["samplers"][channel["sampler"]]
            for channel in named[0]["channels"]
            if (target := channel["target"])
        }
        nodes = self._gltf["nodes"]
        parent_of = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
        world: dict[int, Floats] = {}
        queue = [index for index in range(len(nodes)) if index not in parent_of]
        for index in queue:
            local = self._local(nodes[index], {part: tracks.get((index, part)) for part in UNANIMATED}, times)
            world[index] = world[parent_of[index]] @ local if index in parent_of else local
            queue += nodes[index].get("children", [])
        positions = np.stack([world[index][:, :3, 3] for index in range(len(nodes))], axis=1)
        parents = [parent_of.get(index, -1) for index in range(len(nodes))]
        return Poses([node.get("name", "") for node in nodes], parents, positions, fps)

    def _local(self, node: Json, samplers: dict[str, Json | None], times: Floats) -> Floats:
        matrix = np.tile(np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T.astype(float), (len(times), 1, 1))
        if "matrix" not in node:
            place, turn, scale = (
                self._sample(sampler, times) if sampler else np.array([node.get(part, UNANIMATED[part])], float)
                for part, sampler in samplers.items()
            )
            matrix[:, :3, :3] = Rotation.from_quat(turn).as_matrix() * scale[:, None]
            matrix[:, :3, 3] = place
        return matrix

    def _sample(self, sampler: Json, times: Floats) -> Floats:
        keys, values = self._floats(sampler["input"])[:, 0], self._floats(sampler["output"])
        kind = sampler.get("interpolation", "LINEAR")
        times = np.clip(times, keys[0], keys[-1])
        if len(keys) == 1:
            return values[[len(values) // 2]]
        if kind == "STEP":
            return np.asarray(values[np.searchsorted(keys, times + 1e-5) - 1])
        if kind == "CUBICSPLINE":
            span = np.searchsorted(keys[1:-1], times)
            # A key is an in-tangent, a value and an out-tangent.
            curves = [
                CubicHermiteSpline(keys[n : n + 2], values[[3 * n + 1, 3 * n + 4]], values[[3 * n + 2, 3 * n + 3]])
                for n in span
            ]
            return np.array([curve(time) for curve, time in zip(curves, times, strict=True)])
        if values.shape[1] == 4:
            return np.asarray(Slerp(keys, Rotation.from_quat(values))(times).as_quat())
        return np.asarray(interp1d(keys, values, axis=0)(times))

    def _floats(self, index: int) -> Floats:
        accessor = self._gltf["accessors"][index]
        view = self._gltf["bufferViews"][accessor["bufferView"]] if "bufferView" in accessor else None
        if view is None or "extensions" in view or "sparse" in accessor or accessor["componentType"] != FLOAT_COMPONENT:
            raise Unusable("its keys are sparse, quantised or compressed, which the evaluation does not read")
        width = 1 if accessor["type"] == "SCALAR" else int(accessor["type"][-1])
        offset = view.get("byteOffset", 0) + accessor.get("byteOffset", 0)
        strides = (view.get("byteStride", 4 * width), 4)
        return np.ndarray((accessor["count"], width), "<f4", self._buffers[view["buffer"]], offset, strides).astype(
            float
        )


def _buffer(scene: Path, uri: str) -> bytes:
    return (
        base64.b64decode(uri.split(",")[1]) if uri.startswith("data:") else (scene.parent / unquote(uri)).read_bytes()
    )
