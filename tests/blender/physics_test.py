import re

import bpy
import numpy as np

from stage import ROOT, Stage, asset, box, chunks, fracture, inspect


def constraints():
    return [obj.rigid_body_constraint for obj in bpy.context.scene.rigidbody_world.constraints.objects]


def thresholds():
    return np.array([constraint.breaking_threshold for constraint in constraints()])


def play(last_frame):
    """Gives how far each chunk has moved."""
    for frame in range(1, last_frame + 1):
        bpy.context.scene.frame_set(frame)
    return np.array([(chunk.matrix_world.translation - chunk.location).length for chunk in chunks()])


def wake():
    """As any touch does. Asleep, anything would stand."""
    for chunk in chunks():
        chunk.rigid_body.use_deactivation = False


def run_guide(seed=0):
    """Gives the ball that the guide's script throws at the selected house."""
    script = re.search(r"```python\n(.*?)```", (ROOT / "docs/engines/blender.md").read_text(), re.DOTALL)[1]
    names = {}
    exec(script.replace("physics=True", f"physics=True, seed={seed}"), names)
    return names["ball"]


class House(Stage):
    def test_it_stands_for_250_frames(self):
        asset("cottage")
        bpy.ops.rubble.fracture(physics=True)
        self.assertLess(play(250).max(), 1e-4)
        wake()
        self.assertLess(play(250).max(), 0.01)

    def test_a_ball_opens_it_and_the_rest_stands(self):
        asset("cottage")
        ball = run_guide()
        moved = play(72)
        masses = np.array([chunk["mass"] for chunk in chunks()])
        self.assertGreater(ball.matrix_world.translation.y, 3, "The ball went through")
        self.assertGreaterEqual((moved > 0.3).sum(), 5)
        self.assertLess(masses[moved > 0.02].sum(), 0.15 * masses.sum())
        for chunk, distance in zip(chunks(), moved):
            is_far = chunk.location.x < -1.5 or chunk.location.z > 5
            self.assertFalse(is_far and distance > 0.02, chunk.name)

        bpy.data.collections["Cottage chunks"].rubble.strength = 1000
        self.assertLess(play(16).max(), 0.05)

    def test_the_ball_flattens_no_other_break(self):
        for seed in (1, 2, 3):
            with self.subTest(seed):
                self.setUp()
                asset("cottage")
                run_guide(seed)
                self.assertIn((play(32) > 0.3).sum(), range(5, 60))

    def test_it_stands_in_any_unit(self):
        for metres in (0.01, 10):
            with self.subTest(metres):
                self.setUp()
                self.scene.unit_settings.scale_length = metres
                self.assertAlmostEqual(asset("cottage").dimensions.x * metres, 7.8, places=2)
                fracture("BUILDING", chunks=100, physics=True)
                wake()
                self.assertLess(play(24).max() * metres, 0.02)

    def test_a_tower_stands(self):
        asset("tower")
        fracture("WALL", chunks=150, physics=True)
        wake()
        self.assertLess(play(48).max(), 0.02)


class Bodies(Stage):
    def wall(self, **options):
        box("Wall", (4, 0.3, 3), "Stone", location=(0, 0, 1.5))
        return fracture("WALL", physics=True, **options)

    def test_masses_anchors_and_strengths_are_the_bundles(self):
        made = self.wall()
        self.assertAlmostEqual(sum(chunk.rigid_body.mass for chunk in made), 3.6 * 2600, delta=1)
        for chunk in made:
            lowest = min((chunk.matrix_world @ vertex.co).z for vertex in chunk.data.vertices)
            self.assertEqual(chunk.rigid_body.type, "PASSIVE" if lowest < 0.01 else "ACTIVE")

        fracture(physics=True)
        bpy.ops.rubble.bake(filepath=str(self.folder / "wall.rubble"))
        bonds = {tuple(bond["chunks"]): bond for bond in inspect(self.folder / "wall.rubble")["bonds"]}
        holding = {(c.object1["chunk"], c.object2["chunk"]): c for c in constraints() if c.enabled and c.use_breaking}
        self.assertEqual(holding.keys(), bonds.keys())
        runtime = np.array([bond["strength"] * bond["area"] for bond in bonds.values()])
        tension = np.array([holding[pair].breaking_threshold * 24 * 10 / (1.5 + 3.5 * abs(bond["normal"][1]))
                            for pair, bond in bonds.items()])
        # The smaller bonds are raised.
        larger = runtime > np.percentile(runtime, 75)
        np.testing.assert_allclose(tension[larger], runtime[larger], rtol=0.01)
        self.assertTrue((tension > 0.99 * runtime).all() and tension.sum() < 1.5 * runtime.sum())

    def test_strength_follows_the_slider_and_not_the_time_step(self):
        self.wall()
        before = thresholds()
        bpy.data.collections["Wall chunks"].rubble.strength = 3
        np.testing.assert_allclose(thresholds(), 3 * before, rtol=1e-5)
        self.scene.render.fps, self.scene.rigidbody_world.substeps_per_frame = 48, 30
        self.scene.frame_set(2)
        np.testing.assert_allclose(thresholds(), before / 2, rtol=1e-5)

    def test_a_weak_wall_stands_until_it_is_touched(self):
        self.wall(chunks=30)
        bpy.data.collections["Wall chunks"].rubble.strength = 0.001
        self.assertLess(play(24).max(), 1e-4)
        wake()
        self.assertGreater(play(24).max(), 0.05)

    def test_a_prop_survives_a_short_fall_and_not_a_long_one(self):
        for height, breaks in ((0.1, False), (6, True)):
            with self.subTest(height):
                self.setUp()
                box("Ground", (30, 30, 2), location=(0, 0, -1))
                bpy.ops.rigidbody.object_add(type="PASSIVE")
                box("Crate", (1, 1, 1), "Wood", location=(0, 0, 0.55 + height), rotation=(0.1, 0, 0))
                made = fracture("CONTAINER", chunks=30, physics=True)
                self.assertGreater(np.median(play(60)), height)
                stretches = [abs((a.matrix_world.translation - b.matrix_world.translation).length
                                 - (a.location - b.location).length) for a, b in zip(made, made[1:])]
                self.assertEqual(max(stretches) > 0.02, breaks)

    def test_a_source_that_was_a_body_is_out_of_the_way(self):
        block = box()
        bpy.ops.rigidbody.object_add(type="PASSIVE")
        fracture("PROP", physics=True)
        self.assert_close(play(25), [9.81 / 2] * 12, 0.15)
        bpy.ops.rubble.restore()
        self.assertTrue(block.rigid_body.collision_collections[0])

    def test_a_second_fracture_leaves_no_bond_of_the_first(self):
        self.wall()
        play(3)
        self.assertEqual(len(fracture("WALL", chunks=5)), 5)
        self.assertEqual(len(bpy.data.objects), 6)
        self.assertFalse(any(chunk.rigid_body for chunk in chunks()))
