"""A scene of joints and takes, and the records that stand for it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .records import KEY_VERSION, Letter, Long, Name, Record, Value, to_ascii, to_binary

Floats = NDArray[np.float64]
Property = int | float | Sequence[float] | Floats

SECOND = 46186158000
TRANSLATION, ROTATION, SCALING = "Lcl Translation", "Lcl Rotation", "Lcl Scaling"
LINEAR, STEP, STEP_NEXT, AUTO, TCB, USER, MIXAMO = 0x104, 0x2, 0x102, 0x108, 0x208, 0x408, 0x2108
TIME_MODES = {120: 1, 100: 2, 60: 3, 50: 4, 48: 5, 30: 6, 25: 10, 24: 11, 96: 15, 72: 16}
CUSTOM_TIME_MODE = 14
ENUM_ENDINGS = ("Order", "Type", "Mode", "Interpolate")


@dataclass(eq=False)
class Curve:
    """One that is used twice is written once, and shared."""

    seconds: ArrayLike
    values: ArrayLike
    flags: ArrayLike = LINEAR
    """One for all keys, or one for each."""
    data: NDArray[np.float32] | None = None
    """Four floats for each key."""
    before: str = ""
    """The letter of an extrapolation, as is `after`."""
    after: str = ""
    repeats: int = -1
    version: int = KEY_VERSION


DANGLING = Curve([], [])
"""Stands for a connection to a curve that does not exist."""


@dataclass(eq=False)
class CurveNode:
    """One that is used twice is written once, and shared."""

    curves: Sequence[Curve | None]
    defaults: Sequence[float] | Floats = (0.0, 0.0, 0.0)


@dataclass
class Layer:
    nodes: dict[tuple[int, str], CurveNode] = field(default_factory=dict)
    """By joint and property."""
    properties: dict[str, Property] = field(default_factory=dict)
    weight: Curve | None = None


@dataclass
class Take:
    name: str
    start: float
    stop: float
    layers: list[Layer]


@dataclass
class Joint:
    name: str
    parent: int = -1
    properties: dict[str, Property] = field(default_factory=dict)


@dataclass
class Skin:
    """A mesh with as many triangles on each joint, and the world matrices that it was bound at."""

    vertices: Floats
    """Joints x vertices x 3."""
    bind_matrices: Floats


@dataclass
class Scene:
    """In centimetres, with Y up."""

    joints: list[Joint]
    takes: list[Take]
    fps: float = 30
    skin: Skin | None = None
    unused_curves: list[Curve] = field(default_factory=list)
    joint_template: dict[str, Property] = field(default_factory=dict)
    version: int = 7700
    binary: bool = True

    def to_bytes(self) -> bytes:
        return (to_binary if self.binary else to_ascii)(_SceneWriter(self).records(), self.version)


def _ticks(seconds: float) -> Long:
    return Long(round(seconds * SECOND))


def _property(name: str, value: Property) -> Record:
    if isinstance(value, Long):
        return Record("P", [name, "KTime", "Time", "", value])
    if isinstance(value, bool):
        return Record("P", [name, "bool", "", "", int(value)])
    if isinstance(value, int):
        kind = ["enum", ""] if name.endswith(ENUM_ENDINGS) else ["int", "Integer"]
        return Record("P", [name, *kind, "", value])
    if isinstance(value, float):
        animatable = name.startswith("d|") or name == "Weight"
        return Record("P", [name, "Number", "", "A", value] if animatable else [name, "double", "Number", "", value])
    types = [name, "", "A"] if name.startswith("Lcl ") else ["Vector3D", "Vector", ""]
    return Record("P", [name, *types, *map(float, value)])


def _properties(properties: Mapping[str, Property]) -> Record:
    return Record("Properties70", [], [_property(name, value) for name, value in properties.items()])


def _key_records(curve: Curve) -> list[Record]:
    ticks = np.round(np.asarray(curve.seconds, float) * SECOND).astype(np.int64)
    runs = ticks.size if curve.data is not None or np.ndim(curve.flags) else min(ticks.size, 1)
    records = [
        Record("Default", [0.0]),
        Record("KeyVer", [curve.version]),
        Record("KeyTime", [ticks]),
        Record("KeyValueFloat", [np.asarray(curve.values, np.float32)]),
        Record("KeyAttrFlags", [np.full(runs, curve.flags, np.int32)]),
        Record("KeyAttrDataFloat", [np.zeros(4 * runs, np.float32) if curve.data is None else curve.data.ravel()]),
        Record("KeyAttrRefCount", [np.full(runs, ticks.size // max(runs, 1), np.int32)]),
    ]
    for name, letter in (("Pre-Extrapolation", curve.before), ("Post-Extrapolation", curve.after)):
        if letter:
            records.append(Record(name, [], [Record("Type", [Letter(letter)]), Record("Repetition", [curve.repeats])]))
    return records


class _SceneWriter:
    FIRST_ID = 2_000_000_000_000

    def __init__(self, scene: Scene) -> None:
        self.scene = scene
        self.objects: list[Record] = []
        self.connections: list[Record] = []
        self.shared: dict[Curve | CurveNode, int] = {}
        self.linked: set[tuple[int, int, str]] = set()
        self.joint_ids: list[int] = []

    def add(self, record_type: str, name: Name, subtype: str, children: list[Record]) -> int:
        identity = Long(self.FIRST_ID + 16 * len(self.objects))
        self.objects.append(Record(record_type, [identity, name, subtype], children))
        return identity

    def connect(self, source: int, target: int, name: str = "") -> None:
        if (source, target, name) not in self.linked:
            self.linked.add((source, target, name))
            ends: list[Value] = [Long(source), Long(target)]
            self.connections.append(Record("C", ["OP", *ends, name] if name else ["OO", *ends]))

    def add_model(self, name: str, subtype: str, properties: Mapping[str, Property]) -> int:
        children = [Record("Version", [232]), _properties({**properties, "DefaultAttributeIndex": 0})]
        return self.add("Model", Name(name, "Model"), subtype, children)

    def add_joint(self, joint: Joint) -> None:
        model = self.add_model(joint.name, "LimbNode", joint.properties)
        self.connect(model, self.joint_ids[joint.parent] if joint.parent >= 0 else 0)
        bone = self.add("NodeAttribute", Name("", "NodeAttribute"), "LimbNode", [Record("TypeFlags", ["Skeleton"])])
        self.connect(bone, model)
        self.joint_ids.append(model)

    def add_curve(self, curve: Curve) -> int:
        if curve is DANGLING:
            return self.FIRST_ID + 16 * len(self.objects) + 1
        if curve not in self.shared:
            self.shared[curve] = self.add("AnimationCurve", Name("", "AnimCurve"), "", _key_records(curve))
        return self.shared[curve]

    def add_curve_node(self, node: CurveNode, name: str, channels: Sequence[str] = "XYZ") -> int:
        if node not in self.shared:
            defaults = {f"d|{channel}": float(value) for channel, value in zip(channels, node.defaults, strict=False)}
            self.shared[node] = self.add("AnimationCurveNode", Name(name, "AnimCurveNode"), "", [_properties(defaults)])
            for channel, curve in zip(channels, node.curves, strict=False):
                if curve is not None:
                    self.connect(self.add_curve(curve), self.shared[node], f"d|{channel}")
        return self.shared[node]

    def add_take(self, take: Take) -> None:
        span = {"LocalStart": _ticks(take.start), "LocalStop": _ticks(take.stop)}
        stack = self.add("AnimationStack", Name(take.name, "AnimStack"), "", [_properties(span)])
        for index, layer in enumerate(take.layers):
            added = self.add("AnimationLayer", Name(f"Layer{index}", "AnimLayer"), "", [_properties(layer.properties)])
            self.connect(added, stack)
            for (joint, name), node in layer.nodes.items():
                curve_node = self.add_curve_node(node, name.removeprefix("Lcl ")[0])
                self.connect(curve_node, added)
                self.connect(curve_node, self.joint_ids[joint], name)
            if layer.weight is not None:
                curve_node = self.add_curve_node(CurveNode([layer.weight], [100]), "Weight", ["Weight"])
                self.connect(curve_node, added)
                self.connect(curve_node, added, "Weight")

    def add_skin(self, skin: Skin) -> None:
        corners = np.arange(skin.vertices.size // 3, dtype=np.int32).reshape(len(skin.vertices), -1)
        polygons = corners.reshape(-1, 3).copy()
        polygons[:, 2] = ~polygons[:, 2]
        shape = [Record("Vertices", [skin.vertices.ravel()]), Record("PolygonVertexIndex", [polygons.ravel()])]
        model = self.add_model("Body", "Mesh", {})
        geometry = self.add("Geometry", Name("Body", "Geometry"), "Mesh", [*shape, Record("GeometryVersion", [124])])
        deformer = self.add("Deformer", Name("", "Deformer"), "Skin", [Record("Version", [101])])
        for source, target in ((model, 0), (geometry, model), (deformer, geometry)):
            self.connect(source, target)
        for joint, indices, matrix in zip(self.joint_ids, corners, skin.bind_matrices, strict=True):
            binding = [
                Record("Version", [100]),
                Record("Indexes", [indices]),
                Record("Weights", [np.ones(len(indices))]),
                Record("Transform", [np.linalg.inv(matrix).T.ravel()]),
                Record("TransformLink", [matrix.T.ravel()]),
            ]
            cluster = self.add("Deformer", Name("", "SubDeformer"), "Cluster", binding)
            self.connect(cluster, deformer)
            self.connect(joint, cluster)

    def definitions(self) -> Record:
        types = []
        for name, count in Counter(record.name for record in self.objects).items():
            children = [Record("Count", [count])]
            if name == "Model":
                children.append(Record("PropertyTemplate", ["FbxNode"], [_properties(self.scene.joint_template)]))
            types.append(Record("ObjectType", [name], children))
        return Record("Definitions", [], [Record("Version", [100]), Record("Count", [len(self.objects)]), *types])

    def settings(self) -> Record:
        fps = self.scene.fps
        axes = {"UpAxis": 1, "UpAxisSign": 1, "FrontAxis": 2, "FrontAxisSign": 1, "CoordAxis": 0, "CoordAxisSign": 1}
        mode = TIME_MODES.get(int(fps), CUSTOM_TIME_MODE) if fps == int(fps) else CUSTOM_TIME_MODE
        settings = {**axes, "UnitScaleFactor": 1.0, "TimeMode": mode, "CustomFrameRate": float(fps)}
        return Record("GlobalSettings", [], [Record("Version", [1000]), _properties(settings)])

    def records(self) -> list[Record]:
        for joint in self.scene.joints:
            self.add_joint(joint)
        if self.scene.skin is not None:
            self.add_skin(self.scene.skin)
        for take in self.scene.takes:
            self.add_take(take)
        if self.scene.unused_curves:
            self.add_curve_node(CurveNode([]), "T")
        for curve in self.scene.unused_curves:
            self.add_curve(curve)
        header = [Record("FBXHeaderVersion", [1003]), Record("FBXVersion", [self.scene.version])]
        document = Record("Document", [Long(1), "", "Scene"], [Record("RootNode", [Long(0)])])
        return [
            Record("FBXHeaderExtension", [], [*header, Record("Creator", ["footplant"])]),
            self.settings(),
            Record("Documents", [], [Record("Count", [1]), document]),
            Record("References", [], []),
            self.definitions(),
            Record("Objects", [], self.objects),
            Record("Connections", [], self.connections),
            Record("Takes", [], [Record("Current", [""])]),
        ]
