"""Files that cannot be used: one message, exit 2, no new output, and the earlier output left whole."""

from __future__ import annotations

import os
import resource
import struct
from collections.abc import Callable

import pytest
from harness import SAMPLE_FBX, Workspace, walk

GIBIBYTE = 1 << 30
LFS_POINTER = b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 123\n"

DAMAGE: dict[str, tuple[str, Callable[[bytes], bytes], str]] = {
    "empty": ("a.bvh", lambda _: b"", "empty"),
    "cut BVH": ("a.bvh", lambda sound: sound[: len(sound) // 2], "cut short"),
    "cut FBX": ("a.fbx", lambda sound: sound[: len(sound) // 2], "cut"),
    "wrong kind": ("a.fbx", lambda _: walk().encode(), "a BVH file"),
    "LFS pointer": ("a.fbx", lambda _: LFS_POINTER, "Git LFS"),
    "text mode": ("a.fbx", lambda sound: sound.replace(b"\n", b"\r\n"), "text"),
}


def cleaned_once(work: Workspace, name: str) -> dict[str, bytes]:
    work.write(f"in/{name}", walk() if name.endswith(".bvh") else SAMPLE_FBX.read_bytes())
    work.run("clean", "in", "-o", "out")
    return work.contents("out")


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_file_is_refused_and_its_earlier_output_stays(work: Workspace, kind: str) -> None:
    name, damage, phrase = DAMAGE[kind]
    earlier = cleaned_once(work, name)
    work.write(f"in/{name}", damage((work / f"in/{name}").read_bytes()))
    error = work.refusal("clean", "in", "-o", "out")
    assert name in error and phrase in error
    assert work.contents("out") == earlier
    work.refusal("clean", "in", "-o", "fresh")
    assert not work.contents("fresh")


def test_a_loop_of_links_and_a_pipe_are_refused(work: Workspace) -> None:
    (work / "loop.bvh").symlink_to("loop.bvh")
    os.mkfifo(work / "pipe.bvh")
    for name in ("loop.bvh", "pipe.bvh"):
        assert name in work.refusal("clean", name, "-o", "out")
    assert not work.contents("out")


def endless_bvh() -> bytes:
    return walk().replace("Frames: 60", "Frames: 2000000000").encode()


def deep_bvh() -> bytes:
    depth = 200_000
    joints = "JOINT j\n{\nOFFSET 0 1 0\nCHANNELS 0\n" * depth + "}\n" * depth
    return f"HIERARCHY\nROOT r\n{{\nOFFSET 0 0 0\n{joints}}}\nMOTION\nFrames: 1\nFrame Time: 0.1\n".encode()


def greedy_fbx() -> bytes:
    """The first array of key times claims 8 GB."""
    sound = SAMPLE_FBX.read_bytes()
    count = sound.index(b"KeyTimel") + len(b"KeyTimel")
    return sound[:count] + struct.pack("<I", 1_000_000_000) + sound[count + 4 :]


def cap_memory_and_time() -> None:
    resource.setrlimit(resource.RLIMIT_AS, (GIBIBYTE, GIBIBYTE))
    resource.setrlimit(resource.RLIMIT_CPU, (1, 1))  # Processor time, which a busy machine does not stretch.


@pytest.mark.unsanitized
@pytest.mark.parametrize(("name", "make"), [("a.bvh", endless_bvh), ("a.bvh", deep_bvh), ("a.fbx", greedy_fbx)])
@pytest.mark.posix
def test_a_file_past_a_limit_is_refused_cheaply(work: Workspace, name: str, make: Callable[[], bytes]) -> None:
    work.write(name, make())
    error = work.run("clean", name, "-o", "out", code=2, preexec_fn=cap_memory_and_time).stderr
    assert name in error and "limit" in error
    assert not work.contents("out")
