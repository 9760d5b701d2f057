"""Writes and reads the archive of `torch.save`, with NumPy arrays for its tensors. A view shares its base's storage."""

from __future__ import annotations

import io
import pickle
import sys
import zipfile
from collections import OrderedDict
from types import ModuleType
from unittest.mock import patch

import numpy as np

STORAGES = {"FloatStorage": "float32", "DoubleStorage": "float64", "HalfStorage": "float16", "LongStorage": "int64"}


def _rebuild_tensor_v2(storage, offset, shape, strides, requires_grad, hooks):
    return np.lib.stride_tricks.as_strided(storage[offset:], shape, [step * storage.itemsize for step in strides])


torch, utils = ModuleType("torch"), ModuleType("torch._utils")
utils._rebuild_tensor_v2, _rebuild_tensor_v2.__module__ = _rebuild_tensor_v2, utils.__name__
for name in STORAGES:
    setattr(torch, name, type(name, (), {"__module__": "torch"}))
MODULES = {"torch": torch, "torch._utils": utils}


class Storage:
    def __init__(self, values: np.ndarray) -> None:
        self.values = values


def saved(content) -> bytes:
    storages: dict[int, tuple[str, np.ndarray]] = {}

    class Writer(pickle.Pickler):
        def reducer_override(self, array):
            if not isinstance(array, np.ndarray):
                return NotImplemented
            base = array.base if isinstance(array.base, np.ndarray) else array
            offset, *strides = (
                size // array.itemsize for size in (array.ctypes.data - base.ctypes.data, *array.strides)
            )
            return _rebuild_tensor_v2, (Storage(base), offset, array.shape, tuple(strides), False, OrderedDict())

        def persistent_id(self, storage):
            if not isinstance(storage, Storage):
                return None
            key, values = storages.setdefault(id(storage.values), (str(len(storages)), storage.values))
            (kind,) = (name for name, dtype in STORAGES.items() if dtype == values.dtype)
            return "storage", getattr(torch, kind), key, "cpu", values.size

    with patch.dict(sys.modules, MODULES):
        Writer(pickled := io.BytesIO(), protocol=2).dump(content)
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("results/data.pkl", pickled.getvalue())
        archive.writestr("results/byteorder", "little")
        for key, values in storages.values():
            archive.writestr(f"results/data/{key}", values.tobytes("A"))
        archive.writestr("results/version", "3\n")
    return stream.getvalue()


def loaded(content: bytes):
    archive = zipfile.ZipFile(io.BytesIO(content))

    class Reader(pickle.Unpickler):
        def persistent_load(self, reference):
            _, kind, key, _, size = reference
            return np.frombuffer(archive.read(f"results/data/{key}"), STORAGES[kind.__name__]).reshape(size)

    with patch.dict(sys.modules, MODULES):
        return Reader(archive.open("results/data.pkl")).load()
