import os

import bpy

from stage import ROOT, Stage, asset, box, empty, fracture, inspect, rubble, select, state


class Bake(Stage):
    def bake(self, name="model.rubble", **options):
        before = state()
        self.assertEqual(bpy.ops.rubble.bake(filepath=str(self.folder / name), **options), {"FINISHED"})
        self.assertEqual(state(), before)
        rubble("validate", self.folder / name)
        return inspect(self.folder / name)

    def test_it_gives_all_that_the_command_does(self):
        asset("cottage")
        baked = self.bake("my 'дом'.rubble")
        rubble("bake", ROOT / "test_assets/cottage.glb", "--preset=building", "-q", "-o", self.folder / "own.rubble")
        own = inspect(self.folder / "own.rubble")
        self.assertEqual(len(baked["chunks"]), 250)
        self.assertEqual({table for table in baked if baked[table]}, {table for table in own if own[table]})
        self.assertEqual({row["name"] for row in baked["materials"]}, {row["name"] for row in own["materials"]})
        self.assertAlmostEqual(baked["parts"][0]["mass"] / own["parts"][0]["mass"], 1, delta=0.02)
        sizes = [os.path.getsize(self.folder / name) for name in ("my 'дом'.rubble", "own.rubble")]
        self.assertAlmostEqual(sizes[0] / sizes[1], 1, delta=0.25)

    def test_with_chunks_selected_it_takes_their_source_and_settings(self):
        box(material="Stone", location=(1, 2, 3))
        self.scene.cursor.location = (1.5, 2, 4)
        made = fracture(chunks=7, seed=5, pattern="IMPACT")
        self.scene.cursor.location = (0, 0, 0)
        centres = [row["centre"] for row in self.bake()["chunks"]]
        self.assert_close([(x, -z, y) for x, y, z in centres], [chunk.location for chunk in made])
        self.assertEqual(len(self.bake(chunks=4)["chunks"]), 4)

    def test_paths_units_modifiers_and_textures(self):
        self.scene.unit_settings.scale_length = 0.01
        door = box("Door_B", (100, 10, 200), "Wood", location=(0, 0, 100))
        door.parent = empty("House", scale=(2, 1, 1))
        door.modifiers.new("Row", "ARRAY").count = 2
        tree = door.active_material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new("grain 木", 4, 4)
        tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
        baked = self.bake(preset="NONE", chunks=3)
        self.assertEqual([part["path"] for part in baked["parts"]], ["House/Door_B"])
        self.assert_close(list(baked["model"]["bounds"].values()), [(-1, 0, -0.05), (3, 2, 0.05)])
        self.assertEqual([image["name"] for image in baked["images"]], ["grain 木"])

    def test_a_path_from_the_blend_file_with_no_suffix(self):
        box()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "yard.blend"))
        bpy.ops.rubble.bake(filepath="//game/yard", chunks=3)
        self.assertEqual(inspect(self.folder / "game/yard.rubble")["model"]["name"], "yard")

    def test_a_failure_leaves_the_earlier_file(self):
        block, path = box(), self.folder / "model.rubble"
        path.write_text("earlier")
        self.assert_refused("Name the file", bpy.ops.rubble.bake)
        self.assert_refused("model.rubble", bpy.ops.rubble.bake, filepath=str(path / "below.rubble"))
        block.name = "Block_G123"
        self.assert_refused("is not a group", bpy.ops.rubble.bake, filepath=str(path))
        select()
        self.assert_refused("Select the objects", bpy.ops.rubble.bake, filepath=str(path))
        self.assertEqual(path.read_text(), "earlier")
