"""An armature's poses as BVH text, and the moves that a cleaned copy of that text makes to them.

The joints are the object and then its bones, in the world's space. A BVH has no scale, and no turn at rest.
"""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from typing import Any

from mathutils import Euler, Matrix, Vector

# Blender's name for the order in which the channels Zrotation Yrotation Xrotation apply.
ORDER = "XYZ"


@dataclass
class Joint:
    name: str
    bone: Any  # The pose bone, or None for the object.
    parent: int | None
    rest: Matrix
    tail: Vector
    slides: bool = True


def joints_of(armature: Any, world: Matrix) -> list[Joint]:
    """Each is followed by all that hang from it."""
    joints = [Joint("Armature", None, None, world, world.translation)]

    def add(bone: Any, parent: int) -> None:
        name = re.sub(r"[\s{},]", "_", bone.name)
        name += f"_{len(joints)}" if any(joint.name == name for joint in joints) else ""
        joints.append(Joint(name, bone, parent, world @ bone.bone.matrix_local, world @ bone.bone.tail_local))
        index = len(joints) - 1
        for child in bone.children:
            add(child, index)

    for bone in armature.pose.bones:
        if bone.parent is None:
            add(bone, 0)
    return joints


def rigid_pose(joints: list[Joint], pose: list[Matrix]) -> list[Matrix]:
    return [
        Matrix.LocRotScale(matrix.translation, matrix.to_quaternion() @ joint.rest.to_quaternion().inverted(), None)
        for joint, matrix in zip(joints, pose, strict=True)
    ]


def local_pose(joints: list[Joint], pose: list[Matrix]) -> list[Matrix]:
    rigid = rigid_pose(joints, pose)
    return [
        matrix if joint.parent is None else rigid[joint.parent].inverted() @ matrix
        for joint, matrix in zip(joints, rigid, strict=True)
    ]


def offset_of(joints: list[Joint], joint: Joint) -> Vector:
    return joint.rest.translation - (Vector() if joint.parent is None else joints[joint.parent].rest.translation)


def numbers(values: Any) -> str:
    return " ".join(f"{value:.7f}" for value in values)


def hierarchy(joints: list[Joint], index: int) -> str:
    joint = joints[index]
    channels = "6 Xposition Yposition Zposition" if joint.slides else "3"
    inner = "".join(hierarchy(joints, child) for child, other in enumerate(joints) if other.parent == index)
    inner = inner or f"End Site\n{{\nOFFSET {numbers(joint.tail - joint.rest.translation)}\n}}\n"
    return (
        f"{'JOINT' if index else 'ROOT'} {joint.name}\n{{\nOFFSET {numbers(offset_of(joints, joint))}\n"
        f"CHANNELS {channels} Zrotation Yrotation Xrotation\n{inner}}}\n"
    )


def channels_of(joint: Joint, local: Matrix) -> str:
    angles = [math.degrees(angle) for angle in local.to_euler(ORDER)]
    return numbers([*(local.translation if joint.slides else ()), *reversed(angles)])


def write(joints: list[Joint], poses: list[list[Matrix]], frame_time: float) -> str:
    """Also settles which joints slide: not a connected bone, which Blender would not move, unless it is stretched."""
    locals_ = [local_pose(joints, pose) for pose in poses]
    for index, joint in enumerate(joints):
        if joint.bone is not None and joint.bone.bone.use_connect:
            offset = offset_of(joints, joint)
            joint.slides = any((pose[index].translation - offset).length > 1e-3 * offset.length for pose in locals_)
    rows = [
        " ".join(channels_of(joint, matrix) for joint, matrix in zip(joints, pose, strict=True)) for pose in locals_
    ]
    head = f"HIERARCHY\n{hierarchy(joints, 0)}MOTION\nFrames: {len(rows)}\nFrame Time: {frame_time:.9f}\n"
    return head + "\n".join(rows) + "\n"


def read(joints: list[Joint], text: str) -> list[list[Matrix]]:
    """The rigid poses in a text with the hierarchy that `write` gave it."""
    poses = []
    for row in text.rpartition("Frame Time:")[2].splitlines()[1:]:
        values = map(float, row.split())
        pose: list[Matrix] = []
        for joint in joints:
            place = [next(values) for _ in range(3)] if joint.slides else offset_of(joints, joint)
            angles = [math.radians(next(values)) for _ in range(3)]
            local = Matrix.LocRotScale(place, Euler(angles[::-1], ORDER), None)
            pose.append(local if joint.parent is None else pose[joint.parent] @ local)
        poses.append(pose)
    return poses


def moved(joints: list[Joint], poses: list[list[Matrix]], before: str, after: str) -> list[list[Matrix]]:
    """`poses`, with each joint moved as it is from one text to the other."""
    return [
        [new @ old.inverted() @ matrix for matrix, old, new in zip(*frame, strict=True)]
        for frame in zip(poses, read(joints, before), read(joints, after), strict=True)
    ]
