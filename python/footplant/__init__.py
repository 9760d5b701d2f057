"""Take the foot sliding out of motion: joint positions, SMPL parameters, poses on any skeleton, robots, and files.

>>> result = footplant.clean_joints(joints, fps=20)
>>> result.joints, result.contacts, result.report

Settings are keywords, named as the flags of the `footplant` command are: `root="keep"`, `max_root_move=0.2`. No call
changes its arguments. Input that cannot be used raises ValueError.
"""

from ._cleaning import clean_file, clean_joints, clean_pose, clean_robot, clean_smpl, contacts
from ._metrics import metrics
from ._native import version as __version__
from ._results import FileResult, JointsResult, PoseResult, Result, RobotResult, SmplResult
from ._settings import FileSettings, Settings

__all__ = [
    "FileResult",
    "FileSettings",
    "JointsResult",
    "PoseResult",
    "Result",
    "RobotResult",
    "Settings",
    "SmplResult",
    "__version__",
    "clean_file",
    "clean_joints",
    "clean_pose",
    "clean_robot",
    "clean_smpl",
    "contacts",
    "metrics",
]
