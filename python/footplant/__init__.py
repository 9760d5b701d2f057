"""Remove foot sliding from joint positions, SMPL parameters, skeleton poses, robot trajectories and animation files.

>>> result = footplant.clean_joints(joints, fps=20)
>>> result.joints, result.contacts, result.report

Settings are keyword arguments with the same names as the flags of the `footplant` command: `root="keep"`,
`max_root_move=0.2`. No function modifies its arguments. Invalid input raises ValueError. In array shapes, N is the
number of samples in a batch, T of frames and J of joints.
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
