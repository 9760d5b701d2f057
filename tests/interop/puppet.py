"""Skinned characters with any number of legs, posed by IK from paths of their feet, and written as glTF, FBX or BVH."""

from __future__ import annotations

import json
import struct
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path

import numpy as np
from fbx_builder import scene as fbx
from fbx_builder.mixamo import euler_angles
from scipy.spatial.transform import Rotation

FPS = 30
UP = np.array([0.0, 1, 0])
AHEAD = np.array([0.0, 0, 1])
MIRROR = np.array([-1, 1, 1])


def yaw(degrees):
    return Rotation.from_rotvec(np.outer(np.radians(degrees), UP))


def pitch(degrees):
    """Toes down."""
    return Rotation.from_rotvec(np.outer(np.radians(degrees), [1, 0, 0]))


def ease(share):
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def frame_of(first, second):
    """The rotation whose X and Y are along two vectors that are square to each other."""
    axes = np.stack([first, second, np.cross(first, second)], axis=-1)
    return Rotation.from_matrix(axes / np.linalg.norm(axes, axis=-2, keepdims=True))


@dataclass
class Motion:
    """Moves from the rest pose, in metres, with a row for each frame."""

    body: np.ndarray
    feet: np.ndarray
    """Legs x frames x 3, of the ankles."""
    body_turn: Rotation | None = None
    foot_turns: list[Rotation] | None = None
    root: np.ndarray | None = None
    """The part of the body's move that the root bone carries."""
    root_turn: Rotation | None = None
    extra_turns: dict[int, Rotation] = field(default_factory=dict)
    """By joint."""
    shifts: dict[int, np.ndarray] = field(default_factory=dict)
    """By joint, the translations of those that slide. Only a glTF has them."""


class Puppet:
    """Its rest pose stands on a floor at zero and faces +Z. No joint has a telling name."""

    def __init__(self, pelvis):
        self.parents, self.places = [-1, 0], [np.zeros(3), np.array(pelvis, float)]
        self.legs, self.boxes = [], {}

    def chain(self, parent, *places):
        joints = []
        for place in places:
            self.parents.append(joints[-1] if joints else parent)
            self.places.append(np.array(place, float))
            joints.append(len(self.parents) - 1)
        return joints

    def pair(self, parent, *places):
        return [self.chain(parent, *(np.array(places) * side)) for side in (1, MIRROR)]

    def add_legs(self, parent, *places, sole=(0.04, 0.05, 0.05)):
        """`places` are a left hip, knee, ankle and the rest of the foot. `sole` is its half width, and how far it
        reaches behind the ankle and ahead of the last joint."""
        for joints in self.pair(parent, *places):
            ankle, end = self.places[joints[2]], self.places[joints[-1]]
            heel = end if ankle[1] > 0.25 else ankle  # A long foot stands on its end.
            low = [end[0] - sole[0], 0, min(heel[2], end[2]) - sole[1]]
            self.boxes[joints[2]] = np.array(
                list(product(*zip(low, [end[0] + sole[0], 0.08, end[2] + sole[2]], strict=True)))
            )
            self.legs.append(joints)

    def name(self, joint):
        return f"bone{joint}"

    def _turns(self, motion):
        """The world rotation of each joint."""
        frames = len(motion.body)
        still = Rotation.identity(frames)
        body = motion.body_turn or still
        turns = [motion.root_turn or still, *[body] * (len(self.parents) - 1)]
        for joint, parent in enumerate(self.parents[2:], 2):
            turns[joint] = turns[parent] * motion.extra_turns.get(joint, still)
        for leg, (hip, knee, ankle, *foot) in enumerate(self.legs):
            top, middle, bottom = (self.places[joint] for joint in (hip, knee, ankle))
            way = bottom + motion.feet[leg] - (self.places[1] + motion.body + body.apply(top - self.places[1]))
            thigh, shin = np.linalg.norm(middle - top), np.linalg.norm(bottom - middle)
            far = np.linalg.norm(way, axis=1, keepdims=True)
            assert far.max() < thigh + shin, "a foot is out of reach"
            side = np.cross(middle - top, bottom - middle)
            out = np.cross(way, body.apply(side))
            along = (far**2 + thigh**2 - shin**2) / (2 * far)
            to_knee = way / far * along + out / np.linalg.norm(out, axis=1, keepdims=True) * np.sqrt(
                thigh**2 - along**2
            )
            for joint, rest, bone in ((hip, middle - top, to_knee), (knee, bottom - middle, way - to_knee)):
                turns[joint] = frame_of(bone, np.cross(to_knee, way)) * frame_of(rest, side).inv()
            for joint in (ankle, *foot):
                turns[joint] = motion.foot_turns[leg] if motion.foot_turns else still
        return turns

    def _channels(self, motion):
        """The local rotations of all joints, and the translations of the root and the pelvis."""
        turns = self._turns(motion)
        root = motion.root if motion.root is not None else 0 * motion.body
        local = [
            turn if parent < 0 else turns[parent].inv() * turn for turn, parent in zip(turns, self.parents, strict=True)
        ]
        return local, [root, turns[0].inv().apply(self.places[1] + motion.body - root)]

    def _offset(self, joint):
        return self.places[joint] - (self.places[self.parents[joint]] if joint else 0)

    def write(self, path: Path, takes, skinned=True, more_vertices=0):
        """`more_vertices` lie within each foot's box."""
        if path.suffix == ".bvh":
            path.write_text(self._bvh(*takes.values()))
            return path
        path.write_bytes(
            self.fbx_scene(takes, skinned).to_bytes()
            if path.suffix == ".fbx"
            else self._glb(takes, skinned, more_vertices)
        )
        return path

    def positions(self, motion):
        """Frames x joints x 3."""
        turns = self._turns(motion)
        places = [0 * motion.body, self.places[1] + motion.body]
        for joint, parent in enumerate(self.parents[2:], 2):
            places.append(places[parent] + turns[parent].apply(self._offset(joint)))
        return np.stack(places, axis=1)

    def _bvh(self, motion):
        local, shifts = self._channels(motion)
        columns = []

        def block(joint):
            columns.extend([*(100 * shift for shift in shifts[joint : joint + 1]), local[joint].as_euler("YZX", True)])
            channels = "6 Xposition Yposition Zposition" if joint < len(shifts) else "3"
            inner = [block(child) for child, parent in enumerate(self.parents) if parent == joint]
            return (
                f"{'JOINT' if joint else 'ROOT'} {self.name(joint)}\n{{\n"
                f"OFFSET {' '.join(f'{100 * value:.4f}' for value in self._offset(joint))}\n"
                f"CHANNELS {channels} Yrotation Zrotation Xrotation\n"
                + ("".join(inner) or "End Site\n{\nOFFSET 0 0 0\n}\n")
                + "}\n"
            )

        head = f"HIERARCHY\n{block(0)}MOTION\nFrames: {len(motion.body)}\nFrame Time: {1 / FPS:.7f}\n"
        return head + "".join(" ".join(f"{value:.5f}" for value in row) + "\n" for row in np.hstack(columns))

    def fbx_scene(self, takes, skinned=True):
        joints = [
            fbx.Joint(self.name(joint), parent, {fbx.TRANSLATION: 100 * self._offset(joint)})
            for joint, parent in enumerate(self.parents)
        ]
        scene = fbx.Scene(joints, [], FPS)
        for name, motion in takes.items():
            local, shifts = self._channels(motion)
            channels = {(joint, fbx.TRANSLATION): 100 * shift for joint, shift in enumerate(shifts)}
            for joint, turn in enumerate(local):
                # Past a quarter turn, the angles that are nearest to the last go on as a turn about Y does.
                angles = euler_angles(turn.as_matrix())
                angles = np.where(
                    np.abs(angles[:, [0, 2]]).min(axis=1, keepdims=True) > 90, angles * [1, -1, 1] + 180, angles
                )
                channels[joint, fbx.ROTATION] = np.unwrap(angles, period=360, axis=0)
            times = np.arange(len(motion.body)) / FPS
            nodes = {
                target: fbx.CurveNode([fbx.Curve(times, part, fbx.MIXAMO) for part in values.T], values[0])
                for target, values in channels.items()
            }
            scene.takes.append(fbx.Take(name, 0, times[-1], [fbx.Layer(nodes)]))
        if skinned:
            matrices = np.tile(np.eye(4), (len(joints), 1, 1))
            matrices[:, :3, 3] = 100 * np.array(self.places)
            points = [np.resize(self.boxes.get(joint, place), (9, 3)) for joint, place in enumerate(self.places)]
            scene.skin = fbx.Skin(100 * np.array(points), matrices)
        return scene

    def _glb(self, takes, skinned, more_vertices):
        count = len(self.parents)
        nodes = [{"name": self.name(joint), "translation": self._offset(joint).tolist()} for joint in range(count)]
        for joint, parent in enumerate(self.parents[1:], 1):
            nodes[parent].setdefault("children", []).append(joint)
        nodes.append({"name": "top", "children": [0]})
        gltf = {"asset": {"version": "2.0"}, "scenes": [{"nodes": [count]}], "nodes": nodes, "animations": []}
        data, views, accessors = bytearray(), gltf.setdefault("bufferViews", []), gltf.setdefault("accessors", [])

        def store(values, kind="<f4"):
            values = np.asarray(values, kind).reshape(len(values), -1)
            views.append({"buffer": 0, "byteOffset": len(data), "byteLength": values.nbytes})
            shape = {1: "SCALAR", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values.shape[1]]
            accessors.append(
                {
                    "bufferView": len(views) - 1,
                    "componentType": 5126 if kind == "<f4" else 5123,
                    "count": len(values),
                    "type": shape,
                    "min": values.min(axis=0).tolist(),
                    "max": values.max(axis=0).tolist(),
                }
            )
            data.extend(values.tobytes())
            return len(accessors) - 1

        for name, motion in takes.items():
            local, shifts = self._channels(motion)
            times = store(np.arange(len(motion.body)) / FPS)
            tracks = [(joint, "translation", shift) for joint, shift in (*enumerate(shifts), *motion.shifts.items())]
            tracks += [(joint, "rotation", turn.as_quat()) for joint, turn in enumerate(local)]
            samplers = [{"input": times, "output": store(values)} for _, _, values in tracks]
            channels = [
                {"sampler": n, "target": {"node": node, "path": path}} for n, (node, path, _) in enumerate(tracks)
            ]
            gltf["animations"].append({"name": name, "samplers": samplers, "channels": channels})
        if skinned:
            random = np.random.default_rng(0)
            parts = [
                np.r_[random.uniform(box[0], box[-1], (3 * (more_vertices // 3), 3)), box, box[:1]]
                for box in self.boxes.values()
            ]
            bones = np.repeat(list(self.boxes), len(parts[0]))
            binds = np.tile(np.eye(4), (count, 1, 1))
            binds[:, 3, :3] = -np.array(self.places)
            attributes = {
                "POSITION": store(np.concatenate(parts)),
                "JOINTS_0": store(np.outer(bones, [1, 0, 0, 0]), "<u2"),
                "WEIGHTS_0": store(np.tile([1, 0, 0, 0], (len(bones), 1))),
            }
            gltf["meshes"] = [{"primitives": [{"attributes": attributes}]}]
            gltf["skins"] = [{"joints": list(range(count)), "inverseBindMatrices": store(binds)}]
            nodes.append({"name": "mesh", "mesh": 0, "skin": 0})
            gltf["scenes"][0]["nodes"].append(count + 1)
        gltf["buffers"] = [{"byteLength": len(data)}]
        text = json.dumps(gltf).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(data), b"BIN\0") + data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def person(sole=(0.05, 0.06, 0.02)):
    puppet = Puppet([0, 0.9, 0])
    puppet.add_legs(
        1, [0.1, 0.85, 0], [0.1, 0.47, 0.19], [0.1, 0.09, 0], [0.1, 0.02, 0.14], [0.1, 0.02, 0.2], sole=sole
    )
    *_, chest = puppet.chain(1, [0, 1.05, 0], [0, 1.3, 0])
    puppet.chain(chest, [0, 1.45, 0], [0, 1.65, 0])
    puppet.pair(chest, [0.2, 1.38, 0], [0.25, 1.1, -0.04], [0.27, 0.86, 0.04], [0.27, 0.78, 0.06])
    return puppet


def horse():
    puppet = Puppet([0, 0.9, -0.5])
    *_, chest = puppet.chain(1, [0, 0.92, 0], [0, 0.92, 0.5])
    puppet.add_legs(
        chest, [0.15, 0.85, 0.5], [0.15, 0.48, 0.3], [0.15, 0.1, 0.5], [0.15, 0.03, 0.57], [0.15, 0.02, 0.63]
    )
    puppet.add_legs(
        1, [0.15, 0.85, -0.5], [0.15, 0.48, -0.3], [0.15, 0.1, -0.5], [0.15, 0.03, -0.43], [0.15, 0.02, -0.37]
    )
    puppet.chain(chest, [0, 1.2, 0.8], [0, 1.4, 1])
    return puppet


def crawler(pairs):
    """A beetle or a spider: its body hangs low between knees that fan out, and each leg stands on its tip."""
    puppet = Puppet([0, 0.2, -0.2])
    (thorax,) = puppet.chain(1, [0, 0.2, 0])
    for angle in np.radians(np.linspace(50, -50, pairs)):
        out = np.array([np.cos(angle), 0, np.sin(angle)])
        places = [out * far + UP * high for far, high in ((0.15, 0.2), (0.45, 0.55), (0.85, 0.35), (1, 0.01))]
        puppet.add_legs(thorax, *places, sole=(0.01, 0.01, 0.01))
    puppet.pair(*puppet.chain(thorax, [0, 0.22, 0.25]), [0.04, 0.25, 0.3], [0.1, 0.4, 0.4], [0.2, 0.45, 0.55])
    return puppet


def bird():
    """Its knees seem to bend backward, and its folded wings are longer than its legs."""
    puppet = Puppet([0, 0.85, 0])
    puppet.add_legs(1, [0.12, 0.8, 0], [0.12, 0.43, -0.2], [0.12, 0.05, 0], [0.12, 0.02, 0.12], [0.12, 0.02, 0.22])
    *_, chest = puppet.chain(1, [0, 0.9, 0.2], [0, 1, 0.45])
    puppet.chain(chest, [0, 1.25, 0.6], [0, 1.3, 0.85])
    puppet.pair(chest, [0.2, 1, 0.45], [0.3, 0.85, -0.05], [0.35, 0.9, 0.5], [0.35, 0.6, -0.4])
    puppet.chain(1, [0, 0.8, -0.3], [0, 0.7, -0.8])
    return puppet


def monster():
    """Its tail lies on the ground, and has bones as long as its legs'."""
    puppet = person()
    puppet.chain(1, [0, 0.8, -0.15], [0, 0.45, -0.4], [0, 0.08, -0.6], [0, 0.03, -0.8], [0, 0.03, -1.2])
    return puppet


def fish():
    puppet = Puppet([0, 0, 0])
    front, _, rear, *_ = puppet.chain(1, *([0, 0, -0.5 * n] for n in range(1, 6)))
    puppet.chain(1, [0, 0, 0.5], [0, 0, 1])
    puppet.pair(front, [0.05, 0, -0.5], [0.45, -0.35, -0.5], [0.75, -0.55, -0.55], [1.05, -0.75, -0.6])
    puppet.pair(rear, [0.05, 0, -1.5], [0.25, -0.2, -1.6], [0.45, -0.25, -1.65])
    return puppet
