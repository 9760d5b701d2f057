"""The settings that the calls take as keywords. Each means what the flag of that name does, and None is its default."""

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
    """Those of every call."""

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
    """The hip, knee, ankle and toe of each, left first."""
    arms: Limbs | None
    """The shoulder, elbow and wrist of each, left first."""
    spine: Sequence[int | str] | None
    up: Literal["x", "y", "z", "+x", "+y", "+z", "-x", "-y", "-z"] | None
    unit: Literal["m", "dm", "cm", "mm", "in", "ft"] | float | None
    take: str | int | Sequence[str | int] | None
    range: Frames | Sequence[Frames] | None
    contacts: ArrayLike | FilePath | None
    """Your own labels, in the form of a result's `contacts`. For a file, the path of labels."""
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
    """True shows a count on standard error. A function is called with the samples done, and the number of them all."""


class Settings(PoseSettings, total=False):
    """With the two whose names are arguments of `clean_pose`."""

    root: RootMode | None
    parents: ArrayLike | None


class JointsSettings(Settings, total=False):
    mean: ArrayLike | FilePath | None
    """With `std`, what features were normalised by. A file alone has its std beside it."""
    std: ArrayLike | FilePath | None


class RobotSettings(Settings, total=False):
    quat: Literal["auto", "wxyz", "xyzw"] | None
    sole: Mapping[str, Sequence[float]] | str | Sequence[str] | None
    """By link, for a sole that the model gives only as a mesh: X0, X1, Y0, Y1 and Z in that link's frame."""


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
    """Lists them in the function's signature, which `help` and a notebook's completion read."""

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
