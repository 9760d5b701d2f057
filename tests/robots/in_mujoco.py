"""Poses a model with MuJoCo, at random values. It runs in an environment of its own.

usage: in_mujoco.py MODEL OUTPUT.npz
"""

import sys

import mujoco
import numpy as np

spec = mujoco.MjSpec.from_file(sys.argv[1])
spec.compiler.fusestatic, spec.compiler.boundmass, spec.compiler.boundinertia = False, 1e-9, 1e-12
# MuJoCo loads no model whose meshes are missing.
for part in (*spec.sensors, *spec.pairs, *spec.keys, *[geom for geom in spec.geoms if geom.meshname], *spec.meshes):
    spec.delete(part)
if all(joint.type != mujoco.mjtJoint.mjJNT_FREE for joint in spec.joints):
    spec.worldbody.first_body().add_freejoint()
model = spec.compile()
data = mujoco.MjData(model)

poses = np.random.default_rng(1).uniform(-3, 3, (20, model.nq))
poses[:, 3:7] /= np.linalg.norm(poses[:, 3:7], axis=1, keepdims=True)
fields = {name: [] for name in ("xpos", "xmat", "geom_xpos", "geom_xmat", "subtree_com")}
for data.qpos[:] in poses:
    mujoco.mj_kinematics(model, data)
    mujoco.mj_comPos(model, data)
    for name, values in fields.items():
        values.append(getattr(data, name).copy())
np.savez(
    sys.argv[2],
    qpos=poses,
    links=[model.body(body).name for body in range(1, model.nbody)],
    joints=[model.joint(joint).name for joint in range(1, model.njnt)],
    limits=np.where(model.jnt_limited[1:, None], model.jnt_range[1:], [-np.inf, np.inf]),
    geom_type=model.geom_type,
    geom_size=model.geom_size,
    collides=(model.geom_contype | model.geom_conaffinity) * model.geom_bodyid > 0,
    **fields,
)
