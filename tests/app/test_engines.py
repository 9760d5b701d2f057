"""What a game project needs of the program: root motion, Unity's clips, events and a baseline."""

from __future__ import annotations

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from harness import CLIPS, SAMPLE_FBX, Workspace, spans, walk


def rows_of(path: Path) -> Any:
    return np.loadtxt(path.read_text().split("Frame Time:")[1].splitlines()[1:])


def events_of(work: Workspace, clip: str) -> Any:
    file = json.loads((work / f"{clip}.events.json").read_text())
    assert file["schema"] == "footplant.events/1"
    return file["takes"]


def meta(*clips: tuple[float, float, int], take: str = "Take 001") -> str:
    listed = "".join(
        f"\n    - serializedVersion: 16\n      name: 'clip: {index}'\n      takeName: {take}\n"
        f"      firstFrame: {first}\n      lastFrame: {last}\n      loopTime: {loops}\n      events: []"
        for index, (first, last, loops) in enumerate(clips)
    )
    return f"fileFormatVersion: 2\nguid: 0a1b\nModelImporter:\n  animations:\n    clipAnimations:{listed or ' []'}\n"


def ranges_of(take: Any) -> list[tuple[int, int, bool]]:
    return [(part["start"], part["end"], part["loop"]) for part in take.get("ranges", [])]


def test_a_walk_is_made_in_place_with_its_sway_and_comes_back(work: Workspace) -> None:
    work.write("walk.bvh", walk(90))
    work.run("clean", "walk.bvh", "-o", "plain.bvh")
    work.run("clean", "walk.bvh", "-o", "still.bvh", "--root", "remove")
    work.run("clean", "still.bvh", "-o", "back.bvh", "--root", "follow")
    (take,), (again,) = (work.report(name)["takes"] for name in ("still.bvh", "back.bvh"))
    given, plain, still, back = (rows_of(work / f"{name}.bvh") for name in ("walk", "plain", "still", "back"))
    travel = np.linalg.norm((given[-1] - given[0])[[0, 2]])
    assert take["travel_speed"] == pytest.approx(travel * take["fps"] / 89, rel=1e-4)
    assert (take["outcome"], take["warnings"]) == ("cleaned", [])
    # The cleaned walk, less one velocity: so planted feet move at just that.
    steps = np.diff(plain - still, axis=0)
    assert np.abs(steps[:, 3:]).max() < 1e-3
    assert np.linalg.norm(steps[:, :3], axis=1) * take["fps"] == pytest.approx(take["travel_speed"], rel=1e-3)
    assert np.ptp(still[:, [0, 2]], axis=0).max() < 0.1 * travel
    assert (again["motion"], again["travel_speed"]) == ("in_place", 0)
    assert np.linalg.norm((back[-1] - back[0] - plain[-1] + plain[0])[:3]) < 0.005 * travel


STRAIGHT = ["accad/Male1_B3_Walk.bvh", "accad/Male1_B6_WalkBackwards.bvh", "accad/Male1_C03_Run.bvh"]
STRAIGHT += ["cmu-daz/02_02.bvh", "cmu-daz/02_03.bvh", "cmu/12_03.bvh", "ozz/locomotions.fbx"]


@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
@pytest.mark.parametrize("name", STRAIGHT)
def test_real_walks_and_runs_end_within_2_percent_of_their_travel(work: Workspace, name: str) -> None:
    clip = Path(CLIPS or "") / name
    work.run("clean", clip, "-o", "still", "--root", "remove")
    work.run("clean", f"still/{clip.name}", "-o", "back", "--root", "follow")
    before, after = (json.loads(work.run("contacts", path).stdout)["takes"] for path in (clip, f"back/{clip.name}"))
    assert {take["motion"] for take in work.report(f"back/{clip.name}")["takes"]} == {"in_place"}
    assert [take["travel_speed"] for take in after] == pytest.approx([take["travel_speed"] for take in before], 0.02)


def test_a_walk_that_turns_back_stays_in_place_too(work: Workspace) -> None:
    head, rows = walk(90).replace("Frames: 90", "Frames: 180").split("Frame Time:")
    time, *lines = rows.splitlines()
    work.write("turn.bvh", f"{head}Frame Time:{time}\n" + "\n".join(lines + lines[::-1]) + "\n")
    assert "uneven_travel" in work.run("clean", "turn.bvh", "-o", "still.bvh", "--root", "remove", "-v").stderr
    given, still = (np.ptp(rows_of(work / name)[:, [0, 2]], axis=0).max() for name in ("turn.bvh", "still.bvh"))
    assert still < 0.15 * given


@pytest.mark.parametrize(("times", "fits"), [(1.1, True), (3, False), (0.2, False)])
def test_a_speed_beyond_the_strides_gets_a_play_rate(work: Workspace, times: float, fits: bool) -> None:
    work.write("walk.bvh", walk(90))
    work.run("clean", "walk.bvh", "-o", "still.bvh", "--root", "remove")
    asked = times * work.report("still.bvh")["takes"][0]["travel_speed"]
    work.run("clean", "still.bvh", "-o", "fit.bvh", "--ground-speed", str(asked))
    (take,) = work.report("fit.bvh")["takes"]
    assert take.get("play_rate") == (None if fits else pytest.approx(times, rel=0.02))
    (written,) = json.loads(work.run("contacts", "fit.bvh").stdout)["takes"]
    assert written["ground_speed"] * take.get("play_rate", 1) == pytest.approx(asked, rel=0.02)


def test_a_range_may_be_fractional(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    report = json.loads(work.run("contacts", "walk.bvh", "--range", "0.4:29.6", "--range", "29.6:60").stdout)
    assert spans(report["takes"][0]["ranges"]) == [(0, 30), (30, 60)]
    for word in ("nan:4", "0:inf", "3.1:3.2", "1e30:1e31"):
        assert "expected frames A:B" in work.refusal("contacts", "walk.bvh", "--range", word)


@pytest.mark.parametrize(
    ("clips", "ranges"),
    [
        ([], []),
        ([(0, 29.7, 1), (40.2, 70, 0)], [(0, 31, True), (40, 71, False)]),
        ([(10, 42, 0), (10, 42, 1), (10, 42, 1)], [(10, 43, True)]),
        ([(0, 30, 1), (30, 70, 1), (70, 89, 1)], [(0, 30, True), (30, 70, True), (70, 90, True)]),
        ([(0, 89, 0), (30, 60, 1), (5, 5, 0)], [(0, 30, False), (30, 61, True), (61, 90, False)]),
        ([(0, 50, 0), (40, 500, 0)], [(0, 51, False), (51, 90, False)]),
    ],
    ids=["none", "fractional", "repeated", "meeting", "nested", "overlapping"],
)
def test_unity_clips_are_ranges_and_none_gets_a_jump(work: Workspace, clips: Any, ranges: Any) -> None:
    work.write("walk.bvh", walk(90))
    work.write("walk.bvh.meta", "\ufeff" + meta(*clips).replace("\n", "\r\n"))
    work.run("clean", "walk.bvh", "-o", "out", "--unity-clips")
    (take,) = work.report("out/walk.bvh")["takes"]
    assert ranges_of(take) == ranges
    change = rows_of(work / "out/walk.bvh") - rows_of(work / "walk.bvh")
    assert np.abs(change).max() > 1
    for first, last, _ in clips:
        for edge in {edge for start, end, _ in ranges for edge in (start, end) if first < edge <= min(last, 89) - 0.5}:
            assert np.abs(change[edge] - change[edge - 1]).max() < 0.01


@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_unity_counts_frames_from_the_files_time_zero_and_knows_takes_by_name(work: Workspace) -> None:
    shutil.copy(Path(CLIPS or "") / "cmu-fbx/135_01.fbx", work / "late.fbx")
    work.write("late.fbx.meta", meta((30, 60, 0)))
    (take,) = json.loads(work.run("contacts", "late.fbx", "--unity-clips").stdout)["takes"]
    assert take["start_time"] == 1
    assert ranges_of(take) == [(0, take["fps"] + 1, False)]
    shutil.copy(Path(CLIPS or "") / "ozz/locomotions.fbx", work / "moves.fbx")
    work.write("moves.fbx.meta", meta((2, 12, 0), take="run"))
    takes = json.loads(work.run("contacts", "moves.fbx", "--unity-clips").stdout)["takes"]
    assert {take["name"]: ranges_of(take) for take in takes} == {"jog": [], "run": [(2, 13, False)], "walk": []}
    work.write("moves.fbx.meta", meta((0, 12, 0), take="gone"))
    assert "which is not in the file" in work.run("contacts", "moves.fbx", "--unity-clips").stdout


def test_the_meta_is_an_input_of_the_build(work: Workspace) -> None:
    work.add_walks("in/walk.bvh")
    work.write("in/footplant.toml", "unity-clips = true\n")
    assert "no .meta file next to it" in work.run("clean", "in", "-o", "out").stderr
    for last in (30, 40):
        work.write("in/walk.bvh.meta", meta((0, last, 0)))
        assert work.redone("in", "-o", "out", "--depfile", "out.d", "--stamp", "done") == {"walk.bvh"}
    assert work.redone("in", "-o", "out") == set()
    assert "in/walk.bvh.meta" in (work / "out.d").read_text()


@pytest.mark.parametrize(
    "text",
    ["", "[", "just words", meta((0, 30, 0)).replace("30", "x"), meta((0, 30, 0)).replace("lastFrame", "last")],
    ids=["empty", "cut", "words", "no number", "no key"],
)
def test_a_damaged_meta_is_refused_with_its_line(work: Workspace, text: str) -> None:
    work.add_walks("walk.bvh")
    work.write("walk.bvh.meta", text)
    error = work.refusal("clean", "walk.bvh", "-o", "out", "--unity-clips")
    assert "walk.bvh.meta:" in error
    assert "remove --unity-clips" in error
    assert not work.files("out")


@pytest.mark.parametrize("flags", [[], ["--fps", "40"]], ids=["own rate", "other rate"])
def test_events_are_the_steps_on_the_files_time_line(work: Workspace, flags: list[str]) -> None:
    work.run("contacts", SAMPLE_FBX, "-o", "out", "--emit", "events", *flags)
    (take,), (events,) = work.report(f"out/{SAMPLE_FBX.name}")["takes"], events_of(work, f"out/{SAMPLE_FBX.name}")
    (own,) = json.loads(work.run("contacts", SAMPLE_FBX).stdout)["takes"]
    expected = [
        (round(take["start_time"] + frame / own["fps"], 6), foot["name"], kind)
        for foot in take["feet"]
        for step in spans(foot["steps"])
        for kind, frame in zip(("down", "up"), step, strict=True)
        if 0 < frame < take["frames"]
    ]
    assert len(expected) > 6
    assert [(event["time"], event["foot"], event["kind"]) for event in events["events"]] == sorted(expected)
    assert (events["name"], events["loop"]) == (take["name"], False)
    assert (events["speed"], events["end"]) == pytest.approx((own["travel_speed"], (own["frames"] - 1) / own["fps"]))


@pytest.mark.parametrize("first", range(0, 32, 2))
@pytest.mark.parametrize("frames", [32, 33])
def test_a_loop_has_each_event_once_wherever_its_seam_is(work: Workspace, first: int, frames: int) -> None:
    work.write("cycle.bvh", walk(frames, first))
    work.run("contacts", "cycle.bvh", "-o", "out", "--emit", "events", "--loop", "yes")
    (take,) = events_of(work, "out/cycle.bvh")
    found = sorted((event["foot"], event["kind"]) for event in take["events"])
    assert found == [("left", "down"), ("left", "up"), ("right", "down"), ("right", "up")]
    assert all(take["start"] <= event["time"] <= take["end"] for event in take["events"])


def test_a_baseline_passes_what_it_lists_and_fails_what_is_new_or_worse(work: Workspace) -> None:
    work.add_walks("game/clips/a.bvh", "game/clips/b.bvh")
    gate = ["check", "game/clips", "--baseline", "game/base.json"]
    assert "create it with --write-baseline" in work.refusal(*gate)
    work.run("check", "game/clips", code=1)
    work.run("check", "game/clips", "--write-baseline", "game/base.json")
    work.run(*gate, "--junit", "junit.xml")
    assert "<failure" not in (work / "junit.xml").read_text()
    work.run("check", "b.bvh", "--baseline", "../base.json", cwd=work / "game/clips")

    baseline = json.loads((work / "game/base.json").read_text())
    assert [take["file"] for take in baseline["takes"]] == ["clips/a.bvh", "clips/b.bvh"]
    baseline["takes"][0]["accepted"]["slide"] *= 0.9
    work.write("game/base.json", json.dumps(baseline).encode("utf-16"))
    work.add_walks("game/clips/c.bvh")
    lines = work.run(*gate, "-q", code=1).stdout.splitlines()
    assert sorted((line.split(": ")[1][-5:], "baseline" in line) for line in lines) == [
        ("a.bvh", True),
        ("c.bvh", False),
    ]


def test_a_baseline_changes_only_where_the_project_has(work: Workspace) -> None:
    work.add_walks("game/a.bvh", "game/b.bvh", "game/c.bvh")
    work.run("check", "game", "--write-baseline", "game/base.json")
    first = (work / "game/base.json").read_bytes()
    (work / "game").rename(work / "moved")
    work.run("check", work / "moved/b.bvh", "--write-baseline", "moved/base.json", "-j", "1")
    assert (work / "moved/base.json").read_bytes() == first
    (work / "moved/a.bvh").unlink()
    work.run("clean", "moved/b.bvh", "-o", "moved/b.bvh", "--overwrite")
    work.run("check", "moved", "--write-baseline", "moved/base.json")
    assert json.loads((work / "moved/base.json").read_text())["takes"] == json.loads(first)["takes"][2:]


@pytest.mark.parametrize("text", ["notes", "[]", '{"schema": "footplant.baseline/1", "takes": [{"file": 1}]}'])
@pytest.mark.parametrize("flag", ["--baseline", "--write-baseline"])
def test_another_file_is_neither_taken_for_a_baseline_nor_replaced(work: Workspace, text: str, flag: str) -> None:
    work.add_walks("a.bvh")
    work.write("notes.json", text)
    assert "notes.json: not a baseline" in work.refusal("check", "a.bvh", flag, "notes.json")
    assert (work / "notes.json").read_text() == text
