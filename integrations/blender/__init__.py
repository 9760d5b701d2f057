"""The operator "Plant feet", with its panel and its menu entry."""

from __future__ import annotations

from typing import Any

import bpy

from .plant import plant_feet
from .program import Refusal

ROOTS = [
    ("adjust", "Adjust", "The root may sway about its path"),
    ("keep", "Keep", "The root keeps its path exactly"),
    ("follow", "Follow", "The root follows the feet, so that a cycle in place travels"),
    ("remove", "Remove", "A travelling action is made in place"),
]
FLOORS = [
    ("auto", "Find", "Find levels and slopes"),
    ("flat", "Flat", "The floor is one level"),
    ("none", "Ignore", "Leave heights alone"),
]
LIMBS = [
    ("legs", "Legs", "Change only the pelvis and the legs"),
    ("all", "All", "Change the arms and the spine too, to hold hands, knees, elbows and the seat"),
]
LOOPS = [("auto", "Find", "Find out"), ("yes", "Yes", "Keep the seam of a cycle"), ("no", "No", "It is no cycle")]


class PlantFeet(bpy.types.Operator):  # type: ignore[misc]
    """Make a copy of the armature's action in which planted feet stay still"""

    bl_idname = "anim.plant_feet"
    bl_label = "Plant feet"
    bl_options = {"REGISTER", "UNDO"}
    # Blender reads an operator's properties from its annotations.
    __annotations__ = {
        "strength": bpy.props.FloatProperty(name="Strength", default=1, min=0, max=1, subtype="FACTOR"),
        "limbs": bpy.props.EnumProperty(name="Limbs", items=LIMBS),
        "root": bpy.props.EnumProperty(name="Root", items=ROOTS),
        "floor": bpy.props.EnumProperty(name="Floor", items=FLOORS),
        "loop": bpy.props.EnumProperty(name="Loop", items=LOOPS),
    }

    @classmethod
    def poll(cls, context: Any) -> bool:
        cls.poll_message_set("Select an armature, in Object Mode or Pose Mode")
        return context.object is not None and context.object.type == "ARMATURE" and context.object.mode != "EDIT"

    def execute(self, context: Any) -> set[str]:
        flags = [f"--{name}={getattr(self, name)}" for name in ("strength", "limbs", "root", "floor", "loop")]
        try:
            outcome, warnings = plant_feet(context.scene, context.object, flags)
        except Refusal as refusal:
            self.report({"ERROR"}, str(refusal))
            return {"CANCELLED"}
        for warning in warnings:
            self.report({"WARNING"}, warning)
        self.report({"INFO"}, outcome)
        return {"FINISHED"}


class Panel(bpy.types.Panel):  # type: ignore[misc]
    bl_idname = "VIEW3D_PT_footplant"
    bl_label = "footplant"
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Animation"

    def draw(self, _context: Any) -> None:
        self.layout.operator(PlantFeet.bl_idname).limbs = "legs"
        self.layout.operator(PlantFeet.bl_idname, text="Plant feet, hands and knees").limbs = "all"


def draw_in_menu(menu: Any, _context: Any) -> None:
    menu.layout.operator(PlantFeet.bl_idname)


def register() -> None:
    bpy.utils.register_class(PlantFeet)
    bpy.utils.register_class(Panel)
    bpy.types.VIEW3D_MT_object_animation.append(draw_in_menu)


def unregister() -> None:
    bpy.types.VIEW3D_MT_object_animation.remove(draw_in_menu)
    bpy.utils.unregister_class(Panel)
    bpy.utils.unregister_class(PlantFeet)
