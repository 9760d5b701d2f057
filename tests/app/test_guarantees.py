"""What makes a folder safe to clean unattended, as a user of the program sees it."""

from __future__ import annotations

import json
import re

import numpy as np
import pytest
from harness import Workspace, walk


def split(text: str) -> tuple[str, np.ndarray]:
    head, rows = re.split(r"(?<=\d)\n(?=[-\d])", text, maxsplit=1)
    return head, np.loadtxt(rows.splitlines())


def joined(head: str, values: np.ndarray) -> str:
    return head + "\n" + "".join(" ".join(f"{value:.5f}" for value in row) + "\n" for row in values)


def without_channels(text: str, dropped: dict[str, str]) -> str:
    """`dropped` gives, by the end of a joint's name, the axes that it loses."""
    head, values = split(text)
    kept: list[bool] = []

    def thin(joint: re.Match[str]) -> str:
        axes = next((axes for end, axes in dropped.items() if joint[2].endswith(end)), "")
        kept.extend(channel[0] not in axes for channel in joint[3].split())
        channels = [channel for channel in joint[3].split() if channel[0] not in axes]
        return f"{joint[1]}CHANNELS {len(channels)} {' '.join(channels)}"

    head = re.sub(r"((?:ROOT|JOINT) (\S+)[^C]*?)CHANNELS \d+ (.*)", thin, head)
    assert not all(kept)
    return joined(head, values[:, kept])


def cleaned(work: Workspace, text: str, *flags: str):
    work.write("a.bvh", text)
    work.run("clean", "a.bvh", "-o", "out", *flags)
    return work.report("out/a.bvh")["takes"][0]


@pytest.mark.parametrize("ankle", ["Y", "YZ"])
def test_legs_of_hinges_are_posed_through_their_channels(work: Workspace, ankle: str) -> None:
    take = cleaned(work, without_channels(walk(120), {"UpLeg": "", "Leg": "YZ", "Foot": ankle}))
    (found,) = json.loads(work.run("contacts", "out/a.bvh").stdout)["takes"]
    assert found["before"]["support"] < take["before"]["support"] / 3
    assert found["before"]["support"] == pytest.approx(take["after"]["support"], abs=0.01)


def test_a_root_ten_times_too_fast_fails_check(work: Workspace) -> None:
    head, values = split(walk(120))
    values[:, [0, 2]] *= 10
    work.write("a.bvh", joined(head, values))
    work.run("check", "a.bvh", code=1)


def test_max_support_is_a_budget_of_check(work: Workspace) -> None:
    support = cleaned(work, walk(120))["before"]["support"]
    work.run("check", "a.bvh", "--max-slide", "9", "--max-support", str(1.1 * support))
    work.run("check", "a.bvh", "--max-slide", "9", "--max-support", str(0.9 * support), code=1)


def test_a_placeholder_rate_is_not_believed_but_a_given_one_is(work: Workspace) -> None:
    right = cleaned(work, walk(120))
    slow = re.sub(r"Frame Time: .*", "Frame Time: 1", walk(120))
    take = cleaned(work, slow)
    assert (take["outcome"], take["reason"]) == ("left", "implausible_fps")
    assert (work / "out/a.bvh").read_text() == slow
    given = cleaned(work, slow, "--fps", str(right["fps"]))
    assert given["after"]["support"] == pytest.approx(right["after"]["support"], abs=1e-3)


@pytest.mark.parametrize("solver", [("inertial",), ("relax", "--sweeps", "2000")], ids=lambda flags: flags[0])
def test_the_articles_solvers_pose_hinges_as_they_do_ball_joints(work: Workspace, solver: tuple[str, ...]) -> None:
    free = cleaned(work, walk(120), "--solver", *solver)
    hinged = cleaned(work, without_channels(walk(120), {"UpLeg": "", "Leg": "YZ"}), "--solver", *solver)
    assert hinged["after"]["slide"] < 0.9 * hinged["before"]["slide"]
    assert hinged["after"]["slide"] == pytest.approx(free["after"]["slide"], abs=0.01)
