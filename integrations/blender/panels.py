"""The Rubble tab of the 3D viewport's sidebar, and the entries in Blender's menus."""
import textwrap

import bpy

from . import fractures, names
from .program import Json

PIXELS_IN_A_LETTER = 7


def draw_fracture_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator_context = "INVOKE_DEFAULT"
    menu.layout.operator("rubble.fracture", text="Rubble Fracture")


def draw_bake_entry(menu: bpy.types.Menu, _context: bpy.types.Context) -> None:
    menu.layout.operator("rubble.bake", text="Rubble Bundle (.rubble)")


def _active_fracture(context: bpy.types.Context) -> bpy.types.Collection:
    return next(iter(fractures.involving(context.scene, [context.active_object])), None)


def _paragraph(layout: bpy.types.UILayout, context: bpy.types.Context, text: str, icon: str) -> None:
    width = context.region.width / context.preferences.system.ui_scale if context.region else 300
    column = layout.column(align=True)
    for index, line in enumerate(textwrap.wrap(text, max(int(width / PIXELS_IN_A_LETTER) - 10, 16))):
        column.label(text=line, icon="BLANK1" if index else icon, translate=False)


def _describe(tags: Json) -> str:
    words = ["Bullets break it" if tags["bullet"] else "Bullets do not break it"]
    if tags["mass"]:
        words.append(f"{tags['mass']:g} kg a chunk")
    if tags["group"] is not None:
        words.append(f"group {tags['group']}")
    return ", ".join(words + [f"{letter} is {value}" for letter, value in tags["custom"].items()])


class Sidebar:
    bl_space_type = "VIEW_3D"
    bl_region_type = "UI"
    bl_category = "Rubble"


class RUBBLE_PT_fracture(Sidebar, bpy.types.Panel):
    bl_label = "Fracture"

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.operator("rubble.fracture", icon="MOD_EXPLODE")
        if fracture := _active_fracture(context):
            record = fracture.rubble
            layout.label(text=fracture.name, icon="OUTLINER_COLLECTION", translate=False)
            layout.prop(record, "explode")
            if record.bonds:
                layout.prop(record, "strength", slider=True)
                if record.explode:
                    _paragraph(layout, context, "Set Explode to 0 before you play", "ERROR")
            layout.operator("rubble.restore", icon="LOOP_BACK")
        layout.operator("rubble.bake", text="Bake for a Game...", icon="EXPORT")


class RUBBLE_PT_names(Sidebar, bpy.types.Panel):
    bl_label = "Tags and Surfaces"

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.active_object is not None

    def draw(self, context: bpy.types.Context) -> None:
        layout, obj, others = self.layout, context.active_object, context.selected_objects
        # A chunk shows its source, which is what the next Fracture reads.
        if "chunk" in obj and (fracture := _active_fracture(context)):
            others = fractures.sources_of(fracture)
            obj = fractures.source_of(fracture, obj) or obj
        layout.prop(obj, "name", text="", icon="OBJECT_DATA")
        for tag in ("bullet", "mass", "group"):
            layout.prop(obj.rubble, tag)

        reading = names.read(obj, others)
        if reading.tags:
            _paragraph(layout, context, _describe(reading.tags), "INFO")
        for fault in reading.faults:
            _paragraph(layout, context, fault, "ERROR")
        for material in dict.fromkeys(slot.material for slot in obj.material_slots if slot.material):
            surface = reading.surfaces.get(material.name, "default")
            column = layout.column(align=True)
            column.label(text=f"{material.name}: {'left to the preset' if surface == 'default' else surface}",
                         icon="MATERIAL", translate=False)
            column.prop(material, "rubble_surface", text="")
