"""What users stored with an earlier release opens whole. test_packages.py builds a program of each."""

from __future__ import annotations

import json
import shutil
from pathlib import Path

import jsonschema
import pytest
import tomllib
from harness import RELEASE_0_1, RELEASE_0_2, ROOT, SAMPLE_BVH, Workspace, fall, labels_of, walk

REPORT = json.loads((RELEASE_0_1 / "walk.bvh.contacts.json").read_text())


def fields(value: object, path: str = "") -> set[str]:
    if isinstance(value, dict):
        return {path}.union(*(fields(member, f"{path}.{key}") for key, member in value.items()))
    return {path}.union(*(fields(item, path) for item in value)) if isinstance(value, list) else {path}


@pytest.mark.parametrize("name", ["walk.bvh.contacts.json", "walk.bvh.contacts.npy"])
def test_labels_of_0_1_are_used_as_they_are(work: Workspace, name: str) -> None:
    # This detector and speed would find other contacts, were the labels passed over.
    flags = ["--detector", "threshold", "--plant-speed", "0.01", "--emit", "npy"]
    work.run("clean", SAMPLE_BVH, "-o", "out", "--contacts", RELEASE_0_1 / name, *flags)
    assert labels_of(work.report("out/walk.bvh")["takes"][0]) == labels_of(REPORT["takes"][0])
    assert (work / "out/walk.bvh.contacts.npy").read_bytes() == (RELEASE_0_1 / "walk.bvh.contacts.npy").read_bytes()


def test_a_report_of_0_1_fits_the_schema_and_its_fields_are_still_written(work: Workspace) -> None:
    jsonschema.validate(REPORT, json.loads((ROOT / "data/contacts.schema.json").read_text()))
    work.run("clean", SAMPLE_BVH, "-o", "out", "--contacts", RELEASE_0_1 / "walk.bvh.contacts.json")
    assert fields(REPORT) <= fields(work.report("out/walk.bvh"))


def test_every_key_of_a_config_of_0_1_takes_effect(work: Workspace) -> None:
    config = work.write("in/footplant.toml", (RELEASE_0_1 / "footplant.toml").read_text())
    for name in ("walk.bvh", "faces/smile.bvh"):
        work.write(f"in/{name}", SAMPLE_BVH.read_bytes())
    settings = work.data("inspect", "in/walk.bvh")["settings"]
    for key in tomllib.loads(config.read_text()).keys() - {"override"}:
        assert "footplant.toml:" in settings[key.replace("_", "-")]["origin"]
    clips = work.data("clean", "in", "-o", "out")["clips"]
    assert {clip["name"]: clip["status"] for clip in clips} == {"walk.bvh": "done", "faces/smile.bvh": "excluded"}
    assert [(part["start"], part["end"]) for part in work.report("out/walk.bvh")["takes"][0]["ranges"]] == [
        (0, 30),
        (30, 60),
    ]
    assert {"walk.bvh.contacts.npy", "walk.bvh.contacts.csv"} <= work.files("out").keys()


def test_a_report_of_0_2_fits_the_schema_and_gives_its_labels(work: Workspace) -> None:
    path = RELEASE_0_2 / "walk.bvh.contacts.json"
    report = json.loads(path.read_text())
    jsonschema.validate(report, json.loads((ROOT / "data/contacts.schema.json").read_text()))
    work.run("clean", SAMPLE_BVH, "-o", "out", "--contacts", path, "--detector", "threshold", "--emit", "events")
    assert labels_of(work.report("out/walk.bvh")["takes"][0]) == labels_of(report["takes"][0])
    assert fields(report) <= fields(work.report("out/walk.bvh"))
    old, new = (json.loads((folder / "walk.bvh.events.json").read_text()) for folder in (RELEASE_0_2, work / "out"))
    assert old["schema"] == new["schema"] and fields(old) <= fields(new)


def test_the_config_the_baseline_and_the_corrections_of_0_2_take_effect(work: Workspace) -> None:
    work.write("in/walk.bvh", SAMPLE_BVH.read_bytes())
    shutil.copy(RELEASE_0_2 / "baseline.json", work.folder)
    work.run("check", "in", code=1)
    work.run("check", "in", "--baseline", "baseline.json")

    corrections = json.loads(Path(shutil.copy(RELEASE_0_2 / "walk.bvh.corrections.json", work / "in")).read_text())
    config = tomllib.loads(Path(shutil.copy(RELEASE_0_2 / "footplant.toml", work / "in")).read_text())
    inspected = work.data("inspect", "in/walk.bvh")
    assert labels_of(inspected["takes"][0]) == labels_of(corrections["takes"][0])
    for key in config.keys() - {"override"}:
        assert "footplant.toml:" in inspected["settings"][key]["origin"]


def test_clips_that_0_2_cleaned_in_place_are_neither_cleaned_again_nor_replaced(work: Workspace) -> None:
    shutil.copytree(RELEASE_0_2 / "in-place", work / "in")
    work.write("in/fall.bvh", fall())
    work.write("new/walk.bvh", walk(first=7))
    assert "only copy" in work.refusal("clean", "new", "-o", "in")
    clip, (take,) = work.contents("in")["walk.bvh"], work.report("in/walk.bvh")["takes"]
    assert work.report("in/fall.bvh")["takes"][0]["before"]["support"] == 0
    work.run("clean", "in", "-o", "in", "--overwrite", "--strength", "0.5")
    assert work.contents("in")["walk.bvh"] == clip
    added = {"hand_slide": None, "rest_slide": None}
    take |= {"before": take["before"] | added, "after": take["after"] | added}
    assert take.items() <= work.report("in/walk.bvh")["takes"][0].items()
    assert work.report("in/fall.bvh")["takes"][0]["before"]["support"] is None


def test_the_side_files_of_earlier_releases_are_known_as_ours(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    for release in (RELEASE_0_1, RELEASE_0_2):
        shutil.copytree(release, work / release.name)
        work.run("clean", "walk.bvh", "-o", release.name, "--emit", "npy,csv,events")
    work.run("check", "walk.bvh", "--junit", "release-0.2/junit.xml", "--depfile", "release-0.2/cleaned.d", code=1)
