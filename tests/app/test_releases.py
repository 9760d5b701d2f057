"""What users stored with an earlier release opens whole. test_packages.py builds a program of that release."""

from __future__ import annotations

import json

import jsonschema
import pytest
import tomllib
from harness import RELEASE_0_1, ROOT, SAMPLE_BVH, Workspace, labels_of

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
