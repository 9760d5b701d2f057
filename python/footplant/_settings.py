"""Keyword arguments. Each has the meaning of the flag with the same name, and None selects the default."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any, Literal, TypedDict, TypeVar

from numpy.typing import ArrayLike

if sys.version_info >= (3, 11):
    from typing import Unpack as Unpack
elif TYPE_CHECKING:
    from typing_extensions import Unpack as Unpack
else:
    Unpack = tuple  # Only annotations name it.

FilePath = str | PathLike[str]
Limbs = Iterable[Iterable[int | str]] | Mapping[str, Iterable[int | str]]
Frames = tuple[int, int] | range | slice | str
RootMode = Literal["adjust", "keep", "follow", "remove"]
RootPart = Literal["travel", "turn", "rise", "none"]
Export = Literal["npy", "csv", "curves", "events", "root", "support_events", "none"]


class PoseSettings(TypedDict, total=False):
    """The settings that every function accepts."""

    solver: Literal["direct", "relax", "inertial"] | None
    detector: Literal["tracking", "threshold"] | None
    limbs: Literal["legs", "all"] | None
    extract: RootPart | Sequence[RootPart] | None
    floor: Literal["auto", "flat", "none"] | float | None
    motion: Literal["auto", "travelling", "in_place"] | None
    loop: Literal["auto", "yes", "no", "close"] | bool | None
    ends: Literal["auto", "pinned", "free"] | None
    strength: float | None
    max_root_move: float | None
    ground_speed: float | None
    repair: bool | None

    legs: Limbs | None
    """The hip, knee, ankle and toe of each leg, left first."""
    arms: Limbs | None
    """The shoulder, elbow and wrist of each arm, left first."""
    spine: Sequence[int | str] | None
    up: Literal["x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"] | None
    unit: Literal["m", "dm", "cm", "mm", "in", "ft"] | float | None
    take: str | int | Sequence[str | int] | None
    range: Frames | Sequence[Frames] | None
    contacts: ArrayLike | FilePath | None
    """Your own contact labels, shaped like a result's `contacts`. For `clean_file`, the path of a label file."""
    smpl_model: FilePath | None
    smpl_type: Literal["auto", "smpl", "smplx"] | None
    layout: str | None

    plant_speed: float | None
    plant_height: float | None
    vote_window: float | None
    blur: float | None
    sweeps: int | None
    hard_factor: float | None
    soft_factor: float | None
    blend_time: float | None
    lock_distance: float | None
    unlock_distance: float | None
    softness: float | None
    clamp_height: bool | None

    jobs: int | None
    progress: bool | Callable[[int, int], object] | None
    """True prints progress to standard error. A function is called as `progress(samples_done, total)`."""


class Settings(PoseSettings, total=False):
    """Adds `root` and `parents`, which `clean_pose` has as positional arguments instead."""

    root: RootMode | None
    parents: ArrayLike | None


class JointsSettings(Settings, total=False):
    mean: ArrayLike | FilePath | None
    """The mean that features were normalised with. If it is a path and `std` is omitted, the std file is next to it."""
    std: ArrayLike | FilePath | None


class RobotSettings(Settings, total=False):
    quat: Literal["auto", "wxyz", "xyzw"] | None
    sole: Mapping[str, Sequence[float]] | str | Sequence[str] | None
    """Maps a link to its sole, (X0, X1, Y0, Y1, Z) in the link's frame, if the model has only a mesh for it."""


class FileSettings(RobotSettings, total=False):
    robot: FilePath | None
    fps: float | None
    mean: FilePath | None
    reader: Literal["auto", "assimp", "native"] | None
    unity_clips: bool | None
    emit: Export | Sequence[Export] | None
    overwrite: bool | None
    preview: bool | None
    config: FilePath | None
    no_config: bool | None


Function = TypeVar("Function", bound=Callable[..., Any])


def takes_keywords(settings: type) -> Callable[[Function], Function]:
    """Lists the keys of `settings` in the function's signature, which `help` and a notebook's completion read."""

    def with_signature(function: Function) -> Function:
        signature = inspect.signature(function)
        keywords = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=hint.__forward_arg__)
            for name, hint in settings.__annotations__.items()
        ]
        own = list(signature.parameters.values())[:-1]
        vars(function)["__signature__"] = signature.replace(parameters=own + keywords)
        return function

    return with_signature
