"""However a BVH is spelt, and so whichever reader takes it, it has the same contacts and gets the same fix."""

from __future__ import annotations

import re
from collections.abc import Callable

import pytest
from harness import Workspace, labels_of, walk


def split(text: str) -> tuple[str, str]:
    start = text.index("\n", text.index("Frame Time")) + 1
    return text[:start], text[start:]


def in_rows(old: str, new: str) -> Callable[[str], bytes]:
    return lambda text: (split(text)[0] + re.sub(old, new, split(text)[1])).encode()


FORMS: dict[str, Callable[[str], bytes]] = {
    "Notepad": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "old Mac": lambda text: text.replace("\n", "\r").encode(),
    "lower case": lambda text: text.lower().encode(),
    "names with spaces, in Latin-1": lambda text: text.replace("JOINT ", "JOINT Bär ").encode("latin-1"),
    "decimal commas": lambda text: text.replace(".", ",").encode(),
    "joined at a minus": in_rows(" -", "-"),
    "wrapped": in_rows(r"((?:\S+ ){10})", r"\1\n"),
    "a row more than declared": lambda text: text.replace("Frames: 60", "Frames: 59").encode(),
}


def values_of(clip: bytes) -> list[float]:
    text = clip.decode("utf-16" if clip.startswith(b"\xff\xfe") else "latin-1").lower().replace(",", ".")
    return [float(number) for number in re.findall(r"-?[\d.]+", text[text.index("frame time") :])]


def test_every_form_gives_the_same_contacts_and_values(work: Workspace) -> None:
    work.write("in/plain.bvh", walk())
    for name, rewrite in FORMS.items():
        assert rewrite(walk()) != walk().encode()
        work.write(f"in/{name}.BVH", rewrite(walk()))
    work.run("clean", "in", "-o", "out")
    contacts = labels_of(work.report("out/plain.bvh")["takes"][0])
    values = values_of((work / "out/plain.bvh").read_bytes())
    assert all(contacts.values()) and values != values_of(walk().encode())
    for name in FORMS:
        assert labels_of(work.report(f"out/{name}.BVH")["takes"][0]) == contacts, name
        assert values_of((work / f"out/{name}.BVH").read_bytes()) == pytest.approx(values, abs=0.01), name


def with_nan(joint: str, frames: range) -> str:
    """In the first channel of the first joint whose name has `joint` in it."""
    head, motion = split(walk())
    column = sum(map(int, re.findall(r"CHANNELS (\d)", head[: head.index(joint)])))
    rows = [row.split() for row in motion.splitlines()]
    for frame in frames:
        rows[frame][column] = "nan"
    return head + "".join(" ".join(row) + "\n" for row in rows)


def test_a_gap_stays_unless_it_is_repaired(work: Workspace) -> None:
    for joint in ("Spine", "Toe", "LeftLeg", "Hips"):
        text = with_nan(joint, range(20, 23))
        work.write("a.bvh", text)
        work.run("clean", "a.bvh", "-o", joint)
        written = (work / joint / "a.bvh").read_text()
        assert written.count("nan") == 3
        (take,) = work.report(f"{joint}/a.bvh")["takes"]
        (gap,) = (warning for warning in take["warnings"] if warning["code"] == "gap")
        assert (gap["start"], gap["end"], joint in gap["message"], take["changed"]) == (20, 23, True, True)
        if joint != "Spine":
            assert split(written)[1].splitlines()[20:23] == split(text)[1].splitlines()[20:23]
        work.run("clean", "a.bvh", "-o", "mended", "--repair")
        assert "nan" not in (work / "mended/a.bvh").read_text()


def test_nan_throughout_is_refused_if_it_moves_a_leg(work: Workspace) -> None:
    work.write("a.bvh", with_nan("Spine", range(60)))
    work.run("clean", "a.bvh", "-o", "out")
    assert (work / "out/a.bvh").read_text().count("nan") == 60
    text = with_nan("LeftLeg", range(60))
    work.write("a.bvh", text)
    line = text[: text.index("nan")].count("\n") + 1
    assert f"a.bvh:{line}: joint 'LeftLeg'" in work.refusal("clean", "a.bvh", "-o", "out")
