"""Contacts in through --contacts, and out through --emit."""

from __future__ import annotations

import csv
import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from harness import RELEASE_0_1, ROOT, SAMPLE_BVH, SAMPLE_FBX, Workspace, labels_of, spans, walk

GIVEN = {"left heel": [(2, 9)], "left toe": [(4, 12), (40, 60)], "right heel": [], "right toe": [(0, 3), (20, 31)]}


def report_of(labels: dict[str, list[tuple[Any, Any]]], **take: Any) -> str:
    """With no more than a report needs."""
    feet: dict[str, dict[str, Any]] = {}
    for key, frames in labels.items():
        foot, part = key.split()
        feet.setdefault(foot, {"name": foot})[part] = [{"start": start, "end": end} for start, end in frames]
    return json.dumps({"takes": [{"name": "walk", "feet": list(feet.values()), **take}]}, indent=1)


def array_of(labels: dict[str, list[tuple[int, int]]], frames: int = 60) -> np.ndarray:
    return np.array([[any(a <= frame < b for a, b in column) for column in labels.values()] for frame in range(frames)])


def labels_used(work: Workspace, labels: str | Path) -> dict[str, list[tuple[int, int]]]:
    work.write("walk.bvh", walk())
    work.run("clean", "walk.bvh", "-o", "out", "--contacts", labels)
    return labels_of(work.report("out/walk.bvh")["takes"][0])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_report_is_used_as_given_however_it_was_saved(work: Workspace, encoding: str) -> None:
    work.write("edited.json", report_of(GIVEN).replace("\n", "\r\n").encode(encoding))
    assert labels_used(work, "edited.json") == GIVEN


def test_contacts_may_be_out_of_order_touch_or_be_left_out(work: Workspace) -> None:
    work.write("edited.json", report_of({"left toe": [(40, 50), (4, 8), (8, 12.0)]}))
    assert labels_used(work, "edited.json") == {**dict.fromkeys(GIVEN, []), "left toe": [(4, 12), (40, 50)]}


def test_the_report_of_release_0_1_is_still_read(work: Workspace) -> None:
    fixture = RELEASE_0_1 / "edited.contacts.json"
    assert labels_used(work, fixture) == labels_of(json.loads(fixture.read_text())["takes"][0])


@pytest.mark.parametrize(
    ("kind", "order"), [("<f4", "C"), (">f8", "F"), ("?", "C"), ("<i8", "F"), ("u1", "C"), ("f2", "C")]
)
def test_an_array_is_used_as_given(work: Workspace, kind: str, order: Any) -> None:
    np.save(work / "labels.npy", np.array(array_of(GIVEN), kind, order=order))
    assert labels_used(work, "labels.npy") == GIVEN


def test_values_a_rounding_off_the_range_and_keys_of_the_users_own_are_accepted(work: Workspace) -> None:
    np.save(work / "labels.npy", np.where(array_of(GIVEN), 1.0000001, -1e-6))
    assert labels_used(work, "labels.npy") == GIVEN
    work.write("edited.json", report_of(GIVEN, note="checked", game="demo"))
    assert labels_used(work, "edited.json") == GIVEN


def saved_for(clip: str, labels: dict[str, list[tuple[int, int]]]) -> str:
    return json.dumps({"source": clip, **json.loads(report_of(labels))})


@pytest.mark.posix
def test_labels_that_the_page_of_0_1_saved_under_a_changed_name_are_found(work: Workspace) -> None:
    saved = {'say "hi".bvh': "say _hi_.bvh", "a?b.bvh": "a_b.bvh", "a|b.bvh": "a-b.bvh", "🦶<.bvh": "__.bvh"}
    work.add_walks(*(f"in/hero/{clip}" for clip in [*saved, "a_b.bvh"]))
    for end, (clip, name) in enumerate(saved.items(), 5):
        work.write(f"labels/hero/{name}.contacts.json", saved_for(clip, {"left toe": [(1, end)]}))
    work.run("contacts", "in", "-o", "out", "--contacts", "labels")
    found = [labels_of(work.report(f"out/hero/{clip}")["takes"][0])["left toe"] for clip in [*saved, "a_b.bvh"]]
    assert found[:-1] == [[(1, end)] for end in range(5, 9)]
    assert len(found[-1]) > 1


def test_corrections_beside_a_clip_are_used_by_every_run_which_says_so(work: Workspace) -> None:
    work.add_walks("in/hero/walk.bvh", "in/other.bvh")
    work.run("clean", "in", "-o", "out")
    work.write("in/hero/walk.bvh.corrections.json", saved_for("walk.bvh", GIVEN))
    assert work.redone("in", "-o", "out", "--depfile", "deps") == {"hero/walk.bvh"}
    assert "in/hero/walk.bvh.corrections.json" in (work / "deps").read_text()
    report = work.report("out/hero/walk.bvh")
    assert (report["corrections"], report["takes"][0]["corrected"]) == ("walk.bvh.corrections.json", True)
    assert labels_of(report["takes"][0]) == GIVEN
    work.write("labels/hero/walk.bvh.json", report_of({"left toe": [(1, 2)]}))
    for run in (["clean", "-o", "out"], ["contacts", "-o", "found", "--contacts", "labels"]):
        done = work.run(*run, "in")
        assert "1 corrected take from in/hero/walk.bvh.corrections.json" in done.stderr
        assert done.stdout.count("corrected") == 1
    assert labels_of(work.report("found/hero/walk.bvh")["takes"][0]) == GIVEN

    work.add_walks("in/hero/copy.bvh")
    work.write("in/hero/copy.bvh.corrections.json", saved_for("walk.bvh", GIVEN))
    assert work.redone("in", "-o", "out") == {"hero/copy.bvh"}
    assert work.report("out/hero/copy.bvh")["takes"][0]["corrected"]
    work.write("in/hero/walk.bvh.corrections (1).json", saved_for("walk.bvh", GIVEN))
    assert "are both corrections" in work.refusal("clean", "in", "-o", "out")


@pytest.mark.parametrize(
    ("report", "message"),
    [
        (report_of({"left toe": [(5, 20), (30, 35), (10, 25)]}), "takes[0].feet[0].toe[2]: frames 10:25 overlap 5:20"),
        (report_of({"left toe": [], "right heel": [(50, 61)]}), 'takes[0].feet[1].heel[0]: "end" is 61, out of range'),
        (report_of({"left toe": [(-1, 5)]}), 'toe[0]: "start" is -1, out of range'),
        (report_of({"left toe": [(0, 1e30)]}), "out of range"),
        (report_of({"left toe": [(5, 5)]}), "toe[0]: frames 5:5 are empty"),
        (report_of({"left toe": [(1.5, 5)]}), 'toe[0]: "start" must be a whole number'),
        (report_of({"lft toe": [(1, 5)]}), 'takes[0].feet[0]: unknown foot "lft"; the clip has "left", "right"'),
        (report_of(GIVEN, frames=120), "labels are for 120 frames"),
        (report_of(GIVEN, character="Bob"), 'unknown character "Bob"'),
        (report_of(GIVEN).replace('"right"', '"left"'), "listed twice"),
        (report_of(GIVEN)[:-9], "not valid JSON: parse error at line"),
        ('{"schema": "footplant.contacts/2", "takes": []}', "footplant.contacts/2"),
        ("[]", "expected an object"),
        (report_of({"left toes": [(1, 5)]}), 'takes[0].feet[0]: unknown key "toes"; did you mean "toe"?'),
        (report_of({"left heel": [], "left Heel": [(1, 5)]}), 'unknown key "Heel"'),
        (report_of({"left teo": [(1, 5)]}), 'unknown key "teo"'),
        (report_of(GIVEN, charcter="Bob"), 'did you mean "character"?'),
        (report_of(GIVEN).replace('"heel"', '"toe"'), 'the key "toe" twice'),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_entry_is_named(work: Workspace, report: str, message: str) -> None:
    work.add_walks("walk.bvh")
    work.write("edited.json", report)
    error = work.refusal("clean", "walk.bvh", "-o", "out", "--contacts", "edited.json")
    assert "edited.json: " in error and message in error
    assert not (work / "out").exists()


@pytest.mark.parametrize(
    ("array", "message"),
    [
        (np.zeros((59, 4)), 'shape (59, 4), but take "walk" needs (60, 4)'),
        (np.zeros(240), "shape (240)"),
        (np.full((60, 4), np.nan), "[0, 0] is not from 0 to 1"),
        (np.full((60, 4), -1), "[0, 0] is not from 0 to 1"),
        (np.zeros((60, 4), complex), "save the array as float32"),
    ],
)
def test_a_bad_array_is_refused(work: Workspace, array: np.ndarray, message: str) -> None:
    work.add_walks("walk.bvh")
    np.save(work / "labels.npy", array)
    assert message in work.refusal("contacts", "walk.bvh", "--contacts", "labels.npy")


def test_a_folder_of_labels_and_a_rerun_after_an_edit(work: Workspace) -> None:
    work.add_walks("in/a.bvh", "in/hero/b.bvh", "in/c.bvh")
    run = ["in", "-o", "out", "--contacts", "labels"]
    work.write("labels/other.json", "")
    assert "has no labels for these clips" in work.refusal("clean", *run)
    work.write("labels/hero/b.bvh.contacts.json", report_of(GIVEN))
    np.save(work / "labels/a.npy", array_of(GIVEN))
    work.run("clean", *run)
    assert [labels_of(work.report(f"out/{clip}")["takes"][0]) for clip in ("a.bvh", "hero/b.bvh")] == [GIVEN, GIVEN]
    assert work.report("out/c.bvh")["warnings"] == []
    work.write("labels/hero/b.bvh.contacts.json", report_of({"left toe": [(3, 9)]}))
    assert work.redone(*run) == {"hero/b.bvh"}
    assert "cannot be used for 3 clips" in work.refusal("clean", *run[:-1], "labels/a.npy")


def test_numpy_loads_the_array_in_the_column_order_of_humanml3d(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    work.write("edited.json", report_of(GIVEN))
    work.run("contacts", "walk.bvh", "-o", "out", "--emit", "npy", "--contacts", "edited.json")
    array = np.load(work / "out/walk.bvh.contacts.npy")
    assert array.dtype == np.float32
    assert np.array_equal(array, array_of(GIVEN))


def test_each_take_has_its_own_array_which_is_read_back(work: Workspace, two_takes: str) -> None:
    work.run("contacts", two_takes, "-o", "labels", "--emit", "npy")
    detected = work.report("labels/hero.gltf")["takes"]
    (work / "labels/hero.gltf.contacts.json").unlink()
    assert set(work.files("labels")) == {"hero.gltf.contacts.Walk.npy", "hero.gltf.contacts.Aim_additive.npy"}
    edited = "labels/hero.gltf.contacts.Aim_additive.npy"
    np.save(work / edited, array_of(GIVEN, detected[1]["frames"]))
    takes = json.loads(work.run("contacts", two_takes, "--contacts", "labels").stdout)["takes"]
    assert [labels_of(take) for take in takes] == [labels_of(detected[0]), GIVEN]
    assert "choose it with --take" in work.refusal("contacts", two_takes, "--contacts", edited)
    work.write("edited.json", report_of(GIVEN))
    assert 'unknown take "walk"' in work.refusal("contacts", two_takes, "--contacts", "edited.json")


@pytest.mark.posix
def test_the_csv_has_a_row_per_contact_and_no_formula(work: Workspace) -> None:
    name = '=SUM(1,"é")'
    work.add_walks(f"in/{name}.bvh")
    work.run("contacts", "in", "-o", "out", "--emit", "csv")
    with (work / f"out/{name}.bvh.contacts.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert {(row["source"], row["take"]) for row in rows} == {(f"'{name}.bvh", f"'{name}")}
    assert [(row["foot"], row["part"], int(row["start"]), int(row["end"])) for row in rows] == [
        (foot["name"], part.rstrip("s"), *span)
        for foot in work.report(f"out/{name}.bvh")["takes"][0]["feet"]
        for part in ("toe", "heel", "steps")
        for span in spans(foot[part])
    ]


def test_curves_load_in_the_sdk_and_emitting_twice_doubles_nothing(work: Workspace, sdk: Path) -> None:
    work.run("clean", SAMPLE_FBX, "-o", "once.fbx", "--emit", "curves")
    work.run("clean", "once.fbx", "-o", "twice.fbx", "--emit", "curves")
    once, twice = ((work / name).read_bytes() for name in ("once.fbx", "twice.fbx"))
    assert (
        once.count(b"AnimationCurve")
        == twice.count(b"AnimationCurve")
        > SAMPLE_FBX.read_bytes().count(b"AnimationCurve")
    )
    work.call(sdk, "--user-properties", "-i", "twice.fbx", "-o", "read")
    scene = json.loads((work / "read_out/read.gltf").read_text())
    assert scene["animations"]
    for foot in work.report("twice.fbx")["takes"][0]["feet"]:
        (ankle,) = (node for node in scene["nodes"] if node["name"] == foot["joints"]["ankle"])
        names = {f"{foot['name']}_{curve}" for curve in ("contact", "toe_still", "heel_still", "speed")}
        assert names <= set(ankle["extras"]["fromFBX"]["userProperties"])
        assert all(once.count(name.encode()) == twice.count(name.encode()) for name in names)


def test_a_bvh_cannot_hold_curves_and_says_so(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    assert "[no_curves]" in work.run("clean", "walk.bvh", "-o", "out", "--emit", "curves").stderr


IMPORT_IN_BLENDER = """
import builtins, sys, bpy
clip = sys.argv[-1].removesuffix(".contacts.json")
plain_open = open  # Debian's BVH importer asks for a mode that its Python no longer has.
builtins.open = lambda file, mode="r", *more, **named: plain_open(file, mode.replace("U", ""), *more, **named)
bpy.context.scene.render.fps = 30 * STRETCH
if clip.endswith(".bvh"):
    bpy.ops.import_anim.bvh(filepath=clip, use_fps_scale=True)
else:
    bpy.ops.import_scene.fbx(filepath=clip)
"""
PRINT_MARKERS = """
import bpy, json
first_key = bpy.data.actions[0].frame_range[0]
print("MARKERS", json.dumps([(m.name, m.frame - round(first_key)) for m in bpy.context.scene.timeline_markers]))
"""


@pytest.mark.unsanitized
@pytest.mark.parametrize(("sample", "stretch"), [(SAMPLE_BVH, 1), (SAMPLE_FBX, 1), (SAMPLE_BVH, 2)])
def test_blender_puts_markers_on_the_frames_of_the_imported_clip(work: Workspace, sample: Path, stretch: int) -> None:
    work.run("clean", sample, "-o", "out")
    script = ["--python", ROOT / "data/blender_markers.py"]
    blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
    steps = [
        "--python-expr",
        IMPORT_IN_BLENDER.replace("STRETCH", str(stretch)),
        *script,
        *script,
        "--python-expr",
        PRINT_MARKERS,
    ]
    printed = work.call(
        *blender, *steps, "--", work / f"out/{sample.name}.contacts.json", env={"PATH": "/usr/bin:/bin"}
    )
    (markers,) = re.findall(r"MARKERS (.*)", printed.stdout)
    (take,) = work.report(f"out/{sample.name}")["takes"]
    expected = [
        [f"{foot['name']} {event}", stretch * frame]
        for foot in take["feet"]
        for step in spans(foot["steps"])
        for event, frame in zip(("down", "up"), step, strict=True)
        if 0 < frame < take["frames"]
    ]
    assert len(expected) >= 4
    assert sorted(json.loads(markers)) == sorted(expected)
