"""A model or a trajectory that cannot be used is refused, with the place and the way out, and nothing is written."""

from __future__ import annotations

import re

import numpy as np
import pytest
import robot_layouts as layouts
from machines import DOG, G1, as_xyzw, crouched, csv_text, sliding_walk

WALK = sliding_walk()[:20]
MJCF, URDF, CSV = G1.mjcf(), G1.urdf(), csv_text(WALK)


def refusal(work, files, clip, *flags):
    for name, content in files.items():
        work.write(name, content)
    message = work.refusal("clean", clip, "-o", "out", *flags)
    assert not work.files("out")
    return message


def with_section(section):
    return MJCF.replace("</mujoco>", section + "</mujoco>")


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("", "model.xml: it is not XML"),
        (MJCF[:900], r"model.xml:\d+: the XML is broken"),
        ("<sdf/>", "model.xml:1: it begins with 'sdf'"),
        ("<mujoco/>", "the model has no body"),
        ('<mujoco><include file="model.xml"/></mujoco>', "'model.xml' is included twice, or the includes loop"),
        (
            '<mujoco>\n<include file="other.xml"/></mujoco>',
            r"other.xml:1: './model.xml' is included twice, or the includes loop",
        ),
        ('<mujoco>\n<include file="gone.xml"/></mujoco>', "model.xml:2: the included file 'gone.xml' is missing"),
        ("<mujoco>" + "<a>" * 600 + "</a>" * 600 + "</mujoco>", "elements nest over 512 deep"),
        (MJCF.replace('pos="0 0 1"', 'pos="0 0 1,5"'), "model.xml:4: pos='0 0 1,5' must be 3 numbers"),
        (MJCF.replace("<geom ", '<geom class="sole" '), "there is no default class 'sole'"),
        (MJCF.replace('axis="0 1 0"', 'axis="0 0 0"'), "the axis of joint 'left_hip_pitch_joint' has no length"),
        (
            MJCF.replace('"left_knee_joint"', '"knee" type="ball"'),
            "joint 'knee' is of type 'ball', which is not supported",
        ),
        (
            MJCF.replace('"left_knee_joint"', '"knee" type="slide"'),
            "joint 'knee' of a leg slides, which is not supported",
        ),
        (MJCF.replace("<freejoint/>", '<joint name="x" type="slide"/>'), "its root 'base' moves by joint 'x'"),
        (MJCF.replace("<freejoint/>", "<freejoint/><attach/>"), "<attach> is not supported"),
        (
            with_section('<equality><connect name="rod" body1="left_knee_link" body2="base"/></equality>'),
            "'left_knee_joint' of a leg is in a closed chain by the equality <connect> 'rod'",
        ),
        (
            with_section('<equality><joint joint1="right_knee_joint" joint2="waist_yaw_joint"/></equality>'),
            "'right_knee_joint' of a leg is coupled to another",
        ),
        (re.sub("<geom [^>]*>", "", MJCF), "no legs found.*--sole"),
        (
            URDF.replace('<child link="left_knee_link"/>', '<child link="knee"/>'),
            "the child of joint 'left_knee_joint', 'knee', is no link",
        ),
        (
            URDF.replace('<child link="right_knee_link"/>', '<child link="left_knee_link"/>'),
            "joint 'right_knee_joint' closes a chain",
        ),
        (
            URDF.replace('<child link="left_knee_link"/>', '<child link="left_knee_link"/><mimic joint="a"/>'),
            "'left_knee_joint' of a leg mimics 'a'",
        ),
        (URDF.replace('<parent link="base"/>', '<parent link="left_knee_link"/>', 1), "a loop"),
        ("<robot><xacro:include/></robot>", "this is a xacro file"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_model(work, model, message):
    files = {"model.xml": model, "other.xml": '<mujoco><include file="./model.xml"/></mujoco>', "walk.csv": CSV}
    assert re.search(message, refusal(work, files, "walk.csv", "--robot=model.xml"))


def test_a_closed_chain_outside_the_legs_does_no_harm(work):
    work.write("g1.xml", with_section('<equality><weld body1="left_elbow_link" body2="base"/></equality>'))
    work.run("inspect", work.write("walk.csv", CSV), "--robot=g1.xml")


def with_cell(line, column, text):
    rows = [row.split(",") for row in CSV.splitlines()]
    rows[line - 1][column - 1] = text
    return "\n".join(map(",".join, rows))


def changed(layout, suffix, **changes):
    content = layout(WALK)
    return layouts.saved(content | {key: change(content[key]) for key, change in changes.items()}, suffix)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", csv_text(WALK[:, :30]), "it has 23 angles in a frame, but g1.xml has 29 joints; give --robot"),
        ("a.csv", csv_text(np.column_stack([WALK, WALK[:, 9]])), "it has 30 angles in a frame"),
        ("a.csv", CSV[:-40], "a.csv:20: 32 values in this row, but the first has 36"),
        ("a.csv", with_cell(4, 9, "nan"), "a.csv:4: column 9 has 'nan', which is not a usable number"),
        ("a.csv", with_cell(1, 9, "#REF!"), "a.csv:1: column 9 has '#REF!'"),
        ("a.csv", with_cell(5, 1, "#N/A"), "a.csv:5: column 1 has '#N/A'"),
        (
            "a.csv",
            changed(layouts.named_columns, ".csv").replace(b"\n0.000000,", b"\nn/a,"),
            "a.csv:2: column 1 has 'n/a'",
        ),
        ("a.csv", with_cell(7, 2, ""), "a.csv:7: column 2 has ''"),
        ("a.csv", with_cell(3, 4, "7"), "the root's quaternion at frame 2 has a length of 7"),
        ("a.csv", csv_text(as_xyzw(crouched(G1, 20))), "give --quat wxyz or --quat xyzw"),
        ("a.csv", csv_text(WALK * [*[1] * 7, *[57.3] * 29]), "far past the limits of g1.xml.*radians"),
        ("a.csv", csv_text(WALK * [100, 100, 100, *[1] * 33]), "from the floor; give the root's position in metres"),
        (
            "a.csv",
            csv_text(WALK + np.outer(np.sin(np.arange(20)), np.isin(np.arange(36), [7, 12, 13]))),
            "on g1.xml no foot is ever still, and the legs pass their limits",
        ),
        ("a.csv", "name,frames\nwalk,20\n", "it is no robot's trajectory"),
        (
            "a.csv",
            changed(
                layouts.named_columns,
                ".csv",
                header=lambda names: [name.replace("left_knee", "lknee") for name in names],
            ),
            "it names joint 'left_knee_joint' of g1.xml nowhere",
        ),
        (
            "a.csv",
            changed(layouts.named_columns, ".csv", header=lambda names: ["left_knee", *names[1:]]),
            "it names joint 'left_knee_joint' of g1.xml twice",
        ),
        (
            "a.csv",
            changed(
                layouts.named_columns,
                ".csv",
                header=lambda names: [name.replace("root_rot", "r") for name in names],
                rows=lambda rows: 2 * rows,
            ),
            "does not name the root's position and quaternion",
        ),
        ("a.txt", '{"Frames": [[0, 1],\n[0, 1', "a.txt:2: the JSON is broken"),
        ("a.txt", '{"Frames": [[0, 1],\n7]}', "a.txt:2: a frame must be a list of numbers"),
        ("a.txt", '{"FrameDuration": 0, "Frames": [[0, 1]]}', "'FrameDuration' must be the seconds"),
        (
            "a.txt",
            layouts.saved(layouts.deepmimic(sliding_walk(DOG)), ".txt"),
            "angles in a frame, but g1.xml has 29 joints",
        ),
        (
            "a.pkl",
            changed(layouts.gmr, ".pkl", root_pos=lambda a: a[:-1]),
            r"'root_pos': its shape is \(19, 3\), where \(20, 3\)",
        ),
        ("a.pkl", changed(layouts.gmr, ".pkl", root_pos=lambda a: a.tolist()), "'root_pos'.*NumPy array"),
        (
            "a.pkl",
            changed(layouts.gmr, ".pkl", dof_pos=lambda a: np.roll(a, 1, axis=1)),
            "in no known order of the joints are its bodies where g1.xml puts the feet",
        ),
        (
            "a.pkl",
            changed(layouts.asap, ".pkl", pose_aa=lambda a: -a),
            "'clips/one/pose_aa': for joint 'left_hip_pitch_joint' it is not the angle times the axis",
        ),
        (
            "a.npz",
            changed(layouts.mjlab, ".npz", joint_pos=lambda a: np.roll(a, 1, axis=1)),
            "in no known order of the joints",
        ),
        (
            "a.npz",
            changed(layouts.mjlab, ".npz", joint_vel=lambda a: a * np.inf),
            r"'joint_vel': the value at \(0, 0\) is not a usable number",
        ),
        ("a.npz", changed(layouts.isaac_amp, ".npz", dof_names=lambda names: names[1:]), "with an angle for each name"),
    ],
    ids=lambda value: value[-40:] if isinstance(value, str) else "",
)
def test_a_bad_trajectory(work, name, content, message):
    assert re.search(
        f"^error: {name}.*", found := refusal(work, {"g1.xml": MJCF, name: content}, name, "--robot=g1.xml")
    )
    assert re.search(message, found)


@pytest.mark.parametrize(("layout", "suffix"), [row[:2] for row in layouts.LAYOUTS])
def test_a_trajectory_without_its_model_names_the_flag(work, layout, suffix):
    content = layouts.saved(layout(sliding_walk(DOG) if layout is layouts.deepmimic else WALK), suffix)
    assert "--robot" in refusal(work, {f"in/walk{suffix}": content}, f"in/walk{suffix}")
    done = work.run("clean", "in", "-o", "out", code=2)
    assert "--robot" in done.stdout + done.stderr


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--robot=gone.xml", "gone.xml: cannot be read"),
        (
            "--sole=left_ankle_roll=0,1,0,1,0",
            "there is no link 'left_ankle_roll'; the nearest name is 'left_ankle_roll_link'",
        ),
        ("--sole=foot=0,1,0", "LINK=X0,X1,Y0,Y1,Z"),
        ("--up=y", "a robot has Z up"),
        ("--solver=relax", "know nothing of a robot's hinges"),
        ("--repair", "know nothing of a robot's hinges"),
        ("--loop=close", "know nothing of a robot's hinges"),
    ],
)
def test_a_setting_that_does_not_fit(work, flag, message):
    flags = [flag] if flag.startswith("--robot") else ["--robot=g1.xml", flag]
    assert message in refusal(work, {"g1.xml": MJCF, "walk.csv": CSV}, "walk.csv", *flags)


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 5])
def test_a_few_frames_are_no_trouble(work, frames):
    work.write("g1.xml", MJCF)
    work.write(
        "a.npz",
        layouts.saved(
            {key: value[:frames] if key != "fps" else value for key, value in layouts.mjlab(WALK).items()}, ".npz"
        ),
    )
    work.run("clean", "a.npz", "-o", "out", "--robot=g1.xml", "--preview")
    assert work.report("out/a.npz")["takes"][0]["outcome"] == ("left" if frames < 3 else "cleaned")
