"""Small FBX scenes, each with one feature that real files have and the corpus lacks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from fbx_builder import scene as fbx
from fbx_builder.scene import (
    ROTATION,
    SCALING,
    TRANSLATION,
    Curve,
    CurveNode,
    Floats,
    Joint,
    Layer,
    Property,
    Scene,
    Take,
)

HIPS, THIGH, SHIN, FOOT, TOE = range(5)
EDITED = ("Hips", "LeftUpLeg", "LeftLeg", "LeftFoot")
FRAMES = 31

WEIGHTED = 0x3000000
BROKEN, CLAMP, NO_OVERSHOOT = 0x800, 0x1000, 0x6000


def waves(seed: int, seconds: Floats, size: float = 30, centre: Floats | float = 0) -> CurveNode:
    random = np.random.default_rng(seed)
    values = centre + size * np.sin(seconds[:, None] * random.uniform(2, 5, 3) + random.uniform(0, 6, 3))
    return CurveNode([Curve(seconds, channel) for channel in values.T], values[0])


def legs(fps: float = 30, start: float = 0, frames: int = FRAMES) -> Scene:
    """Hips and two legs, which move in every channel and have a linear key on every frame."""
    joints = [Joint("Hips", -1, {TRANSLATION: (0, 95, 0)})]
    for side, x in (("Left", 9), ("Right", -9)):
        bones = {"UpLeg": (x, -5, 0), "Leg": (0, -42, 1), "Foot": (0, -43, -1), "ToeBase": (0, -5, 14)}
        for name, offset in bones.items():
            joints.append(Joint(side + name, HIPS if name == "UpLeg" else len(joints) - 1, {TRANSLATION: offset}))
    for index, joint in enumerate(joints):
        joint.properties.update({"RotationActive": True, "InheritType": 1, "PreRotation": (10 * index, -20, 5)})
    seconds = start + np.arange(frames) / fps
    nodes = {(joint, ROTATION): waves(joint, seconds) for joint in range(len(joints))}
    nodes[HIPS, TRANSLATION] = waves(99, seconds, 20, np.array([0, 95, 0]))
    return Scene(joints, [Take("walk", seconds[0], seconds[-1], [Layer(nodes)])], fps)


def base_nodes(scene: Scene) -> dict[tuple[int, str], CurveNode]:
    return scene.takes[0].layers[0].nodes


def curves_of(scene: Scene) -> Iterator[Curve]:
    return (curve for node in base_nodes(scene).values() for curve in node.curves if curve is not None)


def spelled(version: int, binary: bool) -> Scene:
    scene = legs()
    scene.version, scene.binary = version, binary
    return scene


def with_properties(properties: dict[str, Property], joints: tuple[int, ...] = (HIPS, THIGH, SHIN, FOOT)) -> Scene:
    scene = legs()
    for joint in joints:
        scene.joints[joint].properties.update(properties)
    return scene


def pivots() -> Scene:
    offsets = ("RotationPivot", "RotationOffset", "ScalingPivot", "ScalingOffset")
    values = np.random.default_rng(1).uniform(-8, 8, (4, 3))
    return with_properties(
        {**dict(zip(offsets, values, strict=True)), SCALING: (1.1, 1.1, 1.1), "PostRotation": (15, 25, -35)}
    )


def template_defaults() -> Scene:
    scene = legs()
    scene.joint_template = {"RotationActive": True, "RotationOrder": 3, "PostRotation": (5, 10, 15)}
    for joint in scene.joints[:FOOT]:
        del joint.properties["RotationActive"]
    return scene


def limited(part: str, low: tuple[float, ...], high: tuple[float, ...], joint: int) -> Scene:
    flags: dict[str, Property] = {f"{part}{side}{axis}": True for side in ("Min", "Max") for axis in "XYZ"}
    return with_properties({**flags, f"{part}Active": True, f"{part}Min": low, f"{part}Max": high}, (joint,))


def sparse(flags: list[int], data: tuple[float, float] = (0, 0)) -> Scene:
    """Keys at uneven times, each with one of `flags`, and with numbers in the range `data` as its attributes."""
    scene = legs()
    random = np.random.default_rng(2)
    for curve in curves_of(scene):
        keys = np.array([0, *sorted(random.choice(np.arange(1, FRAMES - 1), 5, replace=False)), FRAMES - 1])
        values = np.asarray(curve.values)[keys] + random.uniform(-5, 5, len(keys))
        values[3] = values[2] if random.random() < 1 / 3 else values[3]
        curve.seconds, curve.values, curve.flags = keys / scene.fps, values, random.choice(flags, len(keys))
        curve.data = random.uniform(*data, (len(keys), 4)).astype(np.float32)
        curve.data[:, 3] = 0
        if fbx.TCB not in flags:
            weights = random.integers(500, 9000, (len(keys), 2)).astype(np.uint16)
            curve.data[:, 2] = weights.view(np.float32)[:, 0]
    return scene


def ascii_tangents(version: int) -> Scene:
    """Whole numbers as slopes: curves of old versions spell them as they are, and newer ones as bit patterns."""
    scene = sparse([fbx.USER | BROKEN | WEIGHTED], (-100, 100))
    scene.version, scene.binary = 7100, False
    for curve in curves_of(scene):
        curve.version = version
        assert curve.data is not None
        curve.data[:, :2] = curve.data[:, :2].round()
    return scene


def extrapolated(letter: str, repeats: int = -1) -> Scene:
    scene = legs()
    for joint in (THIGH, SHIN):
        base_nodes(scene)[joint, ROTATION] = node = waves(joint, np.arange(13, 18) / scene.fps)
        for curve in filter(None, node.curves):
            curve.before, curve.after, curve.repeats = letter, letter, repeats
    return scene


def declared(start: float, stop: float) -> Scene:
    scene = legs()
    scene.takes[0].start, scene.takes[0].stop = start, stop
    return scene


def labelled(header_fps: float, key_fps: float) -> Scene:
    scene = legs(key_fps, frames=round(key_fps) + 1)
    scene.fps = header_fps
    return scene


def missing_curves() -> Scene:
    scene = with_properties({ROTATION: (11, 22, 33)})
    nodes = base_nodes(scene)
    del nodes[HIPS, TRANSLATION], nodes[FOOT, ROTATION]
    nodes[THIGH, ROTATION] = CurveNode([nodes[THIGH, ROTATION].curves[0], None, fbx.DANGLING], (1, 2, 3))
    nodes[SHIN, ROTATION] = CurveNode([Curve([0.5], [20]), nodes[SHIN, ROTATION].curves[1], None], (4, 5, 6))
    nodes[TOE, ROTATION] = CurveNode([], (7, 8, 9))
    return scene


def empty_curve() -> Scene:
    scene = with_properties({ROTATION: (11, 22, 33)})
    nodes = base_nodes(scene)
    nodes[THIGH, ROTATION] = CurveNode([*nodes[THIGH, ROTATION].curves[:2], Curve([], [])], (1, 2, 3))
    return scene


def shared_curves() -> Scene:
    scene = legs()
    nodes = base_nodes(scene)
    nodes[THIGH + 4, ROTATION] = CurveNode(nodes[THIGH, ROTATION].curves)
    nodes[SHIN, ROTATION] = CurveNode([nodes[SHIN, ROTATION].curves[0]] * 3)
    scene.takes.append(Take("again", 0, 1, [Layer({key: CurveNode(node.curves) for key, node in nodes.items()})]))
    return scene


def shared_curve_node() -> Scene:
    scene = legs()
    base_nodes(scene)[THIGH + 4, ROTATION] = base_nodes(scene)[THIGH, ROTATION]
    return scene


def curve_node_in_two_takes() -> Scene:
    scene = legs()
    scene.takes.append(Take("again", 0, 1, [Layer(dict(base_nodes(scene)))]))
    return scene


def layered(properties: dict[str, Property], fading: bool = False, base: dict[str, Property] | None = None) -> Scene:
    scene = with_properties({ROTATION: (11, 22, 33)})
    seconds = np.arange(FRAMES) / scene.fps
    nodes = {(joint, ROTATION): waves(joint + 50, seconds, 15) for joint in (HIPS, THIGH, FOOT)}
    nodes[HIPS, TRANSLATION] = waves(60, seconds, 5)
    nodes[THIGH, SCALING] = CurveNode([Curve([0, 1], [1.1, 1.3])] * 3, (1, 1, 1))
    base_nodes(scene)[THIGH, SCALING] = CurveNode([Curve([0, 1], [0.9, 0.8])] * 3, (1, 1, 1))
    del base_nodes(scene)[FOOT, ROTATION]
    scene.takes[0].layers[0].properties = base or {}
    scene.takes[0].layers += [Layer(), Layer(nodes, properties, Curve([0, 1], [10, 80]) if fading else None)]
    return scene


def empty_base() -> Scene:
    scene = legs()
    scene.takes[0].layers[0].properties["Weight"] = 50.0
    scene.takes[0].layers.insert(0, Layer())
    return scene


def quaternion_interpolation() -> Scene:
    scene = sparse([fbx.LINEAR])
    for joint in scene.joints:
        joint.properties["QuaternionInterpolate"] = 2
    return scene


def duplicate_names() -> Scene:
    scene = legs()
    for joint in scene.joints[SHIN + 4 :]:
        joint.name = joint.name.replace("Right", "Left")
    return scene


def wrapped_angles() -> Scene:
    """Stepped keys hide that the angles wrap round, and that the hips pass through gimbal lock."""
    scene = legs()
    seconds = np.arange(FRAMES) / scene.fps
    sweep = np.linspace(100, 260, FRAMES)
    steps = [Curve(seconds, values, fbx.STEP) for values in ((sweep + 180) % 360 - 180, sweep - 90, 0 * sweep)]
    base_nodes(scene)[THIGH, ROTATION] = CurveNode([steps[0], steps[2], steps[2]])
    base_nodes(scene)[HIPS, ROTATION] = CurveNode([steps[2], steps[1], steps[2]])
    return scene


def scaled(inherit: int, scale: tuple[float, float, float]) -> Scene:
    scene = with_properties({"InheritType": inherit}, tuple(range(9)))
    scene.joints[HIPS].properties[SCALING] = scene.joints[SHIN].properties[SCALING] = scale
    return scene


CASES: dict[str, Callable[[], Scene]] = {
    **{f"binary_{version}": partial(spelled, version, True) for version in (7100, 7200, 7300, 7400, 7500, 7700)},
    **{f"ascii_{version}": partial(spelled, version, False) for version in (7100, 7400, 7700)},
    **{f"order_{order}": partial(with_properties, {"RotationOrder": order}) for order in range(1, 7)},
    "post_rotation": partial(with_properties, {"PostRotation": (15, 25, -35), "RotationOrder": 4}),
    "pivots": pivots,
    "rotation_inactive": partial(with_properties, {"RotationActive": False, "RotationOrder": 2}),
    "space_for_limits_only": partial(with_properties, {"RotationSpaceForLimitOnly": True, "RotationOrder": 2}),
    "template_defaults": template_defaults,
    "hinge": partial(limited, "Rotation", (10, -170, 20), (10, 170, 20), SHIN),
    "rotation_limits": partial(limited, "Rotation", (-10, -15, -20), (10, 15, 20), TOE),
    "translation_limits": partial(limited, "Translation", (1, -3, 0), (2, 0, 9), TOE),
    "scale_100": partial(with_properties, {SCALING: (100, 100, 100)}, (FOOT,)),
    "mirrored": partial(scaled, 1, (-1, -1, -1)),
    "mirrored_in_x": partial(scaled, 1, (-1, 1, 1)),
    "uneven_scale": partial(scaled, 1, (1.2, 0.9, 1.1)),
    "linear_keys": partial(sparse, [fbx.LINEAR]),
    "stepped_keys": partial(sparse, [fbx.STEP, fbx.STEP_NEXT]),
    "auto_keys": partial(sparse, [fbx.AUTO]),
    "biased_keys": partial(sparse, [fbx.AUTO], (-100, 100)),
    "broken_auto_keys": partial(sparse, [fbx.AUTO | BROKEN], (-100, 100)),
    "clamped_keys": partial(sparse, [fbx.AUTO | CLAMP]),
    "mixamo_keys": partial(sparse, [fbx.MIXAMO], (-100, 100)),
    "no_overshoot_keys": partial(sparse, [fbx.AUTO | NO_OVERSHOOT]),
    "user_keys": partial(sparse, [fbx.USER, fbx.USER | BROKEN], (-100, 100)),
    "weighted_keys": partial(sparse, [fbx.USER | BROKEN | WEIGHTED, fbx.USER | 0x1000000], (-100, 100)),
    "weighted_auto_keys": partial(sparse, [fbx.AUTO | WEIGHTED, fbx.AUTO | NO_OVERSHOOT | WEIGHTED]),
    **{f"tangents_in_ascii_{version}": partial(ascii_tangents, version) for version in (4007, 4008)},
    "tcb_keys": partial(sparse, [fbx.TCB], (-0.8, 0.8)),
    "mixed_keys": partial(sparse, [fbx.LINEAR, fbx.STEP, fbx.AUTO, fbx.USER, fbx.MIXAMO], (-50, 50)),
    "mixed_unbiased_keys": partial(
        sparse, [fbx.LINEAR, 0x6104, fbx.STEP, fbx.AUTO, fbx.AUTO | NO_OVERSHOOT, fbx.MIXAMO]
    ),
    "reduced_mixamo_keys": partial(sparse, [fbx.MIXAMO]),
    "tcb_and_linear_keys": partial(sparse, [fbx.TCB, fbx.LINEAR, fbx.STEP], (-0.8, 0.8)),
    **{f"extrapolation_{letter}": partial(extrapolated, letter) for letter in "RAMK"},
    "counted_repeats": partial(extrapolated, "A", 2),
    "counted_plain_repeats": partial(extrapolated, "R", 2),
    "stale_range": partial(declared, 0.2, 0.5),
    "range_elsewhere": partial(declared, 5, 6),
    "late_start": partial(legs, 30, 100),
    "negative_start": partial(legs, 30, -0.5),
    "off_grid": partial(legs, 30, 1 / 60),
    **{f"fps_{fps}": partial(legs, fps, 0, 61) for fps in (24, 25, 72, 96, 120, 37.5)},
    "keys_denser_than_header": partial(labelled, 30, 60),
    "keys_off_header_rate": partial(labelled, 30, 24),
    "missing_curves": missing_curves,
    "empty_curve": empty_curve,
    "shared_curves": shared_curves,
    "shared_curve_node": shared_curve_node,
    "curve_node_in_two_takes": curve_node_in_two_takes,
    "duplicate_names": duplicate_names,
    "wrapped_angles": wrapped_angles,
    "additive_layer": partial(layered, {}),
    "additive_layer_by_channel": partial(layered, {"RotationAccumulationMode": 1, "ScaleAccumulationMode": 1}),
    "half_additive_layer": partial(layered, {"Weight": 50.0}),
    "fading_layer": partial(layered, {"RotationAccumulationMode": 1}, True),
    "override_layer": partial(layered, {"BlendMode": 1}),
    "half_override_layer": partial(layered, {"BlendMode": 1, "Weight": 40.0}),
    "half_pass_through_layer": partial(layered, {"BlendMode": 2, "Weight": 40.0}),
    "pass_through_by_channel": partial(layered, {"BlendMode": 2, "RotationAccumulationMode": 1}, True),
    "muted_layer": partial(layered, {"Mute": True}),
    "solo_layer": partial(layered, {"Solo": True}),
    "muted_base": partial(layered, {}, False, {"Mute": True}),
    "half_base": partial(layered, {}, False, {"Weight": 50.0}),
    "empty_base": empty_base,
    "quaternion_interpolation": quaternion_interpolation,
    "even_scale_along_own_axes": partial(scaled, 0, (1.2, 1.2, 1.2)),
    "unit_scale_not_inherited": partial(scaled, 2, (1, 1, 1)),
}
