"""Translates between keywords and the flags of the command.

Values go to the library as the text of a flag, so that one table validates flags, config files and keywords alike.
The library's errors suggest flags, which are rewritten as keywords on the way back.
"""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from . import _native

LIMB_FORMS = {
    "legs": "the hip, knee, ankle and toe of each leg, as in [(1, 4, 7, 10), (2, 5, 8, 11)]",
    "arms": "the shoulder, elbow and wrist of each arm, as in [(16, 18, 20), (17, 19, 21)]",
}
LIMB_NAMES = {2: ("left", "right"), 4: ("front_left", "front_right", "hind_left", "hind_right")}
FLAG = re.compile(r"(?<![^\s(])--([a-z][a-z-]*)(?=[\s:;,]|$)(?: ('[^']*'|[^\s;]*[^\s;,:]))?")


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
    keywords = {}
    for name, value in settings.items():
        if value is None:
            continue
        if name in LIMB_FORMS:
            keywords[name[:-1]] = limb_words(name, value)
        elif name == "sole" and isinstance(value, Mapping):
            keywords[name] = limb_words(name, value)
        elif name == "range":
            keywords[name] = range_words(value)
        else:
            keywords[name] = list(map(word, value if is_list(value) else [value]))
    return keywords


def progress_of(setting: Any) -> Callable[[int, int], object] | None:
    shown = 0.0

    def show(done: int, samples: int) -> None:
        nonlocal shown
        if done == samples or time.monotonic() - shown > 0.1:
            shown = time.monotonic()
            print(f"\rfootplant: {done} of {samples}", end="\n" * (done == samples), file=sys.stderr, flush=True)

    if not callable(setting) and setting not in (None, True, False):
        raise ValueError(f"progress: expected True or a function of two numbers, not {setting!r}")
    return setting if callable(setting) else show if setting else None


def as_keyword(flag: re.Match[str], root: str) -> str:
    name, following = flag[1].replace("-", "_"), flag[2] or ""
    choices = _native.known_keywords(True).get(name)
    if choices is None:
        return flag[0]
    keyword = {"leg": "legs", "arm": "arms", "root": root}.get(name, name)
    if keyword in LIMB_FORMS and "=" in following:
        limb, _, joints = following.strip("'").partition("=")
        return f"{keyword}={ {limb: tuple(int(one) if one.isdigit() else one for one in joints.split(','))} }"
    if name == "range" and ":" in following:
        return f"range=({following.replace(':', ', ')})"
    if name in ("overwrite", "repair"):
        keyword += "=True"
    elif following in choices or (name == "layout" and following.isupper()):
        return f'{keyword}="{following}"'
    elif not flag.string.startswith(":", flag.end(1)):
        keyword += "="
    return keyword + flag.string[flag.end(1) : flag.end()]


@contextmanager
def errors_naming_keywords(root: str = "root") -> Iterator[None]:
    """The library's messages name flags. `root` is this call's keyword for the setting of that name."""
    try:
        yield
    except _native.InputError as error:
        message = FLAG.sub(lambda flag: as_keyword(flag, root), str(error))
        raise ValueError(re.sub(r"(?<= )-o(?=[,;]|$)", "output", message)) from None
