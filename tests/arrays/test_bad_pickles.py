"""A pickle is data. One that is anything else is refused, with nothing run and nothing written."""

from __future__ import annotations

import io
import os
import pickle
import resource
import zlib

import joblib
import numpy as np
import pytest
import tool_outputs
import torch_files
from harness import Workspace


class Trap:
    def __reduce__(self):
        return os.system, ("touch sprung",)


def written(save, *content, **keys) -> bytes:
    save(stream := io.BytesIO(), *content, **keys)
    return stream.getvalue()


def by_joblib(content) -> bytes:
    return written(lambda stream: joblib.dump(content, stream))


TRAPS = {f"{number}.pkl": pickle.dumps({"motion": Trap()}, number) for number in range(6)} | {
    "bare.pkl": pickle.dumps(Trap()),
    "instance.pkl": b"(S'touch sprung'\niposix\nsystem\n.",
    "beside.npy": written(np.save, tool_outputs.mdm(9) | {"text": Trap()}),
    "member.npz": written(np.savez, joints=np.array(Trap())),
    "within.pkl": by_joblib(tool_outputs.aist(9) | {"objects": np.array([Trap()])}),
    "archive.pt": torch_files.saved(tool_outputs.gvhmr(9) | {"hook": Trap()}),
}


@pytest.mark.parametrize("name", TRAPS)
def test_a_function_is_refused_by_name_and_never_run(work: Workspace, name: str) -> None:
    work.write(name, TRAPS[name])
    error = work.refusal("clean", name, "-o", "out")
    assert error.startswith(f"error: {name}: ") and "'posix.system'" in error
    assert not (work / "sprung").exists() and not work.files("out")


def test_in_a_folder_a_refused_pickle_of_motion_is_an_error(work: Workspace) -> None:
    work.write("in/good.pkl", pickle.dumps(tool_outputs.aist(9)))
    work.write("in/bad.pkl", pickle.dumps(tool_outputs.aist(9) | {"hook": Trap()}))
    assert [clip["status"] for clip in work.data("clean", "in", "-o", "out", code=2)["clips"]] == ["failed", "done"]


def doubled(times: int) -> list:
    value: list = []
    for _ in range(times):
        value = [value, value]
    return value


LOOP: dict = {}
LOOP["motion"] = LOOP
PERSON = tool_outputs.wham()[10] | {"verts": None}
ENDLESS = np.broadcast_to(np.ones(1, "f4"), (9_000_000, 22, 3))
AIST = pickle.dumps(tool_outputs.aist(9), 3)
BAD = {
    "loop.pkl": (pickle.dumps(LOOP), "contain themselves"),
    "deep.pkl": (b"\x80\x04" + b"]" * 500_000 + b"a" * 499_999 + b".", "nest over 64"),
    "doubled.pkl": (pickle.dumps({"motion": doubled(55)}), "repeats its values"),
    "marks.pkl": (b"\x80\x04" + b"(" * 9_000_000, "opcodes"),
    "lists.pkl": (b"\x80\x04" + b"]" * 9_000_000, "opcodes"),
    "keys.pkl": (pickle.dumps(dict.fromkeys(range(20_000), 1)), "10000 keys"),
    "nested_lists.pkl": (pickle.dumps({"joints": tool_outputs.mdm(9)["motion"].tolist()}), "not an array of numbers"),
    "endless.pt": (torch_files.saved({"joints": ENDLESS}), "16 times the size"),
    "promise.pkl": (b"\x80\x04\x8e" + bytes([255] * 7 + [127]) + b".", "cut short"),
    "memo.pkl": (b"\x80\x04Nr\xff\xff\xff\xffj\xfe\xff\xff\xff.", "at byte 8"),
    "shape.pkl": (AIST.replace(b"K\x09KH", b"J\x00\x00\x00\x01KH"), "cut short"),
    "text.pkl": (pickle.dumps(tool_outputs.aist(9), 0), "protocol 2 or later"),
    "compressed.pkl": (zlib.compress(AIST), "without compression"),
    "missing.pt": (torch_files.saved(tool_outputs.gvhmr(9)).replace(b"data/3", b"data/X"), "values are missing"),
    "old.pt": (pickle.dumps(0x1950A86A20F9469CFC6C, 2) + AIST, "PyTorch before 1.6"),
    "camera.pt": (torch_files.saved({"smpl_params_incam": tool_outputs.gvhmr(9)["smpl_params_incam"]}), "no motion"),
}


@pytest.mark.parametrize("name", BAD)
def test_what_nests_repeats_or_promises_too_much_is_refused_under_a_cap(work: Workspace, name: str) -> None:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_CPU, (30, 30))
        if not os.environ.get("FOOTPLANT_SANITIZED"):
            resource.setrlimit(resource.RLIMIT_AS, (2**29, 2**29))

    content, cause = BAD[name]
    work.write(name, content)
    error = work.run("clean", name, "-o", "out", "-j1", code=2, preexec_fn=cap).stderr
    assert error.startswith(f"error: {name}: ") and cause in error
    assert not work.files("out")


def test_people_who_share_their_arrays_are_not_read_without_end(work: Workspace) -> None:
    work.write("a.pkl", pickle.dumps({number: dict(PERSON) for number in range(1000)}))
    assert "16 times the size" in work.refusal("clean", "a.pkl", "-o", "out")


SOUND = {
    "npy": written(np.save, tool_outputs.mdm(6)),
    "2.pkl": pickle.dumps(tool_outputs.aist(6), 2),
    "5.pkl": pickle.dumps(tool_outputs.aist(6), 5),
    "pkl": by_joblib(tool_outputs.wham(6)),
    "pt": torch_files.saved(tool_outputs.gvhmr(6, shares=True)),
}


def test_a_file_that_is_cut_anywhere_is_an_error(work: Workspace) -> None:
    for ending, content in SOUND.items():
        for size in {*range(1, len(content), 97), len(content) - 1}:
            work.write(f"in/{size}.{ending}", content[:size])
    assert {clip["status"] for clip in work.data("clean", "in", "-o", "out", code=2)["clips"]} == {"failed"}


def test_seeded_damage_never_crashes(work: Workspace) -> None:
    random = np.random.default_rng(2)
    for ending, sound in SOUND.items():
        for number in range(40):
            content = bytearray(sound)
            for place in random.integers(-300, 400, size=2):
                content[place] = random.choice([0, 255, ord("h"), content[place] ^ 1])
            work.write(f"in/{number}.{ending}", bytes(content))
    clips = work.data("clean", "in", "-o", "out", code=2)["clips"]
    assert len(clips) == 200 and {"done", "failed"} <= {clip["status"] for clip in clips}
