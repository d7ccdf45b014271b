"""Rubble for Blender. The `rubble` program does all the geometry, and these modules carry it there and back."""
import bpy

from . import fractures, names, operators, panels, physics, settings

CLASSES = (
    settings.Settings,
    fractures.Source,
    fractures.Record,
    operators.RUBBLE_OT_fracture,
    operators.RUBBLE_OT_bake,
    operators.RUBBLE_OT_restore,
    panels.RUBBLE_PT_fracture,
    panels.RUBBLE_PT_names,
    names.Tags,
)


def register() -> None:
    for kind in CLASSES:
        bpy.utils.register_class(kind)
    bpy.types.Collection.rubble = bpy.props.PointerProperty(type=fractures.Record)
    bpy.types.Object.rubble = bpy.props.PointerProperty(type=names.Tags)
    bpy.types.Material.rubble_surface = settings.SURFACE
    bpy.types.VIEW3D_MT_object_quick_effects.append(panels.draw_fracture_entry)
    bpy.types.TOPBAR_MT_file_export.append(panels.draw_bake_entry)
    bpy.app.handlers.frame_change_pre.append(physics.follow_scene)


def unregister() -> None:
    bpy.app.handlers.frame_change_pre.remove(physics.follow_scene)
    bpy.types.TOPBAR_MT_file_export.remove(panels.draw_bake_entry)
    bpy.types.VIEW3D_MT_object_quick_effects.remove(panels.draw_fracture_entry)
    del bpy.types.Material.rubble_surface, bpy.types.Object.rubble, bpy.types.Collection.rubble
    for kind in reversed(CLASSES):
        bpy.utils.unregister_class(kind)
