from types import SimpleNamespace
from unittest import mock

import bpy
from bl_ext.user_default.rubble import panels

from stage import Stage, box, empty, fracture, inspect, select, state


def drawn(panel):
    """Gives the panel's text, and the properties that it offers. Without a window there is no layout to draw in."""
    layout = mock.Mock()
    layout.column.return_value = layout
    panel.draw(SimpleNamespace(layout=layout), bpy.context)
    for call in layout.prop.call_args_list:
        assert call.args[1] in call.args[0].bl_rna.properties
    return (" ".join(call.kwargs["text"] for call in layout.label.call_args_list),
            {call.args[1]: call.args[0] for call in layout.prop.call_args_list})


def reading():
    return drawn(panels.RUBBLE_PT_names)[0]


class Tags(Stage):
    def test_they_are_edited_in_the_name(self):
        for name, tag, value, expected in [
            ("Pane", "bullet", True, "Pane_B"),
            ("Wall_Brick.001", "bullet", True, "Wall_Brick_B.001"),
            ("Pane_B_L10_B", "bullet", False, "Pane_L10"),
            ("SM_Wall_M_01", "mass", 5, "SM_Wall_M_01_M005"),
            ("Pane_M005_G01", "mass", 120, "Pane_M120_G01"),
            ("Pane_M1500 left", "mass", 0, "Pane left"),
            ('窓 "\\1"', "group", 0, '窓 "\\1"_G00'),
            ("Pane_G07-x", "group", -1, "Pane-x"),
        ]:
            obj = empty(name)
            setattr(obj.rubble, tag, value)
            self.assertEqual((obj.name, getattr(obj.rubble, tag)), (expected, value))
            bpy.data.objects.remove(obj)

    def test_the_panel_shows_what_a_bake_then_has(self):
        pane = box("Pane_L10")
        self.assertEqual(reading(), "Bullets do not break it, L is 10")
        pane.parent = empty("Window_M005")
        self.assertEqual(reading(), "Bullets do not break it, 5 kg a chunk, L is 10")
        tags = drawn(panels.RUBBLE_PT_names)[1]["bullet"]
        tags.bullet, tags.mass, tags.group = True, 20, 0
        before = state()
        self.assertEqual(reading(), "Bullets break it, 20 kg a chunk, group 0, L is 10")
        self.assertEqual(state(), before)
        bpy.ops.rubble.bake(filepath=str(self.folder / "pane.rubble"), preset="NONE", chunks=3)
        self.assertEqual(inspect(self.folder / "pane.rubble")["parts"][0]["tags"],
                         {"bullet": True, "mass": 20, "group": 0, "custom": {"L": 10}})

    def test_faults_are_in_rubbles_words(self):
        block = box("Wall_M1500")
        self.assertIn("is not a mass from _M1 to _M999", reading())
        block.name = "Wall_g01"
        self.assertIn("tags have a capital letter", reading())
        block.name = "Wall_B"
        select(block, box("Wall_A"))
        self.assertIn("Bullets do not break it", reading())


class Surfaces(Stage):
    def test_by_name_and_by_choice(self):
        block = box(material="OakPlanks")
        block.data.materials.append(bpy.data.materials.new("Paint"))
        self.assertIn("OakPlanks: wood Paint: left to the preset", reading())
        block.data.materials[0].rubble_surface = "METAL"
        self.assertIn("OakPlanks: metal", reading())
        self.assertAlmostEqual(sum(chunk["mass"] for chunk in fracture()), 6 * 7800, delta=1)

    def test_by_the_name_of_a_texture(self):
        tree = box(material="Paint").active_material.node_tree
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = bpy.data.images.new("red_brick_03", 4, 4)
        tree.links.new(texture.outputs["Color"], tree.nodes["Principled BSDF"].inputs["Base Color"])
        self.assertIn("Paint: brick", reading())
        self.assertAlmostEqual(sum(chunk["mass"] for chunk in fracture()), 6 * 1900, delta=1)

    def test_every_choice_is_one_that_rubble_has(self):
        material = box(material="Paint").active_material
        for choice in material.bl_rna.properties["rubble_surface"].enum_items[1:]:
            material.rubble_surface = choice.identifier
            self.assertIn(f"Paint: {choice.name.lower()}", reading())


class Chunks(Stage):
    def test_a_chunk_shows_its_source_and_the_sliders(self):
        block = box()
        self.assertEqual(drawn(panels.RUBBLE_PT_fracture)[1], {})
        fracture(physics=True)
        self.assertEqual(drawn(panels.RUBBLE_PT_fracture)[1].keys(), {"explode", "strength"})
        self.assertEqual(drawn(panels.RUBBLE_PT_names)[1]["name"], block)
