"""Turns motion into a scene with the habits of Mixamo's files."""

from __future__ import annotations

import warnings
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from .bvh import Motion
from .scene import (
    DANGLING,
    MIXAMO,
    ROTATION,
    SCALING,
    TRANSLATION,
    Curve,
    CurveNode,
    Floats,
    Joint,
    Layer,
    Scene,
    Skin,
    Take,
)

STILL = 1e-6
"""A channel that moves less than this gets one key."""


@dataclass(frozen=True)
class Style:
    scale: float = 1.0
    """Centimetres in a unit of the motion."""
    step: int = 1
    """Keeps every so many frames, and divides the rate by as much."""
    tolerance: float = 0.0
    """Drops the keys that lie within this many degrees or centimetres of a line between the others."""
    vertices: int = 0
    """About how many the skin has. Zero for no skin."""
    takes: int = 1
    repeat: int = 1
    """Plays the motion this many times, forward and back in turn."""
    unused_curves: int = 150


def _bone_frames(motion: Motion) -> Floats:
    """For each joint, a frame in the rest pose whose Y points at its only child."""
    frames = np.tile(np.eye(3), (len(motion.names), 1, 1))
    for joint, parent in enumerate(motion.parents[1:], 1):
        children = [child for child, other in enumerate(motion.parents) if other == joint]
        frames[joint] = frames[parent]
        if len(children) == 1 and (length := np.linalg.norm(motion.offsets[children[0]])) > 0:
            along = motion.offsets[children[0]] / length
            across = np.eye(3)[0 if abs(along[0]) < np.sqrt(0.5) else 2]
            normal = np.cross(across, along) / np.linalg.norm(np.cross(across, along))
            frames[joint] = np.column_stack([np.cross(along, normal), along, normal])
    return frames


def euler_angles(matrices: Floats) -> Floats:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # In gimbal lock any of the solutions will do.
        return np.array(Rotation.from_matrix(matrices).as_euler("xyz", degrees=True))


def _kept_keys(values: Floats, tolerance: float) -> list[int]:
    """By Douglas and Peucker's method."""
    kept = {0, len(values) - 1}
    spans = [(0, len(values) - 1)]
    while spans:
        first, last = spans.pop()
        errors = np.abs(values[first : last + 1] - np.linspace(values[first], values[last], last - first + 1))
        if errors.max() > tolerance:
            worst = first + int(errors.argmax())
            kept.add(worst)
            spans += [(first, worst), (worst, last)]
    return sorted(kept)


def _curve_node(values: Floats, fps: float, tolerance: float) -> CurveNode:
    curves = []
    for channel in values.T:
        keys = np.array(_kept_keys(channel, tolerance)) if tolerance > 0 else np.arange(len(channel))
        keys = keys[:1] if np.ptp(channel) < STILL else keys
        curves.append(Curve(keys / fps, channel[keys], MIXAMO))
    return CurveNode(curves, values[0])


def _skin(motion: Motion, frames: Floats, style: Style) -> Skin:
    """Triangles strewn about each joint."""
    matrices = np.tile(np.eye(4), (len(frames), 1, 1))
    matrices[:, :3, :3] = frames
    for joint, parent in enumerate(motion.parents):
        matrices[joint, :3, 3] = motion.offsets[joint] * style.scale + (matrices[parent, :3, 3] if joint else 0)
    count = 3 * max(1, style.vertices // (3 * len(frames)))
    return Skin(matrices[:, None, :3, 3] + np.random.default_rng(0).normal(0, 2, (len(frames), count, 3)), matrices)


def _joints(motion: Motion, frames: Floats, style: Style) -> list[Joint]:
    joints = []
    for index, (name, parent) in enumerate(zip(motion.names, motion.parents, strict=True)):
        to_parent = frames[parent].T if index else np.eye(3)
        joint = Joint(f"mixamorig:{name}", parent, {"RotationActive": True, "InheritType": 1})
        joint.properties["PreRotation"] = euler_angles(to_parent @ frames[index])
        joint.properties[TRANSLATION] = to_parent @ motion.offsets[index] * style.scale
        if style.vertices:
            joint.properties.update({"InheritType": 2, SCALING: (1 + 1e-15, 1 - 1e-15, 1)})
        joints.append(joint)
    return joints


def mixamo_scene(motion: Motion, style: Style) -> Scene:
    fps = motion.fps / style.step
    forward = np.arange(0, len(motion.root_path), style.step)
    order = np.concatenate([forward[:1], *(forward[:: (-1) ** turn][1:] for turn in range(style.repeat))])
    duration = (len(order) - 1) / fps
    frames = _bone_frames(motion)
    channels = {(0, TRANSLATION): motion.root_path[order] * style.scale}
    for joint in sorted(set(motion.parents) - {-1}):
        angles = euler_angles(frames[joint].T @ motion.rotations[joint, order] @ frames[joint])
        channels[joint, ROTATION] = np.unwrap(angles, period=360, axis=0)

    scene = Scene(_joints(motion, frames, style), [], fps)
    scene.unused_curves = [Curve([0], [0], MIXAMO) for _ in range(style.unused_curves)]
    for take in range(style.takes):
        layer = Layer({target: _curve_node(values, fps, style.tolerance) for target, values in channels.items()})
        if style.vertices:
            layer.nodes[0, SCALING] = CurveNode([DANGLING] * 3, (1, 1, 1))
        scene.takes.append(Take(f"mixamo.com.{take:03}" if take else "mixamo.com", 0, duration, [layer]))
    if style.vertices:
        scene.skin = _skin(motion, frames, style)
        scene.takes.insert(0, Take("Take 001", 0, duration, [Layer()]))
    return scene
