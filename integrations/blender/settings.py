"""The settings that Fracture and Bake share, and what they are called in Rubble's configuration."""
from typing import Any

import bpy
from bpy.props import EnumProperty, FloatProperty, FloatVectorProperty, IntProperty

from .gltf import Y_UP
from .program import Json

PATTERNS_WITH_IMPACT = {"IMPACT", "GLASS", "SHARDS"}
SURFACES = ("stone", "concrete", "brick", "plaster", "wood", "metal", "glass", "ceramic", "plastic", "rubber", "fabric",
            "cardboard", "ice", "snow", "earth", "foliage", "bone")

PRESET: Any = EnumProperty(name="Preset", default="BUILDING", items=[
    ("NONE", "None", "Solid, even chunks"),
    ("BUILDING", "Building", "Walls round an empty inside. Stone, timber and glass break apart from each other"),
    ("WALL", "Wall", "As a building, but solid: walls, pillars and statues"),
    ("PROP", "Prop", "Planks, legs and seats, not fixed to the ground"),
    ("CONTAINER", "Container", "A hollow prop: a barrel, a crate or a bottle"),
])
CHUNKS: Any = IntProperty(name="Chunks", description="How many in all. 0 is the preset's count", min=0, max=100_000,
                          soft_max=2000)
PATTERN: Any = EnumProperty(name="Pattern", items=[
    ("PRESET", "By Preset", "What suits each surface, or uniform with no preset"),
    ("UNIFORM", "Uniform", "Even chunks without slivers"),
    ("IMPACT", "Impact", "Small chunks near the 3D cursor, and larger ones further away"),
    ("GLASS", "Glass", "Radial and ring cracks round the 3D cursor"),
    ("WOOD", "Wood", "Splinters along each body's long axis"),
    ("BRICK", "Brick", "Level courses in a running bond"),
    ("SHARDS", "Shards", "One shard from each triangle to the 3D cursor, for a small convex pane"),
    ("AUTO", "By Surface", "What suits each surface"),
])
IMPACT: Any = FloatVectorProperty(name="Impact", description="Where it is hit. It starts at the 3D cursor",
                                  subtype="TRANSLATION", options={"SKIP_SAVE"})
SEED: Any = IntProperty(name="Seed", description="Another number gives another break", min=0)
HOLLOW: Any = FloatProperty(name="Hollow", description="Keep walls this thick and remove the core. 0 leaves that to "
                            "the preset", subtype="DISTANCE", min=0, step=1)
ROUGHNESS: Any = FloatProperty(name="Roughness", description="How far noise moves the cut faces. Try a twentieth of a "
                               "chunk's width", subtype="DISTANCE", min=0, step=1)
SURFACE: Any = EnumProperty(name="Surface", description="What it is made of, for its weight, strength and inside",
                            items=[("AUTO", "By Name", "Go by the words in the names"),
                                   *((name.upper(), name.title(), "") for name in SURFACES)])


class HasSettings:
    preset: PRESET
    chunks: CHUNKS
    pattern: PATTERN
    impact: IMPACT
    seed: SEED
    hollow: HOLLOW
    roughness: ROUGHNESS


NAMES = ("preset", "chunks", "pattern", "impact", "seed", "hollow", "roughness")


class Settings(HasSettings, bpy.types.PropertyGroup):
    pass


def draw(layout: bpy.types.UILayout, settings: HasSettings) -> None:
    layout.use_property_split = True
    layout.use_property_decorate = False
    for name in NAMES:
        if name != "impact" or settings.pattern in PATTERNS_WITH_IMPACT:
            layout.prop(settings, name)


def metres_in_a_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(units.scale_length)


def options_for(settings: HasSettings, metres: float) -> Json:
    """Leaves out what is the preset's to decide."""
    options: Json = {"seed": settings.seed, "scale": metres}
    if settings.preset != "NONE":
        options["preset"] = settings.preset.lower()
    if settings.chunks:
        options["chunks"] = settings.chunks
    if settings.pattern != "PRESET":
        options["pattern"] = settings.pattern.lower()
    if settings.pattern in PATTERNS_WITH_IMPACT:
        options["impact"] = (Y_UP[:3, :3] @ tuple(settings.impact) * metres).tolist()
    for length in ("hollow", "roughness"):
        if getattr(settings, length):
            options[length] = getattr(settings, length) * metres
    return options
