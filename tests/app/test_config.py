"""footplant.toml: where it is found, what wins, and what it refuses."""

from __future__ import annotations

import json

import pytest
from harness import Workspace, listing

NOTEPAD_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be", "cp1252"]


def values(work: Workspace, *arguments: str) -> dict[str, str]:
    return {name: setting["value"] for name, setting in work.data("inspect", *arguments)["settings"].items()}


def test_the_nearest_config_holds_and_flags_win(work: Workspace) -> None:
    work.add_walks("game/clips/a.bvh", "game/clips/dog/b.bvh")
    work.write("game/footplant.toml", 'root = "keep"\nplant_speed = 0.3\nemit = ["npy", "csv"]\n')
    work.write("game/clips/dog/footplant.toml", "loop = false\n")
    work.write("other.toml", "strength = 0.5\n")

    def seen(*arguments: str) -> list[str]:
        found = values(work, *arguments)
        return [found[name] for name in ("root", "plant-speed", "emit", "loop", "strength")]

    assert seen("game/clips/a.bvh") == ["keep", "0.3", "npy,csv", "auto", "1"]
    assert seen("game/clips/a.bvh", "--root", "adjust", "--emit", "none") == ["adjust", "0.3", "none", "auto", "1"]
    assert seen("game/clips/dog/b.bvh") == ["adjust", "0.4", "none", "no", "1"]
    assert seen("game/clips/a.bvh", "--config", "other.toml") == ["adjust", "0.4", "none", "auto", "0.5"]
    assert seen("game/clips/a.bvh", "--no-config") == ["adjust", "0.4", "none", "auto", "1"]


@pytest.mark.parametrize(
    ("glob", "matched"),
    [
        ("*.BVH", {"a.bvh", "é.bvh", "hero/a.bvh", "hero/far/b.bvh"}),
        ("a.bvh", {"a.bvh", "hero/a.bvh"}),
        ("/?.bvh", {"a.bvh", "é.bvh"}),
        ("hero/*.bvh", {"hero/a.bvh"}),
        ("hero/**/*.bvh", {"hero/a.bvh", "hero/far/b.bvh"}),
        ("far/", {"hero/far/b.bvh"}),
        ("hero\\far", {"hero/far/b.bvh"}),
        ("her", set()),
    ],
)
def test_skip_by_glob(work: Workspace, glob: str, matched: set[str]) -> None:
    clips = {"a.bvh", "é.bvh", "hero/a.bvh", "hero/far/b.bvh"}
    work.add_walks(*(f"in/{clip}" for clip in clips))
    work.write("in/footplant.toml", f"[[override]]\nfiles = '{glob}'\nskip = true\n")
    summary = work.data("clean", "in", "-o", "out", "--strict")
    assert {clip["name"] for clip in summary["clips"] if clip["status"] == "excluded"} == matched
    assert clips & set(work.files("out")) == clips - matched


def test_a_change_to_the_config_redoes_only_what_it_affects(work: Workspace, two_takes: str) -> None:
    work.add_walks("in/a.bvh", "in/b.bvh")
    work.run("clean", "in", "-o", "out")
    config = ""
    for addition, affected in [
        ("# A comment.\nmax-slide = 0.5\nsolver = 'direct'\n", set()),
        ("[[override]]\nfiles = 'b.*'\nstrength = 0.5\n", {"b.bvh"}),
        ("[[override]]\ntakes = '*additive'\nskip = true\n", {"hero.gltf"}),
    ]:
        config += addition
        work.write("footplant.toml", config)
        assert work.redone("in", "-o", "out") == affected
    assert [take["name"] for take in work.report("out/hero.gltf")["takes"]] == ["Walk"]
    walk, aim = (
        take["before"]["slide"]
        for take in json.loads(work.run("contacts", "out/hero.gltf", "--no-config").stdout)["takes"]
    )
    assert walk < aim / 5
    assert work.data("inspect", two_takes)["take_settings"] == {
        "Walk": {},
        "Aim|additive": {"skip": {"value": "yes", "origin": "footplant.toml:9"}},
    }


def test_budgets_per_take(work: Workspace, two_takes: str) -> None:
    work.write("footplant.toml", "[[override]]\ntakes = 'Walk'\nmax-slide = 9\n")
    takes = work.data("check", two_takes, code=1)["clips"][0]["takes"]
    assert [take["name"] for take in takes if "over_budget" in take] == ["Aim|additive"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("\nslover = 'relax'", "footplant.toml:2: unknown key 'slover'; did you mean 'solver'?"),
        ("[[overrides]]\nfiles = '*'", "did you mean 'override'?"),
        ("[[override]]\nfile = '*'", "footplant.toml:2: unknown key 'file'; did you mean 'files'?"),
        ("[[override]]\nskip = true", "needs 'files', 'takes' or both"),
        ("[override]\nfiles = '*'", "[[override]]"),
        ("[[override]]\ntakes = 'Run'\nup = 'z'", "footplant.toml:3: up applies to a whole file"),
        ("[[override]]\nfiles = 'none'\nroot = 'kept'", "footplant.toml:3: root: 'kept' is not one of"),
        ("strength = [0.5]", "footplant.toml:1: strength: expected one value"),
        ("strength = 0,5", "footplant.toml:1: not valid TOML"),
        ("contacts = 'labels'", "labels: the labels cannot be read"),
    ],
)
def test_a_bad_config_stops_the_run(work: Workspace, config: str, message: str) -> None:
    work.add_walks("in/a.bvh")
    work.write("footplant.toml", config)
    assert message in work.refusal("clean", "in", "-o", "out")
    assert not (work / "out").exists()


@pytest.mark.parametrize("encoding", NOTEPAD_ENCODINGS)
def test_a_config_saved_by_notepad(work: Workspace, encoding: str) -> None:
    work.add_walks("été.bvh")
    mark = "\ufeff" if encoding.startswith("utf-16") else ""
    work.write("footplant.toml", f'{mark}[[override]]\r\nfiles = "été.*"\r\nroot = "keep"'.encode(encoding))
    assert values(work, "été.bvh")["root"] == "keep"


def test_the_example_in_the_docs(work: Workspace) -> None:
    work.add_walks("mocap/a.bvh")
    work.write("footplant.toml", listing("reference/commands.md", "[[override]]"))
    assert values(work, "mocap/a.bvh")["floor"] == "flat"
