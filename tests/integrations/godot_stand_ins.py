"""Runs the Godot importer without Godot: what it uses of GDScript is turned into Python, and given stand-ins."""

from __future__ import annotations

import json
import re
from pathlib import Path
from types import SimpleNamespace

from harness import ROOT

SCRIPT = ROOT / "integrations/godot/footplant_events.gd"
TO_PYTHON = [
    (r"^(@tool|extends .*)$", ""),
    (r"^func ", "def "),
    (r"\b(?:var|const) (\w+)(?: :=|: \w+ =)", r"\1 ="),
    (r"\bfor (\w+): \w+ in\b", r"for \1 in"),
    (r"\b(\w+) is Dictionary\b", r"isinstance(\1, dict)"),
    (r"\b(\w+)\.is_empty\(\)", r"(len(\1) == 0)"),
    (r"\.has\(", ".__contains__("),
]


class Animation:
    TYPE_METHOD = "method"

    def __init__(self, length, resource_path=""):
        self.length, self.resource_path, self.tracks = length, resource_path, []

    def calls(self):
        return sorted((time, *key["args"]) for track in self.tracks for time, key in track["keys"].items())

    def get_track_count(self):
        return len(self.tracks)

    def add_track(self, kind):
        self.tracks.append({"type": kind, "imported": False, "keys": {}})
        return len(self.tracks) - 1

    def remove_track(self, track):
        del self.tracks[track]

    def track_get_type(self, track):
        return self.tracks[track]["type"]

    def track_is_imported(self, track):
        return self.tracks[track]["imported"]

    def track_set_imported(self, track, imported):
        self.tracks[track]["imported"] = imported

    def track_set_path(self, track, path):
        self.tracks[track]["path"] = path

    def track_insert_key(self, track, time, key):
        self.tracks[track]["keys"][time] = key


def regular_expression(pattern):
    compiled = re.compile(pattern.replace("[:punct:]", r"!-/:-@\[-`{-~"))
    return SimpleNamespace(sub=lambda text, replacement, every: compiled.sub(replacement, text, 0 if every else 1))


def import_model(model: Path, animations: dict[str, Animation]) -> dict[str, list]:
    """Returns what was in each animation when it was saved, by its path. A warning fails the test."""
    saved = {}

    def save(animation, path):
        saved[path] = animation.calls()
        return 0

    def push_warning(message):
        raise AssertionError(message)

    names = {
        "Animation": Animation,
        "FileAccess": SimpleNamespace(get_file_as_string=lambda path: Path(path).read_text()),
        "JSON": SimpleNamespace(parse_string=json.loads),
        "NodePath": str,
        "OK": 0,
        "ProjectSettings": SimpleNamespace(get_setting=lambda _name, default: default),
        "RegEx": SimpleNamespace(create_from_string=regular_expression),
        "ResourceSaver": SimpleNamespace(save=save),
        "absf": abs,
        "minf": min,
        "true": True,
        "false": False,
        "get_source_file": lambda: str(model),
        "push_warning": push_warning,
    }
    source = SCRIPT.read_text()
    for pattern, replacement in TO_PYTHON:
        source = re.sub(pattern, replacement, source, flags=re.MULTILINE)
    exec(f"from __future__ import annotations\n{source}", names)
    player = SimpleNamespace(get_animation_list=lambda: list(animations), get_animation=animations.get)
    scene = SimpleNamespace(find_children=lambda *_: [player])
    assert names["_post_import"](scene) is scene
    return saved
