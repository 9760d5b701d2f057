"""Folders, the cache, labels, the gate, the preview and Python, for robots."""

from __future__ import annotations

import doctest
import json
import os

import jsonschema
import numpy as np
import pytest
import robot_layouts as layouts
from harness import ROOT
from machines import FPS, G1, as_xyzw, csv_text, sliding_walk, true_walk

needs_package = pytest.mark.skipif(bool(os.environ.get("FOOTPLANT_SANITIZED")), reason="the package is not built so")


@pytest.fixture
def motions(work):
    work.write("g1.xml", G1.mjcf())
    work.write("motions/walk.csv", csv_text(as_xyzw(sliding_walk())))
    work.write("motions/gmr/walk.pkl", layouts.saved(layouts.gmr(sliding_walk()), ".pkl"))
    work.write("motions/README.txt", "Retargeted from a video.\n")
    return work


def test_a_folder_of_two_layouts_is_cleaned_and_passes_the_check(motions):
    motions.run("clean", "motions", "-o", "cleaned", "--robot=g1.xml", "--preview")
    motions.run("check", "cleaned", "--robot=g1.xml")
    motions.run("contacts", "cleaned", "-o", "labels", "--robot=g1.xml", "--emit=npy")
    assert {"walk.csv", "walk.csv.html", "gmr/walk.pkl", "index.html"} <= set(motions.files("cleaned"))
    assert "walk.csv.html" in (motions / "cleaned/index.html").read_text()
    jsonschema.validate(
        motions.report("cleaned/walk.csv"), json.loads((ROOT / "data/contacts.schema.json").read_text())
    )


def test_a_folder_is_cleaned_again_only_if_its_model_changes(motions):
    motions.write("g1.xml", '<mujoco><include file="parts.xml"/></mujoco>')
    motions.write("parts.xml", G1.mjcf())
    arguments = ("motions", "-o", "out", "--robot=g1.xml")
    assert motions.redone(*arguments, "-j1") == {"walk.csv", "gmr/walk.pkl"}
    assert motions.redone(*arguments) == set()
    motions.run("clean", "motions", "-o", "other", "--robot=g1.xml", "-j4")
    assert motions.contents("other") == motions.contents("out")
    motions.write("parts.xml", G1.changed("knee", limits=(0, 1.2)).mjcf())
    assert motions.redone(*arguments) == {"walk.csv", "gmr/walk.pkl"}


def test_tables_in_a_folder_are_taken_only_for_a_robot(motions):
    motions.add_walks("motions/source.bvh")
    assert [clip["name"] for clip in motions.data("clean", "motions", "-o", "out")["clips"]] == ["source.bvh"]
    motions.write("motions/footplant.toml", 'robot = "../g1.xml"\n')
    assert motions.redone("motions", "-o", "other") == {"source.bvh", "walk.csv", "gmr/walk.pkl"}


def test_the_contacts_are_the_true_ones_and_can_be_given_back(motions):
    motions.run("contacts", "motions/walk.csv", "-o", "labels", "--robot=g1.xml", "--emit=npy")
    labels, rests = np.load(motions / "labels/walk.csv.contacts.npy"), true_walk()[1]
    assert labels.shape == (105, 4) and labels[1:][np.repeat(rests, 2, axis=1)].all()
    assert not labels[np.repeat(G1.soles(true_walk()[0])[..., 2].min(axis=2) > 0.02, 2, axis=1)].any()
    labels[:, 2:] = 0
    np.save(motions / "mine.npy", labels)
    motions.run("clean", "motions/walk.csv", "-o", "out", "--robot=g1.xml", "--contacts=mine.npy")
    assert [bool(foot["toe"]) for foot in motions.report("out/walk.csv")["takes"][0]["feet"]] == [True, False]


@pytest.mark.parametrize(
    ("column", "change", "flag"), [(2, 0.02, "floor-gap"), (2, -0.02, "floor-gap"), (10, 0, "past-limit")]
)
def test_the_gate_fails_a_robot_that_floats_sinks_or_passes_a_limit(work, column, change, flag):
    qpos = true_walk()[0] + change * np.eye(36)[column]
    work.write("g1.xml", (G1 if change else G1.changed("knee", limits=(0, qpos[:, column].max() - 0.02))).mjcf())
    work.write("in/walk.csv", csv_text(qpos))
    assert f"over --max-{flag} " in work.run("check", "in", "--robot=g1.xml", code=1).stdout
    work.run("check", "in", "--robot=g1.xml", f"--max-{flag}=0.1")
    work.run("clean", "in", "-o", "out", "--robot=g1.xml")
    work.run("check", "out", "--robot=g1.xml")


def test_no_output_replaces_the_model(motions):
    message = motions.refusal("check", "motions", "--robot=g1.xml", "--junit=g1.xml")
    assert "g1.xml" in message and (motions / "g1.xml").read_text() == G1.mjcf()


@needs_package
def test_python_gives_what_the_command_does(work, cleaned, monkeypatch):
    import footplant

    qpos = np.round(sliding_walk(), 6)
    expected, model = cleaned(qpos)[0], work / "robot.xml"
    result = footplant.clean_robot(qpos, model, fps=FPS)
    np.testing.assert_allclose(result.qpos, expected, atol=1e-7)
    assert np.array_equal(qpos, np.round(sliding_walk(), 6)) and result.outcome == "cleaned"
    assert (
        result.contacts.shape == (105, 4)
        and result.report["array"]["quaternions"] == "wxyz"
        and "left_knee_joint" in result._repr_html_()
    )

    batch = footplant.clean_robot(np.stack([qpos, qpos]).astype("f4"), model, fps=FPS, lengths=[105, 60])
    assert batch.qpos.dtype == "f4" and batch.contacts.shape == (2, 105, 4) and not batch.contacts[1, 60:].any()
    np.testing.assert_allclose(batch.qpos[0], expected, atol=1e-4)
    clips = footplant.clean_robot([as_xyzw(qpos), as_xyzw(qpos[:60])], model, fps=FPS, quat="xyzw")
    np.testing.assert_allclose(clips.qpos[1], as_xyzw(batch.qpos[1, :60]), atol=1e-4)

    soles = {f"{side}_ankle_roll_link": (-0.05, 0.12, -0.03, 0.03, -0.055) for side in ("left", "right")}
    raised = footplant.clean_robot(qpos, model, fps=FPS, sole=soles).qpos
    assert np.median(G1.soles(raised)[..., 2].min(axis=(1, 2))) == pytest.approx(0.02, abs=0.001)
    with pytest.raises(ValueError, match="28 angles in a frame, but robot.xml has 29 joints; give robot="):
        footplant.clean_robot(qpos[:, :-1], model)

    monkeypatch.chdir(work.write("g1.xml", G1.mjcf()).parent)
    example = doctest.DocTestParser().get_doctest(
        footplant.clean_robot.__doc__, {"footplant": footplant, "qpos": qpos}, "", None, 0
    )
    assert doctest.DocTestRunner().run(example) == (0, 2)
    assert (
        footplant.clean_file("plain.csv", "again.csv", robot="g1.xml", fps=FPS).path.read_bytes()
        == (work / "result.csv").read_bytes()
    )
