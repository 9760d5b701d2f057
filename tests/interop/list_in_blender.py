"""Run by Blender: imports each file after `--`, and prints a line of JSON with its meshes and actions."""

import json
import sys
from pathlib import Path

import bpy
import numpy as np

vars(np).setdefault("bool", bool)  # Blender 3.4's glTF importer uses a name that NumPy has dropped.

for path in sys.argv[sys.argv.index("--") + 1 :]:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    if path.endswith(".fbx"):
        # Blender 3.4 fails on the user properties that 3ds Max writes, cleaned or not.
        bpy.ops.import_scene.fbx(filepath=path, use_custom_props=b"UDP3DSMAX" not in Path(path).read_bytes())
    else:
        bpy.ops.import_scene.gltf(filepath=path)
    meshes = {mesh.name: len(mesh.vertices) for mesh in bpy.data.meshes}
    actions = {action.name: [round(end, 2) for end in action.frame_range] for action in bpy.data.actions}
    print("CONTENTS", json.dumps({"meshes": meshes, "actions": actions}))
