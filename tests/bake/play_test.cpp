#include "bake/baking.h"

namespace rubble {
namespace {

size_t count_flagged(const Rows<rubble_chunk>& chunks, uint32_t flag) {
  size_t count = 0;
  for (const rubble_chunk& chunk : chunks) count += (chunk.flags & flag) != 0 ? 1 : 0;
  return count;
}

/// A wall of three fragments with 1 mm between them, and the whole that they were broken from.
Scene broken_by_hand() {
  Scene scene;
  const uint32_t brick = add_material(scene, "Brick"), inner = add_material(scene, "Inner");
  add_part(scene, {"Wall_B_M020_L3"}, carved_box({{0, 0, 0}, {1, 3, 1}}, {}, brick));
  for (const double height : {0, 1, 2}) {
    Mesh fragment = carved_box({{0, 0, 0}, {1, 0.999, 1}});
    fragment.submeshes = {{0, 4, brick}, {4, 4, inner}, {8, 4, brick}};
    add_part(scene, {"Wall_cell." + std::to_string(scene.parts.size())}, fragment, {0, height, 0});
  }
  return scene;
}

TEST(Anchors, AreTheChunksThatTouchTheBase) {
  const Bake bake(test_models::wall(), in_chunks(60));
  for (const rubble_chunk& chunk : bake.chunks()) {
    const double lowest = chunk.body.centre[1] + row<rubble_mesh>(bake.bundle.meshes, chunk.mesh).bounds_min[1];
    if (lowest < 1e-6 || lowest > 0.02) {
      EXPECT_EQ((chunk.flags & RUBBLE_ANCHORED) != 0, lowest < 1e-6) << lowest;
    }
  }
  EXPECT_GT(count_flagged(bake.chunks(), RUBBLE_ANCHORED), 3U);
}

TEST(Anchors, APropHasNoneAndNoWarning) {
  const Bake bake(test_models::wall(), {.chunks = 20, .anchor = Anchor::none});
  EXPECT_EQ(count_flagged(bake.chunks(), RUBBLE_ANCHORED), 0U);
  EXPECT_THAT(bake.warnings(), testing::IsEmpty());
}

TEST(Anchors, AFloatingPartGetsAWarningUntilARuleHoldsIt) {
  Scene scene = row_of_cubes({"Post", "Lamp"});
  scene.parts[1].transform.translation.y = 3;
  const Bake bake(scene, in_chunks(10));
  ASSERT_THAT(bake.warnings(), ElementsAre("no-anchor-path"));
  EXPECT_THAT(bake.diagnostics.warnings[0].text, AllOf(HasSubstr("\"Lamp\""), Not(HasSubstr("Post"))));

  const Bake held(scene, {.chunks = 10, .parts = {{.match = "Lamp", .anchor = Anchor::all}}});
  EXPECT_THAT(held.warnings(), testing::IsEmpty());
  EXPECT_EQ(count_flagged(held.chunks_of(1), RUBBLE_ANCHORED), held.chunks_of(1).size());
}

TEST(Anchors, AMovableDoorIsNeitherAnchoredNorWelded) {
  const Bake bake(test_models::building(), {.parts = {{.match = "Door*", .movable = true}}});
  EXPECT_EQ(count_flagged(bake.chunks_of(2), RUBBLE_ANCHORED), 0U);
  EXPECT_THAT(bake.warnings(), testing::IsEmpty());
  for (const rubble_bond& bond : Rows<rubble_bond>(bake.bundle.bonds)) {
    EXPECT_EQ(bake.chunks()[bond.chunks[0]].part == 2, bake.chunks()[bond.chunks[1]].part == 2);
  }
}

TEST(Health, IsToughnessTimesCrossSection) {
  Scene scene = row_of_cubes({"Block"}, "Oak");
  scene.parts[0].transform.linear = Mat3{} * 2;
  const Bake bake(scene, {.chunks = 1, .surfaces = {{"wood", {.toughness = 500}}}});
  EXPECT_FLOAT_EQ(bake.chunks()[0].health, 2000);
}

TEST(Hints, SuitTheSizeOfAChunk) {
  Scene scene = row_of_cubes({"Large", "Small"});
  scene.parts[1].transform.linear = Mat3{} * 0.05;
  const Bake bake(scene, {.keep_parts = true});
  const rubble_chunk &large = bake.chunks()[0], &small = bake.chunks()[1];
  EXPECT_NE(bake.parts()[0].flags & RUBBLE_CONTINUOUS, 0U);
  EXPECT_EQ(large.flags & (RUBBLE_CONTINUOUS | RUBBLE_NO_SHADOW), 0U);
  EXPECT_NE(small.flags & RUBBLE_NO_SHADOW, 0U);
  EXPECT_LT(small.hints.margin, large.hints.margin);
  EXPECT_LT(small.hints.lifetime, large.hints.lifetime);
  EXPECT_GT(small.hints.linear_drag, large.hints.linear_drag);
}

TEST(Actions, LeavePartsWholeOrOut) {
  const Bake bake(row_of_cubes({"Cut", "Solid", "Gone"}), {.chunks = 10,
                                                           .parts = {{.match = "Solid", .action = PartAction::unbroken},
                                                                     {.match = "Gone", .action = PartAction::skip}}});
  ASSERT_EQ(bake.parts().size(), 2U);
  EXPECT_EQ(bake.chunks_of(0).size(), 9U);
  EXPECT_EQ(count_flagged(bake.chunks(), RUBBLE_UNBREAKABLE), 1U);
  EXPECT_EQ(count_flagged(bake.chunks_of(1), RUBBLE_UNBREAKABLE), 1U);
}

TEST(BrokenByHand, KeepPartsMakesEachPartOneChunk) {
  const Bake bake(row_of_cubes({"A", "B", "C"}), {.keep_parts = true});
  EXPECT_EQ(bake.chunks().size(), 3U);
  EXPECT_EQ(bake.bundle.bonds.count, 2U);
  EXPECT_THAT(bake.material_names(), ElementsAre("Paint"));
}

TEST(BrokenByHand, FragmentsBecomeTheChunksOfTheirOriginal) {
  const Bake bake(broken_by_hand(), {.parts = {{.match = "Wall_cell*", .original = "Wall_B*"}},
                                     .materials = {{.match = "Inner", .is_interior = true}}});
  ASSERT_EQ(bake.parts().size(), 1U);
  EXPECT_EQ(bake.faces(bake.parts()[0]).size(), 12U);
  EXPECT_EQ(bake.parts()[0].body.mass, 60);
  EXPECT_EQ(count_flagged(bake.chunks_of(0), RUBBLE_BULLET), 3U);
  EXPECT_EQ(bake.bundle.bonds.count, 2U);
  EXPECT_THAT(bake.warnings(), testing::IsEmpty());
  ASSERT_THAT(bake.material_names(), ElementsAre("Brick", "Inner"));
  EXPECT_TRUE(bake.is_interior(1));
  EXPECT_EQ(bake.sound_name(bake.materials()[1].sound), "brick");
}

TEST(BrokenByHand, AMissingOrAmbiguousOriginalIsNamed) {
  EXPECT_THAT(failure_of(broken_by_hand(), {.parts = {{.match = "Wall_cell*", .original = "Whole"}}}),
              HasSubstr("\"Whole\" is not in the model"));
  EXPECT_THAT(failure_of(broken_by_hand(), {.parts = {{.match = "Wall_cell*", .original = "Wall*"}}}),
              HasSubstr("could be"));
}

}  // namespace
}  // namespace rubble
