#!/usr/bin/python3
"""Turns a BVH file into an FBX file with the habits of Mixamo's."""

from __future__ import annotations

import argparse
from pathlib import Path

from fbx_builder.bvh import read_bvh
from fbx_builder.mixamo import Style, mixamo_scene

STYLE_HELP = {
    "scale": "centimetres in a unit of the BVH",
    "step": "keep every so many frames",
    "tolerance": "reduce the keys to this error, in degrees or centimetres",
    "vertices": "add a skin of about this many vertices",
    "takes": "copies of the take",
    "repeat": "play the motion this many times, forward and back",
    "unused_curves": "curves that belong to no take",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("bvh", type=Path)
    parser.add_argument("fbx", type=Path)
    for name, text in STYLE_HELP.items():
        default = getattr(Style(), name)
        parser.add_argument("--" + name.replace("_", "-"), type=type(default), default=default, help=text)
    parser.add_argument("--fbx-version", type=int, default=7700, help="from 7100 to 7700")
    parser.add_argument("--ascii", action="store_true", help="write text")
    arguments = parser.parse_args()

    scene = mixamo_scene(read_bvh(arguments.bvh), Style(**{name: getattr(arguments, name) for name in STYLE_HELP}))
    scene.version, scene.binary = arguments.fbx_version, not arguments.ascii
    arguments.fbx.write_bytes(scene.to_bytes())


if __name__ == "__main__":
    main()
