"""Runs what the README and the guides show, as it stands, and checks what they say of it."""

from __future__ import annotations

import csv
import json
import os
import pickle
import re
import shutil
from pathlib import Path

import bodies
import numpy as np
import pytest
from examples import write_examples
from harness import ROOT, Workspace, code_blocks, listing
from machines import G1

pytestmark = pytest.mark.posix
GUIDES = ["games", "generators", "video-capture", "robots"]
ROBOT = ("--robot", "data/examples/robot/g1.xml", "--fps", "30")


@pytest.fixture
def clone(work: Workspace) -> Workspace:
    """The data of a fresh clone, and a scripts/run that has nothing left to build."""
    for folder in ("data/samples", "data/examples"):
        shutil.copytree(ROOT / folder, work / folder)
    work.write("scripts/run", '#!/bin/sh\nexec footplant "$@"\n').chmod(0o755)
    return work


def cells(table: str) -> list[list[object]]:
    def cell(word: str) -> object:
        return float(word) if re.fullmatch(r"[\d.]+", word) else word

    return [[cell(word) for word in line.split()] for line in table.splitlines()]


def follow(clone: Workspace, guide: str) -> None:
    """Runs the guide's commands in order. A table that it shows must be what the commands before it printed."""
    printed = ""
    for language, block in code_blocks(f"guides/{guide}.md"):
        if language == "sh":
            printed = clone.call("bash", "-ec", block).stdout
        elif language == "text":
            shown = cells(block)
            assert cells(printed)[: len(shown)] == [pytest.approx(row, abs=0.5) for row in shown]


@pytest.mark.parametrize("guide", GUIDES)
def test_a_guide_starts_with_a_command_and_its_output(guide: str) -> None:
    (_, command), (language, _), *_ = code_blocks(f"guides/{guide}.md")
    assert command.startswith("scripts/run clean data/") and language == "text"


def test_the_readme_has_a_working_line_for_each_kind_of_user(clone: Workspace) -> None:
    lines = [line for line in listing("../README.md", "--robot").splitlines() if line.startswith("scripts/run")]
    assert len(lines) == len(GUIDES)
    for line in lines:
        summary = json.loads(clone.call("bash", "-ec", line.replace(" clean ", " clean --json ")).stdout)
        takes = [take for clip in summary["clips"] for take in clip["takes"]]
        assert takes and all(take["support_before"] > 0.05 > 0.005 > take["support_after"] for take in takes)


def test_games(clone: Workspace) -> None:
    follow(clone, "games")
    assert {"walk.fbx", "walk.fbx.events.json", "walk.fbx.contacts.json", "index.html"} <= set(clone.files("out/games"))
    clone.run("check", "data/samples", code=1)
    (fitted,) = json.loads(clone.run("contacts", "out/fitted/walk.fbx").stdout)["takes"]
    assert fitted["motion"] == "in_place" and fitted["ground_speed"] == pytest.approx(130, abs=1)


def test_the_config_of_the_games_guide(clone: Workspace) -> None:
    clone.add_walks("in/aim_additive.bvh", "in/attacks/slash.bvh", "in/crawl_slow.bvh")
    clone.write("in/footplant.toml", listing("guides/games.md", "[[override]]"))
    assert clone.redone("in", "-o", "out") == {"attacks/slash.bvh", "crawl_slow.bvh"}
    assert clone.report("out/attacks/slash.bvh")["takes"][0]["after"]["root_move"] < 1e-5
    assert re.search(r"limbs +all", clone.run("inspect", "in/crawl_slow.bvh").stdout)


def test_generators(clone: Workspace) -> None:
    follow(clone, "generators")
    given, cleaned = (
        np.load(clone / f"{folder}/generator/results.npy", allow_pickle=True).item()
        for folder in ("data/examples", "out")
    )
    assert list(given) == list(cleaned) and given["motion"].shape == cleaned["motion"].shape
    before, after = (bodies.support(data["motion"][0].transpose(2, 0, 1)) for data in (given, cleaned))
    assert after < before / 50
    assert np.load(clone / "out/labels/results.npy.contacts.0.npy").shape == (80, 4)


def test_video_capture(clone: Workspace) -> None:
    follow(clone, "video-capture")
    people = (
        pickle.loads((clone / f"{top}/video/wham_output.pkl").read_bytes())[0] for top in ("data/examples", "out")
    )
    true_heights = bodies.smpl()[1][:, 1]
    time = np.arange(len(true_heights)) / bodies.FPS
    rise_before, rise_after = (np.polyfit(time, one["trans_world"][:, 1] - true_heights, 1)[0] for one in people)
    assert rise_before > 0.02 and abs(rise_after) < rise_before / 10
    (warning,) = clone.report("out/video/wham_output.pkl")["takes"][0]["warnings"]
    assert (warning["code"], warning["start"]) == ("repaired_pop", 50)
    with (clone / "out/steps/wham_output.pkl.contacts.csv").open(encoding="utf-8-sig") as table:
        assert sum(row["part"] == "step" for row in csv.DictReader(table)) >= 8


def test_robots(clone: Workspace) -> None:
    follow(clone, "robots")
    clone.run("check", "data/examples/robot/motions", *ROBOT, code=1)
    given, cleaned = (
        np.loadtxt(clone / f"{folder}/walk.csv", delimiter=",")
        for folder in ("data/examples/robot/motions", "out/robot")
    )
    assert set(np.flatnonzero((given != cleaned).any(axis=0))) <= {0, 1, 2, *(7 + column for column in G1.legs)}
    cleaned[:, 3:7] = np.roll(cleaned[:, 3:7], 1, axis=1)
    assert np.abs(G1.soles(cleaned)[..., 2].min(axis=(1, 2))).max() < 0.005
    assert np.load(clone / "out/labels/walk.csv.contacts.npy").shape == (len(given), 4)


def test_troubleshooting(clone: Workspace) -> None:
    follow(clone, "troubleshooting")
    assert "out/look/index.html" in clone.files(".")


@pytest.mark.skipif(bool(os.environ.get("FOOTPLANT_SANITIZED")), reason="the package is not built so")
@pytest.mark.parametrize("guide", ["generators", "robots"])
def test_a_python_listing_prints_what_its_comments_say(
    guide: str, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    code = listing(f"guides/{guide}.md", "import footplant")
    monkeypatch.chdir(ROOT)
    exec(code, {})
    promised = re.findall(r"^print\(.*  # (.*)", code, re.MULTILINE)
    assert promised and capsys.readouterr().out.splitlines() == promised


def test_the_examples_are_all_made_by_their_script(tmp_path: Path) -> None:
    write_examples(tmp_path)
    assert set(Workspace(tmp_path).files(".")) == set(Workspace(ROOT).files("data/examples"))
