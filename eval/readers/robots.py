"""Trajectories of robots, posed by MuJoCo. Lengths are true metres, and Z is up."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import mujoco
import numpy as np

from ..common import Flags, Floats, Json, Unusable
from .containers import read_container

SOLE_THICKNESS = 0.008
# The root's position, its quaternion and the angles, by the report's name of the layout.
POSE_KEYS = {
    "gmr": ("root_pos", "root_rot", "dof_pos"),
    "asap": ("root_trans_offset", "root_rot", "dof"),
    "phuma": ("root_trans", "root_ori", "dof_pos"),
}


@dataclass(frozen=True)
class RobotMotion:
    soles: Floats
    """Frames x points x 3: the bottoms of the soles' spheres and capsule ends, and the corners of their boxes."""
    centre_of_mass: Floats
    leg_angles: Floats
    past_limit: Flags
    """For each frame: a joint of a leg is over a milliradian out of its range."""


class Robot:
    def __init__(self, path: Path) -> None:
        spec = mujoco.MjSpec.from_file(str(path))
        # The meshes are not at hand, so they go, with all that may refer to them.
        meshed = [geom for geom in spec.geoms if geom.type == mujoco.mjtGeom.mjGEOM_MESH or geom.meshname]
        for group in (spec.keys, spec.pairs, spec.sensors, meshed, spec.meshes):
            for element in list(group):
                spec.delete(element)
        spec.compiler.fusestatic = False
        spec.compiler.boundmass = spec.compiler.boundinertia = 1e-9
        if mujoco.mjtJoint.mjJNT_FREE not in [joint.type for joint in spec.joints]:
            spec.worldbody.first_body().add_freejoint()
        self._model = model = spec.compile()
        self._data = mujoco.MjData(model)
        self.hinges: list[str] = [model.joint(joint).name for joint in range(1, model.njnt)]

        solid = (model.geom_bodyid > 0) & (model.geom_contype + model.geom_conaffinity > 0)
        self._points = [(geom, *point) for geom in np.flatnonzero(solid) for point in self._extremes(geom)]
        heights = self._place(model.qpos0)[:, 2]
        self._points = [self._points[n] for n in np.flatnonzero(heights < heights.min() + SOLE_THICKNESS)]
        chains = {self._chain(model.geom_bodyid[geom]) for geom, _, _ in self._points}
        self._leg_hinges = sorted(set().union(*chains) - set(self.hinges).intersection(*chains), key=self.hinges.index)

    def _extremes(self, geom: int) -> list[tuple[Floats, float]]:
        """Centres in the shape's frame, each with its radius."""
        size = self._model.geom_size[geom]
        if self._model.geom_type[geom] == int(mujoco.mjtGeom.mjGEOM_BOX):
            return [(size * (2 * np.array(corner) - 1), 0.0) for corner in np.ndindex(2, 2, 2)]
        return [(np.array([0, 0, end * size[1]]), size[0]) for end in (-1, 1)]

    def _chain(self, body: int) -> tuple[str, ...]:
        """The hinges from the root down to this body."""
        if body == 0:
            return ()
        own = [name for name, owner in zip(self.hinges, self._model.jnt_bodyid[1:], strict=True) if owner == body]
        return (*self._chain(self._model.body_parentid[body]), *own)

    def breadth_first(self) -> list[str]:
        chains = [self._chain(body) for body in self._model.jnt_bodyid[1:]]
        return [chain[-1] for chain in sorted(sorted(chains), key=len)]

    def _place(self, qpos: Floats) -> Floats:
        self._data.qpos[:] = qpos
        mujoco.mj_kinematics(self._model, self._data)
        geoms, centres, radii = (np.array(column) for column in zip(*self._points, strict=True))
        points = (
            self._data.geom_xpos[geoms] + (self._data.geom_xmat[geoms].reshape(-1, 3, 3) @ centres[..., None])[..., 0]
        )
        points[:, 2] -= radii
        return np.asarray(points)

    def play(self, qpos: Floats) -> RobotMotion:
        soles, centres = [], []
        for pose in qpos:
            soles.append(self._place(pose))
            centres.append(np.average(self._data.xipos, axis=0, weights=self._model.body_mass))
        joints = [self._model.joint(name) for name in self._leg_hinges]
        angles = qpos[:, [joint.qposadr[0] for joint in joints]]
        low, high = np.transpose([joint.range if joint.limited[0] else (-np.inf, np.inf) for joint in joints])
        past = (np.abs(angles - np.clip(angles, low, high)) > 1e-3).any(axis=1)
        return RobotMotion(np.array(soles), np.array(centres), angles, np.asarray(past))


def _table(path: Path, layout: str) -> tuple[Floats, list[str]]:
    """Rows of the root's position, its quaternion and more, with the names of the further columns if there are any."""
    if layout == "csv":
        return np.loadtxt(path, delimiter=","), []
    if layout == "csv_header":
        header, *rows = path.read_text().splitlines()
        if not header.startswith("root_pos_x,root_pos_y,root_pos_z,root_rot_"):
            raise Unusable("the evaluation needs columns that begin with root_pos_* and root_rot_*")
        return np.loadtxt(rows, delimiter=","), header.split(",")[7:]
    if layout == "deepmimic":
        return np.array(json.loads(path.read_text())["Frames"]), []
    content = read_container(path)
    if layout == "holosoma":
        return content["joint_pos"], list(content["joint_names"])
    if layout == "beyondmimic":
        return np.hstack([content["body_pos_w"][:, 0], content["body_quat_w"][:, 0], content["joint_pos"]]), []
    if layout == "qpos":
        return content["qpos" if "qpos" in content else "array"], []
    if layout not in POSE_KEYS:
        raise Unusable(f"the evaluation does not read the layout {layout}")
    if layout == "asap":
        if len(content) != 1:
            raise Unusable(f"it has {len(content)} clips, and the evaluation reads one from a file")
        (content,) = content.values()
    return np.hstack([content[key] for key in POSE_KEYS[layout]]), []


def read_qpos(path: Path, array: Json, robot: Robot) -> Floats:
    """In MuJoCo's order. `array` is the part of footplant's report that names the layout."""
    rows, names = _table(path, array["format"])
    if rows.ndim != 2 or not np.allclose(np.linalg.norm(rows[:, 3:7], axis=1), 1, atol=0.01):
        raise Unusable("the evaluation needs one clip, whose rows begin with the root's position and quaternion")
    orders = {"as named": names, "depth first": robot.hinges, "breadth first, by name": robot.breadth_first()}
    if array["joint_order"] not in orders:
        raise Unusable(f"the evaluation does not know the joint order '{array['joint_order']}'")
    stems = [name.removesuffix("_joint").removesuffix("_angle") for name in orders[array["joint_order"]]]
    angles = [7 + stems.index(name.removesuffix("_joint")) for name in robot.hinges]
    quaternion = [3 + array["quaternions"].index(part) for part in "wxyz"]
    return rows[:, [0, 1, 2, *quaternion, *angles]].astype(float)
