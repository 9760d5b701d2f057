"""What could not be measured is not zero, and an outcome says what happened."""

from __future__ import annotations

import json
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from harness import CLIPS, ROOT, Workspace, fall, walk


def test_a_take_in_the_air_has_no_support_and_is_not_the_best(work: Workspace) -> None:
    work.write("in/fall.bvh", fall())
    work.add_walks("in/sound.bvh", "in/sliding.bvh")
    work.write("in/footplant.toml", '[[override]]\nfiles = "sliding.bvh"\nstrength = 0.2\n')
    for _ in ("fresh", "cached"):
        clips = work.data("clean", "in", "-o", "out")["clips"]
        assert [clip["name"] for clip in clips] == ["sliding.bvh", "fall.bvh", "sound.bvh"]
        assert [clips[1]["takes"][0][key] for key in ("support_before", "support_after", "slide_after")] == [None] * 3
    report = work.report("out/fall.bvh")
    jsonschema.validate(report, json.loads((ROOT / "data/contacts.schema.json").read_text()))
    for measures in (report["takes"][0]["before"], report["takes"][0]["after"]):
        assert [measures[key] for key in ("support", "skate", "slide", "heel_slide", "penetration")] == [None] * 5
        assert measures["jerk"] > 0 and measures["pop"] > 0
    assert work.run("clean", "in", "-o", "out").stdout.splitlines()[2].split()[:5] == ["fall.bvh", *"----"]
    assert "support -, slide -, penetration -, pop " in work.run("inspect", "in/fall.bvh").stdout


def test_a_pose_has_no_measures(work: Workspace) -> None:
    work.write("pose.bvh", walk(1))
    measures = work.data("contacts", "pose.bvh")["takes"][0]["before"]
    assert {key for key, value in measures.items() if value is not None} == {"pose_change"}


def test_check_counts_the_takes_that_it_could_not_judge(work: Workspace) -> None:
    work.add_walks("in/walk.bvh")
    lenient = ["check", "in", "--max-slide", "9"]
    assert "could not be checked" not in work.run(*lenient).stdout
    for name in "ab":
        work.write(f"in/{name}.bvh", fall())
    for flags in ([], ["-q"]):
        assert "2 takes could not be checked" in work.run(*lenient, *flags).stdout
    assert work.data(*lenient, "--junit", "junit.xml")["totals"]["takes_not_judged"] == 2
    suite = ElementTree.parse(work / "junit.xml").getroot()[0]
    assert (suite.get("skipped"), len(suite.findall("*/skipped")), suite.get("failures")) == ("2", 2, "0")


def test_contacts_that_the_user_gives_are_held_however_few(work: Workspace) -> None:
    work.write("a.bvh", walk(120))
    toe = work.data("contacts", "a.bvh")["takes"][0]["feet"][0]["toe"][1]
    short = {"start": toe["start"] + 1, "end": toe["start"] + 3}
    work.write("a.bvh.corrections.json", json.dumps({"takes": [{"feet": [{"name": "left", "toe": [short]}]}]}))
    work.run("clean", "a.bvh", "-o", "out")
    (take,) = work.report("out/a.bvh")["takes"]
    assert take["changed"] and take["after"]["slide"] < take["before"]["slide"] / 2


@pytest.mark.unsanitized
@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_the_outcomes_of_stylised_takes_agree_with_their_measures(work: Workspace) -> None:
    folders = [Path(CLIPS).parent / name for name in ("game", "stylised")]
    takes = [take for clip in work.data("clean", *folders, "-o", "out")["clips"] for take in clip["takes"]]
    (death,) = (take for take in takes if take["name"].endswith("Skeleton_Death"))
    assert (death["outcome"], death["reason"]) == ("left", "no_contacts") and death["support_after"] > 1
    for take in takes:
        if take.get("reason") == "nothing_to_gain":
            assert take["support_after"] < 0.05, take["name"]
        if take["outcome"] == "partly":
            pairs = [(take[f"{key}_before"], take[f"{key}_after"]) for key in ("support", "skate")]
            gains = [0 if None in (before, after) else 1 - after / before for before, after in pairs]
            assert gains[0] > 0.03 or (gains[0] >= 0 and gains[1] > 0.1), take["name"]
        assert take["changed"] == (take["outcome"] != "left")
