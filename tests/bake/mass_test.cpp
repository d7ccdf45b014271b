#include "bake/baking.h"

namespace rubble {
namespace {

void expect_density(const Rows<rubble_chunk>& chunks, double density) {
  ASSERT_GT(chunks.size(), 1U);
  for (const rubble_chunk& chunk : chunks) EXPECT_NEAR(chunk.body.mass / chunk.body.volume / density, 1, 1e-5);
}

TEST(Mass, TagModeGivesEachChunkItsTag) {
  const Bake bake(row_of_cubes({"A_M005", "B"}), in_chunks(20));
  for (const rubble_chunk& chunk : bake.chunks()) EXPECT_EQ(chunk.body.mass, chunk.part == 0 ? 5 : 100);
}

TEST(Mass, VolumeModeSharesOutTheTagAsAMean) {
  const Bake bake(row_of_cubes({"A_M005", "B"}), {.chunks = 20, .mass_mode = MassMode::volume});
  expect_density(bake.chunks_of(0), 5.0 * bake.chunks_of(0).size());
  expect_density(bake.chunks_of(1), 100.0 * bake.chunks_of(1).size());
}

TEST(Mass, DensityModeUsesTheSurfaceWhereThereIsNoTag) {
  const Bake bake(row_of_cubes({"A_M050", "B"}, "Concrete"), {.chunks = 20, .mass_mode = MassMode::density});
  for (const rubble_chunk& chunk : bake.chunks_of(0)) EXPECT_EQ(chunk.body.mass, 50);
  expect_density(bake.chunks_of(1), 2400);
}

TEST(Mass, ARuleGivesOnePartItsOwnDensity) {
  const Bake bake(row_of_cubes({"A", "B"}), {.chunks = 20, .parts = {{.match = "B", .density = 700}}});
  expect_density(bake.chunks_of(0), 1000);
  expect_density(bake.chunks_of(1), 700);
}

TEST(Mass, ATotalKeepsTheRatiosOfTagsOrElseGoesByVolume) {
  const Bake tagged(row_of_cubes({"A_M010", "B_M030"}), {.chunks = 20, .total_mass = 12});
  EXPECT_NEAR(tagged.baked.mass, 12, 1e-5);
  EXPECT_FLOAT_EQ(tagged.chunks_of(1)[0].body.mass, 3 * tagged.chunks_of(0)[0].body.mass);
  expect_density(Bake(row_of_cubes({"A", "B"}), {.chunks = 20, .total_mass = 12}).chunks(), 6);
}

TEST(Mass, AnIntactWallHasTheInertiaAndHullOfItsBox) {
  const Bake bake(test_models::wall(), {.chunks = 40, .mass_mode = MassMode::density});
  const rubble_part& wall = bake.parts()[0];
  const double mass = 4 * 3 * 0.3 * 2400;
  EXPECT_NEAR(wall.body.mass, mass, 0.01);
  EXPECT_LT(length(vec3_of(wall.body.centre) - Vec3{0, 1.5, 0}), 1e-6);
  EXPECT_LT(length(vec3_of(wall.body.inertia) - Vec3{16 + 9, 16 + 0.09, 9 + 0.09} * (mass / 12)), 0.1);
  EXPECT_NEAR(std::abs(rotation_of(wall.body.inertia_rotation).x.z), 1, 1e-6);
  Bounds hull;
  const rubble_span points = row<rubble_collider>(bake.bundle.colliders, wall.collider).points;
  for (const rubble_float3& point : Rows<rubble_float3>(bake.bundle.hull_points, points)) hull.add(vec3_of(point.v));
  EXPECT_LT(length(hull.high - Vec3{2, 1.5, 0.15}) + length(hull.low + Vec3{2, 1.5, 0.15}), 0.1);
}

TEST(Mass, AModelDenserThanAnyMetalGetsAWarning) {
  EXPECT_THAT(Bake(row_of_cubes({"A_M100"}), in_chunks(225)).warnings(), testing::IsEmpty());
  const Bake bake(row_of_cubes({"A_M100"}), in_chunks(227));
  ASSERT_THAT(bake.warnings(), ElementsAre("too-dense"));
  EXPECT_THAT(bake.diagnostics.warnings[0].text, AllOf(HasSubstr("--mass-mode"), HasSubstr("--total-mass")));
}

TEST(Mass, ALargeRatioGetsAWarning) {
  EXPECT_THAT(Bake(row_of_cubes({"A_M2", "B"}), in_chunks(4)).warnings(), testing::IsEmpty());
  EXPECT_THAT(Bake(row_of_cubes({"A_M2", "B_M900"}), in_chunks(4)).warnings(), ElementsAre("mass-ratio"));
}

}  // namespace
}  // namespace rubble
