"""No write lands on the user's own work, and nothing stale or dangerous is left behind."""

from __future__ import annotations

import json
import shutil

import pytest
from harness import PROP, Workspace, walk

LOG_CALLS = r"""
#include <dlfcn.h>
#include <stdio.h>
extern "C" int fsync(int) { return fputs("fsync\n", stderr) < 0; }
extern "C" int rename(const char* from, const char* to) noexcept {
    fprintf(stderr, "rename %s\n", to);
    return ((int (*)(const char*, const char*))dlsym(RTLD_NEXT, "rename"))(from, to);
}
"""


def buffer_of(work: Workspace, folder: str) -> str:
    (buffer,) = (work / folder).glob("*.bin")
    return f"{folder}/{buffer.name}"


def grow(work: Workspace, name: str) -> None:
    work.write(name, (work / name).read_bytes() + bytes(4))


@pytest.mark.parametrize("command", ["check --junit", "check --stamp", "clean -o out --overwrite --depfile"])
def test_a_file_of_the_run_never_lands_on_a_clip_or_an_input(work: Workspace, two_takes: str, command: str) -> None:
    work.add_walks("in/a.bvh", "in/b.bvh")
    work.write("in/b.bvh.meta", "guid: 1")
    work.write("in/b.bvh.contacts.json", "{}")
    work.write("in/rules.toml", "strength = 1")
    work.write("in/list.txt", "in/b.bvh")
    before = work.contents("in")
    for name in before:
        error = work.refusal(*command.split(), f"in/{name}", "--files-from", "in/list.txt", "--config", "in/rules.toml")
        assert f"in/{name}" in error
    assert work.contents("in") == before and not (work / "out").exists()


def test_a_clip_that_is_no_earlier_output_needs_overwrite(work: Workspace) -> None:
    work.add_walks("a.bvh", "mine/a.bvh")
    before = work.contents("mine")
    assert "another clip" in work.refusal("clean", "-o", "mine/a.bvh", "a.bvh")
    assert work.contents("mine") == before
    work.run("contacts", "mine", "-o", "mine")
    assert "another clip" in work.refusal("clean", "a.bvh", "-o", "mine")
    work.run("clean", "mine", "-o", "mine", "--overwrite")
    assert "another clip" in work.refusal("clean", "a.bvh", "-o", "mine")
    work.run("clean", "a.bvh", "-o", "mine", "--overwrite")

    (work / "mine/a.bvh.contacts.json").unlink()
    work.run("clean", "a.bvh", "-o", "mine", "--strength", "0.5")
    work.run("clean", "a.bvh", "-o", "mine", "--no-cache")
    work.write("copy/a.bvh", (work / "a.bvh").read_bytes())
    work.run("clean", "a.bvh", "-o", "copy")


@pytest.mark.parametrize("between", ["", "contacts Assets -o Assets", "clean Assets -o Assets --overwrite --emit csv"])
@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_a_clip_that_was_cleaned_in_place_is_the_only_copy(work: Workspace, between: str, cache: list[str]) -> None:
    work.add_walks("Assets/Anim/walk.bvh", "new/walk.bvh")
    work.run("clean", "Assets", "-o", "Assets", "--overwrite", *cache)
    if between:
        work.run(*between.split(), *cache)
    before = work.contents("Assets")
    assert "cleaned in place" in work.refusal("clean", "new", "-o", "Assets/Anim", *cache)
    assert work.contents("Assets") == before


@pytest.mark.parametrize("cache", [[], ["--no-cache"]])
def test_an_output_is_replaced_only_while_it_is_untouched(work: Workspace, cache: list[str]) -> None:
    work.add_walks("in/a.bvh")
    work.run("clean", "in", "-o", "out", *cache)
    work.run("contacts", "in", "-o", "out", *cache)
    work.write("in/a.bvh", walk(first=5))
    assert work.redone("in", "-o", "out", *cache) == {"a.bvh"}
    work.write("out/a.bvh", walk(first=9))
    before = work.contents("out")
    assert "edited" in work.refusal("clean", "in", "-o", "out", "--force", *cache)
    assert work.contents("out") == before
    assert work.redone("in", "-o", "out", "--overwrite", *cache) == {"a.bvh"}


def test_an_edited_copy_of_a_texture_is_kept(work: Workspace, two_takes: str) -> None:
    work.write(two_takes, json.dumps({**json.loads((work / two_takes).read_text()), "images": [{"uri": "skin.png"}]}))
    for paint in ("first", "second"):
        work.write("in/skin.png", paint)
        work.run("clean", "in", "-o", "out", "--no-cache")
    work.write("out/skin.png", "repainted")
    assert "was edited" in work.refusal("clean", "in", "-o", "out")
    assert work.contents("out")["skin.png"] == b"repainted"


EXPORTS = "clean a.bvh -o out --overwrite --preview --emit npy,csv,events"
SIDE_FILES = {
    "notes.json": "contacts a.bvh -o notes.json",
    "stamp.json": "clean a.bvh -o out --stamp stamp.json",
    "Makefile": "clean a.bvh -o out --depfile Makefile",
    "results.xml": "check a.bvh --max-slide 9 --junit results.xml",
    "known.json": "check a.bvh --write-baseline known.json",
    **{f"out/a.bvh.{end}": EXPORTS for end in ("contacts.json", "contacts.csv", "contacts.npy", "events.json", "html")},
}
NOT_OURS = [
    '{"todo": ["fix the walk"], "takes": []}',
    '{"schema": "footplant.contacts/1", "source": "b.bvh", "takes": []}',
    "all: a \\\n  b\n\techo done\n",
    '<?xml version="1.0"?>\n<testsuites>\n  <testsuite name="pytest"/>\n</testsuites>\n',
]


@pytest.mark.parametrize("name", SIDE_FILES)
def test_a_side_file_replaces_only_its_like(work: Workspace, name: str) -> None:
    work.add_walks("a.bvh")
    command = SIDE_FILES[name].split()
    for content in NOT_OURS:
        work.write(name, content)
        assert name in work.refusal(*command)
        found = work.contents(".")
        found.pop("out/index.html", None)  # It lists the failure.
        assert found == {"a.bvh": walk().encode(), name: content.encode()}
    (work / name).unlink()
    work.run(*command)
    if not name.endswith(".npy"):
        work.write(name, (work / name).read_bytes().replace(b"\r", b"").replace(b"\n", b"\r\n"))
    work.write("a.bvh", walk(first=3))
    work.run(*command)


def test_a_stamp_does_not_empty_what_the_same_run_wrote(work: Workspace) -> None:
    work.add_walks("a.bvh")
    assert "not a stamp" in work.refusal("contacts", "a.bvh", "-o", "a.json", "--stamp", "a.json")
    assert json.loads((work / "a.json").read_text())["takes"]


@pytest.mark.parametrize("flags", [[], ["--overwrite"]])
def test_the_buffer_of_another_scene_is_never_replaced(work: Workspace, two_takes: str, flags: list[str]) -> None:
    shutil.copytree(work / "in", work / "b")
    grow(work, buffer_of(work, "b"))
    before = work.contents("b")
    assert "a part of hero.gltf" in work.refusal("clean", two_takes, "-o", "b/fixed.gltf", *flags)
    assert work.contents("b") == before
    work.run("clean", two_takes, "-o", "out/first.gltf")
    before = work.contents("out")
    assert "a part of first.gltf" in work.refusal("clean", "b/hero.gltf", "-o", "out/second.gltf", *flags)
    assert work.contents("out") == before


def test_scenes_that_share_a_buffer_may_be_redone_one_by_one(work: Workspace, two_takes: str) -> None:
    shutil.copy(work / two_takes, work / "in/twin.gltf")
    work.run("clean", "in", "-o", "out")
    grow(work, buffer_of(work, "in"))
    for scene in ("in/twin.gltf", two_takes):
        work.run("clean", scene, "-o", "out", "--no-cache")
    assert (work / buffer_of(work, "out")).read_bytes() == (work / buffer_of(work, "in")).read_bytes()


def test_files_of_gltf_extensions_are_copied_or_warned_of(work: Workspace, two_takes: str) -> None:
    scene = json.loads((work / two_takes).read_text())
    scene["extensions"] = {"EXT_lights_ies": {"lights": [{"uri": "lamps/a%20b.ies"}, {"uri": "gone.ies"}]}}
    work.write(two_takes, json.dumps(scene))
    work.write("in/lamps/a b.ies", "IESNA")
    work.write("out/lamps/a b.ies", "Mine")
    assert "is another file" in work.refusal("clean", two_takes, "-o", "out")
    work.run("clean", two_takes, "-o", "fresh")
    assert work.contents("fresh")["lamps/a b.ies"] == b"IESNA"
    (warning,) = work.report("fresh/hero.gltf")["warnings"]
    assert warning["code"] == "file_not_copied" and "gone.ies" in warning["message"]


@pytest.mark.posix
def test_overwrite_cleans_the_target_of_a_link_and_keeps_the_link(work: Workspace) -> None:
    work.add_walks("store/a.bvh")
    work.run("clean", "store", "-o", "wanted")
    (work / "in").mkdir()
    (work / "in/a.bvh").symlink_to("../store/a.bvh")
    (work / "in/b.bvh").symlink_to("../store/a.bvh")
    assert "another input" in work.refusal("clean", "in", "-o", "in", "--overwrite")
    (work / "in/b.bvh").unlink()
    assert work.redone("in", "-o", "in", "--overwrite") == {"a.bvh"}
    assert (work / "in/a.bvh").is_symlink()
    assert work.contents("store") == {"a.bvh": work.contents("wanted")["a.bvh"]}
    assert work.redone("in", "-o", "in", "--overwrite") == set()


def test_a_read_only_clip_is_kept(work: Workspace) -> None:
    work.write("in/a.bvh", walk()).chmod(0o444)
    assert "read-only; check it out" in work.refusal("clean", "in", "-o", "in", "--overwrite")
    assert work.contents("in") == {"a.bvh": walk().encode()}
    for redone in ({"a.bvh"}, set()):
        assert work.redone("in", "-o", "in", "--overwrite", "--strength", "0") == redone


@pytest.mark.unsanitized
@pytest.mark.posix
def test_a_clip_is_on_disk_before_it_replaces_its_input(work: Workspace) -> None:
    work.add_walks("a.bvh")
    work.call("c++", "-shared", "-fPIC", "-xc++", "-", "-o", "log.so", input=LOG_CALLS)
    calls = work.run("clean", "a.bvh", "-o", ".", "--overwrite", env={"LD_PRELOAD": str(work / "log.so")}).stderr
    assert calls.index("fsync") < calls.index("rename ./a.bvh\n")


@pytest.mark.parametrize("name", ["[mocap]", "[a,b]", "[]"])
def test_brackets_are_part_of_a_name(work: Workspace, name: str) -> None:
    work.add_walks(f"{name}/right.bvh", "mocap/wrong.bvh", "a/wrong.bvh")
    assert work.redone(name, "-o", f"[{name}]") == {"right.bvh"}
    assert (work / f"[{name}]/right.bvh").exists()


def test_what_an_earlier_run_left_is_listed_and_kept(work: Workspace, two_takes: str) -> None:
    work.add_walks("in/a.bvh", "in/b.bvh", "in/gone.bvh")
    work.run("clean", "in", "-o", "out", "--emit", "npy,csv")
    assert work.data("clean", "in", "-o", "out", "--emit", "npy,csv")["orphans"] == []
    before = set(work.files("out"))
    work.write(two_takes, (work / two_takes).read_text().replace('"Walk"', '"Stroll"'))
    work.write("in/b.bvh", PROP)
    (work / "in/gone.bvh").unlink()
    orphans = work.data("clean", "in", "-o", "out", "--emit", "npy")["orphans"]
    assert {name.removeprefix("out/") for name in orphans} == {
        *("a.bvh.contacts.csv", "hero.gltf.contacts.csv", "hero.gltf.contacts.Walk.npy"),
        *(clip + ending for clip in ("b.bvh", "gone.bvh") for ending in ("", ".contacts.csv", ".contacts.npy")),
    }
    assert before < set(work.files("out"))
    assert work.data("clean", "in/a.bvh", "-o", "out", "--emit", "csv")["orphans"] == ["out/a.bvh.contacts.npy"]


@pytest.mark.parametrize("name", ["a;b.bvh", "a|b.bvh", "a\nb.bvh", "a\\ b.bvh"])
@pytest.mark.posix
def test_a_name_that_a_depfile_cannot_hold_stops_the_run(work: Workspace, name: str) -> None:
    work.add_walks(f"in/{name}")
    assert "a depfile cannot hold" in work.refusal("clean", "in", "-o", "out", "--depfile", "deps")
    assert not (work / "out").exists() and not (work / "deps").exists()


def test_make_takes_no_name_for_an_assignment(work: Workspace) -> None:
    work.add_walks("SHELL=a.bvh", "export/b.bvh")
    assert "an assignment" in work.refusal("clean", "SHELL=a.bvh", "-o", "out", "--depfile", "deps")
    work.run("clean", "SHELL=a.bvh", "export", "-o", "out", "--depfile", "deps", "--stamp", "stamp")
    work.write("Makefile", "stamp:\n\t@echo $^\ninclude deps\n")
    assert set(work.call("make", "-B", "-s").stdout.split()) == {"SHELL=a.bvh", "export", "export/b.bvh"}
