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
    """Clean world positions: (T, J, 3) or (J, 3, T), with or without a batch axis in front, or feature vectors.

    A list of clips of different lengths gives lists. `mean` and `std` are those of normalised features.
    `lengths` are the frames of each sample before its padding. Without `fps`, the rate is the skeleton's usual one.
    For a skeleton that is not a known one, give `parents`, or `legs`: the hip, knee, ankle and toe of each, left first.
    `limbs="all"` also holds resting hands, knees, elbows and the seat, which the report lists as `supports`.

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
    """Clean SMPL, SMPL-H or SMPL-X parameters, with or without a batch axis in front.

    `poses` have the root first, and are axis-angle, quaternions, 6D or matrices, with or without an axis for the
    joints; `trans` is (T, 3). Both may be lists of clips of different lengths.

    The body is a built-in one. To use yours, give `rest_joints`: the positions (J, 3) of its joints with no pose and no
    translation. Or give `smpl_model`, the path of your own model, to which `betas` then give its shape.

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
    """Clean a pose on any skeleton, with or without a batch axis in front.

    `rotations` are each in the parent's space: axis-angle (T, J, 3), quaternions (T, J, 4) or matrices (T, J, 3, 3).
    `root` (T, 3) is where the root joint is in the world, and `offsets` (J, 3) are those of the others from their
    `parents`. `quaternions` is needed only if the values leave their order unclear. `root_mode` is the setting `root`.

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
    """Clean the trajectory of the robot whose MJCF or URDF is at `robot`, with or without a batch axis in front.

    A row of `qpos` is as MuJoCo has it: the root's position, its quaternion, and the angles. The quaternion is taken to
    be wxyz unless the motion shows otherwise, or `quat` says. A list of clips of different lengths gives lists.

    >>> result = footplant.clean_robot(qpos, "g1.xml", fps=30)
    >>> qpos, contacts = result.qpos, result.contacts
    """
    run = Run({"qpos": qpos, "lengths": lengths}, {"fps": fps, "robot": robot, **settings}, cleans=True)
    return RobotResult(run.report, run.outcome(), run.page(), run.result("qpos"), run.contacts())


@takes_keywords(JointsSettings)
def contacts(
    joints: ArrayLike, fps: float | None = None, *, lengths: ArrayLike | None = None, **settings: Unpack[JointsSettings]
) -> Clips:
    """Find when the feet are planted, even if they slide. It takes what `clean_joints` does.

    The result is (T, 4) or (N, T, 4): 1 where the left heel, left toe, right heel or right toe is planted.

    >>> footplant.contacts(joints, fps=20).shape == (len(joints), 4)
    True
    """
    return Run({"joints": joints, "lengths": lengths}, {"fps": fps, **settings}, cleans=False).contacts()


@takes_keywords(FileSettings)
def clean_file(input: FilePath, output: FilePath, **settings: Unpack[FileSettings]) -> FileResult:
    """Clean a BVH, FBX, glTF, array or robot file as `footplant clean` does, and write its report beside the output.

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
