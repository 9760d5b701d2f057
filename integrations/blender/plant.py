"""What "Plant feet" does: samples the pose, has it cleaned, and keys what changed into a copy of the action."""

from __future__ import annotations

import math
from typing import Any

from mathutils import Matrix

from . import bvh, keys
from .program import Cleaned, Refusal, clean

BAKE = "bake the action first, with Pose > Animation > Bake Action, Visual Keying and Clear Constraints"
REASONS = {
    "nothing_to_gain": "its feet do not slide",
    "airborne": "it is in the air",
    "no_contacts": "no foot is ever planted",
    "would_harm": "more would harm the pose",
    "still_slides": "the feet still slide",
    "single_pose": "it is a single pose",
    "zero_strength": "the strength is zero",
}
# Blender's matrices have single precision. In radians, and as a share of a leg.
UNSEEN = 1e-4


def sample(scene: Any, armature: Any, frames: list[float]) -> tuple[list[bvh.Joint], list[list[Matrix]], list[Matrix]]:
    """The joints, their matrices in the world at each frame, and the object's keyed transforms."""
    now = scene.frame_current, scene.frame_subframe
    joints: list[bvh.Joint] = []
    poses, bases = [], []
    for frame in frames:
        scene.frame_set(math.floor(frame), subframe=frame % 1)
        world = armature.matrix_world.copy()
        joints = joints or bvh.joints_of(armature, world)
        poses.append([world] + [world @ joint.bone.matrix for joint in joints[1:]])
        bases.append(armature.matrix_basis.copy())
    scene.frame_set(now[0], subframe=now[1])
    return joints, poses, bases


def driven_bones(armature: Any) -> set[str]:
    """Those whose keys do not have the last word."""
    driven = set()
    paths = {driver.data_path for driver in armature.animation_data.drivers if not driver.mute}
    properties = ("location", "rotation_euler", "rotation_quaternion", "rotation_axis_angle")
    for bone in armature.pose.bones:
        if any(bone.path_from_id(name) in paths for name in properties):
            driven.add(bone.name)
        for constraint in bone.constraints:
            is_keyed = keys.curves_of(armature.animation_data).find(constraint.path_from_id("influence"))
            if constraint.enabled and (constraint.influence > 0 or is_keyed):
                chain = [bone, *bone.parent_recursive][: getattr(constraint, "chain_count", 1) or None]
                driven.update(link.name for link in chain)
    return driven


def refuse_if_driven(armature: Any, names: set[str]) -> None:
    if driven := driven_bones(armature) & names:
        raise Refusal(f'Constraints or drivers move "{min(driven)}"; {BAKE}')


def changes_of(
    armature: Any,
    joints: list[bvh.Joint],
    before: list[list[Matrix]],
    after: list[list[Matrix]],
    bases: list[Matrix],
    leg_length: float,
) -> list[tuple[Any, str, list[Any]]]:
    """For each property that differs between the poses: its owner, its name and its new values."""
    changes = []
    for index, joint in enumerate(joints):
        if joint.bone is None:
            old = bases
            new = [basis @ was[0].inverted() @ now[0] for basis, was, now in zip(bases, before, after, strict=True)]
        else:
            old, new = ([keys.basis_of(joints, index, pose) for pose in poses] for poses in (before, after))
        owner = joint.bone or armature
        pairs = list(zip(old, new, strict=True))
        unit = max(joint.rest.to_scale()) / (max(bases[0].to_scale()) if joint.bone is None else 1)
        if any((one.translation - other.translation).length * unit > UNSEEN * leg_length for one, other in pairs):
            changes.append((owner, "location", [basis.translation for basis in new]))
        turns = (one.to_quaternion().rotation_difference(other.to_quaternion()) for one, other in pairs)
        if any(2 * math.hypot(turn.x, turn.y, turn.z) > UNSEEN for turn in turns):
            changes.append((owner, *keys.rotation_keys(owner, new)))
    return changes


def mark_steps(action: Any, cleaned: Cleaned, first: float, frames_a_second: float) -> None:
    feet = {foot["name"] for take in cleaned.takes for foot in take["feet"]}
    ours = {f"{foot} {kind}" for foot in feet for kind in ("down", "up")}
    for marker in reversed(action.pose_markers):
        if marker.name in ours:
            action.pose_markers.remove(marker)
    for event in (event for take in cleaned.events for event in take["events"]):
        marker = action.pose_markers.new(f"{event['foot']} {event['kind']}")
        marker.frame = round(first + event["time"] * frames_a_second)


def in_words(take: Any) -> str:
    reason = REASONS.get(take.get("reason"), take.get("reason"))
    if take["outcome"] == "left":
        return f"The motion is as it was, since {reason}"
    before, after = (f"{100 * take[when]['slide']:.1f}" for when in ("before", "after"))
    words = f"Planted feet slid at {before} cm/s, and now at {after}"
    return words + (f"; only partly cleaned, since {reason}" if take["outcome"] == "partly" else "")


def plant_feet(scene: Any, armature: Any, flags: list[str]) -> tuple[str, list[str]]:
    """Returns the outcome and the warnings. A refusal leaves the scene as it was."""
    animation = armature.animation_data
    if not keys.curves_of(animation):
        raise Refusal(f'"{armature.name}" plays no action; choose one in the Action Editor')
    if animation.use_tweak_mode or animation.action_blend_type != "REPLACE" or animation.action_influence < 1:
        raise Refusal(f"The action is mixed or retimed in the NLA; leave Tweak Mode, or {BAKE}")
    if armature.data.pose_position == "REST":
        raise Refusal("The armature is in its Rest Position; switch it to Pose Position")
    frames = keys.frames_of(animation)
    joints, poses, bases = sample(scene, armature, frames)
    rate = scene.render.fps / scene.render.fps_base
    text = bvh.write(joints, poses, (frames[1] - frames[0]) / rate)
    try:
        cleaned = clean(text, flags)
    except Refusal as refusal:
        raise Refusal(f"{refusal}; {BAKE}" if driven_bones(armature) else str(refusal)) from refusal

    legs = {name for take in cleaned.takes for foot in take["feet"] for name in foot["joints"].values()}
    after = bvh.moved(joints, poses, text, cleaned.bvh)
    changes = changes_of(armature, joints, poses, after, bases, cleaned.takes[0]["leg_length"])
    refuse_if_driven(
        armature,
        {joint.bone.name for joint in joints[1:] if joint.name in legs}
        | {owner.name for owner, _, _ in changes if owner != armature},
    )
    action = keys.play_a_copy(animation)
    for owner, name, values in changes:
        keys.set_keys(keys.curves_of(animation), owner, name, frames, values)
    mark_steps(action, cleaned, frames[0], rate)
    scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    outcome = ". ".join(map(in_words, cleaned.takes))
    warnings = [warning["message"].split("; ")[0] for take in cleaned.takes for warning in take["warnings"]]
    return f'Made "{action.name}". {outcome}', list(dict.fromkeys(warnings))
