from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

_Floats: TypeAlias = NDArray[np.floating[Any]]
_Clips: TypeAlias = list[dict[str, _Floats]]
_Keywords: TypeAlias = dict[str, list[str]]
_Progress: TypeAlias = Callable[[int, int], object] | None

version: str

class InputError(ValueError): ...
class UnknownSetting(ValueError, TypeError): ...

class Call:
    def __init__(self, name: str, is_list: bool, labels: list[_Floats], keywords: _Keywords, /) -> None: ...
    def run(
        self, clips: _Clips, cleans: bool, places_joints: bool, progress: _Progress, /
    ) -> tuple[str, list[_Floats], list[str], list[_Floats]]: ...
    def preview(self, originals: _Clips, copies: _Clips, /) -> str: ...
    def unit(self) -> float: ...

def clean_file(
    input: str | PathLike[str], output: str | PathLike[str], keywords: _Keywords, progress: _Progress, /
) -> tuple[Path, Path]: ...
def known_keywords(is_for_file: bool, /) -> _Keywords: ...
