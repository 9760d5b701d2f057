"""Motions for a Puppet, whose steps and paths are known."""

from __future__ import annotations

import numpy as np
from puppet import AHEAD, FPS, UP, Motion, ease, pitch, yaw


def phases_of(puppet):
    """Neighbours along a side, and across a pair, take turns."""
    return [(leg + leg // 2) % 2 / 2 + 0.04 * (leg // 2) for leg in range(len(puppet.legs))]


def idle(puppet, frames=41):
    sway = np.sin(np.linspace(0, 2 * np.pi, frames))
    return Motion(np.outer(sway, [0.01, -0.01, 0]), np.zeros((len(puppet.legs), frames, 3)))


def gait(puppet, period=30, duty=0.6, sweep=0.5, uneven=0.0, hover=0.0, lift=0.15, phases=None, way=AHEAD):
    """A cycle in place. Each foot goes back by `sweep` in the `duty` share of it that begins at its phase, at a speed
    that is steady, or eases in and out if `uneven` is 1."""
    time = np.arange(period + 1) / period
    feet = []
    for phase in phases or phases_of(puppet):
        own = (time - phase + 1e-9) % 1
        back, swing = np.minimum(own / duty, 1), np.maximum(own - duty, 0) / (1 - duty)
        # It leaves and lands at its speed on the ground, and so overshoots.
        overshoot = (1 - uneven) * min((1 - duty) / duty, 3) * swing * (1 - swing) * (1 - 2 * swing)
        along = 0.5 - (1 - uneven) * back - uneven * ease(back) + ease(swing) - overshoot
        feet.append(np.outer(sweep * along, way) + np.outer(hover + lift * np.sin(np.pi * swing), UP))
    return Motion(np.outer(hover - 0.04 + 0.01 * np.cos(4 * np.pi * time), UP), np.array(feet))


def bouncing_run(puppet, period=24):
    """Each foot swings as a pendulum, and touches for one frame as it passes under the hip."""
    angle = 2 * np.pi * np.arange(period + 1) / period
    height = 0.25 * np.abs(np.sin(angle))
    feet = [
        np.outer(-0.4 * np.sin(angle + phase), AHEAD) + np.outer(height + 0.1 * (1 - np.cos(angle + phase)), UP)
        for phase in (0, np.pi)
    ]
    return Motion(np.outer(0.8 * height - 0.05, UP), np.array(feet))


def dangle(puppet, height, bob=0.02, kick=0.0, frames=41):
    """The body hangs in the air or the water with pointed feet, which may pedal."""
    angle = np.linspace(0, 2 * np.pi, frames)
    body = np.outer(height + bob * np.sin(angle), UP)
    feet = [
        body
        + (0.1 + 0.05 * (leg % 2)) * UP
        + kick * (np.outer(np.sin(angle + leg * np.pi), AHEAD) + np.outer(np.cos(angle + leg * np.pi), UP) / 2)
        for leg in range(len(puppet.legs))
    ]
    return Motion(body, np.array(feet), foot_turns=[pitch(np.full(frames, 45))] * len(puppet.legs))


def jump(puppet, height=0.5, length=0.0, ledge=0.0):
    """It leaves the ground at frame 15 and lands at frame 33, after a crouch and before another."""
    frame = np.arange(51)
    flown = np.clip((frame - 15) / 18, 0, 1)
    path = np.outer(4 * height * flown * (1 - flown) + ledge * flown, UP) + np.outer(length * flown, AHEAD)
    crouch = sum(np.sin(np.pi * np.clip((frame - start) / 12, 0, 1)) ** 2 for start in (3, 33))
    return Motion(path - np.outer(0.2 * crouch, UP), np.array([path] * len(puppet.legs)))


def lunge(puppet, reach=0.6, drag=0.35):
    """The body goes out and back, and draws its flat feet part of the way."""
    out = np.outer(np.sin(np.linspace(0, np.pi, 46)) ** 2, AHEAD)
    return Motion(reach * out - 0.1 * out[:, [2]] * UP, np.array([drag * out] * len(puppet.legs)))


def turn(puppet, degrees=90, steps=2, eased=True, in_place=False):
    """It steps round on the spot, each foot so many times. `in_place` takes the turn out, as an exporter would."""
    time = np.linspace(0, 1, round(0.8 * steps * FPS) + 1)
    heading = degrees * (ease(time) if eased else time)
    taken = yaw(-heading * in_place)
    feet, turns = [], []
    for leg, joints in enumerate(puppet.legs):
        swings = np.clip((time * steps - np.arange(steps)[:, None] - 0.1 - phases_of(puppet)[leg] * 0.9) / 0.3, 0, 1)
        marks = (np.arange(steps + 1)) / steps
        own = yaw(np.diff(degrees * (ease(marks) if eased else marks)) @ ease(swings))
        ankle = puppet.places[joints[2]]
        feet.append((taken * own).apply(ankle) - ankle + np.outer(0.07 * np.sin(np.pi * swings).sum(axis=0), UP))
        turns.append(taken * own)
    body = taken * yaw(heading)
    return Motion(body.apply(puppet.places[1]) - puppet.places[1] - 0.03 * UP, np.array(feet), body, turns)


def travelling(motion, speed, on_root=False):
    path = np.outer(speed * np.arange(len(motion.body)) / FPS, AHEAD)
    return Motion(
        motion.body + path, motion.feet + path, motion.body_turn, motion.foot_turns, path if on_root else None
    )
