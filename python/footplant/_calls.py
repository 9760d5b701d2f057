"""Turns arrays and keywords into what the native module takes, and its answers back."""

from __future__ import annotations

import io
import json
import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._results import Floats

LIMB_FORMS = {
    "legs": "the hip, knee, ankle and toe of each leg, as in [(1, 4, 7, 10), (2, 5, 8, 11)]",
    "arms": "the shoulder, elbow and wrist of each arm, as in [(16, 18, 20), (17, 19, 21)]",
}
LIMB_NAMES = {2: ("left", "right"), 4: ("front_left", "front_right", "hind_left", "hind_right")}


def numbers(name: str, value: ArrayLike) -> Floats:
    array = np.asarray(value)
    if array.dtype.kind == "f" and array.dtype.itemsize <= 8:
        return array
    try:
        return array.astype(np.float64, casting="unsafe" if array.dtype.kind in "OU" else "same_kind")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}: it is not an array of numbers: {error}") from None


def to_npy(array: NDArray[Any]) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array, allow_pickle=False)
    return stream.getvalue()


def from_npy(content: bytes) -> Floats:
    array: Floats = np.load(io.BytesIO(content))
    return array


def is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) > 0


def word(value: Any) -> str:
    value = value.item() if hasattr(value, "item") else value
    if isinstance(value, bool):
        return "yes" if value else "no"
    return os.fsdecode(value) if isinstance(value, (os.PathLike, bytes)) else str(value)


def limb_words(keyword: str, limbs: Any) -> list[str]:
    if not isinstance(limbs, Mapping):
        if not is_list(limbs) or not all(map(is_list, limbs)):
            raise ValueError(f"{keyword}: give {LIMB_FORMS[keyword]}")
        names = LIMB_NAMES.get(len(limbs), [f"{keyword[:-1]}_{i}" for i in range(len(limbs))])
        limbs = dict(zip(names, limbs, strict=True))
    return [f"{name}={','.join(map(word, joints))}" for name, joints in limbs.items()]


def range_words(ranges: Any) -> list[str]:
    if isinstance(ranges, (range, slice)):
        return [f"{ranges.start}:{ranges.stop}"]
    if not is_list(ranges):
        return [word(ranges)]
    if all(isinstance(one, (range, slice, str)) or is_list(one) for one in ranges):
        return [text for one in ranges for text in range_words(one)]
    return [":".join(map(word, ranges))]


def keywords_of(settings: Mapping[str, Any]) -> dict[str, list[str]]:
    """Each setting as the words of its flag."""
    keywords = {}
    for name, value in settings.items():
        if value is None:
            continue
        if name in LIMB_FORMS:
            keywords[name[:-1]] = limb_words(name, value)
        elif name == "range":
            keywords[name] = range_words(value)
        else:
            keywords[name.replace("_", "-")] = list(map(word, value if is_list(value) else [value]))
    return keywords


def label_files(labels: Any, lengths: Floats | None) -> list[bytes]:
    array = numbers("contacts", np.load(labels) if isinstance(labels, (str, os.PathLike)) else labels)
    samples = list(array) if array.ndim == 3 else [array]
    if lengths is not None and lengths.size == len(samples):
        samples = [one[: int(length)] for one, length in zip(samples, lengths.flat, strict=True)]
    return list(map(to_npy, samples))


class Run:
    """Named arrays, worked on as an .npz with those keys would be. The first is the motion."""

    def __init__(self, given: Mapping[str, ArrayLike | None], settings: dict[str, Any], *, cleans: bool) -> None:
        self.arrays = {key: numbers(key, value) for key, value in given.items() if value is not None}
        name = next(iter(given))
        if name not in self.arrays:
            raise ValueError(f"{name}: it is None, not an array")
        labels = settings.pop("contacts", None)
        self.call = _native.Call(
            name,
            {key: to_npy(array) for key, array in self.arrays.items()},
            [] if labels is None else label_files(labels, self.arrays.get("lengths")),
            keywords_of(settings),
        )
        report, self._contacts, self._changed = self.call.run(cleans)
        self.report: dict[str, Any] = json.loads(report)

    def result(self, key: str) -> Floats:
        return from_npy(self._changed[key]) if key in self._changed else self.arrays[key].copy(order="A")

    def extents(self) -> tuple[int | None, int]:
        """The samples, if there is a batch axis, and the frames of each with their padding."""
        letters = self.report["array"].get("layout")
        if letters is None:
            shape = self.arrays["trans" if "trans" in self.arrays else "root"].shape
            return (shape[0] if len(shape) > 2 else None), (shape[-2] if len(shape) > 1 else 1)
        shape = self.arrays["joints"].shape
        named = dict(zip(letters, (extent for extent in shape if extent > 1), strict=False))
        is_batch_of_one = shape[0] == 1 and len(shape) > (2 if "J" not in letters else 3)
        return named.get("N", 1 if is_batch_of_one else None), named.get("T", 1)

    def contacts(self) -> Floats:
        """Padding has none. With several characters, these are the contacts of the first."""
        samples, frames = self.extents()
        takes = [from_npy(content) for content in self._contacts]
        labels = np.zeros((samples or 1, frames, takes[0].shape[1]), np.float32)
        for take, found in reversed(list(zip(self.report["takes"], takes, strict=True))):
            labels[take["index"], : len(found)] = found
        return labels if samples else labels[0]
