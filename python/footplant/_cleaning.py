"""The calls that clean motion or find its contacts."""

from __future__ import annotations

import json
import tempfile
from pathlib import Path
from typing import Literal

from numpy.typing import ArrayLike

from . import _native
from ._calls import Run
from ._keywords import errors_naming_keywords, keywords_of, progress_of
from ._results import Clips, FileResult, JointsResult, PoseResult, RobotResult, SmplResult, first_characters
from ._settings import (
    FilePath,
    FileSettings,
    JointsSettings,
    PoseSettings,
    RobotSettings,
    RootMode,
    Settings,
    Unpack,
    takes_keywords,
)


@takes_keywords(JointsSettings)
def clean_joints(
    joints: ArrayLike, fps: float | None = None, *, lengths: ArrayLike | None = None, **settings: Unpack[JointsSettings]
) -> JointsResult:
    """Remove foot sliding from world-space joint positions, or from feature vectors such as HumanML3D's.

    Args:
        joints: Positions of shape (T, J, 3) or (J, 3, T), or feature vectors, with an optional leading batch axis.
            For clips of different lengths, pass a list; the result then holds lists.
        fps: The frame rate. Defaults to the usual rate of the recognised skeleton.
        lengths: The number of frames in each sample of a padded batch.
        mean, std: The statistics that the features were normalised with, if they were.
        parents, legs: For a skeleton that is not recognised, either the parent index of each joint, or the hip, knee,
            ankle and toe of each leg, left first.
        limbs: "all" also locks resting hands, knees, elbows and the seat, which the report lists as `supports`.

    >>> result = footplant.clean_joints(joints, fps=20)
    >>> result.joints.shape == joints.shape
    True
    """
    run = Run({"joints": joints, "lengths": lengths}, {"fps": fps, **settings}, cleans=True)
    return JointsResult(run.report, run.outcome(), run.page(), run.result("joints"), run.contacts())


@takes_keywords(Settings)
def clean_smpl(
    poses: ArrayLike,
    trans: ArrayLike,
    fps: float | None = None,
    *,
    betas: ArrayLike | None = None,
    lengths: ArrayLike | None = None,
    rest_joints: ArrayLike | None = None,
    **settings: Unpack[Settings],
) -> SmplResult:
    """Remove foot sliding from SMPL, SMPL-H or SMPL-X parameters.

    `poses` and `trans` may have a leading batch axis, or be lists of clips of different lengths. A built-in body is
    used unless you pass `rest_joints` or `smpl_model`.

    Args:
        poses: Joint rotations, root first, as axis-angle, quaternions, 6D or matrices. They may be flattened.
        trans: The root translation, of shape (T, 3).
        fps: The frame rate.
        betas: Shape parameters, which apply to `smpl_model`.
        lengths: The number of frames in each sample of a padded batch.
        rest_joints: Your body's joint positions with zero pose and zero translation, of shape (J, 3).
        smpl_model: The path of your own body model.

    >>> result = footplant.clean_smpl(poses, trans, fps=30)
    >>> poses, trans = result.poses, result.trans
    """
    arrays = {"poses": poses, "trans": trans, "betas": betas, "lengths": lengths, "rest_joints": rest_joints}
    run = Run(arrays, {"fps": fps, **settings}, cleans=True, places_joints=True)
    cleaned = run.result("poses"), run.result("trans"), run.joints(like="trans")
    return SmplResult(run.report, run.outcome(), run.page(), *cleaned, run.contacts())


@takes_keywords(PoseSettings)
def clean_pose(
    rotations: ArrayLike,
    root: ArrayLike,
    parents: ArrayLike,
    offsets: ArrayLike,
    fps: float | None = None,
    *,
    quaternions: Literal["wxyz", "xyzw"] | None = None,
    lengths: ArrayLike | None = None,
    root_mode: RootMode | None = None,
    **settings: Unpack[PoseSettings],
) -> PoseResult:
    """Remove foot sliding from local joint rotations on any skeleton, with an optional leading batch axis.

    Args:
        rotations: Rotations relative to the parent: axis-angle (T, J, 3), quaternions (T, J, 4) or matrices
            (T, J, 3, 3).
        root: The world position of the root joint, of shape (T, 3).
        parents: The parent index of each joint, with -1 for the root.
        offsets: The rest offset of each joint from its parent, of shape (J, 3).
        fps: The frame rate.
        quaternions: The component order. Needed only if it cannot be detected from the values.
        lengths: The number of frames in each sample of a padded batch.
        root_mode: The setting that the other functions call `root`.

    >>> result = footplant.clean_pose(rotations, root, parents, offsets, fps=30)
    >>> rotations, root = result.rotations, result.root
    """
    if quaternions not in (None, "wxyz", "xyzw"):
        raise ValueError(f"quaternions: expected 'wxyz' or 'xyzw', not {quaternions!r}")
    key = f"rotations_{quaternions}" if quaternions else "rotations"
    arrays = {key: rotations, "root": root, "parents": parents, "offsets": offsets, "lengths": lengths}
    run = Run(arrays, {"fps": fps, "root": root_mode, **settings}, cleans=True)
    return PoseResult(run.report, run.outcome(), run.page(), run.result(key), run.result("root"), run.contacts())


@takes_keywords(RobotSettings)
def clean_robot(
    qpos: ArrayLike,
    robot: FilePath,
    fps: float | None = None,
    *,
    lengths: ArrayLike | None = None,
    **settings: Unpack[RobotSettings],
) -> RobotResult:
    """Remove foot sliding from a robot's trajectory.

    Args:
        qpos: A row per frame in MuJoCo's layout: root position, root quaternion, joint angles. It may have a leading
            batch axis. For clips of different lengths, pass a list; the result then holds lists.
        robot: The path of the robot's MJCF or URDF model.
        fps: The frame rate.
        lengths: The number of frames in each sample of a padded batch.
        quat: The order of the quaternion. By default it is wxyz, unless xyzw clearly fits the motion better.

    >>> result = footplant.clean_robot(qpos, "g1.xml", fps=30)
    >>> qpos, contacts = result.qpos, result.contacts
    """
    run = Run({"qpos": qpos, "lengths": lengths}, {"fps": fps, "robot": robot, **settings}, cleans=True)
    return RobotResult(run.report, run.outcome(), run.page(), run.result("qpos"), run.contacts())


@takes_keywords(JointsSettings)
def contacts(
    joints: ArrayLike, fps: float | None = None, *, lengths: ArrayLike | None = None, **settings: Unpack[JointsSettings]
) -> Clips:
    """Detect when the feet are planted, even if they slide. The arguments are those of `clean_joints`.

    Returns an array of shape (T, 4) or (N, T, 4): 1 where the left heel, left toe, right heel or right toe is
    planted, and 0 elsewhere.

    >>> footplant.contacts(joints, fps=20).shape == (len(joints), 4)
    True
    """
    return Run({"joints": joints, "lengths": lengths}, {"fps": fps, **settings}, cleans=False).contacts()


@takes_keywords(FileSettings)
def clean_file(input: FilePath, output: FilePath, **settings: Unpack[FileSettings]) -> FileResult:
    """Clean a BVH, FBX, glTF, array or robot file as `footplant clean` does, and write its report next to `output`.

    >>> result = footplant.clean_file("walk.fbx", "out/walk.fbx", root="keep")
    >>> result.report["takes"][0]["outcome"]
    'cleaned'
    """
    progress = progress_of(settings.pop("progress", None))
    keywords = keywords_of(settings)
    with errors_naming_keywords():
        path, report_path = _native.clean_file(input, output, keywords, progress)
    source = Path(input).resolve()

    def page() -> str:
        with tempfile.TemporaryDirectory() as folder:
            copy, _ = _native.clean_file(source, Path(folder, source.name), keywords | {"preview": ["yes"]}, None)
            return Path(f"{copy}.html").read_text(encoding="utf-8")

    report = json.loads(report_path.read_bytes())
    outcomes = [take["outcome"] for take in first_characters(report)]
    return FileResult(report, outcomes[0] if len(outcomes) == 1 else outcomes, page, path)
