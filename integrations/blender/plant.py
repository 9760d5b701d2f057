"""What "Plant feet" does: samples the pose, has it cleaned, and keys what changed into a copy of the action."""

from __future__ import annotations

import math
from typing import Any

from mathutils import Matrix

from . import bvh, keys, playback
from .program import Cleaned, Refusal, clean, measure

BAKE = "bake the action first, with Pose > Animation > Bake Action, Visual Keying and Clear Constraints"
REASONS = {
    "nothing_to_gain": "no foot sliding was found",
    "airborne": "it is in the air",
    "no_contacts": "no foot is ever planted",
    "would_harm": "more would harm the pose",
    "still_slides": "the feet still slide",
    "single_pose": "it is a single pose",
    "zero_strength": "the strength is zero",
}
# In place of the flags that a warning goes on to name.
WAYS_OUT = {"hands_slide": "; set Limbs to All to hold them"}
# Blender's matrices have single precision. In radians, and as a share of a leg.
UNSEEN = 1e-4
# By how much the feet may slide more in Blender than in the cleaned motion: in m/s, and as a share of what was gained.
UNSEEN_SLIDE = 0.005
LOST_SHARE = 0.05
NOT_AS_KEYED = (
    "Blender does not play the new keys as they were meant; look for curves that are muted or have modifiers, and "
    "for a scale that is uneven on a bone or is animated"
)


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
    played: playback.Played,
    after: list[list[Matrix]],
    leg_length: float,
) -> list[tuple[Any, str, list[Any]]]:
    """For each property that differs between the poses: its owner, its name and its new values."""
    joints, before, bases = played.joints, played.poses, played.bases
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


def in_words(take: Any, support: float | None) -> str:
    """`support` is that of the take as it now plays."""
    reason = REASONS.get(take.get("reason"), take.get("reason"))
    if take["outcome"] == "left":
        return f"The motion is as it was, since {reason}"
    if support is None or take["before"]["support"] is None:
        return "The motion is changed, and has no foot on the ground to measure"
    words = f"Planted feet slid at {100 * take['before']['support']:.1f} cm/s, and now at {100 * support:.1f}"
    return words + (f"; only partly cleaned, since {reason}" if take["outcome"] == "partly" else "")


def lost_share(take: Any, meant: float | None, played: float | None) -> float:
    """How much of the gain in `support` the keys lose: 0 if they play as meant, and 1 or more if they do no good."""
    if meant is None or played is None or played <= meant + UNSEEN_SLIDE:
        return 0
    return float((played - meant) / max((take["before"]["support"] or 0) - meant, UNSEEN_SLIDE))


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
    rate = playback.frames_a_second(scene)
    frame_time = (frames[1] - frames[0]) / rate
    played = playback.play(scene, armature, frames)
    text = bvh.write(played.joints, played.poses, frame_time)
    try:
        cleaned = clean(text, flags)
    except Refusal as refusal:
        raise Refusal(f"{refusal}; {BAKE}" if driven_bones(armature) else str(refusal)) from refusal

    legs = {name for take in cleaned.takes for foot in take["feet"] for name in foot["joints"].values()}
    after = bvh.moved(played.joints, played.poses, text, cleaned.bvh)
    changes = changes_of(armature, played, after, cleaned.takes[0]["leg_length"])
    refuse_if_driven(
        armature,
        {joint.bone.name for joint in played.joints[1:] if joint.name in legs}
        | {owner.name for owner, _, _ in changes if owner != armature},
    )
    try:
        with keys.playing_a_copy(animation) as action:
            for owner, name, values in changes:
                keys.set_keys(keys.curves_of(animation), owner, name, frames, values)
            keyed = playback.play(scene, armature, frames)
            meant, supports = (
                measure(one, cleaned) for one in (cleaned.bvh, bvh.write(keyed.joints, keyed.poses, frame_time))
            )
            lost = max(map(lost_share, cleaned.takes, meant, supports))
            if lost >= 1:
                raise Refusal(f"The feet would slide no less: {NOT_AS_KEYED}")
            mark_steps(action, cleaned, frames[0], rate)
    finally:
        scene.frame_set(scene.frame_current, subframe=scene.frame_subframe)
    outcome = ". ".join(map(in_words, cleaned.takes, supports))
    warnings = [
        warning["message"].split("; ")[0] + WAYS_OUT.get(warning["code"], "")
        for take in cleaned.takes
        for warning in take["warnings"]
    ]
    warnings += [f"The feet still slide: {NOT_AS_KEYED}"] if lost > LOST_SHARE else []
    return f'Made "{action.name}". {outcome}', list(dict.fromkeys(warnings))
