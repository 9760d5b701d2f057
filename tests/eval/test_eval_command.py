"""The evaluation as its users run it, on folders of generated clips."""

from __future__ import annotations

import hashlib
import re
from dataclasses import replace

import bodies
import machines
import numpy as np
import pytest
from eval_samples import SLIDE_SPEED, SLIDING, TRUE, write_opencap, write_plate_trial
from harness import FOOTPLANT, PROP, ROOT, SAMPLE_BVH, SAMPLE_FBX

from eval.__main__ import LISTED
from eval.catalogue import Catalogue, files_under, read_list
from eval.markdown import marked_tables
from eval.readers.bvh import read_bvh

pytestmark = pytest.mark.unsanitized
PYTHON = ROOT / ".venv/mujoco/bin/python"
PAGE = """Words.
<!-- table: {} -->
old
<!-- end of table -->
More words.
<!-- table: video -->
kept
<!-- end of table -->
"""


@pytest.fixture
def evaluate(work):
    (work / "in").mkdir()

    def run(*arguments, program=FOOTPLANT, folder="in", code=0):
        command = [PYTHON, "-B", "-m", "eval", folder, "--program", program, *arguments]
        return work.call(*command, code=code, env={"PYTHONPATH": str(ROOT)})

    return run


def numbers(output, start):
    """Those in the cells after `start`, in the first row that begins so."""
    row = next(line for line in output.splitlines() if line.startswith(f"| {start} |"))
    return [float(word) for word in re.findall(r"\d[\d.]*", row[len(start) + 2 :])]


def true_walk():
    bvh = read_bvh(SAMPLE_BVH)
    return replace(bvh, values=np.column_stack([100 * TRUE[:, 0], bvh.values[:, 3:]])).text()


def test_own_clips_of_each_kind_are_measured_and_the_rest_named(work, evaluate):
    work.write("in/a/b/walk.bvh", SAMPLE_BVH.read_bytes())
    work.write("in/walk.fbx", SAMPLE_FBX.read_bytes())
    np.save(work / "in/z_up.npy", bodies.joints()[..., [0, 2, 1]] * [1, -1, 1])
    np.savez(work / "in/smpl.npz", **dict(zip(("poses", "trans"), bodies.smpl(), strict=True)))
    work.write("in/door.bvh", PROP)
    work.write("in/cut.bvh", SAMPLE_BVH.read_bytes()[:5000])
    work.write("in/robot.csv", "1,2,3\n")
    files = files_under(work / "in")

    output = evaluate("--fps", "30").stdout
    for name in ("a/b/walk.bvh", "walk.fbx", "z_up.npy"):
        before, after, *_ = numbers(output, name)
        assert before == pytest.approx(100 * SLIDE_SPEED, rel=0.06) and after < 1, name
    skipped = dict(re.findall(r"^- Skipped (.*?): (.*)", output, re.MULTILINE))
    assert skipped.keys() == {"cut.bvh", "door.bvh", "robot.csv", "smpl.npz"}
    assert "no legs" in skipped["door.bvh"] and "no body model" in skipped["smpl.npz"]
    assert files_under(work / "in") == files


def test_the_written_file_is_judged_and_not_the_report(work, evaluate):
    work.write("in/walk.bvh", SAMPLE_BVH.read_bytes())
    boaster = work.write("boaster", f'#!/bin/sh\n"{FOOTPLANT}" "$@" && cp "$2" "$4"\n')
    boaster.chmod(0o755)
    output = evaluate(program=boaster).stdout
    before, after, *_ = numbers(output, "walk.bvh")
    assert "| cleaned |" in output and after == before > 25


def test_folders_with_nothing_to_measure_fail(work, evaluate):
    assert "absent is not a folder" in evaluate(folder="absent", code=2).stderr
    assert "absent is not a program" in evaluate(program="absent", code=2).stderr
    assert "has no clips" in evaluate(code=1).stderr
    assert "the folder lacks asap_g1_walk.pkl" in evaluate("--table", "robots", code=1).stderr
    work.write("in/empty.bvh", "")
    done = evaluate(code=1)
    assert "- Skipped empty.bvh: footplant does not clean it" in done.stdout and "could be measured" in done.stderr


def test_a_page_is_rewritten_only_between_its_marks_and_only_with_whole_tables(work, evaluate):
    work.write("in/walk.bvh", SAMPLE_BVH.read_bytes())
    page = work.write("page.md", PAGE.format("clips"))
    table = evaluate("--write", page, "--table", "clips").stdout.removeprefix("## clips\n")
    assert page.read_text() == PAGE.format("clips").replace("old\n", table)

    work.write("in/12_03.bvh", true_walk())
    page.write_text(PAGE.format("damaged"))
    assert "the folder lacks Male1_B15" in evaluate("--write", page, code=1).stderr
    assert "<!-- table: robots -->" in evaluate("--write", page, "--table", "robots", code=2).stderr
    assert page.read_text() == PAGE.format("damaged")


def test_a_listed_file_is_found_by_digest_before_name_or_path(work):
    entry = replace(read_list()[0], name="a.bvh", path="data/b.bvh", needs="", sha256=hashlib.sha256(b"x").hexdigest())
    files = [work.write(name, text) for name, text in (("r/data/b.bvh", "y"), ("s/a.bvh", "y"), ("t/u/c.bvh", "x"))]
    for present, found, differing in ((files, 2, []), (files[1:2], 1, files[1:2]), (files[:1], 0, files[:1])):
        catalogue = Catalogue([entry], present)
        assert [clip.path for clip in catalogue.clips(entry.table)] == [files[found]]
        assert catalogue.differing(entry.table) == differing
    assert Catalogue([entry], [work.write("b.bvh", "y")]).missing(entry.table) == ["a.bvh"]


def test_the_list_and_the_page_have_the_same_tables():
    entries = read_list()
    assert marked_tables((ROOT / "docs/results.md").read_text()) == list(LISTED)
    assert {entry.table for entry in entries} == set(LISTED)
    names = {entry.name for entry in entries}
    assert len(names) == len({entry.sha256 for entry in entries}) == len(entries)
    for entry in entries:
        assert entry.needs in {"", *names} and entry.licence and entry.path
        assert re.fullmatch("[0-9a-f]{64} ([0-9a-f]{40}|unknown)", f"{entry.sha256} {entry.commit}")
        assert f"`{entry.repository}`" in (ROOT / "docs/results.md").read_text()


def test_a_fix_that_is_the_true_walk_has_no_support(work, evaluate):
    work.write("in/momask_s_walk.bvh", SAMPLE_BVH.read_bytes())
    work.write("in/momask_s_walk_ik.bvh", true_walk())
    work.write("in/quaternius_frog.fbx", SAMPLE_FBX.read_bytes())
    done = evaluate("--table", "generated", "--table", "stylised")
    before, after, *_, fixed, _ = numbers(done.stdout, "MoMask, walk")
    assert before > 25 and after < 1 and fixed == 0
    takes, sliding, halved, before, after, worse = numbers(done.stdout, "idles, attacks, jumps, deaths and others")
    assert (takes, sliding, halved, worse) == (1, 1, 1, 0) and before > 25 and after < 1
    assert "- Skipped sato_walk.npy: it is not in the folder" in done.stdout
    assert "momask_s_walk.bvh does not have the listed digest" in done.stderr


@pytest.mark.parametrize(
    ("table", "name", "method"),
    [("damaged", "12_03.bvh", "**footplant's default**"), ("floor", "Male1_A8_CrouchToLie.bvh", "**`--limbs all`**")],
)
def test_damage_is_seen_and_then_taken_out(work, evaluate, table, name, method):
    work.write(f"in/{name}", true_walk())
    output = evaluate("--table", table).stdout
    rows = ("undamaged | none: the input", "damaged | none: the input", f"damaged | {method}")
    sound, damaged, cleaned = (numbers(output, row)[0] for row in rows)
    assert sound < 0.5 and damaged > 10 and cleaned < 1.5


def test_the_public_files_of_laboratories_are_found_by_their_paths(work, evaluate):
    write_opencap(work / "in/viewer/public/samples/walk", wham=SLIDING, mocap=TRUE, mono=TRUE + [1, 0, 0])
    subject = work / "in/physics/data/grf/Subject4"
    stances = write_plate_trial(subject / "MarkerData/walking1.trc", subject / "ID/walking1_grf.mot")
    output = evaluate().stdout
    wham, _, opencap, markers = numbers(output, "walk")
    # The excess grows evenly for four seconds, so its mean distance from its middle is that of one second.
    assert wham == pytest.approx(100 * SLIDE_SPEED, rel=0.02) and opencap == 0 and markers < 0.5
    assert numbers(output, "walks")[:3] == [len(stances), 0, 0]


def test_a_robot_that_floats_and_drifts_has_those_figures(work, evaluate):
    qpos = machines.true_walk()[0]
    qpos[:, :3] += np.outer(np.arange(len(qpos)) / 30, [0.06, 0.08, 0]) + [0, 0, 0.04]
    work.write("in/kimodo_g1_walk.csv", machines.csv_text(machines.as_xyzw(qpos)))
    work.write("in/g1_29dof.xml", machines.G1.mjcf())
    work.write("in/timed.csv", machines.csv_text(np.column_stack([np.arange(len(qpos)), qpos])))
    output = evaluate("--robot", "in/g1_29dof.xml").stdout
    assert numbers(output, "G1, walk (Kimodo)") == numbers(output, "kimodo_g1_walk.csv")
    assert "- Skipped timed.csv: the evaluation needs one clip, whose rows begin with the root's" in output
    slide, slide_left, height, height_left, depth, *_ = numbers(output, "kimodo_g1_walk.csv")
    assert (slide, height, depth) == (pytest.approx(10, abs=0.3), 4, 0)
    assert slide_left < 0.5 and height_left < 0.2
