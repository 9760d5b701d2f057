"""Many clips at once: order, shards, lists, progress, and reruns."""

from __future__ import annotations

import fcntl
import os
import pty
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import pytest
from harness import FOOTPLANT, ROOT, Workspace, as_if_in_place, walk

CLIPS = ["a.bvh", "b.bvh", "hero/a.bvh", "hero/née $1 #2.bvh", "hero/far/c.bvh"]


@pytest.fixture
def tree(work: Workspace) -> Workspace:
    work.add_walks(*(f"in/{clip}" for clip in CLIPS))
    return work


@pytest.mark.threads
def test_bytes_do_not_depend_on_threads_folder_or_locale(tree: Workspace) -> None:
    tree.run("clean", "in", "-o", "one", "-j1", "--emit", "npy,csv")
    german = {"LC_ALL": "de_DE.UTF-8"}
    tree.run("clean", "..", "-o", tree / "many", "-j5", "--emit", "npy,csv", cwd=tree / "in/hero", env=german)
    assert len(tree.files("one")) == 4 * len(CLIPS)
    assert tree.contents("one", hidden=True) == tree.contents("many", hidden=True)


@pytest.mark.threads
def test_the_summary_puts_failures_and_the_worst_slide_first(tree: Workspace) -> None:
    tree.write("in/z.bvh", "")
    tree.write("in/footplant.toml", '[[override]]\nfiles = "c.bvh"\nstrength = 0.2\n')
    summary = tree.data("clean", "in", "-o", "out", code=2)
    assert [clip["name"] for clip in summary["clips"][:2]] == ["z.bvh", "hero/far/c.bvh"]
    assert (summary["totals"]["done"], summary["totals"]["failed"]) == (len(CLIPS), 1)
    again = tree.data("clean", "in", "-o", "out", code=2)
    assert again["clips"] == [
        {**clip, "status": clip["status"].replace("done", "up_to_date")} for clip in summary["clips"]
    ]


def test_two_inputs_for_one_output_stop_the_run_before_it_writes(tree: Workspace) -> None:
    error = tree.refusal("clean", "in/b.bvh", "in/a.bvh", "in/hero/a.bvh", "-o", "out")
    assert "in/a.bvh and in/hero/a.bvh" in error
    assert not (tree / "out").exists()
    assert tree.redone("in", "in/a.bvh", "./in", "-o", "out") == set(CLIPS)


def test_an_output_never_lands_on_another_input(work: Workspace) -> None:
    work.add_walks("in/x.bvh", "in/in/x.bvh")
    assert "another input" in work.refusal("clean", "in", "-o", ".", "--overwrite")


def test_out_inside_the_input_and_link_loops_are_not_searched(tree: Workspace) -> None:
    (tree / "in/hero/up").symlink_to("..")
    assert tree.redone("in", "-o", "in/cleaned") == set(CLIPS)
    assert tree.redone("in", "-o", "in/cleaned", "--force") == set(CLIPS)


def test_an_output_whose_input_is_gone_is_listed_and_kept(tree: Workspace) -> None:
    tree.run("clean", "in", "-o", "out")
    before = tree.contents("out")
    (tree / "in/hero/a.bvh").unlink()
    assert tree.data("clean", "in", "-o", "out")["orphans"] == ["out/hero/a.bvh"]
    assert "out/hero/a.bvh" in tree.run("clean", "in", "-o", "out").stdout
    assert tree.contents("out") == before


def test_shards_split_the_inputs_and_stay_put_as_files_are_added(tree: Workspace) -> None:
    def shards() -> list[set[str]]:
        return [tree.redone("in", "-o", "out", "--force", "--shard", f"{index}/7") for index in range(1, 8)]

    before = shards()
    assert sorted(clip for shard in before for clip in shard) == sorted(CLIPS)
    assert set() in before
    tree.add_walks("in/0.bvh", "in/hero/b.bvh")
    assert [shard & set(CLIPS) for shard in shards()] == before


@pytest.mark.parametrize(
    ("separator", "encoding"), [("\n", "utf-8"), ("\0", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")]
)
def test_files_from_a_list(tree: Workspace, separator: str, encoding: str) -> None:
    tree.write("list.txt", "".join(f"in/{clip}{separator}" for clip in CLIPS[2:]).encode(encoding))
    assert tree.redone("--files-from", "list.txt", "--base", "in", "-o", "out") == set(CLIPS[2:])


def on_a_terminal(work: Workspace, **environment: str) -> bytes:
    """What a run writes to standard error."""
    screen, terminal = pty.openpty()
    settings = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **environment}
    command = [FOOTPLANT, "clean", "in", "-o", "out", "--force", "-j1", "--solver", "relax"]
    subprocess.run(command, cwd=work.folder, env=settings, stdout=subprocess.DEVNULL, stderr=terminal, check=False)
    shown = os.read(screen, 1 << 16)
    os.close(screen)
    os.close(terminal)
    return shown


@pytest.mark.unsanitized
@pytest.mark.posix
def test_progress_is_a_bar_on_a_terminal_and_lines_elsewhere(tree: Workspace) -> None:
    tree.write("in/0.bvh", "")
    red = b"\x1b[31m"
    shown = on_a_terminal(tree)
    assert b" left" in shown and b"[#" in shown and red in shown
    assert red not in on_a_terminal(tree, NO_COLOR="1")
    piped = tree.run("clean", "in", "-o", "out", "-j1", code=2).stderr
    assert "[2/6] done a.bvh\n" in piped and "\x1b" not in piped
    quiet = tree.run("clean", "in", "-o", "out", "-q", "--force", code=2)
    assert (quiet.stdout, len(quiet.stderr.splitlines())) == ("", 1)


def test_a_rerun_redoes_only_what_changed(tree: Workspace) -> None:
    run = ["in", "-o", "out"]
    assert tree.redone(*run) == set(CLIPS)
    times, contents = tree.times("out"), tree.contents("out")
    (tree / "in/a.bvh").touch()
    assert tree.redone(*run, "--solver", "direct") == set()
    assert tree.times("out") == times

    (tree / "out/a.bvh").unlink()
    damaged = tree.write("out/b.bvh.contacts.json", contents["b.bvh.contacts.json"].replace(b"left", b"LEFT"))
    os.utime(damaged, ns=(0, times["b.bvh.contacts.json"]))
    assert tree.redone(*run) == {"a.bvh", "b.bvh"}
    assert tree.contents("out") == contents

    tree.write("in/hero/a.bvh", walk(first=9))
    assert tree.redone(*run) == {"hero/a.bvh"}
    for change in (["--force"], ["--root", "keep"], ["--root", "keep", "--emit", "csv"]):
        assert tree.redone(*run, *change) == set(CLIPS)


def test_contacts_does_not_take_the_work_of_clean_for_its_own(tree: Workspace) -> None:
    tree.run("contacts", "in", "-o", "out")
    assert tree.redone("in", "-o", "out") == set(CLIPS)


def test_a_changed_buffer_redoes_its_gltf(work: Workspace, two_takes: str) -> None:
    work.run("clean", two_takes, "-o", "out")
    assert work.redone(two_takes, "-o", "out", "--depfile", "deps") == set()
    (buffer,) = (work / "in").glob("*.bin")
    assert f"in/{buffer.name}" in (work / "deps").read_text()
    buffer.write_bytes(buffer.read_bytes() + bytes(4))
    assert work.redone(two_takes, "-o", "out") == {"hero.gltf"}
    (work / f"out/{buffer.name}").unlink()
    assert work.redone(two_takes, "-o", "out") == {"hero.gltf"}


def test_two_gltf_files_may_share_a_buffer_in_out_only_if_it_is_the_same(work: Workspace, two_takes: str) -> None:
    shutil.copytree(work / "in", work / "other")
    (work / "other/hero.gltf").rename(work / "other/villain.gltf")
    work.run("clean", two_takes, "other", "-o", "same")
    (buffer,) = (work / "other").glob("*.bin")
    buffer.write_bytes(buffer.read_bytes() + bytes(4))
    assert f"would both write out/{buffer.name}" in work.refusal("clean", two_takes, "other", "-o", "out")
    assert not (work / "out").exists()


def test_the_cache_is_safe_to_damage_or_delete(tree: Workspace) -> None:
    tree.run("clean", "in", "-o", "out")
    contents = tree.contents("out", hidden=True)
    for entry, damage in zip((tree / "out/.footplant").iterdir(), ["", "{", "[]", "{}", '{"key": 1}'], strict=True):
        entry.write_text(damage)
    assert tree.redone("in", "-o", "out") == set(CLIPS)
    shutil.rmtree(tree / "out/.footplant")
    assert tree.redone("in", "-o", "out") == set(CLIPS)
    assert tree.contents("out", hidden=True) == contents
    tree.run("clean", "in", "-o", "bare", "--no-cache")
    assert tree.contents("bare", hidden=True) == tree.contents("out")


def test_processes_may_share_one_out(tree: Workspace) -> None:
    tree.run("clean", "in", "-o", "alone")
    runs = [subprocess.Popen([FOOTPLANT, "clean", "in", "-o", "out", "-q"], cwd=tree.folder) for _ in range(4)]
    assert [run.wait() for run in runs] == [0] * 4
    assert tree.contents("out", hidden=True) == tree.contents("alone", hidden=True)


@pytest.mark.posix
def test_a_write_that_fails_leaves_the_earlier_output_whole(tree: Workspace) -> None:
    tree.run("clean", "in/a.bvh", "-o", "out")
    before = tree.contents("out", hidden=True)
    limit = len(before["a.bvh"]) // 2
    done = tree.run(
        "clean",
        "in/a.bvh",
        "-o",
        "out",
        "--strength",
        "0.5",
        code=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert "out/a.bvh: cannot be written" in done.stderr
    assert tree.contents("out", hidden=True) == before


def test_only_old_temporary_files_are_removed(tree: Workspace) -> None:
    young, old = (tree.write(f"out/hero/.footplant-{number}.tmp", "") for number in (1, 2))
    os.utime(old, (0, 0))
    tree.run("clean", "in", "-o", "out")
    assert young.exists() and not old.exists()


@pytest.mark.unsanitized
@pytest.mark.parametrize("in_place", [False, True])
@pytest.mark.posix
def test_100_kills_leave_every_file_whole_and_a_rerun_finishes(tree: Workspace, in_place: bool) -> None:
    # Enough that a run spends much of its time between its first output and its last, and not in starting up.
    tree.add_walks(*(f"in/more/{number}.bvh" for number in range(15)))
    tree.run("clean", "in", "-o", "old", "--strength", "0.5")
    start = time.monotonic()
    tree.run("clean", "in", "-o", "new", "-j2")
    duration = time.monotonic() - start
    first = "in" if in_place else "old"
    old, new = tree.contents(first), tree.contents("new")
    new = as_if_in_place(new) if in_place else new
    arguments = ["clean", "out" if in_place else "in", "-o", "out", "--overwrite", "-q", "-j2"]
    chance = random.Random(1)
    kills = midway = 0
    while kills < 100:
        shutil.rmtree(tree / "out", ignore_errors=True)
        shutil.copytree(tree / first, tree / "out")
        process = subprocess.Popen([FOOTPLANT, *arguments], cwd=tree.folder)
        time.sleep(chance.uniform(0, duration))
        how = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT])
        process.send_signal(how)
        assert process.wait() in (0, -how)
        # The moments of the kills keep to the length of a run, however busy the machine is.
        duration *= 0.8 if process.returncode == 0 else 1.03
        kills += process.returncode != 0
        left = tree.contents("out")
        midway += left not in (old, new)
        assert set(old) <= set(left)
        assert not [name for name, content in left.items() if content not in (old.get(name), new[name])]
        assert how == signal.SIGKILL or not list((tree / "out").rglob("*.tmp"))
        tree.run(*arguments)
        assert tree.contents("out") == new
    assert midway > 0


@pytest.mark.parametrize(
    "arguments",
    [
        ["clean", "-o", "watched"],
        ["clean", "-o", "out", "--depfile", "watched/a.d"],
        ["clean", "-o", "out", "--stamp", "watched/done"],
        ["check", "--junit", "watched/a.xml"],
        ["check", "--write-baseline", "watched/a.json"],
    ],
)
@pytest.mark.posix
def test_an_interrupt_waits_for_the_file_that_is_being_written(tree: Workspace, arguments: list[str]) -> None:
    (tree / "watched").mkdir()
    folder = os.open(tree / "watched", os.O_RDONLY)

    def signal_at_the_first_new_file() -> None:
        fcntl.fcntl(folder, fcntl.F_SETSIG, signal.SIGTERM)
        fcntl.fcntl(folder, fcntl.F_NOTIFY, fcntl.DN_CREATE)

    command = [FOOTPLANT, *arguments, "in/a.bvh", "-j1"]
    code = subprocess.call(command, cwd=tree.folder, pass_fds=[folder], preexec_fn=signal_at_the_first_new_file)
    os.close(folder)
    assert code == -signal.SIGTERM
    assert tree.files("watched") and not list((tree / "watched").rglob("*.tmp"))


@pytest.mark.unsanitized
@pytest.mark.posix
def test_5000_clips_with_a_bad_one_among_them(work: Workspace) -> None:
    clip = work.write("walk.bvh", walk(30))
    for number in range(5000):
        (work / f"in/{number // 100}").mkdir(parents=True, exist_ok=True)
        (work / f"in/{number // 100}/{number}.bvh").hardlink_to(clip)
    work.write("in/25/bad.bvh", walk(30)[:-500])
    totals = work.data("clean", "in", "-o", "out", code=2)["totals"]
    assert (totals["done"], totals["failed"], len(work.files("out"))) == (5000, 1, 10000)
    assert work.data("clean", "in", "-o", "out", code=2)["totals"]["up_to_date"] == 5000
    shutil.rmtree(work / "out")


@pytest.mark.threads
def test_one_file_comes_out_the_same_on_any_number_of_threads(work: Workspace, two_takes: str) -> None:
    head, motion = walk(100).split("MOTION")
    time, *rows = motion.split("Frame Time:")[1].splitlines()
    rows = (rows + rows[::-1]) * 6
    body = head.removeprefix("HIERARCHY")
    beside = (f"{row} {float(row.split()[0]) + 200} {row.split(maxsplit=1)[1]}\n" for row in rows)
    work.write("in/pair.bvh", f"{head}{body}MOTION\nFrames: {len(rows)}\nFrame Time:{time}\n{''.join(beside)}")
    long = f"{head}MOTION\nFrames: {4 * len(rows)}\nFrame Time:{time}\n" + "\n".join(4 * rows)
    work.write("in/long.bvh", long)
    for threads in ("1", "4"):
        work.run("clean", "in", "-o", threads, "-j", threads, "--preview")
    assert work.contents("1") == work.contents("4")
    reports = [work.report(f"1/{name}") for name in ("pair.bvh", "hero.gltf", "long.bvh")]
    assert [take["changed"] for report in reports for take in report["takes"]] == [True] * 5
    assert reports[-1]["reader"] == "assimp"


@pytest.mark.threads
@pytest.mark.parametrize(
    ("source", "flags"),
    [
        ("samples", ["--limbs=all", "--emit=events,curves"]),
        ("examples/generator", ["--fps=20"]),
        ("examples/video", ["--fps=30", "--repair"]),
        ("examples/robot/motions", ["--robot", ROOT / "data/examples/robot/g1.xml"]),
    ],
    ids=["clips", "arrays", "pickles", "robots"],
)
def test_each_kind_of_file_comes_out_the_same_on_any_number_of_threads(work: Workspace, source, flags) -> None:
    for copy in "abc":
        shutil.copytree(ROOT / "data" / source, work / f"in/{copy}")
    for threads in ("1", "2", "7"):
        summary = work.data("clean", "in", "-o", threads, "-j", threads, "--preview", *flags)
        assert summary["totals"]["done"] == len(work.files("in"))
    assert work.contents("1") == work.contents("2") == work.contents("7")


@pytest.mark.threads
def test_the_takes_of_an_fbx_come_out_the_same_on_any_number_of_threads(work: Workspace) -> None:
    work.write("walk.bvh", walk(100))
    work.call(sys.executable, ROOT / "scripts/make_fbx.py", "walk.bvh", "hero.fbx", "--takes=24", "--vertices=2000")
    for threads in ("1", "4"):
        work.run("clean", "hero.fbx", "-o", f"{threads}/", "-j", threads)
    assert work.contents("1") == work.contents("4")
    report = work.report("4/hero.fbx")
    assert (report["reader"], [take["changed"] for take in report["takes"]]) == ("assimp", [True] * 24)
