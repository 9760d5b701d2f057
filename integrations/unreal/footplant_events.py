"""Adds footstep notifies, sync markers and contact curves to Unreal's animation sequences.

Select sequences in the Content Browser and run this file with Tools > Execute Python Script, or give it folders:

    py footplant_events.py /Game/Animations --notify /Game/Audio/AN_Footstep

Each sequence's events are read from the `.events.json` beside the file that it was imported from.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path
from typing import Any

import unreal

SCHEMA = "footplant.events/1"
# Seconds by which a sequence may differ from its take.
LENGTH_TOLERANCE = 0.05


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="footplant_events.py", epilog="In a name, {foot} is left, {f} l and {F} L.")
    parser.add_argument("folders", nargs="*", help="of the project, such as /Game/Animations; by default the selection")
    parser.add_argument("--notify", help="a Blueprint's path or a class's name; by default AnimNotify_PlaySound")
    parser.add_argument("--sound", help="the path of a sound, for a notify that has that property")
    parser.add_argument("--track", default="footplant {foot}", help="all on these tracks is replaced")
    parser.add_argument("--marker", default="{F}")
    parser.add_argument("--curve", default="contact_{f}")
    parser.add_argument("--take", help="in a file of several, if the sequence's name does not end in its take's")
    return parser.parse_args(arguments)


def plain(name: str) -> str:
    """Unreal drops or replaces the punctuation of a take's name."""
    return "".join(filter(str.isalnum, name)).lower()


def take_of(sequence: Any, wanted: str | None) -> Any:
    path = Path(sequence.get_editor_property("asset_import_data").get_first_filename() + ".events.json")
    if not path.is_file():
        raise ValueError(f"there is no {path}; write it with footplant --emit events")
    file = json.loads(path.read_bytes())
    if not isinstance(file, dict) or file.get("schema") != SCHEMA:
        raise ValueError(f"{path} is not {SCHEMA}; write it again")
    takes = file["takes"]
    if wanted:
        takes = [take for take in takes if take["name"] == wanted]
    elif len(takes) > 1:
        takes = [take for take in takes if plain(sequence.get_name()).endswith(plain(take["name"]))]
    if not takes:
        raise ValueError(f"name one of the takes of {path} with --take: {[take['name'] for take in file['takes']]}")
    return max(takes, key=lambda take: len(take["name"]))


def contact_keys(events: list[tuple[float, str]], starts_down: bool, length: float, last: int) -> dict[float, float]:
    """Unreal rounds a key to a frame of the sequence, of which `last` is at `length`. So each ramp takes one frame."""
    values = [float(events[0][1] == "up" if events else starts_down)] * (last + 1)
    frame = -1
    for time, kind in events:
        # A step that is shorter than a frame keeps one.
        frame = max(round(time / length * last) if length else 0, frame + 1)
        values[frame:] = [float(kind == "down")] * len(values[frame:])
    corners = (frame for frame in range(last + 1) if frame in (0, last) or len(set(values[frame - 1 : frame + 2])) > 1)
    return {length * frame / max(last, 1): values[frame] for frame in corners}


def notify_class(name: str | None) -> Any:
    name = name or "AnimNotify_PlaySound"
    found = unreal.EditorAssetLibrary.load_blueprint_class(name) if "/" in name else getattr(unreal, name, None)
    if found is None:
        raise ValueError(f"there is no notify {name}; give --notify a Blueprint's path or a class's name")
    return found


def name_for(pattern: str, foot: str) -> str:
    initials = "".join(word if word.isdigit() else word[0] for word in foot.replace("_", " ").split())
    return pattern.replace("{foot}", foot).replace("{f}", initials.lower()).replace("{F}", initials.upper())


def add_events(sequence: Any, options: argparse.Namespace) -> None:
    library = unreal.AnimationLibrary
    take = take_of(sequence, options.take)
    notify = notify_class(options.notify)
    length, span = library.get_sequence_length(sequence), take["end"] - take["start"]
    if abs(length - span) > LENGTH_TOLERANCE:
        raise ValueError(f"it lasts {length:.3f} s and its take {span:.3f} s; import the whole take")
    starts_down = take.get("starts_down", {})
    feet = sorted({*starts_down, *(event["foot"] for event in take["events"])})
    for track in {name_for(options.track, foot) for foot in feet}:
        if library.is_valid_anim_notify_track_name(sequence, track):
            library.remove_animation_notify_events_by_track(sequence, track)
            library.remove_animation_sync_markers_by_track(sequence, track)
        else:
            library.add_animation_notify_track(sequence, track)
    for foot in feet:
        track, marker, curve = (name_for(pattern, foot) for pattern in (options.track, options.marker, options.curve))
        events = [
            (min(max(event["time"] - take["start"], 0.0), length), event["kind"])
            for event in take["events"]
            if event["foot"] == foot
        ]
        for time in (time for time, kind in events if kind == "down"):
            added = library.add_animation_notify_event(sequence, track, time, notify)
            if options.sound:
                added.set_editor_property("sound", unreal.EditorAssetLibrary.load_asset(options.sound))
            library.add_animation_sync_marker(sequence, marker, time, track)
        if library.does_curve_exist(sequence, curve, unreal.RawCurveTrackTypes.RCT_FLOAT):
            library.remove_curve(sequence, curve)
        library.add_curve(sequence, curve)
        keys = contact_keys(events, starts_down.get(foot, False), length, library.get_num_keys(sequence) - 1)
        library.add_float_curve_keys(sequence, curve, list(keys), list(keys.values()))
    unreal.EditorAssetLibrary.save_loaded_asset(sequence)


def main(arguments: list[str]) -> None:
    options = parse_arguments(arguments)
    paths = [path for folder in options.folders for path in unreal.EditorAssetLibrary.list_assets(folder)]
    assets = (
        map(unreal.EditorAssetLibrary.load_asset, paths)
        if options.folders
        else unreal.EditorUtilityLibrary.get_selected_assets()
    )
    done = 0
    for sequence in (asset for asset in assets if isinstance(asset, unreal.AnimSequence)):
        try:
            add_events(sequence, options)
            done += 1
        except (OSError, ValueError) as error:
            unreal.log_warning(f"footplant: {sequence.get_name()} is left as it is: {error}")
    unreal.log(f"footplant: added footsteps to {done} sequences")


if __name__ == "__main__":
    main(sys.argv[1:])
