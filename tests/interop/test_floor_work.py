"""Hands, knees and the seat, on moves whose contacts are known."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import floor_moves as moves
import numpy as np
import pytest
from floor_moves import ARMS, HEAD, JOINTS, LEGS, SPINE
from harness import CLIPS, Workspace, spans
from poses import probe
from puppet import FPS, UP
from scipy.ndimage import binary_erosion
from scipy.spatial.transform import Rotation

TABLE, WALL = [0.3, 1.0, 0.25], [0.25, 1.35, 0.42]
ACTS = {
    "crawl": moves.crawl,
    "push-ups": moves.push_ups,
    "sit": moves.sit,
    "table": lambda: moves.stand(TABLE, rests=True),
    "wall": lambda: moves.stand(WALL, rests=True),
}
ALL = ("--limbs", "all")
UPPER_BODY = [*SPINE, *HEAD, *ARMS["left"], *ARMS["right"]]


@dataclass
class Version:
    """Frames x joints, in metres."""

    places: np.ndarray
    bases: np.ndarray | None = None

    def slide(self, act, name):
        """In m/s, on the true contacts but for their edges."""
        during = binary_erosion(act.rests[name], iterations=2)[:-1]
        return FPS * np.linalg.norm(np.diff(self.places[:, JOINTS[name], ::2], axis=0), axis=1)[during].mean()

    def local(self, joint, parent):
        return np.einsum("fji,fjk->fik", self.bases[:, parent], self.bases[:, joint])


def version_of(path: Path, puppet) -> Version:
    if path.suffix == ".npy":
        return Version(np.load(path))
    (poses,) = probe(path).values()
    names = [joint[-1] for joint in poses.joints]
    world = poses.world[:, [names.index(puppet.name(joint)) for joint in range(len(puppet.parents))]]
    return Version(world[..., 3] / (1 if path.suffix == ".glb" else 100), world[..., :3])


def clean(work: Workspace, act, *flags, name="move.bvh", puppet=None) -> tuple[Version, Version, Any]:
    puppet = puppet or moves.actor()
    if name.endswith(".npy"):
        np.save(work / name, puppet.positions(act.motion))
        flags = (*flags, "--fps=30", f"--parents={','.join(map(str, puppet.parents))}")
    else:
        puppet.write(work / name, {"one": act.motion}, skinned=False)
    work.run("clean", name, "-o", "out", *flags)
    return (
        version_of(work / name, puppet),
        version_of(work / "out" / name, puppet),
        work.report(f"out/{name}")["takes"][0],
    )


def labels_of(take):
    labels = {}
    for support in take["supports"]:
        labels[support["name"]] = np.zeros(take["frames"], bool)
        for start, end in spans(support["contacts"]):
            labels[support["name"]][start:end] = True
    return labels


def codes_of(take):
    return [warning["code"] for warning in take["warnings"]]


@pytest.mark.parametrize("drift", [0, 0.15])
@pytest.mark.parametrize("name", ACTS)
def test_the_report_says_when_each_part_rests(work: Workspace, name, drift):
    act = ACTS[name]().drifting(drift)
    *_, take = clean(work, act)
    found = labels_of(take)
    assert found.keys() == {name for name in act.rests if "toe" not in name}
    for support in take["supports"]:
        assert support["joint"] == f"bone{JOINTS[support['name']]}" and support["name"].endswith(support["part"])
        assert np.mean(found[support["name"]] == act.rests[support["name"]]) > 0.85
    assert labels_of(clean(work, act, *ALL)[2]).keys() == found.keys()


@pytest.mark.parametrize(
    "act",
    [
        moves.stand(WALL, sway=0),
        moves.stand(WALL, sway=0.004),
        moves.stand(WALL),
        moves.stand([0.2, 0.93, 0.03], rests=True, sway=0.04),
    ],
    ids=["frozen", "still in the air", "carried", "on the hip"],
)
def test_a_hand_in_the_air_or_on_the_body_does_not_rest(work: Workspace, act):
    *_, take = clean(work, act.drifting(0.05), *ALL)
    assert take["supports"] == [] and take["before"]["hand_slide"] is None


@pytest.mark.parametrize(
    ("name", "file"),
    [*((name, "move.bvh") for name in ACTS), ("crawl", "move.fbx"), ("crawl", "move.glb"), ("crawl", "move.npy")],
)
def test_all_limbs_hold_whatever_rests(work: Workspace, name, file):
    act = ACTS[name]().drifting().with_sliding([2], np.array([0.012, 0, 0]))
    before, after, take = clean(work, act, *ALL, name=file)
    for part in act.rests:
        assert before.slide(act, part) > 0.08
        assert after.slide(act, part) < 0.005, part
    assert take["outcome"] == "cleaned" and "hands_slide" not in codes_of(take)
    assert take["after"]["rest_slide"] < take["before"]["rest_slide"] / 5


def test_a_crawl_in_place_keeps_to_its_ground_and_closes(work: Workspace):
    act = moves.crawl(1.2)
    travel = act.motion.body - act.motion.body[0]
    # The hands sweep a fifth less far than the knees.
    act.motion.feet[2:, :, 2] += (
        travel[:, 2] - act.motion.feet[2:, :, 2] + act.motion.feet[2:, :, 2].mean() - 0.18
    ) / 5
    before, after, take = clean(work, act.moved(-travel), *ALL)
    assert take["motion"] == "in_place" and take["loop"]
    ground = np.outer(moves.clock(1.2), take["ground_direction"]) * take["ground_speed"] / 100
    for part in ("left_hand", "right_hand", "left_knee", "right_knee"):
        assert Version(after.places - ground[:, None]).slide(act, part) < 0.005
    assert Version(before.places - ground[:, None]).slide(act, "left_hand") > 0.02
    assert np.abs(after.places[-1] - after.places[0]).max() < 1e-4


def test_an_elbow_keeps_its_bend_and_a_hand_stays_flat(work: Workspace):
    # To hold it, the arm would have to be longer than it is.
    act = moves.stand([0.25, 1.35, 0.47], rests=True, sway=0.045).with_sliding([2], np.array([0.02, 0, 0]))
    work.write("labels.json", json.dumps({"takes": [{"feet": [], "supports": [left_hand_during(0, 151)]}]}))
    before, after, _ = clean(work, act.with_sliding([2], np.array([0, 0, 0.004])), *ALL, "--contacts", "labels.json")
    shoulder, elbow, wrist, _ = ARMS["left"]

    def bends(version):
        upper, lower = (version.places[:, joint] - version.places[:, joint - 1] for joint in (elbow, wrist))
        return np.einsum("fji,fj->fi", version.bases[:, shoulder], np.cross(upper, lower))

    assert after.slide(act, "left_hand") < before.slide(act, "left_hand") / 4
    assert (np.sum(bends(after) * bends(before), axis=1) > 0.4 * np.sum(bends(before) ** 2, axis=1)).all()
    turns = {
        joint: Rotation.from_matrix(after.bases[:, joint]) * Rotation.from_matrix(before.bases[:, joint]).inv()
        for joint in (elbow, wrist)
    }
    assert np.degrees(turns[elbow].magnitude()).max() > 3
    assert np.degrees(np.linalg.norm(turns[wrist].apply(UP) - UP, axis=1)).max() < 0.3


def test_a_prop_goes_with_its_hand_whether_or_not_it_hangs_from_it(work: Workspace):
    puppet, act = moves.actor(), ACTS["table"]().with_sliding([2], np.array([0.02, 0, 0]))
    wrist = JOINTS["left_hand"]
    (child,) = puppet.chain(wrist, puppet.places[wrist] + [0, 0, 0.05])
    (free,) = puppet.chain(0, puppet.places[wrist])
    act.motion.shifts[free] = puppet.positions(act.motion)[:, wrist]
    before, after, _ = clean(work, act, *ALL, name="move.glb", puppet=puppet)
    moved = after.places - before.places
    assert np.linalg.norm(moved[:, wrist], axis=1).max() > 0.02
    assert np.abs(moved[:, [child, free]] - moved[:, [wrist]]).max() < 0.003


@pytest.mark.parametrize("drift", [0, 0.15])
@pytest.mark.parametrize("name", ACTS)
def test_by_default_the_feet_are_cleaned_and_nothing_else_slides_more(work: Workspace, name, drift):
    act = ACTS[name]().drifting(drift).with_sliding([0, 1], np.array([0.015, 0, 0]))
    before, after, _ = clean(work, act)
    parents = moves.actor().parents
    for joint in UPPER_BODY:
        assert np.abs(after.local(joint, parents[joint]) - before.local(joint, parents[joint])).max() < 1e-12
    for part in act.rests:
        most = 0.003 if "toe" in part else before.slide(act, part) + 0.001
        assert before.slide(act, part) > 0.01 or "toe" not in part
        assert after.slide(act, part) < most, part


def test_hands_that_slide_are_warned_of_with_the_flag(work: Workspace):
    act = moves.push_ups(4).with_sliding([2], np.array([0.03, 0, 0])).with_sliding([3], np.array([-0.03, 0, 0]))
    *_, take = clean(work, act)
    (warning,) = (warning for warning in take["warnings"] if warning["code"] == "hands_slide")
    assert "3 cm/s" in warning["message"] and "--limbs all" in warning["message"]
    assert "hands_slide" not in codes_of(clean(work, moves.push_ups())[2])


def test_legs_that_rise_from_the_floor_do_not_sink_the_body(work: Workspace):
    time = moves.clock(6)
    raised = np.radians(15 - 15 * np.cos(1.5 * time))
    ankle = np.array([0.1, 0.1, 0.05]) + 0.8 * np.stack([0 * time, np.sin(raised), np.cos(raised)], axis=1)
    lying = moves.posed(
        np.tile([0, 0.1, 0], (len(time), 1)), -90, moves.both(ankle), moves.both([0.4, 0.06, 0.015]), -90
    )
    before, after, take = clean(work, moves.Act(lying, {}))
    assert np.abs(after.places - before.places)[:, UPPER_BODY].max() < 0.002
    assert labels_of(take)["seat"].all()


def test_a_crawl_far_over_zero_is_not_in_the_air(work: Workspace):
    act = moves.crawl().drifting().moved(UP)
    _, after, _ = clean(work, act, *ALL, name="move.npy")
    assert max(after.slide(act, part) for part in act.rests) < 0.005


def left_hand_during(start, end):
    return {"name": "left_hand", "contacts": [{"start": start, "end": end}]}


def test_supports_are_corrected_as_feet_are(work: Workspace):
    act = moves.push_ups().with_sliding([2, 3], np.array([0.02, 0, 0]))
    *_, found = clean(work, act, *ALL)

    def corrected(**more):
        work.write("move.bvh.corrections.json", json.dumps({"takes": [{"feet": found["feet"], **more}]}))
        return clean(work, act, *ALL)

    before, after, take = corrected(supports=[left_hand_during(30, 90)])
    assert [(one["name"], spans(one["contacts"])) for one in take["supports"]] == [("left_hand", [(30, 90)])]
    assert np.ptp(after.places[30:90, JOINTS["left_hand"], 0]) < 0.001
    for joint in ARMS["right"][1:]:
        assert np.abs(after.local(joint, joint - 1) - before.local(joint, joint - 1)).max() < 1e-12
    # Release 0.2 saved no such list.
    assert labels_of(corrected()[2]).keys() == {"left_hand", "right_hand"}
    assert corrected(supports=[])[2]["supports"] == []


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"supports": [{"name": "left_palm"}]}, 'supports[0]: unknown support "left_palm"; the clip has "left_hand"'),
        ({"supports": [left_hand_during(0, 9)] * 2}, 'supports[1]: support "left_hand" is listed twice'),
        ({"supports": [left_hand_during(0, 999)]}, 'supports[0].contacts[0]: "end" is 999, out of range'),
        ({"supports": [{"name": "seat", "contact": []}]}, 'did you mean "contacts"?'),
        ({"suports": []}, 'did you mean "supports"?'),
    ],
)
def test_labels_of_supports_that_do_not_fit_are_refused(work: Workspace, entry, message):
    moves.actor().write(work / "move.bvh", {"one": moves.sit().motion})
    work.write("labels.json", json.dumps({"takes": [{"feet": [], **entry}]}))
    assert message in work.refusal("clean", "move.bvh", "-o", "out", "--contacts", "labels.json")


def test_a_clip_that_was_cleaned_in_place_keeps_its_supports_and_its_bytes(work: Workspace):
    moves.actor().write(work / "move.bvh", {"one": moves.crawl().drifting().motion})
    arguments = ("clean", "move.bvh", "-o", "move.bvh", "--overwrite", "--no-cache", *ALL)
    work.run(*arguments)
    first = work.contents(".")
    work.run(*arguments)
    assert work.contents(".") == first and len(work.report("move.bvh")["takes"][0]["supports"]) == 4


def test_hands_have_events_only_on_request(work: Workspace):
    def events(emit):
        act = moves.crawl()
        act.motion.feet[:2, :, 1] += 0.1 * np.abs(np.gradient(act.motion.feet[:2, :, 2], axis=1)) * FPS
        clean(work, act, "--emit", emit)
        (take,) = json.loads((work / "out/move.bvh.events.json").read_text())["takes"]
        assert ("left_hand" in take["starts_down"]) == (emit == "support_events")
        return take["events"]

    plain, full = events("events"), events("support_events")
    assert {event["foot"] for event in plain} == {"left", "right"}
    assert plain == [event for event in full if "part" not in event]
    downs = [event["time"] for event in full if (event["foot"], event["kind"]) == ("left_hand", "down")]
    assert downs == pytest.approx(1.2 * (np.arange(5) + 0.6), abs=0.07)


def named(joints):
    return ",".join(f"bone{joint}" for joint in joints)


def test_inspect_shows_the_arms_and_the_spine_and_they_can_be_named(work: Workspace):
    act = moves.push_ups().with_sliding([2, 3], np.array([0.02, 0, 0]))
    flags = ("--arm", f"port={named(ARMS['left'][:3])}", "--spine", "bone13")
    before, after, take = clean(work, act, *ALL, *flags)
    assert labels_of(take).keys() == {"port_hand"} and after.slide(act, "left_hand") < 0.002
    assert np.abs(after.local(12, 1) - before.local(12, 1)).max() < 1e-12

    def rig(*more):
        return " ".join(work.run("inspect", "move.bvh", *more).stdout.split())

    assert "left arm bone16, bone17, bone18 right arm bone20, bone21, bone22 spine bone12, bone13" in rig()
    assert "port arm bone16, bone17, bone18 spine bone13" in rig(*flags)


@pytest.mark.parametrize(
    ("flag", "value", "message"),
    [
        ("--arm", "left=bone16,bone17", "NAME=SHOULDER,ELBOW,WRIST"),
        ("--arm", "left=bone16,bone17,bome18", "--arm left: no joint is named 'bome18'; did you mean 'bone18'?"),
        ("--arm", "left=bone17,bone16,bone18", "name the joints of one arm, from the shoulder down"),
        ("--arm", f"left={named(LEGS['left'][:3])}", "it shares its joints or its name with another limb"),
        ("--spine", "bone13,bone12", "'bone12' is no joint of the trunk that hangs from 'bone13'"),
        ("--spine", "bone3", "'bone3' is no joint of the trunk"),
    ],
)
def test_arms_and_spines_that_do_not_fit_are_refused(work: Workspace, flag, value, message):
    moves.actor().write(work / "move.bvh", {"one": moves.sit().motion})
    assert message in work.refusal("clean", "move.bvh", "-o", "out", flag, value)


@pytest.mark.skipif(not CLIPS, reason="FOOTPLANT_CLIPS is not set")
def test_real_walks_runs_and_dances_have_no_supports_and_are_cleaned_as_by_default(work: Workspace):
    rows = [line.split("\t") for line in Path(CLIPS, "INDEX.tsv").read_text(encoding="utf-8").splitlines()]
    kind = rows[0].index("motion")
    clips = [row[0] for row in rows[1:] if any(word in row[kind].lower() for word in ("walk", "run", "jog", "danc"))]
    assert len(clips) > 15
    for folder, flags in (("legs", ()), ("all", ALL)):
        work.run("clean", *(Path(CLIPS, clip) for clip in clips), "--base", CLIPS, "-o", folder, *flags)
    for clip in clips:
        assert all(take["supports"] == [] for take in work.report(f"all/{clip}")["takes"]), clip
        assert (work / "all" / clip).read_bytes() == (work / "legs" / clip).read_bytes(), clip
