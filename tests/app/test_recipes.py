"""The listings of docs/reference/pipelines.md, under the real tools."""

from __future__ import annotations

import time

import pytest
from harness import Workspace, listing, walk


def recipe(mark: str) -> str:
    return listing("reference/pipelines.md", mark)


def edit(work: Workspace, name: str, content: str) -> None:
    time.sleep(0.02)  # Past the tick of the file system's clock.
    work.write(name, content)


def rewritten(work: Workspace, folder: str, *command: str) -> set[str]:
    """The clips in `folder` that `command` wrote."""
    before = work.times(folder)
    work.call(*command)
    return {name for name, when in work.times(folder).items() if name.endswith(".bvh") and when != before.get(name)}


@pytest.mark.posix
def test_ninja_redoes_just_what_a_change_affects(work: Workspace) -> None:
    odd = "née $1 #2.bvh"
    work.add_walks("clips/walk.bvh", f"clips/{odd}")
    work.write("clips/footplant.toml", "")
    work.write("build.ninja", recipe("# build.ninja").replace("run.bvh", odd.replace("$", "$$").replace(" ", "$ ")))
    for name, content, affected in [
        ("clips/footplant.toml", "", {"walk.bvh", odd}),
        (f"clips/{odd}", walk(first=7), {odd}),
        ("clips/walk.bvh", walk(), set()),
        ("clips/footplant.toml", "[[override]]\nfiles = 'walk.*'\nroot = 'keep'\n", {"walk.bvh"}),
    ]:
        edit(work, name, content)
        assert rewritten(work, "cleaned", "ninja") == affected
        assert "no work to do" in work.call("ninja").stdout


@pytest.mark.parametrize("tool", ["make", "cmake"])
@pytest.mark.posix
def test_a_rule_for_a_whole_folder(work: Workspace, tool: str) -> None:
    odd = "a b/née $1 #2.bvh" if tool == "make" else "a b/née.bvh"
    work.add_walks("clips/walk.bvh", f"clips/{odd}")
    work.write("footplant.toml", "")
    if tool == "make":
        work.write("Makefile", recipe("# Makefile"))
        folder, command = "cleaned", ["make"]
    else:
        work.write("CMakeLists.txt", recipe("# CMakeLists.txt"))
        work.call("cmake", "-S", ".", "-B", "build", "-G", "Ninja")
        folder, command = "build/cleaned", ["cmake", "--build", "build"]
    stamp = work / f"{folder}.stamp"
    for name, content, affected in [
        ("footplant.toml", "", {"walk.bvh", odd}),
        (f"clips/{odd}", walk(first=7), {odd}),
        ("clips/a b/new.bvh", walk(), {"a b/new.bvh"}),
        ("footplant.toml", "[[override]]\nfiles = 'walk.*'\nroot = 'keep'\n", {"walk.bvh"}),
    ]:
        edit(work, name, content)
        assert rewritten(work, folder, *command) == affected
        stamped = stamp.stat().st_mtime_ns
        work.call(*command)
        assert stamp.stat().st_mtime_ns == stamped
    (work / "clips/walk.bvh").unlink()
    assert "input is gone" in work.call(*command).stdout


def test_a_failed_run_leaves_no_stamp(work: Workspace) -> None:
    work.write("clips/empty.bvh", "")
    work.run("clean", "clips", "-o", "cleaned", "--stamp", "stamp", code=2)
    assert not (work / "stamp").exists()


@pytest.mark.parametrize("mark", ["# parallel.sh", "#SBATCH", "# changed.sh"])
def test_the_parts_together_equal_the_whole(work: Workspace, mark: str) -> None:
    work.add_walks(*(f"clips/{number % 3}/walk {number}.bvh" for number in range(10)))
    work.run("clean", "clips", "-o", "whole")
    work.write("hosts", ":\n")
    for task in range(1, 4 if mark == "#SBATCH" else 2):
        slurm = {"SLURM_ARRAY_TASK_ID": str(task), "SLURM_ARRAY_TASK_COUNT": "3", "SLURM_CPUS_PER_TASK": "2"}
        work.call("bash", "-ec", recipe(mark), env={**slurm, "HOME": str(work.folder)})
    assert work.contents("cleaned") == work.contents("whole")
    work.call("bash", "-ec", recipe("# gate.sh"))
    assert 'tests="10" failures="0"' in (work / "footplant.xml").read_text()
