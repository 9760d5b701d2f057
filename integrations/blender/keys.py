"""Reads and writes the curves of an action, with slots or without."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import bpy
from bpy_extras import anim_utils
from mathutils import Matrix

from .bvh import Joint


def curves_of(animation: Any) -> Any:
    """The curves that play, or None."""
    if animation is None or animation.action is None:
        return None
    if bpy.app.version < (4, 4):
        return animation.action.fcurves
    bag = anim_utils.action_get_channelbag_for_slot(animation.action, animation.action_slot)
    return bag and bag.fcurves


def frames_of(animation: Any) -> list[float]:
    """Every frame of the action, or as many as its keys, if those are closer."""
    action = animation.action
    curves = [[key.co.x for key in curve.keyframe_points] for curve in curves_of(animation)]
    times = [time for curve in curves for time in curve] or [0]
    first, last = action.frame_range if action.use_frame_range else (min(times), max(times))
    most_keys = max(sum(first <= time <= last for time in curve) for curve in curves)
    intervals = max(round(last - first), most_keys - 1, 1)
    return [first + (last - first) * step / intervals for step in range(intervals + 1)]


def assign(animation: Any, action: Any, slot: Any) -> None:
    """`slot` may be of another copy of the action, and is None where Blender has no slots."""
    animation.action = action
    if slot is not None:
        animation.action_slot = action.slots[slot.identifier]


@contextmanager
def playing_a_copy(animation: Any) -> Iterator[Any]:
    """The copy stays, unless the block fails."""
    original = animation.action
    slot = getattr(animation, "action_slot", None)
    copy = original.copy()
    copy.name = f"{original.name} planted"
    assign(animation, copy, slot)
    try:
        yield copy
    except Exception:
        assign(animation, original, slot)
        bpy.data.actions.remove(copy)
        raise
    # Blender does not save an action that nothing uses.
    original.use_fake_user = True


def basis_of(joints: list[Joint], index: int, pose: list[Matrix]) -> Matrix:
    """The keyed transform that gives a bone its place in `pose`."""
    joint = joints[index]
    to_armature = pose[0].inverted()
    above = {}
    if joint.parent:
        above = {"parent_matrix": to_armature @ pose[joint.parent]}
        above["parent_matrix_local"] = joint.bone.parent.bone.matrix_local
    bone = joint.bone.bone
    return bone.convert_local_to_pose(to_armature @ pose[index], bone.matrix_local, invert=True, **above)


def rotation_keys(owner: Any, bases: list[Matrix]) -> tuple[str, list[Any]]:
    """The property of its rotation mode, and values that never go the long way round."""
    mode = owner.rotation_mode
    if mode not in ("QUATERNION", "AXIS_ANGLE"):
        eulers = [owner.rotation_euler]
        for basis in bases:
            eulers.append(basis.to_quaternion().to_euler(mode, eulers[-1]))
        return "rotation_euler", eulers[1:]
    turns = [basis.to_quaternion() for basis in bases]
    for earlier, turn in zip(turns, turns[1:], strict=False):
        if earlier.dot(turn) < 0:
            turn.negate()
    if mode == "QUATERNION":
        return "rotation_quaternion", turns
    return "rotation_axis_angle", [(turn.angle, *turn.axis) for turn in turns]


def set_keys(curves: Any, owner: Any, name: str, frames: list[float], values: list[Any]) -> None:
    """Replaces the keys of a property within `frames`."""
    path = owner.path_from_id(name)
    for axis in range(len(values[0])):
        curve = curves.find(path, index=axis) or curves.new(path, index=axis)
        points = curve.keyframe_points
        for index in reversed(range(len(points))):
            if frames[0] - 0.01 < points[index].co.x < frames[-1] + 0.01:
                points.remove(points[index], fast=True)
        points.add(len(frames))
        for point, frame, value in zip(points[-len(frames) :], frames, values, strict=True):
            point.co = frame, value[axis]
            point.interpolation = "LINEAR"
        curve.update()
