#include "fracture/breaking.h"
#include "geometry/disjoint_sets.h"
#include "geometry/surface_samples.h"

namespace rubble::shapes {
namespace {

Recipe hollow_recipe(const Shape& shape, double thickness, uint32_t chunks, uint64_t seed = 0,
                     Pattern pattern = Pattern::uniform) {
  Recipe recipe = recipe_for(shape, chunks, seed, pattern);
  recipe.nodes[0].hollow = {thickness};
  return recipe;
}

bool is_filled(const Broken& broken, const Vec3& point) {
  return std::ranges::any_of(broken.chunks, [&](const Chunk& chunk) {
    return bounds_of(chunk.mesh.positions).contains(point) &&
           winding_number(chunk.mesh.positions, chunk.mesh.triangles, point) > 0.5;
  });
}

TEST(Hollow, ATurnedBlockKeepsItsSkinAndGetsSixFlatWalls) {
  for (uint64_t seed = 0; seed < rounds_or(6); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mat3 turn = seed == 0 ? Mat3{} : random_turn(random);
    const Broken broken(hollow_recipe(moved(block({0, 0, 0}, {4, 3, 2}), {turn}), 0.2, 40, seed));
    EXPECT_EQ(broken.chunks.size(), 40U);
    EXPECT_NEAR(broken.volume, 4 * 3 * 2 - 3.6 * 2.6 * 1.6, 1e-6);
    EXPECT_NEAR(broken.area(FaceRole::outer), 2 * (4 * 3 + 3 * 2 + 4 * 2), 1e-6);
    EXPECT_NEAR(broken.area(FaceRole::lining), 2 * (3.6 * 2.6 + 2.6 * 1.6 + 3.6 * 1.6), 1e-6);
  }
}

TEST(Hollow, WorksWithEveryPatternAndWithRoughness) {
  for (const Pattern pattern :
       {Pattern::uniform, Pattern::impact, Pattern::glass, Pattern::wood, Pattern::brick, Pattern::shards}) {
    for (const double roughness : {0.0, 0.02}) {
      SCOPED_TRACE(testing::Message() << static_cast<int>(pattern) << " " << roughness);
      Recipe recipe = hollow_recipe(block({0, 0, 0}, {4, 3, 2}), 0.2, 24, 1, pattern);
      recipe.nodes[0].roughness = roughness;
      const Broken broken(recipe);
      EXPECT_EQ(broken.chunks.size(), pattern == Pattern::shards ? 12U : 24U);
      EXPECT_NEAR(broken.volume, 4 * 3 * 2 - 3.6 * 2.6 * 1.6, 1e-4);
    }
  }
}

TEST(Hollow, TrimAndSunkenBeamsLeaveTheInnerFaceFlat) {
  std::vector<Shape> shells{block({0, 0, 0}, {4, 3, 4})};
  for (int i = 0; i < 7; ++i) shells.push_back(block({0.3 + 0.5 * i, 0.5, -0.1}, {0.45 + 0.5 * i, 2.5, 0.6}));
  shells.push_back(block({-0.2, 2, 1.9}, {4.2, 2.2, 2.1}));
  const Broken broken(hollow_recipe(heap(shells), 0.2, 50));
  broken.for_each_triangle(FaceRole::lining, [](const Mesh& mesh, const Triangle& triangle) {
    const Vec3 middle = centroid(corners_of(triangle, mesh.positions));
    EXPECT_NEAR(std::min({middle.x, middle.y, middle.z, 4 - middle.x, 3 - middle.y, 4 - middle.z}), 0.2, 1e-6);
  });
  EXPECT_FALSE(is_filled(broken, {2, 2.1, 2}));
}

TEST(Hollow, BlocksThatCrossOrAbutShareOneInsideEvenAsSeparateParts) {
  for (const double start : {2.0, 3.0}) {
    const Shape hall = block({0, 0, 0}, {3, 3, 3}), wing = block({start, 0, 0}, {7, 2, 2});
    Recipe two_parts = hollow_recipe(hall, 0.15, 60);
    two_parts.nodes.push_back(hollow_recipe(wing, 0.15, 60).nodes[0]);
    for (const Recipe& recipe : {hollow_recipe(heap({hall, wing}), 0.15, 60), two_parts}) {
      const Broken broken(recipe);
      EXPECT_EQ(broken.chunks.size(), 60U);
      for (int step = 2; step < 68; ++step) EXPECT_FALSE(is_filled(broken, {0.1 * step + 0.01, 1, 1})) << step;
      EXPECT_TRUE(is_filled(broken, {2.93, 2.5, 1}));
    }
  }
}

TEST(Hollow, AHeapOfCrossingBlocksHasNoPinhole) {
  constexpr double kThickness = 0.1;
  for (uint64_t seed = 0; seed < rounds_or(3); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    std::vector<Shape> blocks;
    blocks.reserve(12);
    for (int i = 0; i < 12; ++i)
      blocks.push_back(moved(block({-1, -0.7, -0.6}, {1, 0.7, 0.6}), {random_turn(random), random.direction() * 0.6}));
    const Shape all = heap(blocks);
    const Broken broken(hollow_recipe(all, kThickness, 30, seed));
    EXPECT_FALSE(is_filled(broken, {0, 0, 0}));
    sample_surface(all.points, all.triangles, 1.5, random, [&](const Vec3& point, const Vec3& normal) {
      const Vec3 behind = point - normal * (kThickness / 2);
      if (winding_number(all.points, all.triangles, point + normal * 0.01) < 0.5 &&
          winding_number(all.points, all.triangles, behind) > 0.5) {
        EXPECT_TRUE(is_filled(broken, behind));
      }
    });
  }
}

TEST(Hollow, RoundASealedPocketNothingIsLeftHanging) {
  const Shape shape = heap({block({0, 0, 0}, {6, 6, 6}), inside_out(block({2.8, 2.8, 2.8}, {3.2, 3.2, 3.2}))});
  const Broken broken(hollow_recipe(shape, 0.2, 30));
  EXPECT_LT(broken.volume, 6 * 6 * 6 - 0.97 * 5.6 * 5.6 * 5.6);
  DisjointSets islands(broken.chunks.size());
  for (const Bond& bond : broken.bonds) islands.join(bond.chunks[0], bond.chunks[1]);
  std::vector<uint32_t> island_of;
  EXPECT_EQ(islands.label(island_of), 1U);
}

TEST(Hollow, WhatIsTooThinStaysSolid) {
  const Broken broken(hollow_recipe(block({0, 0, 0}, {4, 3, 0.42}), 0.2, 20));
  EXPECT_NEAR(broken.volume, 4 * 3 * 0.42, 1e-9);
  ASSERT_EQ(broken.diagnostics.notes.size(), 1U);
  EXPECT_EQ(broken.diagnostics.notes[0].code, "no-core");
}

TEST(Hollow, RefusesAWallThatRoundingWouldLose) { EXPECT_THROW(Broken(hollow_recipe(cube(), 1e-6, 5)), Error); }

TEST(Neighbours, EveryCapNamesTheBondedChunkThatCoversIt) {
  const Broken broken(hollow_recipe(cube(), 0.1, 30));
  std::map<std::array<uint32_t, 2>, double> areas;
  for (uint32_t i = 0; i < broken.chunks.size(); ++i) {
    const Chunk& chunk = broken.chunks[i];
    for (const Submesh& submesh : chunk.mesh.submeshes) {
      for (const Triangle& triangle : std::span(chunk.mesh.triangles).subspan(submesh.first, submesh.count)) {
        const uint32_t other = chunk.neighbour_of_vertex[triangle[0]];
        ASSERT_EQ(other != kNone, submesh.role == FaceRole::cut);
        if (other != kNone) areas[{i, other}] += length(area_vector(corners_of(triangle, chunk.mesh.positions)));
      }
    }
  }
  EXPECT_EQ(areas.size(), 2 * broken.bonds.size());
  for (const Bond& bond : broken.bonds) {
    EXPECT_NEAR(areas[bond.chunks], bond.area, 1e-7);
    EXPECT_NEAR((areas[{bond.chunks[1], bond.chunks[0]}]), bond.area, 1e-7);
  }
}

}  // namespace
}  // namespace rubble::shapes
