"""The files of MDM, AIST++, WHAM and GVHMR, written and loaded by their own libraries."""

from __future__ import annotations

import pickle
import pickletools
import struct
import zipfile
from argparse import Namespace
from pathlib import Path

import bodies
import joblib
import numpy as np
import pytest
import tool_outputs
import torch_files
from bodies import support
from harness import Workspace

WRITERS = {
    "numpy": (lambda path, data: np.save(path, data), lambda path: np.load(path, allow_pickle=True).item(), "npy"),
    "joblib": (lambda path, data: joblib.dump(data, path), joblib.load, "pkl"),
    "torch": (
        lambda path, data: path.write_bytes(torch_files.saved(data)),
        lambda path: torch_files.loaded(path.read_bytes()),
        "pt",
    ),
} | {
    f"protocol {number}": (
        lambda path, data, number=number: path.write_bytes(pickle.dumps(data, number)),
        lambda path: pickle.loads(path.read_bytes()),
        "pkl",
    )
    for number in range(1, 6)
}


def changed_keys(before, after, path: str = "") -> set[str]:
    assert type(before) is type(after)
    if isinstance(before, dict):
        assert list(before) == list(after)
        return {key for name in before for key in changed_keys(before[name], after[name], f"{path}/{name}")}
    if isinstance(before, np.ndarray):
        assert (before.shape, before.dtype) == (after.shape, after.dtype)
    return set() if np.array_equal(before, after) else {path[1:]}


def cleaned(work: Workspace, data: dict, writer: str, *flags: str):
    """What the library loads, the keys in which that differs, and the report."""
    save, load, extension = WRITERS[writer]
    name = f"results.{extension}"
    save(work / name, data)
    work.run("clean", name, "-o", "out", *flags)
    result = load(work / "out" / name)
    return result, changed_keys(load(work / name), result), work.report(f"out/{name}")


def warnings(report: dict) -> dict[str, str]:
    return {warning["code"]: warning["message"] for warning in report["warnings"]}


def slide(poses: np.ndarray, trans: np.ndarray, body: np.ndarray) -> float:
    return support(bodies.placed(poses, trans, body)[0])


@pytest.mark.parametrize("writer", WRITERS)
@pytest.mark.parametrize("order", ["C", "F"])
def test_mdm_is_cleaned_up_to_its_lengths(work: Workspace, writer: str, order: str) -> None:
    given = tool_outputs.mdm()
    given["motion"] = np.asarray(given["motion"], order=order)
    result, changed, report = cleaned(work, given, writer)
    assert changed == {"motion"} and [(take["frames"], take["fps"]) for take in report["takes"]] == [
        (121, 20),
        (80, 20),
    ]
    for before, after, length in zip(given["motion"], result["motion"], given["lengths"], strict=True):
        assert support(before.transpose(2, 0, 1)[:length]) > 0.15 and support(after.transpose(2, 0, 1)[:length]) < 0.01
        np.testing.assert_array_equal(before[..., length:], after[..., length:])


@pytest.mark.parametrize("lengths", [[196, 80], [np.int64(121), np.int32(80)], np.array([196, 80], ">i4")])
def test_lengths_are_read_as_the_forks_of_mdm_write_them(work: Workspace, lengths) -> None:
    report = cleaned(work, tool_outputs.mdm() | {"lengths": lengths, "fps": np.float64(30), "hint": None}, "numpy")[2]
    assert [(take["frames"], take["fps"]) for take in report["takes"]] == [(121, 30), (80, 30)]


def test_the_axes_may_be_in_any_order_in_memory(work: Workspace) -> None:
    """NumPy 2.3 and later write such an array so, in protocol 5."""
    stored = bodies.joints()[None].copy()

    class Transposed:
        def __reduce__(self):
            return np.core.numeric._frombuffer, (
                bytearray(stored.tobytes()),
                stored.dtype,
                stored.shape,
                "K",
                (0, 2, 3, 1),
            )

    work.write("a.pkl", pickle.dumps({"motion": Transposed()}, 5))
    assert work.data("contacts", "a.pkl")["array"]["layout"] == "JCT"
    work.run("clean", "a.pkl", "-o", "out")
    (values,) = (
        value
        for opcode, value, _ in pickletools.genops((work / "out/a.pkl").read_bytes())
        if opcode.name == "BYTEARRAY8"
    )
    assert support(np.frombuffer(values).reshape(-1, 22, 3)) < 0.01


@pytest.mark.parametrize("writer", WRITERS)
def test_aist_is_cleaned_through_its_scaling(work: Workspace, writer: str) -> None:
    given = tool_outputs.aist()
    result, changed, report = cleaned(work, given, writer)
    assert changed == {"smpl_poses", "smpl_trans"} and report["takes"][0]["fps"] == 60
    before, after = (slide(one["smpl_poses"], one["smpl_trans"] / 93.7, bodies.SMPL) for one in (given, result))
    assert before > 0.3 and after < 0.03


@pytest.mark.parametrize("writer", ["joblib", "protocol 4", "torch"])
def test_wham_has_a_take_for_each_person_and_keeps_its_camera_keys(work: Workspace, writer: str) -> None:
    given = tool_outputs.wham()
    result, changed, report = cleaned(work, given, writer, "--preview", "--emit=npy")
    assert changed == {f"{person}/{key}" for person in given for key in ("pose_world", "trans_world")}
    assert [(take["name"], take["frames"]) for take in report["takes"]] == [("2", 121), ("10", 80)]
    for person in given:
        before, after = (
            slide(one[person]["pose_world"], one[person]["trans_world"], bodies.SMPL) for one in (given, result)
        )
        assert before > 0.3 and after < 0.03
    assert "does not update 'verts';" in warnings(report)["stale_array"] and len(report["warnings"]) == 2


def test_a_person_that_cannot_be_used_is_left_and_the_rest_are_cleaned(work: Workspace) -> None:
    given = tool_outputs.wham()
    given[2]["trans_world"][5] = np.inf
    _, changed, report = cleaned(work, given, "joblib", "--preview")
    assert changed == {"10/pose_world", "10/trans_world"}
    assert [(take.get("reason") == "bad_sample", take["frames"]) for take in report["takes"]] == [
        (True, 121),
        (False, 80),
    ]


@pytest.mark.parametrize("shares", [False, True])
def test_gvhmr_is_cleaned_in_the_world_on_smplx(work: Workspace, shares: bool) -> None:
    given = tool_outputs.gvhmr(shares=shares) | {"joints": bodies.joints()}
    result, changed, report = cleaned(work, given, "torch")
    assert changed == {"smpl_params_global/body_pose", "smpl_params_global/transl"}
    before, after = (
        slide(np.c_[one["global_orient"], one["body_pose"]], one["transl"], bodies.SMPLX)
        for one in (given["smpl_params_global"], result["smpl_params_global"])
    )
    assert before > 0.3 and after < 0.01 and report["array"]["skeleton"] == "SMPL-X"
    assert "does not update 'joints', 'net_outputs';" in warnings(report)["stale_array"]
    assert work.data("contacts", "out/results.pt")["takes"][0]["before"]["support"] < 0.01
    content = (work / "out/results.pt").read_bytes()
    for member in zipfile.ZipFile(work / "out/results.pt").infolist():
        assert (
            member.header_offset + 30 + sum(struct.unpack_from("<HH", content, member.header_offset + 26))
        ) % 64 == 0


@pytest.mark.parametrize("writer", ["numpy", "protocol 2", "protocol 4", "protocol 5", "torch"])
@pytest.mark.parametrize("is_first", [False, True])
def test_an_array_under_two_keys_changes_under_one(work: Workspace, writer: str, is_first: bool) -> None:
    given = tool_outputs.aist()
    twin = {"raw": given["smpl_trans"]}
    result, changed, _ = cleaned(work, twin | given if is_first else given | twin, writer)
    assert changed == {"smpl_poses", "smpl_trans"}
    assert not changed_keys(cleaned(work, given, writer)[0], {key: result[key] for key in given})


@pytest.mark.parametrize("writer", ["numpy", "joblib", "protocol 4", "protocol 5"])
def test_only_the_bytes_of_values_differ(work: Workspace, writer: str) -> None:
    others = {"names": np.array(["left", "right"]), "mixed": np.array([None, "a"]), "big": 2**70}
    given = others | tool_outputs.mdm()
    result = cleaned(work, given, writer)[0]
    name = f"results.{WRITERS[writer][2]}"
    expected = (work / name).read_bytes().replace(given["motion"].tobytes("A"), result["motion"].tobytes("A"))
    assert (work / "out" / name).read_bytes() == expected != (work / name).read_bytes()


@pytest.mark.parametrize("writer", WRITERS)
def test_with_nothing_to_change_a_file_keeps_its_bytes(work: Workspace, writer: str) -> None:
    cleaned(work, tool_outputs.gvhmr(shares=True), writer, "--strength=0")
    name = f"results.{WRITERS[writer][2]}"
    assert (work / "out" / name).read_bytes() == (work / name).read_bytes()


def test_a_folder_of_results_is_cleaned_and_its_other_pickles_are_passed_over(work: Workspace) -> None:
    work.write("in/gvhmr/hmr4d_results.pt", torch_files.saved(tool_outputs.gvhmr()))
    work.write(
        "in/gvhmr/preprocess/bbx.pt", torch_files.saved({"bbx_xyxy": np.ones((121, 4)), "bbx_xys": np.ones((121, 3))})
    )
    work.write("in/gvhmr/preprocess/vitpose.pt", torch_files.saved(np.random.default_rng(1).random((121, 17, 3))))
    work.write("in/args.pkl", pickle.dumps(Namespace(seed=1)))
    work.write("in/words.pkl", pickle.dumps({f"word {number}": number for number in range(20_000)}))
    joblib.dump(tool_outputs.wham(), work / "in/wham_output.pkl")
    np.save(work / "in/results.npy", tool_outputs.mdm())
    clips = work.data("clean", "in", "-o", "out")["clips"]
    done = {Path(clip["name"]).name for clip in clips if clip["status"] == "done"}
    assert done == {"hmr4d_results.pt", "wham_output.pkl", "results.npy"} and len(clips) == 7
    assert not work.redone("in", "-o", "out")
    work.run("check", "out")
    work.run("check", "in", code=1)
