"""What users stored or wrote for an earlier release still works. test_packages.py builds the C++ program of each.

Release 0.2 wrote the folders of its fixtures from generated clips, and its preview saved their corrections:

- beetle/: it found only the middle pair of the six legs, and called the right one `left`.
- kit/: the sample on the KIT-ML skeleton, on which it had left and right exchanged.
- run/: the outputs, the cache and the `--json` of three commands on one folder.
"""

from __future__ import annotations

import json
import os
import shutil
import sys
from pathlib import Path
from typing import Any

import bodies
import jsonschema
import numpy as np
import pytest
import tomllib
from harness import RELEASE_0_1, RELEASE_0_2, ROOT, SAMPLE_BVH, SAMPLE_FBX, Workspace, fall, labels_of, spans, walk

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


def load(path: Path) -> Any:
    return json.loads(path.read_text())


def test_the_exports_of_0_2_keep_their_form(work: Workspace) -> None:
    labels = RELEASE_0_2 / "walk.bvh.contacts.json"
    work.run("contacts", SAMPLE_BVH, "-o", "out", "--contacts", labels, "--emit", "csv")
    old, new = ((folder / "walk.bvh.contacts.csv").read_text().splitlines() for folder in (RELEASE_0_2, work / "out"))
    assert old[0] == new[0]
    old_toes, new_toes = ([row.split(",")[:9] for row in rows if ",toe," in row] for rows in (old, new))
    assert old_toes and old_toes == new_toes


@pytest.mark.parametrize(
    ("arguments", "code"), [(["clean", "in", "-o", "new"], 0), (["check", "in"], 1), (["inspect", "in/walk.bvh"], 0)]
)
def test_every_field_that_0_2_printed_is_still_printed(work: Workspace, arguments: list[str], code: int) -> None:
    shutil.copytree(RELEASE_0_2 / "run/in", work / "in")
    old, new = load(RELEASE_0_2 / f"run/{arguments[0]}.json"), work.data(*arguments, code=code)
    assert old["schema"] == new["schema"] and fields(old) <= fields(new)
    assert old.get("totals", {}).items() <= new.get("totals", {}).items()
    for name, setting in old.get("settings", {}).items():
        assert new["settings"][name] == setting


def test_outputs_of_0_2_are_replaced_while_its_cache_vouches_for_them(work: Workspace) -> None:
    shutil.copytree(RELEASE_0_2 / "run", work.folder, dirs_exist_ok=True)
    shutil.copytree(work / "out", work / "bare", ignore=shutil.ignore_patterns(".footplant"))
    old = work.contents("out")["walk.bvh"]
    assert work.redone("in", "-o", "out", "--strength", "0.5") == {"walk.bvh"}
    assert work.contents("out")["walk.bvh"] != old
    assert "--overwrite" in work.refusal("clean", "in", "-o", "bare", "--strength", "0.5")


@pytest.mark.posix
@pytest.mark.unsanitized
def test_a_python_program_written_for_0_2_works(work: Workspace) -> None:
    poses, trans = bodies.smpl()
    skeleton = {"parents": bodies.PARENTS, "offsets": bodies.OFFSETS}
    np.savez(work / "motion.npz", joints=bodies.joints(), poses=poses, trans=trans, **skeleton)
    environment = {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = work.call(sys.executable, RELEASE_0_2 / "program.py", "motion.npz", SAMPLE_FBX, env=environment)
    assert done.stdout == "all holds\n"


BEETLE = RELEASE_0_2 / "beetle/beetle.bvh"
KIT = RELEASE_0_2 / "kit/kit.npy"
# This would find other contacts, were the labels passed over.
OTHER_DETECTOR = ["--detector", "threshold", "--plant-height", "0.5", "--plant-speed", "9"]


def stored(clip: Path, suffix: str) -> Path:
    return clip.parent / "labels" / (clip.name + suffix)


def by_ankle(take: dict[str, Any], joints_from: dict[str, Any] | None = None) -> dict[str, object]:
    """The contacts of each foot that has any."""
    ankles = {foot["name"]: foot["joints"]["ankle"] for foot in (joints_from or take)["feet"]}
    return {ankles[foot["name"]]: (spans(foot["toe"]), spans(foot["heel"])) for foot in take["feet"] if foot["toe"]}


def old_take(clip: Path) -> dict[str, Any]:
    return dict(load(stored(clip, ".contacts.json"))["takes"][0])


def old_legs(clip: Path) -> list[str]:
    return [f"--leg={foot['name']}={','.join(foot['joints'].values())}" for foot in old_take(clip)["feet"]]


def take_of(work: Workspace, clip: Path | str, *flags: str | Path) -> dict[str, Any]:
    return dict(json.loads(work.run("contacts", clip, "--fps", "30", "--no-config", *flags).stdout)["takes"][0])


def codes(take: dict[str, Any]) -> list[str]:
    return [warning["code"] for warning in take["warnings"]]


@pytest.mark.parametrize(("clip", "new_name"), [(BEETLE, "middle_right"), (KIT, "right")], ids=["beetle", "kit"])
def test_a_report_of_0_2_labels_the_same_joints_under_their_new_names(
    work: Workspace, clip: Path, new_name: str
) -> None:
    take = take_of(work, clip, "--contacts", stored(clip, ".contacts.json"), *OTHER_DETECTOR)
    assert by_ankle(take) == by_ankle(old_take(clip)) and len(by_ankle(take)) == 2
    assert labels_of(take)[f"{new_name} toe"] == labels_of(old_take(clip))["left toe"]
    assert "labels_swapped" not in codes(take)


@pytest.mark.parametrize("clip", [BEETLE, KIT], ids=["beetle", "kit"])
def test_a_clip_that_0_2_cleaned_in_place_keeps_its_record_under_new_names(work: Workspace, clip: Path) -> None:
    shutil.copytree(clip.parent / "in-place", work / "in")
    name = f"in/{clip.name}"
    cleaned, (old,) = (work / name).read_bytes(), work.report(name)["takes"]
    for _ in range(2):
        work.run("clean", name, "-o", "in", "--overwrite", "--no-cache", "--fps", "30", "--strength", "0.5")
        (new,) = work.report(name)["takes"]
        assert (work / name).read_bytes() == cleaned and by_ankle(new) == by_ankle(old)
        old_worst, new_worst = (
            [foot["joints"] for foot in take["feet"] if foot["name"] == take["before"]["worst"]["foot"]]
            for take in (old, new)
        )
        assert len(old_worst) == 1 and old_worst == new_worst


def test_corrections_of_0_2_for_fewer_legs_are_refused_until_those_legs_are_named(work: Workspace) -> None:
    shutil.copy(BEETLE, work.folder)
    (corrected,) = load(Path(shutil.copy(stored(BEETLE, ".corrections.json"), work.folder)))["takes"]
    error = work.refusal("contacts", "beetle.bvh")
    assert all(part in error for part in ("beetle.bvh.corrections.json: takes[0]", '"middle_right"', "--leg"))
    assert by_ankle(take_of(work, "beetle.bvh", *old_legs(BEETLE))) == by_ankle(corrected, old_take(BEETLE))


def test_a_label_array_of_0_2_for_fewer_legs_is_refused_until_those_legs_are_named(work: Workspace) -> None:
    labels = ["--contacts", stored(BEETLE, ".contacts.npy")]
    error = work.refusal("contacts", BEETLE, *labels)
    assert "(21, 4)" in error and "--leg" in error
    assert by_ankle(take_of(work, BEETLE, *labels, *old_legs(BEETLE), *OTHER_DETECTOR)) == by_ankle(old_take(BEETLE))


def test_the_names_of_four_feet_are_not_trusted_on_six(work: Workspace) -> None:
    feet = [{"name": f"{row}_{side}"} for row in ("front", "hind", "middle") for side in ("left", "right")]
    for count in (1, 4, 6):
        work.write(f"{count}.json", json.dumps({"takes": [{"feet": feet[:count]}]}))
    assert "for 4 feet" in work.refusal("contacts", BEETLE, "--contacts", "4.json")
    assert not any(by_ankle(take_of(work, BEETLE, "--contacts", f"{count}.json")) for count in (1, 6))


def test_kit_labels_of_0_2_that_name_no_joints_are_exchanged_with_a_warning(work: Workspace) -> None:
    take = take_of(work, KIT, "--contacts", stored(KIT, ".contacts.npy"))
    assert by_ankle(take) == by_ankle(old_take(KIT)) and "labels_swapped" in codes(take)
    shutil.copy(KIT, work.folder)
    (corrected,) = load(Path(shutil.copy(stored(KIT, ".corrections.json"), work.folder)))["takes"]
    take = take_of(work, "kit.npy")
    assert by_ankle(take) == by_ankle(corrected, old_take(KIT)) != by_ankle(old_take(KIT))
    assert "labels_swapped" in codes(take)


@pytest.mark.posix
@pytest.mark.unsanitized
def test_kit_labels_of_either_release_reach_the_same_feet_from_python() -> None:
    import footplant

    old = np.load(stored(KIT, ".contacts.npy"))
    for labels, is_old in ((old, True), (old[:, [2, 3, 0, 1]], False)):
        result = footplant.clean_joints(np.load(KIT), 30, contacts=labels)
        assert by_ankle(result.report["takes"][0]) == by_ankle(old_take(KIT))
        assert ("labels_swapped" in codes(result.report["takes"][0])) == is_old


def test_kit_labels_that_fit_neither_side_are_refused_until_the_legs_are_named(work: Workspace) -> None:
    labels = np.zeros((50, 4))
    labels[:, :2] = 1
    np.save(work / "labels.npy", labels)
    error = work.refusal("contacts", KIT, "--fps", "30", "--no-config", "--contacts", "labels.npy")
    assert "labels.npy: " in error and "--leg left=16,17,18,19" in error
    take = take_of(work, KIT, "--contacts", "labels.npy", *old_legs(KIT))
    assert by_ankle(take) == {"13": ([(0, 50)], [(0, 50)])}


def test_names_decide_if_they_were_exchanged_by_hand_or_the_joints_are_another_skeletons(work: Workspace) -> None:
    report = load(RELEASE_0_2 / "walk.bvh.contacts.json")
    (take,) = report["takes"]
    take["feet"][0]["name"], take["feet"][1]["name"] = "right", "left"
    work.write("mirrored.json", json.dumps(report))
    work.write("other.json", json.dumps(report).replace('"Left', '"L_').replace('"Right', '"R_'))
    for name in ("mirrored.json", "other.json"):
        assert labels_of(take_of(work, SAMPLE_BVH, "--contacts", name)) == labels_of(take)
