"""Makes chunks rigid bodies, and their bonds constraints that break."""
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import bpy
import numpy as np

from .chunks import from_rubble
from .gltf import Array
from .model import read
from .program import Json

STANDARD_GRAVITY = 9.81
FORCE, IMPULSE = "rubble_force", "rubble_impulse"  # What a bond bears: in newtons, and in one blow in N s.
LANDING_SPEED = 2.5  # m/s. As in the runtime, a loose thing survives a landing that is slower.
LANDING_SHARE, MOST_LANDING_BONDS = 0.25, 100  # The bonds that share a landing. Found by dropping props.
SHEAR_STRENGTH, CRUSH_STRENGTH = 1.5, 5.0  # Times a bond's strength in tension, as in the runtime.
SOLVER_ITERATIONS = 20


class Link(NamedTuple):
    place: Array
    force: float = 0.0
    impulse: float = 0.0


def bonds_of(fracture: bpy.types.Collection) -> list[bpy.types.Object]:
    bonds = fracture.rubble.bonds
    return [obj for obj in bonds.objects if FORCE in obj] if bonds else []


def _impulse_per_newton(fracture: bpy.types.Collection, scene: bpy.types.Scene) -> float:
    """Blender breaks a constraint by its impulse in one substep. As in the runtime, strength keeps pace with gravity,
    which Blender does not scale with the scene's unit."""
    world, record = scene.rigidbody_world, fracture.rubble
    # Slow motion is often keyed, and must not weaken what later runs at full speed.
    substep = max(world.time_scale, 1) * scene.render.fps_base / scene.render.fps / world.substeps_per_frame
    gravity = scene.gravity.length * world.effector_weights.gravity * scene.use_gravity
    return float(record.strength * substep * (abs(gravity) / STANDARD_GRAVITY or 1 / record.metres))


def set_thresholds(fracture: bpy.types.Collection, scene: bpy.types.Scene) -> None:
    if not scene.rigidbody_world or not fracture.rubble.bonds:
        return
    record = fracture.rubble
    impulse = record.impulse = _impulse_per_newton(fracture, scene)
    for bond in bonds_of(fracture):
        if bond.rigid_body_constraint:
            bond.rigid_body_constraint.breaking_threshold = (
                bond[FORCE] * impulse + bond[IMPULSE] * record.strength / record.metres)


@bpy.app.handlers.persistent
def follow_scene(scene: bpy.types.Scene, _depsgraph: object = None) -> None:
    """Keeps the strength as it was when the frame rate, substeps or gravity have changed. Later in the simulation
    that would throw its cache away."""
    world = scene.rigidbody_world
    if not world or world.point_cache.is_baked or scene.frame_current > world.point_cache.frame_start + 1:
        return
    for fracture in scene.collection.children_recursive:
        if fracture.rubble.bonds and fracture.is_editable:
            if not math.isclose(fracture.rubble.impulse, _impulse_per_newton(fracture, scene), rel_tol=1e-4):
                set_thresholds(fracture, scene)


def _world(scene: bpy.types.Scene) -> bpy.types.RigidBodyWorld:
    if not scene.rigidbody_world:
        bpy.ops.rigidbody.world_add()
        cache = scene.rigidbody_world.point_cache
        cache.frame_start, cache.frame_end = scene.frame_start, scene.frame_end
    world = scene.rigidbody_world
    world.collection = world.collection or bpy.data.collections.new("RigidBodyWorld")
    world.constraints = world.constraints or bpy.data.collections.new("RigidBodyConstraints")
    return world


def _loose_islands(rows: list[Json]) -> Iterator[list[int]]:
    """The sets of bonded chunks that have no anchor."""
    unseen = set(range(len(rows)))
    while unseen:
        island = [unseen.pop()]
        for index in island:
            reached = unseen.intersection(rows[index]["neighbours"])
            unseen -= reached
            island += reached
        if not any(rows[index]["anchored"] for index in island):
            yield island


def _landing_impulses(tables: Json) -> dict[int, float]:
    """For each loose chunk, the blow that a square metre of its bonds must bear. The runtime gives these no strength,
    and breaks a prop by the speed at which it lands."""
    bonds = defaultdict(list)
    for bond in tables["bonds"]:
        bonds[bond["chunks"][0]].append(bond["area"])
    impulses = {}
    for island in _loose_islands(tables["chunks"]):
        areas = [area for index in island for area in bonds[index]]
        bearing = sum(areas) * min(LANDING_SHARE, MOST_LANDING_BONDS / max(len(areas), 1))
        momentum = LANDING_SPEED * sum(tables["chunks"][index]["mass"] for index in island)
        impulses.update(dict.fromkeys(island, momentum / bearing if bearing else 0.0))
    return impulses


def _bond_forces(bonds: list[Json]) -> list[float]:
    """What each bears in tension. The runtime shares a load by area, but Blender evenly, so there a small bond would
    fail first, and then the next, all round a house. None is therefore weaker than is usual for one of its chunks."""
    forces = defaultdict(list)
    for bond in bonds:
        for index in bond["chunks"]:
            forces[index].append(bond["strength"] * bond["area"])
    means = {index: sum(values) / len(values) for index, values in forces.items()}
    return [max(bond["strength"] * bond["area"], min(means[index] for index in bond["chunks"])) for bond in bonds]


def _add_bodies(world: bpy.types.RigidBodyWorld, chunks: Sequence[bpy.types.Object], tables: Json) -> None:
    for chunk in chunks:
        world.collection.objects.link(chunk)
    world.collection = world.collection  # Blender then gives each new member a body.
    loose = {index for island in _loose_islands(tables["chunks"]) for index in island}
    for index, (chunk, row) in enumerate(zip(chunks, tables["chunks"])):
        body, surface = chunk.rigid_body, tables["surfaces"][row["surface"]]
        body.type = "PASSIVE" if row["anchored"] else "ACTIVE"
        body.mass = row["mass"]
        body.friction, body.restitution = surface["friction"], surface["restitution"]
        body.collision_shape = "CONVEX_HULL"
        body.use_margin, body.collision_margin = True, 0
        body.use_deactivation = body.use_start_deactivated = index not in loose


def _crowded_pairs(chunks: Sequence[bpy.types.Object]) -> Iterator[tuple[int, int]]:
    """Those that no direction shows to be apart, the lower first. Blender wraps each chunk in one hull, where Rubble
    would use several, so the bundle's list of overlaps would miss some, and one is enough to burst a wall."""
    grid = np.array([step for step in itertools.product(range(-3, 4), repeat=3) if math.gcd(*step) == 1])
    directions = grid[np.abs(grid).sum(axis=1).argsort(kind="stable")]  # The six of a bounding box come first.
    reach = np.array([(read(chunk.data.vertices, "co", 3) @ (directions @ chunk.rotation_euler.to_matrix()).T).max(0)
                      + directions @ chunk.location for chunk in chunks])
    start = -reach[:, (directions[:, None] == -directions).all(axis=2).argmax(axis=1)]
    for first in range(len(chunks)):
        near = first + 1 + np.flatnonzero((start[first + 1:, :6] < reach[first, :6]).all(axis=1))
        for second in near[(start[near] < reach[first]).all(axis=1)]:
            yield first, int(second)


def _links(chunks: Sequence[bpy.types.Object], tables: Json, metres: float) -> dict[tuple[int, int], Link]:
    """A link that bears nothing only keeps its chunks from colliding."""
    links = {pair: Link(chunks[pair[0]].location) for pair in _crowded_pairs(chunks)}
    landing = _landing_impulses(tables)
    for bond, force in zip(tables["bonds"], _bond_forces(tables["bonds"])):
        (first, second), place = bond["chunks"], from_rubble(bond["centre"], metres)
        # A constraint has one threshold for every force and torque. A square bears a torque of its force times a sixth
        # of its side, which is the larger number where units are small.
        lever = max(1, math.sqrt(bond["area"]) / metres / 6)
        if first in landing:
            links[first, second] = Link(place, impulse=landing[first] * bond["area"] * lever)
        else:
            # Of the forces, it is the one that weight puts on such a face.
            times = SHEAR_STRENGTH + (CRUSH_STRENGTH - SHEAR_STRENGTH) * abs(bond["normal"][1])
            links[first, second] = Link(place, force=times * force * lever)
    return links


def _layer_of(layer: bpy.types.LayerCollection, collection: bpy.types.Collection) -> bpy.types.LayerCollection:
    if layer.collection == collection:
        return layer
    return next(filter(None, (_layer_of(child, collection) for child in layer.children)), None)


def add(context: bpy.types.Context, fracture: bpy.types.Collection, chunks: Sequence[bpy.types.Object],
        tables: Json) -> None:
    """`chunks` are in the order of the rows of `tables`, which are what `rubble inspect` prints."""
    world, record = _world(context.scene), fracture.rubble
    _add_bodies(world, chunks, tables)
    if not record.bonds:
        record.bonds = bpy.data.collections.new(f"{fracture.name} bonds")
        fracture.children.link(record.bonds)

    links = _links(chunks, tables, record.metres)
    bonds = [bpy.data.objects.new(f"{chunks[first].name}_to_{second:03}", None) for first, second in links]
    for bond in bonds:
        record.bonds.objects.link(bond)
        world.constraints.objects.link(bond)
    world.constraints = world.constraints  # And here a constraint.
    for bond, (pair, link) in zip(bonds, links.items()):
        bond.location = link.place
        bond.empty_display_size = 0.05 / record.metres
        bond[FORCE], bond[IMPULSE] = link.force, link.impulse
        constraint = bond.rigid_body_constraint
        constraint.object1, constraint.object2 = chunks[pair[0]], chunks[pair[1]]
        constraint.enabled = bool(link.force or link.impulse)
        constraint.use_breaking = constraint.disable_collisions = constraint.use_override_solver_iterations = True
        constraint.solver_iterations = SOLVER_ITERATIONS
    set_thresholds(fracture, context.scene)
    if layer := _layer_of(context.view_layer.layer_collection, record.bonds):
        layer.hide_viewport = True
