"""Every layout gives the same motion, and all that is derived from the pose follows it."""

from __future__ import annotations

import bodies
import joblib
import numpy as np
import pytest
import robot_layouts as layouts
from machines import DOG, FPS, G1, Z, as_xyzw, crouched, csv_text, sliding_walk, turned
from scipy.spatial.transform import Rotation


def clean_file(work, name, content, *flags, machine=G1):
    work.write("model.xml", machine.mjcf())
    work.write(name, content)
    work.run("clean", name, "-o", "out", "--robot", "model.xml", *flags)
    return work.report(f"out/{name}")


def codes(report):
    return [warning["code"] for warning in report["warnings"]]


@pytest.mark.parametrize("flags", [(), ("--root=remove", "--extract=travel,turn")], ids=["default", "turned"])
@pytest.mark.parametrize(("layout", "suffix", "name", "quaternions", "order"), layouts.LAYOUTS)
def test_a_layout_is_written_as_its_maker_would_write_the_cleaned_pose(
    work, cleaned, layout, suffix, name, quaternions, order, flags
):
    machine = DOG if layout is layouts.deepmimic else G1
    qpos = sliding_walk(machine)
    qpos[:, 3:7] = turned(qpos, Rotation.from_rotvec(np.outer(np.linspace(0, bool(flags), len(qpos)), Z)))[:, 3:7]
    result, _ = cleaned(qpos, *flags, machine=machine)
    assert np.abs(result - qpos)[:, 7:].max() > 0.03 and (np.abs(result - qpos)[:, 3:7].max() > 0.01) == bool(flags)
    report = clean_file(
        work, f"clip{suffix}", layouts.saved(layout(qpos), suffix), f"--fps={FPS}", *flags, machine=machine
    )
    assert report["array"] == {
        "kind": "robot",
        "model": "model.xml",
        "format": name,
        "quaternions": quaternions,
        "joint_order": order,
    }
    assert codes(report) == []
    written, expected = layouts.loaded(work / f"out/clip{suffix}"), layout(result)
    assert written.keys() == expected.keys()
    for key, value in expected.items():
        if np.asarray(value).dtype.kind == "f":
            np.testing.assert_allclose(
                written[key], value, atol=0.02 if layout is layouts.centimetres else 0.002, err_msg=key
            )
        else:
            assert np.array_equal(written[key], value), key


@pytest.mark.parametrize("order", ["wxyz", "xyzw"])
def test_the_order_of_the_quaternion_is_found_at_any_heading(work, order):
    for heading in range(0, 360, 15):
        qpos = turned(sliding_walk()[:45], Rotation.from_rotvec((np.radians(heading) - 0.69) * Z))
        work.write(f"in/{heading}.csv", csv_text(qpos if order == "wxyz" else as_xyzw(qpos)))
    work.write("g1.xml", G1.mjcf())
    work.run("contacts", "in", "-o", "out", "--robot=g1.xml")
    assert [work.report(f"out/{name}")["array"]["quaternions"] for name in work.files("in")] == [order] * 24


def test_a_layout_with_the_unusual_order_is_noticed_and_can_be_overridden(work):
    content = layouts.saved(layouts.phuma(sliding_walk()) | {"root_ori": sliding_walk()[:, 3:7]}, ".npy")
    report = clean_file(work, "clip.npy", content)
    assert report["array"]["quaternions"] == "wxyz" and codes(report) == ["quaternion_order"]
    assert clean_file(work, "clip.npy", content, "--quat=xyzw")["array"]["quaternions"] == "xyzw"


def test_joints_with_no_names_and_no_bodies_are_told_by_the_motion(work, cleaned):
    qpos, columns = sliding_walk(), [*range(7), *np.add(G1.breadth_first(), 7)]
    result, _ = cleaned(qpos[:, columns])
    assert work.report("result.csv")["array"]["joint_order"] == "breadth first, by name"
    np.testing.assert_allclose(result, cleaned(qpos)[0][:, columns], atol=1e-6)


def test_a_quadruped_whose_sides_are_swapped_is_told_by_its_turn(work, cleaned):
    qpos = crouched(DOG, 60)
    soles = DOG.soles(qpos)
    qpos = DOG.reaching(turned(qpos, Rotation.from_rotvec(np.outer(0.3 * np.sin(np.arange(60) / 6), Z))), soles)
    cleaned(qpos[:, [*range(7), *np.add([3, 4, 5, 0, 1, 2, 9, 10, 11, 6, 7, 8], 7)]], "--quat=wxyz", machine=DOG)
    assert work.report("result.csv")["array"]["joint_order"] == "depth first, left and right legs swapped"


def test_each_clip_of_a_merged_file_is_cleaned_and_a_bad_one_is_left(work, cleaned):
    clips = {"long": sliding_walk(), "short": sliding_walk()[20:70], "spoilt": sliding_walk()}
    content = {name: layouts.asap(qpos.copy()) for name, qpos in clips.items()}
    content["spoilt"]["dof"][5, 3] = np.nan
    joblib.dump(content, work / "all.pkl")
    report = clean_file(work, "all.pkl", (work / "all.pkl").read_bytes())
    assert [(take["name"], take["outcome"]) for take in report["takes"]] == [
        ("long", "cleaned"),
        ("short", "cleaned"),
        ("spoilt", "left"),
    ]
    written = joblib.load(work / "out/all.pkl")
    np.testing.assert_allclose(written["short"]["dof"], cleaned(clips["short"])[0][:, 7:], atol=1e-4)
    np.testing.assert_array_equal(written["spoilt"]["dof"], content["spoilt"]["dof"])


def test_what_cannot_follow_the_pose_is_kept_and_named(work):
    content = layouts.gmr(sliding_walk()) | {"contact_mask": np.ones((105, 2)), "note": "kept"}
    (warning,) = clean_file(work, "clip.pkl", layouts.saved(content, ".pkl"))["warnings"]
    assert warning["code"] == "stale_array" and "'contact_mask'" in warning["message"]
    assert layouts.loaded(work / "out/clip.pkl")["note"] == "kept"


def test_bodies_of_a_simpler_model_are_warned_of_and_still_follow(work):
    content = layouts.gmr(sliding_walk())
    content["local_body_pos"] *= 1.1
    assert codes(clean_file(work, "clip.pkl", layouts.saved(content, ".pkl"))) == ["other_model"]
    moves = layouts.loaded(work / "out/clip.pkl")["local_body_pos"] - content["local_body_pos"]
    assert np.abs(moves[:, [6, -1]]).max(axis=(0, 2)).min() > 0.005


def test_a_root_under_other_names_is_found_by_its_place(work, cleaned):
    header = ["step", "a", "b", "c", "q0", "q1", "q2", "q3", *G1.names]
    rows = np.column_stack([np.arange(105), sliding_walk()])
    report = clean_file(work, "clip.csv", csv_text(rows, header), f"--fps={FPS}")
    assert report["array"]["quaternions"] == "wxyz" and codes(report) == []
    assert np.array_equal(layouts.loaded(work / "out/clip.csv")["rows"][:, 1:], cleaned(sliding_walk())[0])


def test_the_rate_of_a_csv_comes_from_its_times_or_its_velocities(work):
    qpos, content = sliding_walk(), layouts.named_columns(sliding_walk())
    content["rows"][:, -29:] *= 50 / FPS
    assert clean_file(work, "rates.csv", layouts.saved(content, ".csv"))["takes"][0]["fps"] == 50
    timed = clean_file(work, "times.csv", csv_text(np.column_stack([np.arange(len(qpos)) / 40, qpos])))
    assert timed["takes"][0]["fps"] == 40 and codes(timed) == []
    assert codes(clean_file(work, "bare.csv", csv_text(qpos))) == ["assumed_fps"]


def test_positions_that_look_like_a_robots_rows_by_chance_are_still_read(work):
    rows = np.tile(bodies.joints()[0].ravel(), (30, 1))
    np.save(work / "still.npy", rows / np.linalg.norm(rows[0, 3:7]))
    work.run("contacts", "still.npy", "-o", "out")
    assert work.report("out/still.npy")["array"]["kind"] == "joints"


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def with_index(text):
    return "".join(f"{'' if row == 0 else row - 1},{line}\n" for row, line in enumerate(text.splitlines()))


FORMS = {
    "windows": (lambda text: text.replace("\n", "\r\n"), "utf-8-sig"),
    "unicode text": (lambda text: text.replace(",", "\t"), "utf-16"),
    "decimal commas": (lambda text: "sep=;\n" + text.replace(",", ";").replace(".", ","), "utf-8"),
    "quoted": (each_line(lambda line: '"' + line.replace(",", '","').replace(".", ",") + '"'), "utf-8"),
    "blanks": (each_line(lambda line: " " + line.replace(",", "  ")), "utf-8"),
    "padded": (lambda text: ",,\n" + each_line(lambda line: line.replace(",", " , ") + ",,")(text) + ",,,\n", "utf-8"),
    "title": (lambda text: "Take 12, retargeted\n\n" + text, "utf-8"),
}


@pytest.mark.parametrize("layout", [layouts.plain, layouts.named_columns])
@pytest.mark.parametrize("form", FORMS)
def test_a_csv_from_a_spreadsheet_gives_the_same_and_keeps_its_form(work, form, layout):
    change, encoding = FORMS[form]
    text = layouts.saved(layout(sliding_walk()), ".csv").decode()
    clean_file(work, "clean.csv", text)
    clean_file(work, "saved.csv", change(text).encode(encoding))
    expected = (work / "out/clean.csv").read_text()
    assert expected != text and (work / "out/saved.csv").read_bytes() == change(expected).encode(encoding)


@pytest.mark.parametrize(
    "change", [lambda text: text, with_index, lambda text: "# " + text], ids=["pandas", "index", "numpy"]
)
def test_a_header_that_only_numbers_the_columns_is_no_frame(work, change):
    clean_file(work, "bare.csv", csv_text(sliding_walk()))
    header = ",".join(map(str, range(36))) + "\n"
    clean_file(work, "numbered.csv", change(header + csv_text(sliding_walk())))
    assert (work / "out/numbered.csv").read_text() == change(header + (work / "out/bare.csv").read_text())
