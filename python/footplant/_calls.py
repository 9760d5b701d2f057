"""Hands arrays to the native module, and puts its answers into the form that they came in."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._keywords import errors_naming_keywords, keywords_of, progress_of
from ._results import Clips, Floats, first_characters

Arrays = dict[str, Floats]

# In a list of clips, an array with more axes than this has an entry for each clip. The motion always has.
SHARED_AXES = {"betas": 1, "rest_joints": 2, "parents": 1, "offsets": 2, "mean": 2, "std": 2}


def numbers(name: str, value: ArrayLike) -> Floats:
    try:
        array = np.asarray(value)
        if array.dtype.kind == "f" and array.dtype.itemsize <= 8:
            return array
        return array.astype(np.float64, casting="unsafe" if array.dtype.kind in "OU" else "same_kind")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name}: it is not an array of numbers: {error}") from None


def own_copy(array: Floats) -> Floats:
    return array.astype(array.dtype.newbyteorder("="), order="A")


def is_ragged(value: Any) -> bool:
    """Whether it is a list of arrays that cannot be stacked."""
    if not isinstance(value, (list, tuple)) and not (getattr(value, "dtype", None) == "O" and value.ndim == 1):
        return False
    try:
        shapes = {np.shape(item) for item in value}
    except ValueError:
        return False
    return min(map(len, shapes), default=0) > 1 and (len(shapes) > 1 or not isinstance(value, (list, tuple)))


def clips_of(given: Mapping[str, Any], count: int) -> list[Arrays]:
    clips: list[Arrays] = [{} for _ in range(count)]
    for key, value in given.items():
        values = value if is_ragged(value) else numbers(key, value)
        if not is_ragged(value) and values.ndim <= SHARED_AXES.get(key, 0):
            values = [values] * count
        if len(values) != count:
            raise ValueError(f"{key}: it has {len(values)} entries for {count} clips; give one for each")
        for clip, one in zip(clips, values, strict=True):
            clip[key] = numbers(key, one)
    return clips


def copies_of(clips: list[Arrays]) -> list[Arrays]:
    return [{key: own_copy(array) for key, array in clip.items()} for clip in clips]


def loaded(value: Any) -> Any:
    return np.load(value) if isinstance(value, (str, os.PathLike)) else value


def label_arrays(labels: Any, lengths: Any) -> list[Floats]:
    if labels is None:
        return []
    if is_ragged(labels):
        samples = [numbers("contacts", one) for one in labels]
    else:
        array = numbers("contacts", labels)
        samples = list(array) if array.ndim == 3 else [array]
    if lengths is not None and np.size(lengths) == len(samples):
        samples = [one[: int(length)] for one, length in zip(samples, np.ravel(lengths), strict=True)]
    return list(map(own_copy, samples))


def statistics(mean: Any, std: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    """As arrays, or as the setting that names a file with the std beside it."""
    if std is None and (mean is None or isinstance(mean, (str, os.PathLike))):
        return {}, {"mean": mean}
    if mean is None or std is None:
        raise ValueError("mean and std: give both arrays, or for mean alone a file that has its std beside it")
    return {"mean": loaded(mean), "std": loaded(std)}, {}


class Run:
    """Named arrays, worked on as an .npz with those keys would be. The first is the motion."""

    def __init__(
        self,
        arrays: Mapping[str, ArrayLike | None],
        settings: Mapping[str, Any],
        *,
        cleans: bool,
        places_joints: bool = False,
    ) -> None:
        name = next(iter(arrays))
        others = dict(settings)
        mean_and_std, mean_file = statistics(others.pop("mean", None), others.pop("std", None))
        given = {key: value for key, value in {**arrays, **mean_and_std}.items() if value is not None}
        if name not in given:
            raise ValueError(f"{name}: it is None, not an array")
        # The library takes a robot's clips one by one.
        self._is_stacked = name == "qpos" and not is_ragged(given[name]) and numbers(name, given[name]).ndim == 3
        self.is_list = is_ragged(given[name]) or self._is_stacked
        if self.is_list:
            clips = clips_of(given, len(given[name]))
        else:
            clips = [{key: numbers(key, value) for key, value in given.items()}]
        labels = label_arrays(loaded(others.pop("contacts", None)), given.get("lengths"))
        progress = progress_of(others.pop("progress", None))
        self._name, self._given, self._worked_on = name, clips, copies_of(clips)
        with errors_naming_keywords("root_mode" if "root" in arrays else "root"):
            self.call = _native.Call(name, self.is_list, labels, keywords_of(others | mean_file))
            report, self._contacts, self.joint_names, self._positions = self.call.run(
                self._worked_on, cleans, places_joints, progress
            )
        self.report: dict[str, Any] = json.loads(report)

    def page(self) -> Page:
        return Page(self.call, copies_of(self._given))

    def result(self, key: str) -> Clips:
        pairs = zip(self._worked_on, self._given, strict=True)
        arrays = [done[key].astype(given[key].dtype, copy=False) for done, given in pairs]
        return np.stack(arrays) if self._is_stacked else arrays if self.is_list else arrays[0]

    def _extents(self, clip: Arrays) -> tuple[int | None, int]:
        """The samples, if there is a batch axis, and the frames of each with their padding."""
        letters = self.report["array"].get("layout")
        if letters is None:
            shape = next(clip[key] for key in ("trans", "root", "qpos") if key in clip).shape
            return (shape[0] if len(shape) > 2 else None), (shape[-2] if len(shape) > 1 else 1)
        shape = clip["joints"].shape
        named = dict(zip(letters, (extent for extent in shape if extent > 1), strict=False))
        is_batch_of_one = shape[0] == 1 and len(shape) > (2 if "J" not in letters else 3)
        return named.get("N", 1 if is_batch_of_one else None), named.get("T", 1)

    def samples(self) -> int | None:
        """None for a single clip."""
        return len(self._given) if self.is_list else self._extents(self._given[0])[0]

    def _padded(self, rows: Mapping[int, Floats], fill: float, dtype: Any) -> Clips:
        """From the frames of each sample that has any."""
        shape = next(iter(rows.values())).shape[1:]
        if self.is_list:
            # The report has the layout of the first clip that could be used. The others may differ from it.
            takes = (
                take for take in self.report["takes"] if all(one["code"] != "bad_sample" for one in take["warnings"])
            )
            first = self._given[next(takes, {"index": 0})["index"]]
            width = max(first[self._name].size // max(self._extents(first)[1], 1), 1)
            frames = [max(clip[self._name].size // width, len(rows.get(i, ()))) for i, clip in enumerate(self._given)]
            whole: Clips = [np.full((count, *shape), fill, dtype) for count in frames]
        else:
            whole = np.full((self.samples() or 1, self._extents(self._given[0])[1], *shape), fill, dtype)
        for sample, values in rows.items():
            whole[sample][: len(values)] = values
        return np.array(whole) if self._is_stacked else whole if self.samples() else whole[0]

    def contacts(self) -> Clips:
        """Padding has none. With several characters, these are the contacts of the first."""
        pairs = reversed(list(zip(self.report["takes"], self._contacts, strict=True)))
        return self._padded({take["index"]: rows.reshape(take["frames"], -1) for take, rows in pairs}, 0, np.float32)

    def positions(self, sample: int) -> Floats:
        return self._positions[sample].reshape(-1, len(self.joint_names), 3)

    def joints(self, like: str) -> Clips:
        rows = {sample: self.positions(sample) for sample in range(len(self._positions))}
        return self._padded(rows, np.nan, self._given[0][like].dtype)

    def outcome(self) -> str | list[str]:
        found = {take["index"]: take["outcome"] for take in first_characters(self.report)}
        outcomes: list[str] = [found.get(sample, "left") for sample in range(self.samples() or 1)]
        return outcomes if self.samples() else outcomes[0]


class Page:
    """Makes the preview when it is asked for, from its own copy of the input."""

    def __init__(self, call: _native.Call, clips: list[Arrays]) -> None:
        self._call, self._clips = call, clips

    def __call__(self) -> str:
        return self._call.preview(self._clips, copies_of(self._clips))
