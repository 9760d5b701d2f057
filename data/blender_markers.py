"""Turns a footplant report into Blender timeline markers: "left down", "left up" and so on.

Import the clip with Blender's default settings. Then open this file in the Text Editor and run it, which asks for the
report, or run:

    blender scene.blend --python blender_markers.py -- walk.fbx.contacts.json [--take NAME] [--part steps|toe|heel]

Running it again replaces the markers of those names.
"""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import bpy
from bpy_extras.io_utils import ImportHelper

PARTS = {"steps": "The foot touches the ground", "toe": "The toe is still", "heel": "The heel is still"}


def scene_frame(take: dict[str, Any], frame: int) -> int:
    """Where a frame of the take is among the keys of the active object: importers differ on its start and its rate."""
    animation = getattr(bpy.context.object, "animation_data", None)
    if animation is None or animation.action is None:
        raise ValueError("select the armature that plays the clip")
    first, last = animation.action.frame_range
    return round(float(first + (last - first) * frame / max(take["frames"] - 1, 1)))


def events(intervals: list[dict[str, Any]], frames: int) -> Iterator[tuple[str, int]]:
    """Touch-downs and lift-offs. The edge of a clip, or the seam of a loop, is neither."""
    for interval in intervals:
        wraps = interval.get("wraps", False)
        if not interval.get("cut_start") and not (wraps and interval["start"] == 0):
            yield "down", interval["start"]
        if not interval.get("cut_end") and not (wraps and interval["end"] == frames):
            yield "up", interval["end"]


def add_markers(path: Path, take_name: str, part: str) -> int:
    """Marks the take of that name, or with no name the first. Returns the number of markers."""
    report = json.loads(path.read_bytes())
    names = [take["name"] for take in report["takes"]]
    if not names or (take_name and take_name not in names):
        raise ValueError(f"no take {take_name!r}; the report has {names}")
    markers = bpy.context.scene.timeline_markers
    count = 0
    for take in report["takes"]:
        for foot in take["feet"] if take["name"] == (take_name or names[0]) else []:
            label = f"{take.get('character', '')} {foot['name']}".strip()
            for marker in [marker for marker in markers if marker.name in (f"{label} down", f"{label} up")]:
                markers.remove(marker)
            for event, frame in events(foot[part], take["frames"]):
                markers.new(f"{label} {event}", frame=scene_frame(take, frame))
                count += 1
    return count


class ImportMarkers(bpy.types.Operator, ImportHelper):  # type: ignore[misc]
    """Add timeline markers from a footplant report"""

    bl_idname = "import_anim.footplant_markers"
    bl_label = "Add Footplant Markers"
    # Blender reads an operator's properties from its annotations.
    __annotations__ = {
        "filter_glob": bpy.props.StringProperty(default="*.json", options={"HIDDEN"}),
        "take": bpy.props.StringProperty(name="Take", description="Empty for the first"),
        "part": bpy.props.EnumProperty(name="Mark", items=[(part, part, text) for part, text in PARTS.items()]),
    }

    def execute(self, _context: Any) -> set[str]:
        try:
            count = add_markers(Path(self.filepath), self.take, self.part)
        except (OSError, ValueError, KeyError) as error:
            self.report({"ERROR"}, f"{self.filepath}: cannot be used as a footplant report: {error}")
            return {"CANCELLED"}
        self.report({"INFO"}, f"Added {count} markers")
        return {"FINISHED"}


def main() -> None:
    bpy.utils.register_class(ImportMarkers)
    if "--" not in sys.argv:
        bpy.ops.import_anim.footplant_markers("INVOKE_DEFAULT")
        return
    parser = argparse.ArgumentParser(prog="blender_markers.py", description="Adds timeline markers from a report.")
    parser.add_argument("report")
    parser.add_argument("--take", default="", help="by default the first")
    parser.add_argument("--part", choices=PARTS, default="steps")
    args = parser.parse_args(sys.argv[sys.argv.index("--") + 1 :])
    bpy.ops.import_anim.footplant_markers(filepath=args.report, take=args.take, part=args.part)


if __name__ == "__main__":
    main()
