#include "geometry/matrix.h"
#include "geometry/random.h"
#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

Chunks plain_flood(const rubble_bundle& bundle, Chunks reached, const Chunks& broken) {
  for (size_t before = 0; before != reached.size();) {
    before = reached.size();
    for (uint32_t index = 0; index < bundle.bonds.count; ++index) {
      const auto& [a, b] = row<rubble_bond>(bundle.bonds, index).chunks;
      if (reached.contains(a) != reached.contains(b) && !broken.contains(a) && !broken.contains(b))
        reached.insert({a, b});
    }
  }
  return reached;
}

std::vector<Block> random_heap(Random& random) {
  std::vector<Block> blocks{{0, 0}};
  const double density = random.between(0.55, 1);
  for (int cell = 1; cell < 80; ++cell) {
    if (random.uniform() > density) continue;
    const uint32_t group = random.below(10) == 0 ? random.below(3) : RUBBLE_NONE;
    blocks.push_back({cell % 5, cell / 10, cell / 5 % 2, blocks.back().part + (random.below(8) == 0), 0, group});
  }
  return blocks;
}

TEST(Support, EqualsAPlainFloodFill) {
  for (int seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Model model(random_heap(random));
    const uint32_t count = model.bundle.chunks.count;
    Game game(model, with_sturdiness(kNoLoads));
    game.destroy(0);
    for (int round = 0; round < 12; ++round) {
      for (uint32_t hits = random.below(4); hits > 0; --hits) rubble_damage(game.instance, random.below(count), 1e6f);
      if (round % 4 == 3) game.explode({random.between(0, 5), random.between(0, 8), 1}, 3 * kBlastForce, 1.5);
      game.drain();

      const Chunks broken = game.broken();
      Chunks anchors;
      for (uint32_t chunk = 0; chunk < count; ++chunk)
        if (row<rubble_chunk>(model.bundle.chunks, chunk).flags & RUBBLE_ANCHORED && !broken.contains(chunk))
          anchors.insert(chunk);
      ASSERT_EQ(game.standing, plain_flood(model.bundle, anchors, broken));
      for (const auto& [body, chunks] : game.bodies) ASSERT_EQ(chunks, plain_flood(model.bundle, {body}, broken));
    }
  }
}

TEST(Support, AnIslandHasTheCombinedMassProperties) {
  const std::vector<Block> blocks = {{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 2, 1}, {2, 3, 1}};
  const Model model(blocks);
  Game game(model);
  const rubble_body mass = only(game.destroy(0), RUBBLE_EVENT_FALL).at(0).mass;
  const Vec3 centre{7 / 6.0 + 0.5, 2.5, 2 / 6.0 + 0.5};
  EXPECT_EQ(mass.mass, 6 * kBlockMass);
  EXPECT_EQ(mass.volume, 6);
  EXPECT_LT(length(Vec3{mass.centre[0], mass.centre[1], mass.centre[2]} - centre), 1e-6);

  const auto& [x, y, z, w] = mass.inertia_rotation;
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const Vec3 axis = random.direction(), principal = to_matrix({-x, -y, -z, w}) * axis;
    double expected = 0, moment = 0;
    for (const Block& block : std::span(blocks).subspan(1)) {
      const Vec3 arm = Vec3{block.x + 0.5, block.y + 0.5, block.z + 0.5} - centre;
      expected += kBlockMass * (1 / 6.0 + length_squared(cross(arm, axis)));
    }
    for (int k = 0; k < 3; ++k) moment += mass.inertia[k] * principal[k] * principal[k];
    EXPECT_NEAR(moment, expected, 1e-4 * expected);
  }
}

TEST(Support, AnIslandBreaksFurtherWhereItIsAndItsChunksKeepItsMotion) {
  const Model model(wall_of(1, 4));
  Game game(model);
  game.destroy(0);
  constexpr float kHalfRoot = 0.70710678f;  // A quarter turn about z lays the column along -x.
  const rubble_motion motion{{{{20, 5, 0}}, {{0, 0, kHalfRoot, kHalfRoot}}}, {{0, -3, 0}}, {{0, 0, 1}}};
  ASSERT_EQ(rubble_move(game.instance, 1, &motion), RUBBLE_OK);
  game.explode({0.5, 2.5, 0.5}, 1e6f, 1);
  EXPECT_EQ(game.broken(), Chunks{0});

  const Events events = game.explode({20, 5, 0}, kBlastForce, 0.4f);
  EXPECT_EQ(game.bodies, (std::map<uint32_t, Chunks>{{0, {0}}, {1, {1}}, {2, {2}}, {3, {3}}}));
  for (const rubble_event& event : only(events, RUBBLE_EVENT_FALL)) {
    EXPECT_THAT(event.motion.pose.position, is_at(event.body == 1 ? 21 : 19, 5, 0));
    EXPECT_THAT(event.motion.velocity, is_at(0, event.body == 1 ? -2 : -4, 0));
  }
}

TEST(Support, APropIsOneBodyUntilItBreaks) {
  const Model model({{0, 0}, {1, 0}, {5, 0, 0, 1}}, true);
  Game game(model);
  EXPECT_EQ(game.bodies, (std::map<uint32_t, Chunks>{{0, {0, 1, 2}}}));
  game.move(0, {0.5, 0.5, 0.5});
  game.advance(1);
  game.land(0);
  EXPECT_THAT(game.frozen, IsEmpty());
  game.destroy(1);
  EXPECT_THAT(game.bodies, SizeIs(3));
}

TEST(Support, ADoorIsLooseFromTheStartAndWhatFloatsWaitsForABreak) {
  const Model model({{0, 0}, {0, 1}, {9, 9}, {1, 0, 0, 1, RUBBLE_MOVABLE}, {1, 1, 0, 2, RUBBLE_MOVABLE}});
  Game game(model);
  EXPECT_EQ(game.standing, (Chunks{0, 1, 2}));
  EXPECT_EQ(game.bodies, (std::map<uint32_t, Chunks>{{3, {3, 4}}}));
  game.destroy(1);
  EXPECT_EQ(game.standing, Chunks{0});
  EXPECT_EQ(game.intact_parts, (Chunks{1, 2}));
}

TEST(Support, AResetRespawnsTheObject) {
  const Model model(house_tables());
  Game game(model);
  const Game fresh(model);
  game.strike(0, kCracker);
  game.explode({4, 1, 1}, 1e5f, 2);
  game.reset();
  EXPECT_EQ(game.standing, fresh.standing);
  EXPECT_EQ(game.bodies, fresh.bodies);
  EXPECT_THAT(game.cracked_parts, IsEmpty());
  EXPECT_EQ(game.chunk(0).health, kBlockHealth);
}

}  // namespace
}  // namespace rubble
