"""A trajectory in each layout, with all that its makers derive from the pose."""

from __future__ import annotations

import io
import json
import pickle

import joblib
import numpy as np
from machines import DOG, FPS, G1, Z, as_xyzw, csv_text
from scipy.spatial.transform import Rotation


def rate(values):
    return np.gradient(values, axis=0) * FPS


def forward_rate(values):
    return np.diff(values, axis=0)[np.minimum(np.arange(len(values)), len(values) - 2)] * FPS


def spin(turn):
    frames = np.arange(len(turn))
    before, after = (frames - 1).clip(0), (frames + 1).clip(max=len(turn) - 1)
    return (turn[after] * turn[before].inv()).as_rotvec() * FPS / (after - before)[:, None]


def world_arrays(qpos, bodies):
    places, turns = G1.bodies(qpos)
    rotations = np.stack([np.roll(turns[body].as_quat(), 1, axis=1) for body in bodies], axis=1)
    return places[:, bodies], rotations, rate(places[:, bodies]), np.stack([spin(turns[body]) for body in bodies], 1)


def gmr(qpos):
    """With a body that the model lacks."""
    places, turns = G1.bodies(np.column_stack([np.tile([0, 0, 0, 1, 0, 0, 0], (len(qpos), 1)), qpos[:, 7:]]))
    toe = places[:, 6] + turns[6].apply([0.1, 0, -0.02])
    pose = {"root_pos": qpos[:, :3], "root_rot": as_xyzw(qpos)[:, 3:7], "dof_pos": qpos[:, 7:], "fps": float(FPS)}
    return pose | {"local_body_pos": np.concatenate([places, toe[:, None]], 1), "link_body_list": [*G1.links, "toe"]}


def asap(qpos):
    root = Rotation.from_quat(as_xyzw(qpos)[:, 3:7])
    hinges = qpos[:, 7:, None] * [hinge.axis for hinge in G1.hinges]
    turns = np.concatenate([root.as_rotvec()[:, None], hinges, np.zeros((len(qpos), 3, 3))], axis=1)
    pose = {"root_trans_offset": qpos[:, :3], "root_rot": as_xyzw(qpos)[:, 3:7], "dof": qpos[:, 7:], "fps": FPS}
    return pose | {"pose_aa": turns, "smpl_joints": np.ones((len(qpos), 24, 3))}


def phuma(qpos):
    return {"root_trans": qpos[:, :3], "root_ori": as_xyzw(qpos)[:, 3:7], "dof_pos": qpos[:, 7:], "fps": FPS}


def beyondmimic(qpos, order=None):
    order = G1.breadth_first() if order is None else order
    angles = qpos[:, 7:][:, order]
    keys = ("body_pos_w", "body_quat_w", "body_lin_vel_w", "body_ang_vel_w")
    bodies = dict(zip(keys, world_arrays(qpos, [0, *np.add(order, 1)]), strict=True))
    return {"fps": np.array([FPS]), "joint_pos": angles, "joint_vel": rate(angles), **bodies}


def mjlab(qpos):
    return beyondmimic(qpos, list(range(len(G1.hinges))))


def holosoma(qpos):
    """Body 0 is the world, and the root's spin is in its own frame."""
    arrays, root = mjlab(qpos), Rotation.from_quat(as_xyzw(qpos)[:, 3:7])
    for key in [key for key in arrays if key.startswith("body_")]:
        world = np.broadcast_to([1, 0, 0, 0] if "quat" in key else [0, 0, 0], arrays[key][:, :1].shape)
        arrays[key] = np.concatenate([world, arrays[key]], axis=1)
    rates = np.column_stack([rate(qpos[:, :3]), root.inv().apply(spin(root)), rate(qpos[:, 7:])])
    return arrays | {"joint_pos": qpos, "joint_vel": rates, "joint_names": G1.names, "body_names": ["world", *G1.links]}


def isaac_amp(qpos):
    """It has only some bodies, of which the root is not the first, and its joints are in an order of its own."""
    bodies = [15, 0, 6, 12]
    keys = ("body_positions", "body_rotations", "body_linear_velocities", "body_angular_velocities")
    names = {"dof_names": G1.names[::-1], "body_names": [G1.links[body] for body in bodies], "fps": FPS}
    angles = {"dof_positions": qpos[:, :6:-1], "dof_velocities": forward_rate(qpos[:, :6:-1])}
    return names | angles | dict(zip(keys, world_arrays(qpos, bodies), strict=True))


def retargeted(qpos):
    return {"qpos": qpos, "fps": FPS}


def named_columns(qpos):
    """A frame column, the joints backward, and velocities with the root's in its own frame."""
    root, names = Rotation.from_quat(as_xyzw(qpos)[:, 3:7]), [hinge.name for hinge in G1.hinges][::-1]
    header = [
        "frame",
        *(f"root_pos_{a}" for a in "xyz"),
        *(f"root_rot_{a}" for a in "xyzw"),
        *(f"root_lin_vel_{a}" for a in "xyz"),
    ]
    header += [f"{name}_{ending}" for ending in ("angle", "angvel") for name in names]
    moves = root.inv().apply(rate(qpos[:, :3]))
    return {
        "header": header,
        "rows": np.column_stack(
            [np.arange(len(qpos)), as_xyzw(qpos)[:, :7], moves, qpos[:, :6:-1], rate(qpos[:, :6:-1])]
        ),
    }


def centimetres(qpos):
    header = [
        "Frame",
        *(f"root_{kind}{a}" for kind in ("translate", "rotate") for a in "XYZ"),
        *(f"{name}_dof" for name in G1.names),
    ]
    angles = Rotation.from_quat(as_xyzw(qpos)[:, 3:7]).as_euler("xyz", degrees=True)
    return {
        "header": header,
        "rows": np.column_stack([np.arange(len(qpos)), 100 * qpos[:, :3], angles, np.degrees(qpos[:, 7:])]),
    }


def deepmimic(qpos, machine=DOG):
    """For a quadruped, its rows have 61 values."""
    root = Rotation.from_quat(as_xyzw(qpos)[:, 3:7])
    balls = machine.soles(qpos)[:, :, 0] + machine.radius * Z - qpos[:, None, :3]
    toes = np.column_stack([root.inv().apply(balls[:, foot]) for foot in range(len(machine.feet))])
    moves = [root.inv().apply(forward_rate(qpos[:, :3])), root.inv().apply(spin(root))]
    rows = np.column_stack([as_xyzw(qpos), toes, *moves, forward_rate(qpos[:, 7:]), forward_rate(toes)])
    return {"LoopMode": "Wrap", "FrameDuration": 1 / FPS, "Frames": rows.tolist()}


def plain(qpos):
    return {"rows": qpos}


def plain_xyzw(qpos):
    return {"rows": as_xyzw(qpos)}


def saved(content, suffix):
    stream = io.BytesIO()
    if suffix == ".csv":
        return csv_text(content["rows"], content.get("header")).encode()
    if suffix == ".txt":
        return json.dumps(content, indent=1).encode()
    if suffix == ".npz":
        np.savez(stream, **content)
    elif suffix == ".npy":
        np.save(stream, content.get("rows", content))
    elif "pose_aa" in content:
        joblib.dump({"clips/one": content}, stream)
    else:
        pickle.dump(content, stream)
    return stream.getvalue()


def loaded(path):
    if path.suffix == ".csv":
        header = path.read_text().splitlines()[0].split(",")
        is_named = header[0].isalpha()
        return {
            "rows": np.loadtxt(path, delimiter=",", skiprows=int(is_named)),
            **({"header": header} if is_named else {}),
        }
    if path.suffix == ".txt":
        return json.loads(path.read_text())
    if path.suffix == ".pkl":
        return (content := joblib.load(path)).get("clips/one", content)
    content = np.load(path, allow_pickle=True)
    return dict(content) if path.suffix == ".npz" else content.item() if content.ndim == 0 else {"rows": content}


# With its suffix, and what the report says: the format, the order of the quaternion, and that of the joints.
LAYOUTS = [
    (plain, ".csv", "csv", "wxyz", "depth first"),
    (plain_xyzw, ".csv", "csv", "xyzw", "depth first"),
    (plain, ".npy", "qpos", "wxyz", "depth first"),
    (named_columns, ".csv", "csv_header", "xyzw", "as named"),
    (centimetres, ".csv", "csv_header", "euler", "as named"),
    (gmr, ".pkl", "gmr", "xyzw", "depth first"),
    (asap, ".pkl", "asap", "xyzw", "depth first"),
    (phuma, ".npy", "phuma", "xyzw", "depth first"),
    (beyondmimic, ".npz", "beyondmimic", "wxyz", "breadth first, by name"),
    (mjlab, ".npz", "beyondmimic", "wxyz", "depth first"),
    (holosoma, ".npz", "holosoma", "wxyz", "as named"),
    (retargeted, ".npz", "qpos", "wxyz", "depth first"),
    (isaac_amp, ".npz", "isaac_amp", "wxyz", "as named"),
    (deepmimic, ".txt", "deepmimic", "xyzw", "depth first"),
]
