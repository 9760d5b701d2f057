#!/usr/bin/python3
"""Writes the FBX test scenes, binary and ASCII, as seeds for fuzzing, and a skinned character as those and glTF."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

TOP = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(TOP / "scripts"), str(TOP / "tests" / "interop")]

import moves  # noqa: E402
import puppet  # noqa: E402
from cases import CASES  # noqa: E402

JOINTS = 4  # One leg is enough, and a small seed is mutated to more effect.


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    for name, make in CASES.items():
        scene = make()
        del scene.joints[JOINTS:]
        for layer in (layer for take in scene.takes for layer in take.layers):
            layer.nodes = {target: node for target, node in layer.nodes.items() if target[0] < JOINTS}
        for scene.binary, target in ((True, "fbx_binary"), (False, "fbx_ascii")):
            (arguments.folder / target).mkdir(parents=True, exist_ok=True)
            (arguments.folder / target / f"{name}.fbx").write_bytes(scene.to_bytes())
    person = puppet.person()
    takes = {"walk": moves.gait(person, period=6, uneven=1)}
    person.write(arguments.folder / "gltf/skinned.glb", takes)
    scene = person.fbx_scene(takes)
    for scene.binary, target in ((True, "fbx_binary"), (False, "fbx_ascii")):
        (arguments.folder / target / "skinned.fbx").write_bytes(scene.to_bytes())


if __name__ == "__main__":
    main()
