"""A clip is not cleaned twice with the same settings, and a rerun keeps the record of what was done."""

from __future__ import annotations

import json
import shutil

import jsonschema
import pytest
from harness import ROOT, SAMPLE_FBX, Workspace, fall, walk

IN_PLACE = ["clean", "in", "-o", "in", "--overwrite"]
# A second pass at this strength would change the clip again, and the first leaves it sliding.
WEAKLY = [*IN_PLACE, "--strength", "0.3"]


@pytest.mark.parametrize("settings", ["", "--strength 0.3", "--root remove", "--range 5:50 --range 60:110"])
def test_an_export_that_is_added_later_is_that_of_the_first_run(work: Workspace, settings: str) -> None:
    work.write("in/a.bvh", walk(120))
    work.write("in/fall.bvh", fall(120))
    shutil.copytree(work / "in", work / "at_once")
    exports = ["--emit", "csv,npy,events"]
    first = work.data("clean", "at_once", "-o", "at_once", "--overwrite", *settings.split(), *exports)
    work.run(*IN_PLACE, *settings.split())
    again = work.data(*IN_PLACE, *settings.split(), *exports)
    assert work.contents("in") == work.contents("at_once")
    assert [clip["takes"] for clip in again["clips"]] == [clip["takes"] for clip in first["clips"]]


def test_a_cleaned_clip_is_left_by_a_run_into_another_folder_and_keeps_its_warnings(work: Workspace) -> None:
    work.write("in/a.bvh", walk(120))
    work.run(*WEAKLY)
    work.run("clean", "in", "-o", "out", "--strength", "0.3")
    (first,), (second,) = (work.report(f"{folder}/a.bvh")["takes"] for folder in ("in", "out"))
    assert (first["outcome"], first["reason"], first["warnings"][0]["code"]) == ("partly", *["still_slides"] * 2)
    assert second == {**first, "outcome": "left", "reason": "already_cleaned", "changed": False}
    assert work.contents("out")["a.bvh"] == work.contents("in")["a.bvh"]


@pytest.mark.parametrize(
    "between",
    [
        "contacts in -o in",
        "contacts in -o in --no-cache --detector threshold",
        "clean in -o in --overwrite --strength 0 --emit curves",
    ],
)
def test_a_run_that_changes_no_motion_keeps_the_record(work: Workspace, between: str) -> None:
    work.write("in/a.fbx", SAMPLE_FBX.read_bytes())
    work.run(*WEAKLY)
    first = work.report("in/a.fbx")["takes"]
    for _ in range(2):
        work.run(*between.split(), "--force")
    report, once = work.report("in/a.fbx"), work.contents("in")["a.fbx"]
    jsonschema.validate(report, json.loads((ROOT / "data/contacts.schema.json").read_text()))
    assert [earlier["takes"] for earlier in report["earlier"]] == [first]
    work.run(*WEAKLY)
    assert (work.contents("in")["a.fbx"], work.report("in/a.fbx")["takes"]) == (once, first)


def test_takes_that_are_cleaned_one_by_one_are_each_cleaned_once(work: Workspace, two_takes: str) -> None:
    for take in ("Walk", "Aim|additive"):
        work.run(*WEAKLY, "--take", take)
    once = (work / two_takes).read_bytes()
    for take in ("Walk", "Aim|additive"):
        work.run(*WEAKLY, "--take", take)
        assert (work / two_takes).read_bytes() == once


def test_a_report_that_is_its_clips_own_labels_counts_by_its_contacts(work: Workspace) -> None:
    work.write("in/a.bvh", walk(120))
    work.run("contacts", "in", "-o", "in")
    work.run(*WEAKLY, "--contacts", "in")
    once = work.contents("in")
    work.run(*WEAKLY, "--contacts", "in")
    assert work.contents("in") == once
    report = work.report("in/a.bvh")
    del report["takes"][0]["feet"][0]["toe"][1]
    work.write("in/a.bvh.contacts.json", json.dumps(report))
    work.run(*WEAKLY, "--contacts", "in")
    assert work.contents("in")["a.bvh"] != once["a.bvh"]


def test_other_settings_or_an_edit_clean_it_again(work: Workspace) -> None:
    work.write("in/a.bvh", walk(120))
    for floor in (30, 0, 30):
        before = work.contents("in")["a.bvh"]
        work.run(*IN_PLACE, "--floor", str(floor))
        assert work.contents("in")["a.bvh"] != before and "earlier" not in work.report("in/a.bvh")
    work.write("in/a.bvh", walk(120, first=1))
    work.run(*IN_PLACE, "--floor", "30")
    assert work.contents("in")["a.bvh"] != walk(120, first=1).encode()


def test_a_damaged_record_stops_the_clip_and_names_the_way_out(work: Workspace) -> None:
    work.write("in/a.bvh", walk(120))
    work.run(*WEAKLY)
    report = work.report("in/a.bvh")
    report["takes"][0]["feet"][0]["steps"][-1]["end"] = 5000
    work.write("in/a.bvh.contacts.json", json.dumps(report))
    before = work.contents("in")
    assert "delete it to clean the clip again" in work.refusal(*WEAKLY)
    assert work.contents("in") == before
