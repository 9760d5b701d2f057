"""Paths, exit codes and messages of the four commands."""

from __future__ import annotations

import importlib
import json
import os
import re
from xml.etree import ElementTree

import jsonschema
import pytest
from harness import CLIPS, PROP, ROOT, SAMPLE_BVH, SAMPLE_FBX, Workspace, as_if_in_place, labels_of, walk

COMMANDS = ("clean", "contacts", "check", "inspect")


def validate(report: object) -> None:
    """Against the schema, which must also describe every field that was written."""
    text = (ROOT / "data/contacts.schema.json").read_text()
    jsonschema.validate(report, json.loads(text))
    assert not [key for key in re.findall(r'"(\w+)": ', json.dumps(report)) if f'"{key}":' not in text]


def test_clean_mirrors_a_folder_and_takes_the_slide_out(work: Workspace) -> None:
    work.write("in/hero/walk.FBX", SAMPLE_FBX.read_bytes())
    work.write("in/walk.bvh", SAMPLE_BVH.read_bytes())
    work.write("in/notes.txt", "not a clip")
    work.write("in/._walk.bvh", "what macOS leaves on a shared drive")
    table = work.run("clean", "in", "-o", "out").stdout
    clips = ["hero/walk.FBX", "walk.bvh"]
    assert set(work.files("out")) == {clip + suffix for clip in clips for suffix in ("", ".contacts.json")}
    for clip in clips:
        report = work.report(f"out/{clip}")
        validate(report)
        (take,) = report["takes"]
        before, after = take["before"]["slide"], take["after"]["slide"]
        assert after < before / 5
        assert re.search(
            rf"{clip} +[\d.]+ +[\d.]+ +{before * 100:.1f} +{after * 100:.1f} +\d+ +travelling +Cleaned", table
        )
    assert table.endswith("\nFiles: 2 processed\n")


def test_one_input_may_name_its_output(work: Workspace) -> None:
    work.add_walks("in/walk.bvh")
    work.run("clean", "in/walk.bvh", "-o", "a/fixed.bvh")
    work.run("clean", "in/walk.bvh", "-o", "b")
    work.run("contacts", "in/walk.bvh", "-o", "c/labels.json", "--emit", "csv")
    assert set(work.files("a")) == {"fixed.bvh", "fixed.bvh.contacts.json"}
    assert set(work.files("b")) == {"walk.bvh", "walk.bvh.contacts.json"}
    assert set(work.files("c")) == {"labels.json", "labels.csv"}
    assert "end the name in .bvh" in work.refusal("clean", "in/walk.bvh", "-o", "walk.fbx")


def test_an_input_after_two_dashes_may_look_like_a_flag(work: Workspace) -> None:
    work.add_walks("a.bvh", "-v.bvh")
    work.run("clean", "a.bvh", "-o", "out", "--", "-v.bvh")
    assert {"a.bvh", "-v.bvh"} < set(work.files("out"))


def test_contacts_prints_one_report_and_nothing_else(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    report = json.loads(work.run("contacts", "walk.bvh", "--range", "0:30", "--range", "30:60").stdout)
    validate(report)
    (take,) = report["takes"]
    assert "after" not in take
    assert [(part["start"], part["end"]) for part in take["ranges"]] == [(0, 30), (30, 60)]
    assert set(work.files(".", hidden=True)) == {"walk.bvh"}
    assert "give -o" in work.refusal("contacts", ".")


def test_inspect_shows_the_legs_and_where_each_setting_came_from(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    work.write("footplant.toml", '\nroot = "keep"\n')
    text = work.run("inspect", "walk.bvh", "--strength", "0.5").stdout
    report = json.loads(work.run("contacts", "walk.bvh").stdout)
    assert ", ".join(report["takes"][0]["feet"][0]["joints"].values()) in text
    assert all(reason in text for reason in report["reasons"])
    for row in (
        r"root +keep +footplant.toml:2",
        r"strength +0.5 +--strength",
        r"solver +direct +default",
        r"floor +pl",
    ):
        assert re.search(row, text)


def test_inspect_lists_the_joints_when_it_finds_no_legs(work: Workspace) -> None:
    work.write("door.bvh", PROP)
    assert re.search(r"Joints\n +Door", work.run("inspect", "door.bvh", code=2).stdout)


def test_legs_can_be_named(work: Workspace) -> None:
    work.add_walks("walk.bvh")
    (found,) = json.loads(work.run("contacts", "walk.bvh").stdout)["takes"]
    legs = [f"--leg=my_{foot['name']}={','.join(foot['joints'].values())}" for foot in found["feet"]]
    (named,) = json.loads(work.run("contacts", *legs, "walk.bvh").stdout)["takes"]
    assert labels_of(named) == {f"my_{part}": frames for part, frames in labels_of(found).items()}


@pytest.mark.parametrize(
    ("flag", "given", "shown"),
    [
        ("up", "Y", "+y"),
        ("up", "-y", "-y"),
        ("unit", "in", "0.0254"),
        ("floor", "-2.5", "-2.5"),
        ("fps", "29.97", "29.97"),
        ("emit", "csv,npy", "npy,csv"),
        ("plant-speed", "0.25", "0.25"),
        ("clamp-height", "no", "no"),
    ],
)
def test_values_of_flags(work: Workspace, flag: str, given: str, shown: str) -> None:
    work.add_walks("walk.bvh")
    assert work.data("inspect", f"--{flag}", given, "walk.bvh")["settings"][flag]["value"] == shown


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "expected a command"),
        ("claen walk.bvh", "did you mean 'clean'"),
        ("clean", "needs a clip"),
        ("clean walk.bvh", "needs -o"),
        ("clean walk.bvh -o", "--output"),
        ("clean walk.bvh -o out --slover relax", "did you mean '--solver'"),
        ("clean walk.bvh -o out --solver fast", "direct, relax, inertial"),
        ("clean walk.bvh -o out --strength 1.5", "--strength: expected a number from 0 to 1"),
        ("clean walk.bvh -o out --fps nan", "--fps: expected a number above 0"),
        ("clean walk.bvh -o out --range 9:3", "--range: expected frames"),
        ("clean walk.bvh -o out --range 0:20 --range 10:30", "0:20 overlaps 10:30"),
        ("clean walk.bvh -o out --leg left=Hip,Knee", "NAME=HIP,KNEE,ANKLE"),
        ("clean walk.bvh -o out --shard 0/4", "I from 1 to N"),
        ("clean walk.bvh -o out --shard 5/4", "I from 1 to N"),
        ("clean walk.bvh -o out -j 0", "--jobs"),
        ("clean walk.bvh -o out --take Run", "Run"),
        ("clean missing.bvh -o out", "missing.bvh"),
        ("clean empty -o out", "empty: no .bvh"),
        ("clean . -o walk.bvh", "needs a folder"),
        ("contacts walk.bvh -o out --emit curves", "use clean"),
    ],
)
def test_bad_usage_exits_2_and_writes_nothing(work: Workspace, line: str, message: str) -> None:
    work.add_walks("walk.bvh")
    (work / "empty").mkdir()
    assert message in work.refusal(*line.split())
    assert set(work.files(".", hidden=True)) == {"walk.bvh"}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_and_every_flag_is_documented(work: Workspace, command: str) -> None:
    text = work.run(command, "--help").stdout
    assert f"Examples:\n  footplant {command} " in text
    assert "[default: 25000]" in text
    page = (ROOT / "docs/reference/commands.md").read_text()
    assert not [flag for flag in re.findall(r"--[a-z-]+", text) if not re.search(rf"`{flag}[` ]", page)]


def test_a_bad_file_is_named_once_and_the_others_are_done(work: Workspace) -> None:
    work.add_walks("in/a.bvh", "in/z.bvh")
    work.write("in/cut.bvh", walk()[:-900])
    assert "in/cut.bvh" in work.refusal("clean", "in", "-o", "out")
    assert {name.split(".")[0] for name in work.files("out")} == {"a", "z"}


def test_a_prop_is_skipped_in_a_folder_but_is_an_error_when_named(work: Workspace) -> None:
    work.write("in/door.bvh", PROP)
    assert "nothing to process" in work.refusal("clean", "in", "-o", "out")
    work.add_walks("in/walk.bvh")
    for _ in ("first run", "rerun"):
        assert "skipped: in/door.bvh: " in work.run("clean", "in", "-o", "out").stdout
    assert "in/door.bvh" in work.refusal("clean", "in", "-o", "out", "--strict")
    assert "in/door.bvh" in work.refusal("clean", "in/door.bvh", "-o", "out")
    assert "door.bvh" not in work.files("out")


@pytest.mark.posix
def test_an_input_is_replaced_only_with_overwrite(work: Workspace) -> None:
    work.add_walks("in/walk.bvh")
    (work / "link").symlink_to("in")
    (work / "walk.bvh").symlink_to("in/walk.bvh")
    for source, target in [("in", "in"), ("in", "link"), ("in/walk.bvh", "in/../in/walk.bvh"), ("walk.bvh", "in")]:
        assert "--overwrite" in work.refusal("clean", source, "-o", target)
    assert work.contents("in", hidden=True) == {"walk.bvh": walk().encode()}
    work.run("clean", "in", "-o", "out")
    work.run("clean", "in", "-o", "in", "--overwrite")
    assert work.contents("in") == as_if_in_place(work.contents("out"))


@pytest.mark.posix
def test_names_that_are_not_plain_text(work: Workspace) -> None:
    name = os.fsdecode(b"caf\xe9 \x1b[31m.bvh")
    work.write(f"in/{name}", re.sub(rb"(JOINT \w+)", b"\\1\xe9", walk().encode()))
    done = work.run("clean", "in", "-o", "out", "-v")
    assert "café \\x1b[31m.bvh" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    report = work.report(f"out/{name}")
    assert report["source"] == "café \x1b[31m.bvh"
    assert report["takes"][0]["feet"][0]["joints"]["knee"].endswith("é")
    assert work.redone("in", "-o", "out") == set()


def test_check_fails_a_sliding_clip_and_passes_it_once_cleaned(work: Workspace) -> None:
    work.write("in/a&b.bvh", SAMPLE_BVH.read_bytes())
    work.run("clean", "in", "-o", "in/cleaned")
    work.run("check", "in/cleaned")
    text = work.run("check", "in", "--junit", "junit.xml", code=1).stdout
    assert re.search(r'over budget: in/a&b.bvh: take "a&b": slide .* (left|right) foot, frames \d+:\d+', text)
    suite = ElementTree.parse(work / "junit.xml").getroot()[0]
    assert (suite.get("tests"), suite.get("failures"), suite.get("errors")) == ("2", "1", "0")
    assert {case.get("classname"): [child.tag for child in case] for case in suite} == {
        "a&b.bvh": ["failure"],
        "cleaned/a&b.bvh": [],
    }


@pytest.mark.parametrize("measure", ["slide", "penetration", "pop"])
def test_each_budget_is_held_to_its_own_measure(work: Workspace, measure: str) -> None:
    work.add_walks("walk.bvh")
    floor = json.loads(work.run("contacts", "walk.bvh").stdout)["takes"][0]["floor"]["height"]
    sunk = ["walk.bvh", "--floor", str(floor + 3)]
    value = json.loads(work.run("contacts", *sunk).stdout)["takes"][0]["before"][measure]
    check = ["check", *sunk, "--max-slide=1e9", "--max-penetration=1e9", "--max-pop=1e9"]
    work.run(*check, f"--max-{measure}={value * 1.01}")
    (take,) = work.data(*check, f"--max-{measure}={value * 0.99}", code=1)["clips"][0]["takes"]
    assert [breach["measure"] for breach in take["over_budget"]] == [measure]


@pytest.mark.unsanitized
@pytest.mark.skipif("FOOTPLANT_REFEREE" not in os.environ, reason="needs the referee and its real clips")
def test_the_default_budgets_fail_root_motion_25_percent_off_and_pass_it_cleaned(
    work: Workspace, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.syspath_prepend(os.environ["FOOTPLANT_REFEREE"])
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    bench = importlib.import_module("bench")
    damages = {name: bench.DAMAGES[name] for name in ("slow", "fast")}
    cases = bench.make_cases([bench.CLIPS / name for name in bench.SUITE], damages, work / "in")
    assert work.data("check", "in", code=1)["totals"]["over_budget"] == len(cases)
    work.run("clean", "in", "-o", "out")
    work.run("check", "out")


def test_check_fails_when_there_is_nothing_to_check(work: Workspace) -> None:
    work.write("in/door.bvh", PROP)
    work.add_walks("in/walk.bvh")
    work.write("in/footplant.toml", '[[override]]\ntakes = "*"\nskip = true\n')
    assert "nothing to check" in work.refusal("check", "in")


@pytest.mark.unsanitized
@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_the_order_of_leg_flags_changes_nothing(work: Workspace) -> None:
    run = ["clean", f"{CLIPS}/quaternius/Horse.fbx", "--no-cache", "-o"]
    work.run(*run, "found")
    feet = work.report("found/Horse.fbx")["takes"][0]["feet"]
    legs = [f"--leg={foot['name']}=" + ",".join(filter(None, foot["joints"].values())) for foot in feet]
    for name, order in {"given": [0, 1, 2, 3], "mixed": [3, 0, 2, 1]}.items():
        work.run(*run, name, *(legs[leg] for leg in order))
    assert work.contents("given") == work.contents("mixed")
    assert work.contents("given")["Horse.fbx"] == work.contents("found")["Horse.fbx"]
