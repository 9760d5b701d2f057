"""Opens .npy, .npz and .pkl files. A pickle may hold arrays and plain values, and cannot run code."""

from __future__ import annotations

from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
from joblib.numpy_pickle import NumpyArrayWrapper, NumpyUnpickler

from ..common import Json, Unusable

# What NumPy's own pickles call, whichever version wrote them.
NUMPY_NAMES = {
    "ndarray": np.ndarray,
    "dtype": np.dtype,
    "_reconstruct": np.zeros(0).__reduce__()[0],
    "scalar": np.float64(0).__reduce__()[0],
    "_frombuffer": np.zeros(1).__reduce_ex__(5)[0],
}


class _PlainArray(NumpyArrayWrapper):  # type: ignore[misc]
    def read(self, *arguments: Any) -> Any:
        # joblib would hand such an array to an unpickler with no restrictions.
        if not isinstance(self.dtype, np.dtype) or self.dtype.hasobject:
            raise Unusable("its pickle holds an array of objects")
        return super().read(*arguments)


class _Unpickler(NumpyUnpickler):  # type: ignore[misc]
    def find_class(self, module: str, name: str) -> Any:
        if module.split(".")[0] == "numpy" and name in NUMPY_NAMES:
            return NUMPY_NAMES[name]
        if module == "joblib.numpy_pickle" and name == "NumpyArrayWrapper":
            return _PlainArray
        raise Unusable(f"its pickle needs {module}.{name}, and the evaluation loads only arrays")


def _unpickle(file: BinaryIO) -> Any:
    return _Unpickler(file.name, file, True).load()


def read_container(path: Path) -> Json:
    """The file's values by key. A bare array has the key `array`."""
    if path.suffix.lower() == ".npz":
        with np.load(path) as archive:
            return dict(archive)
    with path.open("rb") as file:
        if path.suffix.lower() == ".pkl":
            content = _unpickle(file)
        elif b"'|O'" in file.readline():
            content = _unpickle(file).item()
        else:
            content = np.load(path)
    return content if isinstance(content, dict) else {"array": content}
