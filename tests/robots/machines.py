"""Robots built in code, with kinematics of their own and motions whose true contacts are known.

usage: machines.py FOLDER FRAMES...    writes g1.xml, and a damaged walk FRAMES.csv of each length
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

X, Y, Z = np.eye(3)
FPS = 30


@dataclass(frozen=True)
class Hinge:
    name: str
    parent: int
    """Among the bodies, of which the root is 0."""
    offset: tuple
    axis: tuple
    limits: tuple
    balls: tuple = ()


def words(numbers):
    return " ".join(f"{number:.10g}" for number in numbers)


@dataclass(frozen=True)
class Machine:
    hinges: tuple
    radius: float

    @property
    def names(self):
        return [f"{hinge.name}_joint" for hinge in self.hinges]

    @property
    def links(self):
        return ["base", *(f"{hinge.name}_link" for hinge in self.hinges)]

    @property
    def feet(self):
        return [body for body, hinge in enumerate(self.hinges, 1) if hinge.balls]

    @property
    def limits(self):
        return np.array([hinge.limits for hinge in self.hinges]).T

    def chain(self, body):
        """The columns of the angles that move it."""
        return [*self.chain(self.hinges[body - 1].parent), body - 1] if body else []

    @property
    def legs(self):
        return [column for foot in self.feet for column in self.chain(foot)]

    def breadth_first(self):
        chains = [[self.names[column] for column in self.chain(body)] for body in range(1, len(self.links))]
        return sorted(range(len(chains)), key=lambda column: (len(chains[column]), chains[column]))

    def changed(self, ending, **fields):
        return replace(self, hinges=tuple(replace(h, **fields) if h.name.endswith(ending) else h for h in self.hinges))

    def bodies(self, qpos):
        """Positions (T, B, 3), and a Rotation for each body."""
        places, turns = [qpos[:, :3]], [Rotation.from_quat(np.roll(qpos[:, 3:7], -1, axis=1))]
        for hinge, angles in zip(self.hinges, qpos[:, 7:].T, strict=True):
            places.append(places[hinge.parent] + turns[hinge.parent].apply(hinge.offset))
            turns.append(turns[hinge.parent] * Rotation.from_rotvec(np.outer(angles, hinge.axis)))
        return np.stack(places, axis=1), turns

    def soles(self, qpos):
        """The bottoms of the balls: (T, feet, balls, 3)."""
        places, turns = self.bodies(qpos)
        points = [[places[:, f] + turns[f].apply(ball) for ball in self.hinges[f - 1].balls] for f in self.feet]
        return np.transpose(points, (2, 0, 1, 3)) - self.radius * Z

    def reaching(self, qpos, soles):
        """`qpos` with the legs at `soles`, by Gauss-Newton."""
        qpos, chains = qpos.copy(), np.array([self.chain(foot) for foot in self.feet]) + 7
        flat = lambda points: points.reshape(len(qpos), len(chains), -1)  # noqa: E731
        for _ in range(8):
            now = flat(self.soles(qpos))
            nudged = [qpos + 1e-6 * np.isin(np.arange(qpos.shape[1]), columns) for columns in chains.T]
            slopes = np.stack([flat(self.soles(one)) - now for one in nudged], axis=-1) / 1e-6
            qpos[:, chains] += (np.linalg.pinv(slopes) @ (flat(soles) - now)[..., None])[..., 0].clip(-0.3, 0.3)
        assert np.abs(self.soles(qpos) - soles).max() < 1e-6
        return qpos

    def mjcf(self, body=0):
        inner = "".join(self.mjcf(child) for child, hinge in enumerate(self.hinges, 1) if hinge.parent == body)
        inertial = f'<inertial pos="0 0 0" mass="{1 if body else 20}" diaginertia="0.01 0.01 0.01"/>\n'
        if not body:
            root = f'<body name="base" pos="0 0 1">\n<freejoint/>\n{inertial}{inner}</body>'
            return f'<mujoco>\n<compiler angle="radian"/>\n<worldbody>\n{root}\n</worldbody>\n</mujoco>\n'
        hinge = self.hinges[body - 1]
        joint = f'<joint name="{self.names[body - 1]}" axis="{words(hinge.axis)}" range="{words(hinge.limits)}"/>\n'
        geoms = "".join(f'<geom size="{self.radius}" pos="{words(ball)}"/>\n' for ball in hinge.balls)
        return f'<body name="{self.links[body]}" pos="{words(hinge.offset)}">\n{inertial}{joint}{geoms}{inner}</body>\n'

    def urdf(self):
        lines = ['<robot name="machine">', '<link name="base"><inertial><mass value="20"/></inertial></link>']
        for name, link, hinge in zip(self.names, self.links[1:], self.hinges, strict=True):
            sphere = f'<geometry><sphere radius="{self.radius}"/></geometry>'
            shapes = "".join(f'<collision><origin xyz="{words(ball)}"/>{sphere}</collision>' for ball in hinge.balls)
            lines.append(f'<link name="{link}"><inertial><mass value="1"/></inertial>{shapes}</link>')
            lines.append(
                f'<joint name="{name}" type="revolute"><parent link="{self.links[hinge.parent]}"/>'
                f'<child link="{link}"/><origin xyz="{words(hinge.offset)}"/><axis xyz="{words(hinge.axis)}"/>'
                f'<limit lower="{hinge.limits[0]}" upper="{hinge.limits[1]}"/></joint>'
            )
        return "\n".join([*lines, "</robot>\n"])


def add_chain(hinges, parent, prefix, rows):
    for name, offset, axis, limits, *balls in rows:
        hinges.append(Hinge(prefix + name, parent, offset, tuple(axis), limits, tuple(balls)))
        parent = len(hinges)
    return parent


def make_g1():
    """It has the 29 hinges of Unitree's G1, with about its sizes and limits."""
    hinges, wide = [], (-2.5, 2.5)
    sole = [(x, y * side, -0.03) for x, y in ((-0.05, 0.025), (0.12, 0.03)) for side in (1, -1)]
    for name, side in (("left_", 1), ("right_", -1)):
        hips = [("hip_pitch", (0, side * 0.0645, -0.103), Y, wide), ("hip_roll", (0, side * 0.052, -0.03), X, wide)]
        knee = [("hip_yaw", (0.025, 0, -0.124), Z, wide), ("knee", (-0.025, 0, -0.19), Y, (-0.087, 2.88))]
        foot = [
            ("ankle_pitch", (0, 0, -0.3), Y, (-0.873, 0.524)),
            ("ankle_roll", (0, 0, -0.018), X, (-0.262, 0.262), *sole),
        ]
        add_chain(hinges, 0, name, hips + knee + foot)
    chest = add_chain(
        hinges,
        0,
        "waist_",
        [(name, (0, 0, 0.02), axis, wide) for name, axis in (("yaw", Z), ("roll", X), ("pitch", Y))],
    )
    for name, side in (("left_", 1), ("right_", -1)):
        shoulder = [
            ("shoulder_pitch", (0, side * 0.1, 0.24), Y),
            ("shoulder_roll", (0, side * 0.04, 0), X),
            ("shoulder_yaw", (0, 0, -0.1), Z),
        ]
        lower = [
            ("elbow", (0, 0, -0.08), Y),
            ("wrist_roll", (0.1, 0, 0), X),
            ("wrist_pitch", (0.04, 0, 0), Y),
            ("wrist_yaw", (0.05, 0, 0), Z),
        ]
        add_chain(hinges, chest, name, [(*row, wide) for row in shoulder + lower])
    return Machine(tuple(hinges), 0.005)


def make_dog():
    hinges = []
    for name, x, side in (("FL_", 0.19, 1), ("FR_", 0.19, -1), ("RL_", -0.19, 1), ("RR_", -0.19, -1)):
        upper = [("hip", (x, side * 0.05, 0), X, (-1, 1)), ("thigh", (0, side * 0.09, 0), Y, (-1.5, 3.4))]
        add_chain(hinges, 0, name, [*upper, ("calf", (0, 0, -0.21), Y, (-2.7, -0.6), (0, 0, -0.21))])
    return Machine(tuple(hinges), 0.022)


G1, DOG = make_g1(), make_dog()


def crouched(machine, frames):
    """Standing on bent legs."""
    pose = [
        0,
        0,
        0,
        1,
        0,
        0,
        0,
        *([-0.4, 0, 0, 0.8, -0.4, 0] * 2 + [0.1] * 17 if machine is G1 else [0, 0.8, -1.6] * 4),
    ]
    qpos = np.tile(np.array(pose, float), (frames, 1))
    qpos[:, 2] -= machine.soles(qpos[:1])[..., 2].min()
    return qpos


def turned(qpos, turn):
    root = turn * Rotation.from_quat(np.roll(qpos[:, 3:7], -1, axis=1))
    return np.column_stack([turn.apply(qpos[:, :3]), np.roll(root.as_quat(), 1, axis=1), qpos[:, 7:]])


def true_walk(machine=G1, frames=105):
    """A walk with a stride a second, and (T - 1, feet): whether each foot rests up to the next frame."""
    return tuple(array.copy() for array in _shared_walk(machine, frames))


@cache
def _shared_walk(machine, frames):
    qpos, time = crouched(machine, frames), np.arange(frames) / FPS
    stride, stance = (0.5 if machine is G1 else 0.25), 0.65
    phases = time[:, None] + np.array([0, 0.5, 0.5, 0])[: len(machine.feet)]
    swing = ((phases % 1 - stance) / (1 - stance)).clip(0)
    along = stride * (phases // 1 + swing - np.sin(2 * np.pi * swing) / (2 * np.pi) - phases[0] + stance / 2)
    soles = machine.soles(qpos) + (along[..., None] * X + 0.06 * np.sin(np.pi * swing)[..., None] ** 2 * Z)[:, :, None]
    qpos[:, :3] += np.outer(stride * time, X) + np.outer(0.02 * np.sin(2 * np.pi * time), Y)
    qpos[:, 7:][:, np.setdiff1d(np.arange(len(machine.hinges)), machine.legs)] += (
        0.2 * np.sin(2 * np.pi * time)[:, None]
    )
    walk = turned(machine.reaching(qpos, soles), Rotation.from_rotvec(0.7 * Z))
    return walk, (swing[1:] == 0) & (swing[:-1] == 0)


def damaged(qpos):
    """Its root is too fast, drifts and floats, and its joints wobble."""
    qpos, time = qpos.copy(), np.arange(len(qpos)) / FPS
    qpos[:, :2] *= 1.12
    qpos[:, :3] += np.outer(0.03 * np.sin(1.3 * time), Y) + np.outer(0.03 + 0.05 * np.sin(0.9 * time), Z)
    qpos[:, 7:] += 0.015 * np.sin(np.outer(time, np.linspace(2, 9, qpos.shape[1] - 7)) + np.arange(qpos.shape[1] - 7))
    return qpos


def sliding_walk(machine=G1):
    return damaged(true_walk(machine)[0])


def long_walk(frames):
    """The one stride again and again, with damage that does not repeat."""
    walk, strides = true_walk()[0], np.arange(frames) // FPS
    qpos = walk[np.arange(frames) % FPS]
    qpos[:, :3] += np.outer(strides, walk[FPS, :3] - walk[0, :3])
    return damaged(qpos)


def jump(flight=12):
    """It dips, takes off at the speed that gravity asks for, and lands. Frame 30 is its last on the floor."""
    time, speed = np.arange(61 + flight) / FPS, 9.81 * flight / FPS / 2
    outside = np.maximum(1 - time, time - 1 - flight / FPS)
    air = np.where(outside < 0, speed * (time - 1) - 9.81 * (time - 1) ** 2 / 2, 0)
    qpos = crouched(G1, len(time))
    soles = G1.soles(qpos) + air[:, None, None, None] * Z
    qpos[:, 2] += air - speed * outside.clip(0) * np.exp(-outside.clip(0) / 0.12)
    return turned(G1.reaching(qpos, soles), Rotation.from_rotvec(0.7 * Z))


def csv_text(qpos, header=None):
    return "".join(
        ",".join(row) + "\n" for row in [*([header] if header else []), *([f"{v:.6f}" for v in row] for row in qpos)]
    )


def as_xyzw(qpos):
    return np.column_stack([qpos[:, :3], np.roll(qpos[:, 3:7], -1, axis=1), qpos[:, 7:]])


if __name__ == "__main__":
    (Path(sys.argv[1]) / "g1.xml").write_text(G1.mjcf())
    for length in sys.argv[2:]:
        (Path(sys.argv[1]) / f"{length}.csv").write_text(csv_text(long_walk(int(length))))
