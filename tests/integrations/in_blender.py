"""Installs the extension in the bpy module and uses it. Its arguments are the zip, a BVH, an FBX and a crawl."""

import importlib
import re
import subprocess
import sys
from pathlib import Path

import bpy
import numpy as np

EXTENSION, BVH, FBX, CRAWL = sys.argv[1:]


def load(path, **options):
    bpy.data.batch_remove([*bpy.data.objects, *bpy.data.actions])
    bpy.context.scene.render.fps = 30 if path == FBX else 24
    (bpy.ops.import_scene.fbx if path == FBX else bpy.ops.import_anim.bvh)(filepath=path, **options)
    armature = next(one for one in bpy.data.objects if one.type == "ARMATURE")
    bpy.context.view_layer.objects.active = armature
    return armature


def bone_named(armature, name):
    return next(bone for bone in armature.pose.bones if bone.name.endswith(name))


def paths_of(armature, *names):
    """At each frame of the clip, in the world."""
    places = []
    for frame in np.linspace(*armature.animation_data.action.frame_range, FRAMES):
        moment = frame * bpy.context.scene.render.frame_map_new / bpy.context.scene.render.frame_map_old
        bpy.context.scene.frame_set(int(moment), subframe=moment % 1)
        places.append([armature.matrix_world @ bone_named(armature, name).head for name in names])
    return np.array(places)


def support(armature):
    """How far the slower toe goes in a frame, as a share of how far the hips do. No labels are used."""
    steps = np.linalg.norm(np.diff(paths_of(armature, "LeftToeBase", "RightToeBase", "Hips"), axis=0), axis=2)
    return np.median(steps[:, :2].min(axis=1)) / steps[:, 2].mean()


def check_cleans(armature, what):
    original, before = armature.animation_data.action, support(armature)
    assert bpy.ops.anim.plant_feet() == {"FINISHED"}
    action, after = armature.animation_data.action, support(armature)
    print(f"{what}: the slower toe went at {before:.4f} of the hips' speed, and now at {after:.4f}")
    assert after < before / 10
    assert action != original
    assert {marker.name for marker in action.pose_markers} == {"left down", "left up", "right down", "right up"}
    toe = paths_of(armature, "LeftToeBase")[:, 0, 2]
    first, last = action.frame_range
    for marker in (marker for marker in action.pose_markers if marker.name == "left down"):
        soon = min(round((marker.frame - first) / (last - first) * (FRAMES - 1)) + 6, FRAMES - 1)
        assert toe[soon] - toe.min() < 0.1 * np.ptp(toe) or soon == FRAMES - 1
    markers = len(action.pose_markers)
    bpy.ops.anim.plant_feet()
    assert len(armature.animation_data.action.pose_markers) == markers
    armature.animation_data.action = original
    assert support(armature) == before


def check_report(armature, what):
    """The speeds that it reports fall as those in Blender do. Returns its warnings."""
    before = support(armature)
    outcome, warnings = plant.plant_feet(bpy.context.scene, armature, [])
    told = [float(speed) for speed in re.findall(r"at ([\d.]+)", outcome)]
    left = support(armature) / before
    print(f"{what}: {outcome}; {left:.3f} of the slide is left in Blender; {warnings}")
    assert abs(told[1] / told[0] - left) < 0.15
    return left, warnings


def refusal():
    actions = len(bpy.data.actions)
    try:
        bpy.ops.anim.plant_feet()
    except RuntimeError as error:
        assert len(bpy.data.actions) == actions
        return str(error)
    raise AssertionError("it was not refused")


FRAMES = int(Path(BVH).read_text().split("Frames:")[1].split()[0])
validator = next(Path(bpy.utils.system_resource("SCRIPTS")).rglob("blender_ext.py"))
subprocess.run([sys.executable, validator, "validate", EXTENSION], check=True)
bpy.ops.extensions.package_install_files(filepath=EXTENSION, repo="user_default", enable_on_install=True)
keys = importlib.import_module("bl_ext.user_default.footplant.keys")
plant = importlib.import_module("bl_ext.user_default.footplant.plant")

check_cleans(load(FBX), "FBX")
check_cleans(load(BVH, rotate_mode="QUATERNION"), "BVH in quaternions")
check_cleans(load(BVH, rotate_mode="YZX", use_fps_scale=True), "BVH in Euler angles, with keys between frames")

armature = load(BVH, rotate_mode="QUATERNION")
curves = keys.curves_of(armature.animation_data)
for bone in armature.pose.bones:
    turns = [curves.find(bone.path_from_id("rotation_quaternion"), index=axis) for axis in range(4)]
    frames = list(range(1, FRAMES + 1))
    values = [type(bone.rotation_quaternion)([curve.evaluate(frame) for curve in turns]) for frame in frames]
    bone.rotation_mode = "AXIS_ANGLE"
    keys.set_keys(curves, bone, "rotation_axis_angle", frames, [(turn.angle, *turn.axis) for turn in values])
armature.scale, armature.rotation_euler.z, armature.location = (0.01, 0.01, 0.01), 1, (3, 2, 1)
check_cleans(armature, "BVH in axes and angles, moved and scaled")

for old, new in [(100, 200), (100, 40)]:
    armature = load(BVH, rotate_mode="QUATERNION")
    render = bpy.context.scene.render
    render.fps, render.frame_map_old, render.frame_map_new = 30 * new // old, old, new
    check_cleans(armature, f"time stretched from {old} to {new}")
    render.frame_map_old = render.frame_map_new = 100

for scale in [(1, 1, 1.6), (1, 1.5, 1), (-1, 1, 1), (0.7, -1.2, 1), (1e-5,) * 3, (300,) * 3]:
    armature = load(BVH)
    armature.scale, armature.rotation_euler.z = scale, 0.5
    check_cleans(armature, f"scaled by {scale}")

armature = load(FBX)
armature.parent = bpy.data.objects.new("Holder", None)
bpy.context.scene.collection.objects.link(armature.parent)
armature.parent.scale, armature.rotation_euler.z = (2, 1, 1.3), 0.7
check_cleans(armature, "turned under a stretched parent")

for name, scale in [
    ("Hips", (1.1,) * 3),
    ("Hips", (1, 1.12, 1)),
    ("LeftUpLeg", (1, 1.1, 1)),
    ("LeftUpLeg", (1.15, 1, 1.15)),
]:
    armature = load(BVH)
    bone_named(armature, name).scale = scale
    left, warnings = check_report(armature, f"{name} scaled by {scale}")
    assert left < 0.1 or any("slide" in warning for warning in warnings)

# A modifier that adds to a curve is in the sampled pose, and is added once more to the keys that are made from it.
for speed in (0.15, 1.5, 4):
    armature = load(BVH)
    original = armature.animation_data.action
    curve = keys.curves_of(armature.animation_data).find(bone_named(armature, "Hips").path_from_id("location"))
    drift = curve.modifiers.new("GENERATOR")
    drift.use_additive, drift.coefficients = True, (0, speed)
    if speed < 2:
        left, warnings = check_report(armature, "with a modifier")
        assert any("still slide" in warning for warning in warnings)
    else:
        assert "would slide no less" in refusal()
        assert armature.animation_data.action == original and not original.use_fake_user

armature = load(BVH)
travel = np.ptp(paths_of(armature, "Hips"), axis=0).max()
bpy.ops.anim.plant_feet(root="remove")
assert np.ptp(paths_of(armature, "Hips"), axis=0).max() < 0.1 * travel

if bpy.app.version >= (4, 4):
    armature = load(BVH)
    animation = armature.animation_data
    slot = animation.action.slots.new("OBJECT", "second")
    bag = animation.action.layers[0].strips[0].channelbag(slot, ensure=True)
    for curve in list(keys.curves_of(animation)):
        copy = bag.fcurves.new(curve.data_path, index=curve.array_index)
        for key in curve.keyframe_points:
            copy.keyframe_points.insert(*key.co)
    animation.action_slot, before = slot, support(armature)
    bpy.ops.anim.plant_feet()
    assert animation.action_slot.name_display == "second"
    assert support(armature) < before / 10
    animation.action_slot = animation.action.slots[0]
    assert abs(support(armature) - before) < 1e-4

armature = load(BVH)
name, before = armature.animation_data.action.name, support(armature)
bpy.ops.ed.undo_push(message="Import")
bpy.ops.anim.plant_feet("EXEC_DEFAULT", True)
assert support(armature) < before / 10
bpy.ops.ed.undo()
armature = bpy.context.object
assert [action.name for action in bpy.data.actions] == [name]
assert support(armature) == before

bone_named(armature, "Head").constraints.new("LIMIT_ROTATION")
assert bpy.ops.anim.plant_feet() == {"FINISHED"}
bone_named(armature, "LeftLeg").constraints.new("IK").chain_count = 2
assert "bake the action first" in refusal()
armature.animation_data.action = None
assert "plays no action" in refusal()

FRAMES = int(Path(CRAWL).read_text().split("Frames:")[1].split()[0])
armature = load(CRAWL, rotate_mode="QUATERNION", update_scene_fps=True)


def hand_slide():
    """The wrist is down for over half of the time."""
    return np.quantile(np.linalg.norm(np.diff(paths_of(armature, "bone18")[:, 0, :2], axis=0), axis=1), 0.45)


before, original = hand_slide(), armature.animation_data.action
assert any(
    "set Limbs to All" in warning for warning in plant.plant_feet(bpy.context.scene, armature, ["--root=keep"])[1]
)
armature.animation_data.action = original
assert bpy.ops.anim.plant_feet(limbs="all") == {"FINISHED"}
assert hand_slide() < before / 20
print("all holds")
