"""Samples an armature as Blender plays it."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

from mathutils import Matrix, Vector

from . import bvh
from .program import Refusal

# The armature is handed over at this size, whatever the scene's units, since a BVH has a fixed number of decimals.
SIZE = 100


@dataclass
class Played:
    joints: list[bvh.Joint]
    poses: list[list[Matrix]]  # By frame and joint, in the world as `undistorted` changes it.
    bases: list[Matrix]  # By frame, the object's keyed transform.


def time_stretch(scene: Any) -> float:
    """The frames of the scene in one frame of an action."""
    return float(scene.render.frame_map_new / scene.render.frame_map_old)


def frames_a_second(scene: Any) -> float:
    """Of an action."""
    return float(scene.render.fps / scene.render.fps_base / time_stretch(scene))


def undistorted(armature: Any) -> Matrix:
    """A change of the world after which the object is neither stretched nor mirrored, so that its bones are rigid.

    What is still stays still, and what is level stays level.
    """
    world = armature.matrix_world.to_3x3()
    if world.determinant() == 0:
        raise Refusal(f'"{armature.name}" is scaled to nothing; give it a scale')
    up = world[2].normalized()
    across = (world[1] - world[1].project(up)).normalized()
    ends = [end for bone in armature.data.bones for end in (bone.head_local, bone.tail_local)] or [Vector()]
    size = max((end - ends[0]).length for end in ends) or SIZE
    return (SIZE / size * Matrix([across.cross(up), across, up]) @ world.inverted()).to_4x4()


def play(scene: Any, armature: Any, frames: list[float]) -> Played:
    """`frames` are the action's."""
    now = scene.frame_current, scene.frame_subframe
    played = Played([], [], [])
    try:
        for frame in frames:
            moment = frame * time_stretch(scene)
            scene.frame_set(math.floor(moment), subframe=moment % 1)
            if not played.joints:
                space = undistorted(armature)
                played.joints = bvh.joints_of(armature, space @ armature.matrix_world)
            world = space @ armature.matrix_world
            played.poses.append([world] + [world @ joint.bone.matrix for joint in played.joints[1:]])
            played.bases.append(armature.matrix_basis.copy())
    finally:
        scene.frame_set(now[0], subframe=now[1])
    return played
