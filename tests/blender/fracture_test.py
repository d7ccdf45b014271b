import os
import tempfile
import time
import tomllib
from types import SimpleNamespace
from unittest import mock

import bpy
import numpy as np
from bl_ext.user_default.rubble import jobs, program
from mathutils import Vector

from stage import (ROOT, Stage, asset, bounds, box, chunks, editable, empty, faces_of, fracture, points, reports,
                   rubble, select, state, volume)


class Places(Stage):
    def test_the_cottage_gives_closed_chunks_in_its_place(self):
        cottage = asset("cottage")
        source = points([cottage])
        own = set(bpy.data.materials)
        self.assertEqual(bpy.ops.rubble.fracture(), {"FINISHED"})
        made = chunks()
        self.assertEqual([chunk["chunk"] for chunk in made], list(range(250)))
        self.assertEqual(set(bpy.data.collections["Cottage chunks"].all_objects), set(made))
        self.assertEqual(len(bpy.data.collections), 1)
        self.assert_close(bounds(made), bounds([cottage]))
        for chunk in made:
            with editable(chunk) as mesh:
                self.assertFalse([edge for edge in mesh.edges if len(edge.link_faces) % 2], chunk.name)
            self.assertFalse(chunk.data.validate(), chunk.name)
            self.assertTrue(chunk.data.has_custom_normals)
        self.assertLess(own, {material for chunk in made for material in chunk.data.materials})
        for material in set(bpy.data.materials) - own:
            self.assertRegex(material.name, r"_(Interior|Lining)(_\d)?$")
        self.assertTrue(all(image.size[0] > 1 and image.packed_file for image in bpy.data.images))
        self.assertTrue(cottage.hide_get() and cottage.hide_render)
        self.assert_close(points([cottage]), source, 0)

    def test_a_mirrored_and_sheared_child_of_an_unselected_parent(self):
        parent = empty("Yard_M007", location=(100, -40, 3), rotation_euler=(0.3, 0.2, 1), scale=(1, -3, 0.5))
        block = box(location=(1, 2, 3), rotation=(0.5, 0.1, 0.7))
        block.parent = parent
        made = fracture()
        self.assert_close(bounds(made), bounds([block]))
        self.assertAlmostEqual(volume(made), 6 * 1.5, places=3)
        self.assertEqual({chunk["mass"] for chunk in made}, {7})
        self.assertFalse(parent.hide_get())

    def test_a_selected_parent_and_child(self):
        parent, child = box("Parent", rotation=(0, 0.4, 0)), box("Child", location=(4, 0, 0), rotation=(1, 0, 0.3))
        parent.scale, child.parent = (2, 1, 0.5), parent
        select(parent, child)
        made = fracture()
        for source in (parent, child):
            self.assert_close(bounds([chunk for chunk in made if chunk["part"] == source.name]), bounds([source]))

    def test_a_flattened_parent(self):
        child = box("Child", location=(4, 0, 0))
        bpy.ops.mesh.primitive_plane_add(rotation=(0.3, 0.2, 0))
        child.parent = bpy.context.object
        child.parent.scale.z = 0
        select(child.parent, child)
        self.assert_close(bounds(fracture()), bounds([child, child.parent]), 0.05)

    def test_modifiers_count_as_the_viewport_shows_them(self):
        block = box()
        block.modifiers.new("Row", "ARRAY").count = 3
        block.modifiers.new("Off", "SUBSURF").show_viewport = False
        self.assertAlmostEqual(volume(fracture()), 18, places=3)
        self.assertEqual((len(block.modifiers), len(block.data.vertices)), (2, 8))

    def test_instances_of_a_collection(self):
        block, kit = box(material="Stone"), bpy.data.collections.new("Kit")
        self.scene.collection.objects.unlink(block)
        kit.objects.link(block)
        copies = [empty("Copy", instance_type="COLLECTION", instance_collection=kit, location=(x, 0, 0))
                  for x in (0, 5, 10)]
        select(*copies[:2])
        made = fracture()
        self.assert_close(bounds(made), [(-1, -0.5, -1.5), (6, 0.5, 1.5)])
        self.assertAlmostEqual(volume(made), 12, places=3)
        self.assertEqual([copy.hide_get() for copy in copies], [True, True, False])

    def test_instances_from_geometry_nodes(self):
        tree = bpy.data.node_groups.new("Scatter", "GeometryNodeTree")
        tree.interface.new_socket("Geometry", in_out="OUTPUT", socket_type="NodeSocketGeometry")
        line, cube, scatter, output = map(tree.nodes.new, (
            "GeometryNodeMeshLine", "GeometryNodeMeshCube", "GeometryNodeInstanceOnPoints", "NodeGroupOutput"))
        tree.links.new(line.outputs[0], scatter.inputs["Points"])
        tree.links.new(cube.outputs[0], scatter.inputs["Instance"])
        tree.links.new(scatter.outputs[0], output.inputs[0])
        box().modifiers.new("Scatter", "NODES").node_group = tree
        made = fracture(chunks=20)
        self.assert_close(bounds(made), [(-0.5, -0.5, -0.5), (0.5, 0.5, 9.5)])
        self.assertAlmostEqual(volume(made), 10, places=3)

    def test_text_is_taken_once(self):
        bpy.ops.object.text_add()
        text = bpy.context.object
        text.data.body, text.data.extrude = "L", 0.1
        self.assertEqual({chunk["part"] for chunk in fracture(chunks=4)}, {"Text"})

    def test_a_scene_in_centimetres(self):
        self.scene.unit_settings.scale_length = 0.01
        block = box(size=(200, 100, 300), material="Stone", location=(500, 0, 150))
        made = fracture()
        self.assert_close(bounds(made), bounds([block]), 1e-3)
        self.assertAlmostEqual(sum(chunk["mass"] for chunk in made), 6 * 2600, delta=1)
        self.assertAlmostEqual(volume(fracture(hollow=10)) / 1e6, 6 - 1.8 * 0.8 * 2.8, delta=0.05)


class Looks(Stage):
    def test_uvs_colours_and_normals_are_the_sources(self):
        bpy.ops.mesh.primitive_cube_add(size=2, rotation=(0.2, 0.4, 0.6))
        block = bpy.context.object
        mesh, stone = block.data, bpy.data.materials.new("Stone")
        mesh.materials.append(stone)
        corners = np.array([mesh.vertices[loop.vertex_index].co for loop in mesh.loops])
        mesh.uv_layers[0].name = "Lightmap"
        mesh.uv_layers[0].uv.foreach_set("vector", corners[:, 1:].ravel())
        mesh.uv_layers.new(name="Tiles").uv.foreach_set("vector", (corners[:, :2] * 3).ravel())
        mesh.uv_layers["Tiles"].active_render = True
        mask = mesh.color_attributes.new("Mask", "FLOAT_COLOR", "POINT")
        for vertex in mesh.vertices:
            mask.data[vertex.index].color = (*(vertex.co + Vector((1, 1, 1))) / 2, 1)
        mesh.shade_smooth()

        faces = faces_of(fracture(), stone)
        self.assertAlmostEqual(sum(face.area for _, face in faces), 24, places=3)
        for chunk, face in faces:
            to_source, data = block.matrix_world.inverted() @ chunk.matrix_world, chunk.data
            self.assertTrue(data.uv_layers["Tiles"].active_render)
            for loop in face.loop_indices:
                own = data.vertices[data.loops[loop].vertex_index].co
                place = to_source @ own
                self.assert_close(data.uv_layers["Lightmap"].uv[loop].vector, place.yz)
                self.assert_close(data.uv_layers["Tiles"].uv[loop].vector, place.xy * 3)
                self.assert_close(data.color_attributes["Mask"].data[loop].color[:3], (np.array(place) + 1) / 2)
                self.assert_close(to_source.to_3x3() @ data.corner_normals[loop].vector, place.normalized(), 1e-3)
                self.assert_close(np.divide(own - data.texspace_location, data.texspace_size), place)

    def test_a_material_of_the_object_and_an_empty_slot(self):
        block, paint = box(material="Stone"), bpy.data.materials.new("Paint")
        block.material_slots[0].link, block.material_slots[0].material = "OBJECT", paint
        block.data.materials.append(None)
        block.data.polygons[5].material_index = 1
        made = fracture()
        self.assertAlmostEqual(sum(face.area for _, face in faces_of(made, paint)), 20, places=3)
        self.assertAlmostEqual(sum(face.area for _, face in faces_of(made, None)), 2, places=3)

    def test_cut_faces_take_the_colour_of_a_texture(self):
        tree = box(material="Paint").active_material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new("Green", 4, 4)
        texture.image.generated_color = (0, 1, 0, 1)
        tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
        fracture()
        self.assert_close(bpy.data.materials["Paint_Interior"].diffuse_color, (0, 1, 0, 1), 0.1)
        self.assertEqual(bpy.data.images.keys(), ["Green"])

    def test_both_sides_of_a_sheet_have_its_material(self):
        bpy.ops.mesh.primitive_plane_add()
        cloth = bpy.data.materials.new("Cloth")
        bpy.context.object.data.materials.append(cloth)
        self.assertGreater(sum(face.area for _, face in faces_of(fracture(), cloth)), 7.99)


class Settings(Stage):
    def test_count_seed_and_roughness(self):
        box()
        first = points(fracture(chunks=9))
        self.assertEqual(len(chunks()), 9)
        self.assertFalse(np.array_equal(points(fracture(chunks=9, seed=1)), first))
        self.assertGreater(len(points(fracture(chunks=9, roughness=0.05))), 2 * len(first))
        self.assert_close(points(fracture(chunks=9)), first, 0)

    def test_chunks_are_smallest_at_the_cursor(self):
        self.scene.unit_settings.scale_length = 0.5
        box(size=(8, 0.4, 6), location=(0, 7, 3))
        for cursor in ((3, 7, 5), (-3, 7, 1)):
            self.scene.cursor.location = cursor
            smallest = sorted(fracture(chunks=60, pattern="IMPACT"), key=lambda chunk: chunk["volume"])[:8]
            self.assert_close(np.mean([chunk.location for chunk in smallest], axis=0), cursor, 0.7)

    def test_explode_and_back(self):
        box()
        made = fracture()
        whole, record = points(made), made[0].users_collection[0].rubble
        gap = (made[0].matrix_world.translation - made[1].matrix_world.translation).length
        record.explode = 1
        chunks()
        self.assertAlmostEqual((made[0].matrix_world.translation - made[1].matrix_world.translation).length, 2 * gap, 4)
        record.explode = 0
        self.assert_close(points(chunks()), whole, 0)


class Again(Stage):
    def test_a_second_fracture_replaces_the_first(self):
        block = box(material="Stone")
        fracture("WALL")
        first = state()
        fracture("WALL", chunks=30)
        self.assertEqual(len(bpy.data.objects), 31)
        block.hide_set(False)
        select(block)
        fracture("WALL")
        self.assertEqual((state()[1], bpy.data.objects.keys()), (first[1], [row[0] for row in first[0]]))

    def test_it_keeps_the_users_own_work(self):
        box(material="Stone")
        collection = fracture("WALL")[0].users_collection[0]
        collection.objects.link(bpy.data.objects.new("Lamp", None))
        inside = bpy.data.materials["Stone_Interior"]
        inside.node_tree.nodes["Principled BSDF"].inputs["Roughness"].default_value = 0.125
        self.assertTrue(faces_of(fracture("NONE"), inside))
        bpy.ops.rubble.restore()
        self.assertEqual(collection.objects.keys(), ["Lamp"])
        self.assertIn("Stone_Interior", bpy.data.materials)

    def test_other_fractures_stay(self):
        box("One", material="Stone")
        fracture("WALL")
        box("Two", material="Stone", location=(5, 0, 0))
        self.assertEqual(len(fracture("WALL", chunks=5)), 17)
        self.assertEqual(bpy.data.materials.keys(), ["Stone", "Stone_Interior"])

    def test_a_copy_of_the_chunks_stays(self):
        box()
        made = fracture()
        copy = made[0].users_collection[0].copy()
        for chunk in made:
            copy.objects.unlink(chunk)
            copy.objects.link(chunk.copy())
        self.scene.collection.children.link(copy)
        select(*made)
        self.assertEqual(len(fracture(chunks=5)), 17)

    def test_restore_after_saving_and_opening(self):
        box(material="Stone")
        before = state()
        fracture("WALL")
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "yard.blend"))
        bpy.ops.wm.open_mainfile(filepath=str(self.folder / "yard.blend"))
        self.assertEqual(len(fracture("WALL", chunks=5)), 5)
        bpy.ops.rubble.restore()
        self.assertEqual(state(), before)

    def test_undo_and_redo(self):
        box(material="Stone")
        before = state()
        bpy.ops.ed.undo_push()
        bpy.ops.rubble.fracture("EXEC_DEFAULT", True, chunks=12, physics=True)
        bpy.ops.ed.undo()
        self.assertEqual(state(), before)
        bpy.ops.ed.redo()
        self.assertEqual(len(chunks()), 12)


class Faults(Stage):
    def test_restore_keeps_chunks_whose_source_is_gone(self):
        source = box()
        fracture()
        bpy.data.objects.remove(source)
        self.assert_refused("no longer in this view layer", bpy.ops.rubble.restore)

    def test_no_selection(self):
        box()
        select()
        self.assert_refused("Select the objects")

    def test_no_faces(self):
        bpy.ops.mesh.primitive_circle_add()
        self.assert_refused('"Circle" shows no faces')
        ring = bpy.context.object
        select(box(), ring)
        self.assertIn('Warning: "Circle" shows no faces', reports(fracture))
        self.assertFalse(ring.hide_get())

    def test_no_area(self):
        box().scale = (0, 0, 0)
        self.assert_refused("Error: .")

    def test_a_vertex_that_is_not_finite(self):
        box().data.vertices[0].co.x = float("nan")
        self.assert_refused("Block.*finite")

    def test_edit_mode(self):
        box()
        bpy.ops.object.mode_set(mode="EDIT")
        self.assert_refused("Object Mode")

    def test_an_error_of_rubbles_keeps_the_earlier_chunks(self):
        block = box()
        fracture()
        block.name = "Block_M1500"
        self.assert_refused("is not a mass from _M1 to _M999")

    def test_a_deleted_source_keeps_its_chunks(self):
        block = box()
        fracture()
        bpy.data.objects.remove(block)
        self.assert_refused("no longer in this view layer")

    def test_warnings_are_in_rubbles_words(self):
        box("Block_m050")
        self.assertRegex(reports(fracture), r'Warning: .*"_m050" in "Block_m050" is no tag.*\[tag-lookalike\]')

    def test_names_stay_text(self):
        names = ["壁 «стена» جدار", "-o \"a\" 'b' %s {0} $(x) \\", "a/b*[c]?"]
        blocks = [box(name, material=name, location=(3 * index, 0, 0)) for index, name in enumerate(names)]
        for block in blocks:
            block.active_material.rubble_surface = "ICE"
        select(*blocks, box("Other", material="a/bxcx", location=(-3, 0, 0)))
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "-дом 'x' %d [1].blend"))
        made = fracture(physics=True)
        for block in blocks:
            own = [chunk for chunk in made if chunk["part"] == block.name]
            self.assertTrue(faces_of(own, block.active_material))
            self.assertAlmostEqual(sum(chunk["mass"] for chunk in own), 6 * 917, delta=1)
        self.assertAlmostEqual(sum(chunk["mass"] for chunk in made if chunk["part"] == "Other"), 6000, delta=1)


class LongWork(Stage):
    """Without a window Blender sends no events, so these take the steps that its timer would."""

    def start(self, count):
        chosen = SimpleNamespace(preset="NONE", chunks=count, pattern="PRESET", impact=(0, 0, 0), seed=0, hollow=0,
                                 roughness=0)
        return jobs.fracture(bpy.context, chosen, False)

    def test_progress_only_rises(self):
        box()
        shares = [progress.share for progress in self.start(100)]
        self.assertEqual(shares, sorted(shares))
        self.assertTrue(shares[0] == 0 and 0.9 < shares[-1] < 1)

    def test_cancelling_leaves_nothing(self):
        box(material="Stone")
        fracture()
        before = state()
        for count, share in ((100_000, program.BAKE_SHARE[0] + 0.01), (50, 0.9)):
            with self.subTest(count), mock.patch.object(tempfile, "tempdir", str(self.folder)):
                work = self.start(count)
                next(progress for progress in work if progress.share > share)
                start = time.monotonic()
                work.close()
                self.assertLess(time.monotonic() - start, 5)
                self.assertEqual(state(), before)
                self.assertEqual(os.listdir(self.folder), [])
                self.assertRaises(ChildProcessError, os.waitpid, -1, os.WNOHANG)


class Package(Stage):
    def test_the_manifest_has_the_programs_version(self):
        manifest = tomllib.loads((ROOT / "integrations/blender/blender_manifest.toml").read_text())
        self.assertIn(manifest["version"], rubble("--version").decode().splitlines()[0].split())

    def test_a_missing_program_is_named(self):
        box()
        with mock.patch.object(program, "PROGRAM", self.folder / "rubble"):
            self.assert_refused("program cannot be run")

    def test_it_can_be_turned_off_and_on(self):
        bpy.ops.preferences.addon_disable(module="bl_ext.user_default.rubble")
        self.assertNotIn("fracture", dir(bpy.ops.rubble))
        bpy.ops.preferences.addon_enable(module="bl_ext.user_default.rubble")
        box()
        self.assertEqual(len(fracture()), 12)
