#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

TEST(Queries, FindsTheChunkUnderAHitOnAPlacedInstance) {
  const Model model(wall_of(6, 5));
  const Game game(model, {.instance = placed_at({100, 0, 0}, kHalfTurn)});
  Random random(0);
  for (int trial = 0; trial < 200; ++trial) {
    const double x = random.between(0, 6), y = random.between(0, 5), z = trial % 2 ? 1 : random.between(0, 1);
    rubble_spot spot;
    ASSERT_EQ(rubble_find_chunk(game.instance, 0, as_floats({100 - x, y, -z}), &spot), RUBBLE_OK);
    EXPECT_EQ(spot.chunk, int(x) + 6 * int(y)) << trial;
    if (z == 1) {
      EXPECT_THAT(spot.normal, is_at(0, 0, -1));
      EXPECT_THAT(spot.local, is_at(x - int(x) - 0.5, y - int(y) - 0.5, 0.5));
    }
  }
}

TEST(Queries, ASpotFollowsItsChunk) {
  const Model model(wall_of(2, 1));
  Game game(model);
  rubble_spot decal, later;
  ASSERT_EQ(rubble_find_chunk(game.instance, RUBBLE_NONE, {{1.25, 0.75, 1}}, &decal), RUBBLE_OK);
  game.destroy(1);
  game.move(1, {10, 20, 30});
  const Vec3 moved = as_vec(game.chunk(decal.chunk).pose.position) + as_vec(decal.local);
  ASSERT_EQ(rubble_find_chunk(game.instance, RUBBLE_NONE, as_floats(moved), &later), RUBBLE_OK);
  EXPECT_EQ(later.chunk, 1);
  EXPECT_THAT(later.position, is_at(9.75, 20.25, 30.5));
}

TEST(Queries, ClosestPointsOnBoxesAndHullsAreThoseOfTheCube) {
  const Model model(wall_of(2, 1));
  const Game game(model);
  Random random(0);
  for (uint32_t trial = 0; trial < 400; ++trial) {
    const uint32_t chunk = trial % 2;
    const Vec3 centre{chunk + 0.5, 0.5, 0.5}, half{0.5, 0.5, 0.5}, offset = random.direction() * random.between(0, 1.5);
    const double depth = 0.5 - std::max({std::abs(offset.x), std::abs(offset.y), std::abs(offset.z)});
    const double distance = depth > 0 ? -depth : length(offset - min(max(offset, -half), half));
    rubble_spot spot;
    ASSERT_EQ(rubble_closest_point(game.instance, chunk, as_floats(centre + offset), &spot), RUBBLE_OK);
    EXPECT_NEAR(spot.distance, distance, 1e-5) << trial;
    EXPECT_THAT(spot.position, IsAt(centre + offset - as_vec(spot.normal) * distance)) << trial;
    EXPECT_NEAR(std::max({std::abs(spot.local.v[0]), std::abs(spot.local.v[1]), std::abs(spot.local.v[2])}), 0.5, 1e-5);
  }
}

}  // namespace
}  // namespace rubble
