#include "fracture/breaking.h"

namespace rubble::shapes {
namespace {

Recipe wall_and_window() {
  Recipe recipe = recipe_for(block({}, {10, 6, 1}), 100);
  recipe.nodes.push_back({.path = "window", .id = 1, .mesh = mesh_of(block({0, 0, 1}, {1, 1, 1.01}))});
  return recipe;
}

TEST(Count, AThinWindowBreaksIntoShardsToo) {
  const Broken broken(wall_and_window());
  EXPECT_EQ(broken.chunks.size(), 100U);
  EXPECT_GE(broken.nodes[1].chunk_count, 10U);
}

TEST(Count, KeepsToEachPartsLimits) {
  Recipe recipe = wall_and_window();
  recipe.nodes[1].least_chunks = 40;
  EXPECT_EQ(Broken(recipe).nodes[0].chunk_count, 60U);
  recipe.nodes[0].most_chunks = 5;
  EXPECT_EQ(Broken(recipe).nodes[1].chunk_count, 95U);
  recipe.nodes[1].most_chunks = 50;
  EXPECT_TRUE(Broken(recipe).warned("count-missed"));
}

TEST(Count, FollowsAChunkSize) {
  for (const auto& [size, count] :
       {std::pair{Vec3{2, 2, 2}, 64}, {{4, 3, 0.01}, 48}, {{5, 0.01, 0.01}, 10}, {{0.3, 0.3, 0.3}, 1}}) {
    Recipe recipe = recipe_for(block({}, size), 250);
    recipe.nodes[0].chunk_size = 0.5;
    EXPECT_NEAR(Broken(recipe).chunks.size(), count, 0.03 * count);
  }
}

TEST(Count, EverySeparateBodyGetsAChunk) {
  const Shape shape = heap({cube(), block({2, 0, 0}, {3, 1, 1}), block({1.5, 0, 0}, {1.505, 0.005, 0.005})});
  const Broken few(recipe_for(shape, 2));
  EXPECT_EQ(few.chunks.size(), 3U);
  EXPECT_TRUE(few.warned("more-bodies-than-chunks"));
  const Broken many(recipe_for(shape, 21));
  EXPECT_EQ(many.chunks.size(), 21U);
  EXPECT_EQ(std::ranges::count_if(many.chunks, [](const Chunk& chunk) { return chunk.cosmetic; }), 1);
}

TEST(Count, ASheetTooThinToCutIsRefused) {
  Recipe recipe = recipe_for(sail(), 20);
  recipe.nodes[0].sheet_thickness = 1.5e-5;
  EXPECT_EQ(Broken(recipe).chunks.size(), 20U);
  recipe.nodes[0].sheet_thickness = 1e-9;
  EXPECT_THROW(Broken{recipe}, Error);
}

TEST(Count, TooManyChunksAreRefused) {
  Recipe recipe = recipe_for(cube(), 250);
  recipe.nodes[0].chunk_size = 0.001;
  EXPECT_THROW(Broken{recipe}, Error);
}

TEST(Sites, EachDistinctOneGivesAChunk) {
  const std::map<std::string, std::pair<std::vector<Vec3>, size_t>> cases{
      {"one", {{{0.5, 0.5, 0.5}}, 1}},
      {"collinear", {{{0.1, 0.5, 0.5}, {0.3, 0.5, 0.5}, {0.9, 0.5, 0.5}}, 3}},
      {"coplanar", {{{0.25, 0.25, 0.5}, {0.75, 0.25, 0.5}, {0.25, 0.75, 0.5}, {0.75, 0.75, 0.5}}, 4}},
      {"repeated", {{{0.2, 0.2, 0.2}, {0.2, 0.2, 0.2}, {0.8, 0.8, 0.8}}, 2}},
      {"on the surface", {cube().points, 8}},
      {"nearly repeated", {{{0.5, 0.5, 0.5}, {0.5 + 1e-7, 0.5, 0.5}}, 1}},
      {"outside", {{{-5, 0.5, 0.5}, {6, 0.5, 0.5}, {50, 0.5, 0.5}}, 2}}};
  for (const auto& [name, test] : cases) {
    Recipe recipe = recipe_for(cube(), 250);
    recipe.sites = test.first;
    const Broken broken(recipe);
    EXPECT_EQ(broken.chunks.size(), test.second) << name;
    EXPECT_NEAR(broken.volume, 1, 1e-7) << name;
  }
}

TEST(Sites, AShakenGridWithNearTwinsStillTilesTheBody) {
  for (uint64_t seed = 0; seed < rounds_or(30); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Shape shape = seed % 2 == 0 ? block({}, {3, 3, 2}) : moved(ring(1, 0.5, 12, 8), {{}, {1.5, 1.5, 1}});
    Recipe recipe = recipe_for(shape, 250);
    const double shake = std::ldexp(1.0, -8 - static_cast<int>(random.below(30)));
    for (int i = 0; i < 64; ++i) {
      const int x = i % 4, y = i / 4 % 4, z = i / 16;
      const Vec3 site = Vec3{x + 0.5, y + 0.5, z - 0.5} + random.direction() * shake;
      recipe.sites.push_back(site);
      if (random.uniform() < 0.1)
        recipe.sites.push_back(site + random.direction() * std::ldexp(1.0, -10 - static_cast<int>(random.below(12))));
    }
    EXPECT_NEAR(Broken(recipe).volume / enclosed_volume(shape.points, shape.triangles), 1, 1e-5);
  }
}

}  // namespace

}  // namespace rubble::shapes
