"""What --preview writes. The tests under tests/preview open it in a browser."""

from __future__ import annotations

import base64
import json
import re
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from harness import CLIPS, PROP, ROOT, SAMPLE_BVH, SAMPLE_FBX, Workspace, walk

THIGH_YAWS = [7, 19]  # Columns of the sample.


def embedded(page: Path, name: str) -> Any:
    found = re.search(rf'id="{name}">\n(.*)\n</script>', page.read_text(encoding="utf-8"))
    assert found
    return json.loads(found[1])


def listed(work: Workspace, folder: str = "out") -> dict[str, str]:
    return {row["name"]: row["status"] for row in embedded(work / folder / "index.html", "summary")["clips"]}


def unpacked(take: dict[str, Any]) -> np.ndarray:
    """A row for each series, in steps."""
    data = np.frombuffer(zlib.decompress(base64.b64decode(take["series"])), np.uint8).astype(np.int64)
    starts = np.flatnonzero(np.r_[True, data[:-1] < 128])
    place = np.arange(len(data)) - np.repeat(starts, np.diff(np.r_[starts, len(data)]))
    zigzag = np.add.reduceat((data % 128) << (7 * place), starts)
    return ((zigzag >> 1) ^ -(zigzag & 1)).reshape(-1, take["frames"]).cumsum(1).cumsum(1)


def plotted_slides(take: dict[str, Any]) -> list[float | None]:
    """The mean of the plotted speeds of planted toes, before and after."""
    series, bones = unpacked(take), 3 * len(take["marks"])
    half = bones + 3 * len(take["feet"]) + len(take["supports"])
    versions = (series[:half], series[:half] + (series[half : 2 * half] if take["changed"] else 0))
    edges = [
        (bones + 3 * leg + 1, frame)
        for leg, foot in enumerate(take["feet"])
        for span in foot["toe"]
        for frame in range(span["start"], span["end"] - 1)
    ]
    return [
        take["steps"]["speed"] * sum(version[at] for at in edges) / len(edges) if edges else None
        for version in versions
    ]


def check_plots(work: Workspace, clip: str) -> Any:
    takes = embedded(work / f"{clip}.html", "data")["takes"]
    for take, report in zip(takes, work.report(clip)["takes"], strict=True):
        measured = [report["before"]["slide"], report["after"]["slide"]]
        assert plotted_slides(take) == pytest.approx(measured, abs=1e-4), (clip, take["name"])
    return takes


def with_motion(change: Any, text: str) -> str:
    """`change` edits the motion, which has a row for each frame and begins with the root's position."""
    head, rows = re.split(r"(?<=\n)(?=[-\d])", text, maxsplit=1)
    table = np.loadtxt(rows.splitlines())
    change(table)
    return head + "".join(" ".join(f"{value:.5f}" for value in row) + "\n" for row in table)


def stay_in_place(table: np.ndarray) -> None:
    table[:, [0, 2]] -= np.linspace(table[0, [0, 2]], table[-1, [0, 2]], len(table))


@pytest.mark.parametrize("flags", ["", "--root follow", "--unit in", "--fps 45", "--range 5:50 --range 55:110"])
@pytest.mark.parametrize("in_place", [False, True])
def test_plotted_speeds_give_the_slide_of_the_report(work: Workspace, flags: str, in_place: bool) -> None:
    work.write("walk.bvh", with_motion(stay_in_place, walk(110)) if in_place else walk(110))
    work.run("clean", "walk.bvh", "-o", "out", "--preview", *flags.split())
    (take,) = check_plots(work, "out/walk.bvh")
    assert take["changed"]
    assert take["groundMoves"] == in_place


def test_plotted_speeds_follow_a_ground_that_turns(work: Workspace) -> None:
    def turn_the_legs(table: np.ndarray) -> None:
        table[:, [0, 2]] = 40, 70
        table[:, THIGH_YAWS] += np.linspace(-70, 70, len(table))[:, None]

    work.write("turn.bvh", with_motion(turn_the_legs, walk(80)))
    work.run("clean", "turn.bvh", "-o", "out", "--preview", "--motion", "in_place", "--range", "5:75")
    assert abs(work.report("out/turn.bvh")["takes"][0]["ground_turn"]) > 30
    check_plots(work, "out/turn.bvh")


@pytest.mark.unsanitized
@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_pages_of_real_clips_are_true_small_and_uncluttered(work: Workspace) -> None:
    work.run("clean", str(CLIPS), "-o", "out", "--preview")
    clips = [name for name, status in listed(work).items() if status == "done"]
    assert len(clips) > 20
    for clip in clips:
        takes = check_plots(work, f"out/{clip}")
        seconds = sum(take["frames"] / take["fps"] for take in takes)
        assert (work / f"out/{clip}.html").stat().st_size < 1e6 * max(seconds / 10, 1), clip
        assert all(14 <= len(take["marks"]) <= 20 + 10 * len(take["feet"]) for take in takes), clip


def test_a_page_of_ten_seconds_is_under_a_megabyte(work: Workspace) -> None:
    head, rows = re.split(r"Frames:.*\nFrame Time:.*\n", SAMPLE_BVH.read_text())
    there_and_back = rows.splitlines() + rows.splitlines()[::-1]
    frames = (there_and_back * 2400)[:2400]
    work.write("fast.bvh", f"{head}Frames: 2400\nFrame Time: {1 / 240}\n" + "\n".join(frames))
    work.run("clean", "fast.bvh", "-o", "out", "--preview")
    assert (work / "out/fast.bvh.html").stat().st_size < 1e6


def test_pages_are_the_same_from_anywhere_and_change_no_other_output(work: Workspace) -> None:
    work.add_walks("in/a.bvh", "in/deep/b.bvh", "in/c.bvh")
    work.write("in/hero.fbx", SAMPLE_FBX.read_bytes())
    work.write("in/broken.bvh", "HIERARCHY")
    work.write("labels/c.bvh.json", "[")
    work.run("clean", "in", "-o", "out", "--contacts", "labels", "--preview", "-j", "1", code=2)
    whole_paths = (work / "in", "-o", work / "far/away", "--contacts", work / "labels")
    work.run("clean", *whole_paths, "--preview", "--no-cache", cwd=work / "in/deep", code=2)
    work.run("clean", "in", "-o", "plain", "--contacts", "labels", code=2)
    written = work.contents("out")
    assert written == work.contents("far/away")
    assert {name: data for name, data in written.items() if not name.endswith(".html")} == work.contents("plain")
    assert {name for name in written if name.endswith(".html")} == {
        f"{name}.html" for name in ("index", "a.bvh", "deep/b.bvh", "hero.fbx")
    }


def test_reruns_keep_the_index_complete(work: Workspace) -> None:
    work.add_walks("in/a.bvh", "in/b.bvh")
    work.write("in/door.bvh", PROP)
    everything = {"a.bvh": "done", "b.bvh": "done", "door.bvh": "skipped"}
    work.run("clean", "in", "-o", "out")
    assert work.redone("in", "-o", "out", "--preview") == {"a.bvh", "b.bvh"}
    times = work.times("out")
    assert work.redone("in", "-o", "out") == work.redone("in", "-o", "out", "--preview") == set()
    assert (listed(work), work.times("out")) == (everything, times)
    (work / "out/b.bvh.html").unlink()
    assert work.redone("in", "-o", "out", "--preview") == {"b.bvh"}

    for page in ("out/b.bvh.html", "out/index.html"):
        work.write(page, b"\xef\xbb\xbf" + (work / page).read_bytes().replace(b"\n", b"\r\n"))
    work.write("in/a.bvh", "HIERARCHY")
    work.run("clean", "in/a.bvh", "-o", "out", "--preview", code=2)
    assert listed(work) == {**everything, "a.bvh": "failed"}
    work.add_walks("in/a.bvh")
    (work / "in/door.bvh").unlink()
    work.run("clean", "in", "-o", "out", "--preview")
    assert listed(work) == {"a.bvh": "done", "b.bvh": "done"}


def test_shards_write_the_index_of_a_single_run(work: Workspace) -> None:
    work.add_walks(*(f"in/{name}.bvh" for name in "abcde"))
    for name in "xyz":
        work.write(f"in/{name}.bvh", PROP)
    work.run("contacts", "in", "-o", "whole", "--preview")
    for shard in "123":
        work.run("contacts", "in", "-o", "out", "--preview", "--shard", f"{shard}/3")
    assert work.contents("out") == work.contents("whole")


def test_the_page_shows_the_input_of_a_clip_cleaned_in_place(work: Workspace) -> None:
    work.add_walks("in/walk.bvh")
    work.run("clean", "in", "-o", "in", "--overwrite", "--preview")
    before, after = plotted_slides(check_plots(work, "in/walk.bvh")[0])
    assert before > 10 * after


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_the_shortest_takes_have_pages(work: Workspace, frames: int) -> None:
    work.write("pose.bvh", walk(frames))
    work.run("clean", "pose.bvh", "-o", "out", "--preview")
    assert check_plots(work, "out/pose.bvh")[0]["frames"] == frames


def test_an_index_of_the_users_own_is_kept(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    own = work.write("index.html", "<p>Mine")
    work.run("clean", "walk.bvh", "-o", "fixed.bvh", "--preview")
    assert (work / "fixed.bvh.html").exists()
    assert "index.html: is not a page that footplant wrote" in work.refusal(
        "contacts", "walk.bvh", "-o", ".", "--preview"
    )
    assert own.read_text() == "<p>Mine"
    assert "need -o OUT" in work.refusal("contacts", "walk.bvh", "--preview")


def test_the_pages_have_words_for_every_reason_and_warning() -> None:
    outcomes, warnings = (
        (ROOT / "docs/reference/report.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
        for heading in ("Outcomes", "Warnings")
    )
    codes = [
        code
        for table, column in ((outcomes, 2), (warnings, 1))
        for row in re.findall(r"^\|.*", table, re.MULTILINE)[2:]
        for code in re.findall(r"`(\w+)`", row.split("|")[column])
    ]
    words = (ROOT / "data/preview/words.js").read_text()
    words += re.sub(r'\{"(\w+)", ', r"  \1: ", (ROOT / "lib/footplant/report/wording.h").read_text())
    assert len(codes) > 40 and not [code for code in codes if f"  {code}: " not in words]
