"""The layers of lib/footplant/core, checked from the #include lines."""

from __future__ import annotations

import re
from pathlib import Path

import pytest
from harness import ROOT

# A layer may include itself and those before it. The empty name stands for the files directly in core/.
LAYERS = ("motion", "rig", "repair", "analysis", "solve", "ik", "verify", "")
# The plain types of the library's interface, which lie outside core/ and depend on nothing in it.
INTERFACE = ("axis.h", "error.h", "inertial_lock.h", "options.h", "result.h")
INCLUDE = re.compile(r'^\s*#\s*include\s*(?:"|<(?=footplant/))([^">]+)', re.MULTILINE)


def rank(path_in_core: str) -> int:
    folder, slash, _ = path_in_core.partition("/")
    return LAYERS.index(folder if slash else "")


def may_include(source: str, header: str) -> bool:
    if header.startswith("footplant/core/"):
        return rank(header.removeprefix("footplant/core/")) <= rank(source)
    return header.removeprefix("footplant/") in INTERFACE


def breaches(core: Path) -> list[str]:
    sources = sorted(path.relative_to(core).as_posix() for path in core.rglob("*") if path.is_file())
    assert sources
    return [
        f"{source} includes {header}"
        for source in sources
        for header in INCLUDE.findall((core / source).read_text(encoding="utf-8"))
        if not may_include(source, header)
    ]


def test_no_layer_of_the_core_includes_a_later_one() -> None:
    assert breaches(ROOT / "lib/footplant/core") == []


@pytest.mark.parametrize(
    ("source", "header"),
    [
        ("rig/a.h", "footplant/core/analysis/b.h"),
        ("rig/detect/a.cpp", "footplant/core/repair/b.h"),
        ("verify/a.h", "footplant/core/b.h"),
        ("a.cpp", "footplant/io/b.h"),
        ("a.cpp", "footplant/pipeline.h"),
        ("motion/a.h", "../rig/b.h"),
    ],
)
def test_a_breach_is_found(tmp_path: Path, source: str, header: str) -> None:
    (tmp_path / source).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / source).write_text(f'#include "footplant/core/motion/clip.h"\n#include "{header}"\n')
    assert breaches(tmp_path) == [f"{source} includes {header}"]
