"""Moves in which a person rests on more than the feet. Each is posed by IK, so its contacts are known.

As a script, with scripts/ on its path, it writes a drifting crawl to the file that is named.
"""

from __future__ import annotations

import sys
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import puppet as puppets
from puppet import AHEAD, FPS, MIRROR, UP, Motion, ease, pitch

THIGH = np.hypot(0.38, 0.19)
SIDES = {"left": np.ones(3), "right": MIRROR}
# The joints of `actor`.
PELVIS, SPINE, HEAD = 1, [12, 13], [14, 15]
LEGS = {"left": range(2, 7), "right": range(7, 12)}
ARMS = {"left": range(16, 20), "right": range(20, 24)}
JOINTS = {"seat": PELVIS} | {
    f"{side}_{part}": limbs[side][place]
    for part, limbs, place in (("hand", ARMS, 2), ("elbow", ARMS, 1), ("knee", LEGS, 1), ("toe", LEGS, 3))
    for side in SIDES
}


def actor():
    """A person whose arms are posed as its legs are."""
    puppet = puppets.person()
    puppet.legs += [list(joints) for joints in ARMS.values()]
    return puppet


@dataclass
class Act:
    motion: Motion
    rests: dict[str, np.ndarray]
    """By the names of JOINTS, whether it is still on something in each frame. Other parts never are."""

    def moved(self, offset):
        """With the whole body out of place."""
        return replace(
            self, motion=replace(self.motion, body=self.motion.body + offset, feet=self.motion.feet + offset)
        )

    def drifting(self, speed=0.15):
        time = np.arange(len(self.motion.body))[:, None] / FPS
        return self.moved(speed * (time * [0.6, 0, 0.3] + np.sin(1.3 * time) * [-0.3, 0, 0.6]))

    def with_sliding(self, limbs, velocity):
        """`limbs` count the legs and then the arms."""
        feet = self.motion.feet.copy()
        feet[limbs] += (np.arange(feet.shape[1]) - feet.shape[1] / 2)[:, None] / FPS * velocity
        return replace(self, motion=replace(self.motion, feet=feet))


def posed(pelvis, lean, ankles, wrists, foot_pitch=0, hand_pitch=0):
    """From places in the world, each for the left and the right, and pitches in degrees."""
    puppet, frames = actor(), len(pelvis)
    ends = [
        end - puppet.places[limb[2]] + 0 * pelvis for end, limb in zip([*ankles, *wrists], puppet.legs, strict=True)
    ]
    turns = [pitch(np.zeros(frames) + angle) for angle in (foot_pitch, foot_pitch, hand_pitch, hand_pitch)]
    return Motion(pelvis - puppet.places[1], np.array(ends), pitch(np.zeros(frames) + lean), turns)


def both(place):
    return [np.asarray(place) * side for side in SIDES.values()]


def clock(seconds):
    return np.arange(round(seconds * FPS) + 1) / FPS


def stepping(time, phase, stride, period):
    """How far ahead a limb's end is, how high in its swing from 0 to 1, and whether it is down."""
    cycles, share = np.divmod(time / period + phase, 1)
    swing = np.clip((share - 0.65) / 0.35, 0, 1)
    return stride * (cycles + ease(swing) - phase + 0.325), np.sin(np.pi * swing) ** 2, share <= 0.65


def crawl(seconds=6.0, speed=0.3, period=1.2):
    """On hands and knees, with the backs of the feet on the floor."""
    time = clock(seconds)
    pelvis = np.outer(speed * time, AHEAD) + 0.475 * UP
    hips = pelvis + pitch([85]).apply([0, -0.05, 0])
    ankles, wrists, rests = [], [], {}
    for phase, (name, side) in zip((0, 0.5), SIDES.items(), strict=True):
        ahead, _, rests[f"{name}_knee"] = stepping(time, phase, speed * period, period)
        ahead = ahead + hips[0, 2]
        height = hips[:, 1] - np.sqrt(THIGH**2 - (ahead - hips[:, 2]) ** 2)
        back = np.sqrt(THIGH**2 - (height - 0.06) ** 2)
        ankles.append(np.outer(ahead - back, AHEAD) + side * [0.1, 0.06, 0])
        rests[f"{name}_toe"] = rests[f"{name}_knee"]
        ahead, lift, rests[f"{name}_hand"] = stepping(time, phase + 0.4, speed * period, period)
        wrists.append(np.outer(ahead, AHEAD) + np.outer(0.06 * lift, UP) + side * [0.24, 0.04, 0.48])
    return Act(posed(pelvis, 85, ankles, wrists, 150, -70), rests)


def always(frames, *names):
    return {f"{side}_{name}" if name != "seat" else name: np.ones(frames, bool) for name in names for side in SIDES}


def push_ups(seconds=6.0):
    time = clock(seconds)
    slope = np.radians(8 + 5 * np.cos(3 * time))
    ankle = np.array([0.1, 0.17, -0.85])
    pelvis = ankle * [0, 1, 1] + 0.897 * (np.outer(np.sin(slope), UP) + np.outer(np.cos(slope), AHEAD))
    motion = posed(pelvis, 90 - np.degrees(slope), both(ankle), both([0.3, 0.04, 0.45]), 75, -70)
    return Act(motion, always(len(time), "hand", "toe"))


def sit(seconds=5.0):
    """On a chair, rocking, with the hands on the thighs."""
    time = clock(seconds)
    pelvis = np.tile([0, 0.53, -0.4], (len(time), 1))
    motion = posed(pelvis, 15 + 12 * np.sin(2 * time), both([0.1, 0.09, 0]), both([0.12, 0.58, -0.15]))
    return Act(motion, always(len(time), "seat", "toe"))


def stand(wrist=None, rests=False, sway=0.05, seconds=5.0):
    """It sways. Its left wrist stays at a place in the world if it `rests`, and otherwise goes with the body."""
    time = clock(seconds)
    swayed = sway * (np.outer(np.sin(2 * time), [1, 0, 0]) + np.outer(np.cos(1.3 * time), 0.6 * AHEAD))
    left, right = (place + swayed for place in both([0.27, 0.88, 0.06]))
    left = left if wrist is None else np.array(wrist) + (0 if rests else swayed)
    motion = posed(swayed + 0.9 * UP, 0, both([0.1, 0.09, 0]), [left, right])
    return Act(motion, always(len(time), "toe") | ({"left_hand": time >= 0} if rests else {}))


if __name__ == "__main__":
    actor().write(Path(sys.argv[1]), {"crawl": crawl(5.5).drifting().motion})
