// How debris leaves its hole, lands, fades and keeps within a budget.
#include <algorithm>
#include <thread>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

/// Tells of a fall at this speed, and then of a dead stop.
void stop_dead(Game& game, uint32_t body, const Vec3& position, double speed) {
  for (const double rise : {-speed, -speed, 0.0, 0.0}) game.move(body, position, {0, rise, 0});
}

TEST(Holes, AChunkPassesThroughWhatStandsUntilItIsClear) {
  const Model model(wall_of(5, 5));
  Game game(model);
  const rubble_event broke = only(game.strike(12, kSmasher), RUBBLE_EVENT_BREAK).at(0);
  EXPECT_EQ(game.escaping, Chunks{12});
  EXPECT_TRUE(game.ignores(7, game, 12));
  EXPECT_FALSE(game.ignores(7, game, 8));
  EXPECT_THAT(game.land(12, 7), IsEmpty()) << "it does not freeze in its hole";
  float seconds = 0;
  for (; !game.escaping.empty() && seconds < 1; seconds += 0.001f) game.advance(0.001f);
  const Vec3 moved = as_vec(broke.impulse) / kBlockMass * seconds - Vec3{0, 9.81 * seconds * seconds / 2, 0};
  EXPECT_LT(moved.z, -0.95);
  EXPECT_NEAR(moved.y, 0, 0.4);
  EXPECT_FALSE(game.ignores(7, game, 12));
}

TEST(Holes, AChunkOfAThickBlockComesBackOutAndABuriedOneStays) {
  const Model model(solid_of(17, 17, 17));
  Game game(model);
  const Striker from_the_front{kSmasher.mass, kSmasher.speed, 0, {0, 0, 1}};
  EXPECT_LT(only(game.strike(8 + 8 * 17, from_the_front), RUBBLE_EVENT_BREAK).at(0).impulse.v[2], 0);
  game.strike(8 + 8 * 17 + 8 * 289, from_the_front);
  EXPECT_THAT(game.broken(), SizeIs(2));
  EXPECT_THAT(game.escaping, SizeIs(1));
}

TEST(Holes, OverlapsAreSkippedUntilTheyPartAndThreadsMayAsk) {
  const Model model(house_tables());
  Game game(model);
  game.destroy(1);
  const Bytes before = game.snapshot();
  std::array<int, 4> skipped{};
  {
    std::vector<std::jthread> workers;
    workers.reserve(skipped.size());
    for (int& count : skipped)
      workers.emplace_back([&game, &count] {
        for (uint32_t pair = 0; pair < 256; ++pair) count += game.ignores(pair / 16, game, pair % 16);
      });
  }
  EXPECT_THAT(skipped, testing::Each(4));
  EXPECT_EQ(game.snapshot(), before);
  for (const auto& [z, skips] : {std::pair{1.0, true}, {3.0, false}, {0.5, false}}) {
    game.move(1, {1.5, 0.5, z});
    game.advance(0.01f);
    EXPECT_EQ(game.ignores(0, game, 1), skips) << z;
  }
}

TEST(Landings, BreakAnIslandMoreTheHarderItIsStopped) {
  const Model model(wall_of(4, 13));
  size_t bodies_before = 0;
  for (const double speed : {2, 6, 15}) {
    Game game(model);
    for (const uint32_t chunk : {0, 1, 2, 3}) game.destroy(chunk);
    stop_dead(game, 4, {2, 6, 0.5}, speed);
    EXPECT_GT(game.bodies.size(), bodies_before);
    EXPECT_EQ(game.bodies.size() == 5, speed == 2);
    bodies_before = game.bodies.size();
    EXPECT_LT(*game.broken().rbegin(), 16) << "chunks break off only where it hit";
    EXPECT_EQ(game.broken().size() > 4, speed > 2);
  }
}

TEST(Landings, AStopByScriptBreaksNothing) {
  const Model model(wall_of(4, 13));
  Game game(model);
  for (const uint32_t chunk : {0, 1, 2, 3}) game.destroy(chunk);
  for (const float rise : {-15, -15, 0, 0}) {
    const rubble_motion driven{{{{2, 6, 0.5}}, kUnturned}, {{0, rise, 0}}, {}, 1};
    ASSERT_EQ(rubble_move(game.instance, 4, &driven), RUBBLE_OK);
    EXPECT_THAT(game.drain(), IsEmpty());
  }
}

TEST(Landings, AnIslandLeftStandingOnRubbleCrumblesAndAFlatOneFreezes) {
  for (const bool is_tall : {true, false}) {
    const Model model(is_tall ? wall_of(4, 13) : solid_of(4, 2, 8));
    Game game(model);
    for (uint32_t chunk = 0; chunk < model.bundle.chunks.count; ++chunk)
      if (row<rubble_chunk>(model.bundle.chunks, chunk).flags & RUBBLE_ANCHORED) game.destroy(chunk);
    const size_t bodies = game.bodies.size();
    for (int step = 0; step < 5 && game.bodies.size() == bodies; ++step) {
      game.advance(0.1f);
      for (const rubble_event& slab : only(game.move(4, {2, 0.5, 4}), RUBBLE_EVENT_FALL))
        EXPECT_LT(length(as_vec(slab.motion.velocity)), 1) << "it sinks, and does not burst";
    }
    EXPECT_EQ(game.bodies.size() > bodies, is_tall);
    if (is_tall) continue;
    rubble_contact floor = game.floor_under(4);
    floor.point = {{2, 0, 4}};
    EXPECT_THAT(only(game.world.collide({floor}), RUBBLE_EVENT_FREEZE), SizeIs(1));
  }
}

TEST(Debris, ThatOnlyJittersFreezes) {
  const Model model(wall_of(1, 1));
  Game game(model);
  game.destroy(0);
  for (int step = 0; step < 14; ++step) {
    EXPECT_TRUE(step > 10 || game.frozen.empty());
    game.move(0, {0.01 * (step % 2), 0.5, 0}, {2, 1, 0});
    game.land(0);
    game.advance(0.1f);
  }
  EXPECT_EQ(game.frozen, Chunks{0});
}

TEST(Debris, LifetimesEndForIslandsAndTheirSplintersAndFrozenDebris) {
  BundleTables tables = tables_of(wall_of(1, 5));
  for (rubble_chunk& chunk : tables.chunks) chunk.hints.lifetime = 10;
  tables.chunks[4].hints.lifetime = 0;
  const Model model(tables);
  Settings no_cover;
  no_cover.world.cover_volume = 100;
  no_cover.world.fade_seconds = 0;
  Game game(model, no_cover);
  game.destroy(0);
  game.land(0);
  game.advance(9);
  game.destroy(3);
  EXPECT_THAT(game.bodies, SizeIs(4));
  game.advance(1.1f);
  EXPECT_THAT(game.bodies, testing::ElementsAre(testing::Key(4)));
  game.land(4);
  EXPECT_TRUE(game.status().is_idle);
}

BundleTables lasting(float seconds, BundleTables tables) {
  for (rubble_chunk& chunk : tables.chunks) chunk.hints.lifetime = seconds;
  return tables;
}

TEST(Debris, CoverStaysAndSmallDebrisFadesBeforeItGoes) {
  const Model model(lasting(10, tables_of(wall_of(2, 1))));
  World world;
  Piece &large = world.place(model), &small = world.create(model, placed_at({10, 0, 0}, kUnturned, {0.2, 0.2, 0.2}));
  EXPECT_EQ(only(large.destroy(0), RUBBLE_EVENT_BREAK).at(0).body_flags, RUBBLE_BODY_COVER);
  EXPECT_EQ(only(small.destroy(0), RUBBLE_EVENT_BREAK).at(0).body_flags, 0);
  for (Piece* piece : world.pieces) piece->land(0);
  float now = 0, promised = 0;
  for (; !small.bodies.empty() && now < 20; now += 0.05f) {
    for (const rubble_event& fade : only(world.advance(0.05f), RUBBLE_EVENT_FADE)) {
      EXPECT_NEAR(fade.seconds, world.settings.fade_seconds, 0.06);
      promised = now + fade.seconds;
    }
  }
  EXPECT_GT(world.settings.fade_seconds, 0.2);
  EXPECT_NEAR(now, promised, 0.16);
  EXPECT_NEAR(now, 10, world.settings.fade_seconds + 0.16);
  EXPECT_THAT(world.advance(1e5f), IsEmpty());
  EXPECT_EQ(large.frozen, Chunks{0});
  EXPECT_TRUE(world.status().is_idle);
}

TEST(Debris, LifetimesCanBeScaledOrEndless) {
  const Model model(lasting(10, tables_of(wall_of(1, 1))));
  for (const auto& [scale, lasts] : {std::pair{0.5f, false}, {2.0f, true}, {0.0f, true}}) {
    Settings settings{.instance = placed_at({}, kUnturned, {0.2, 0.2, 0.2})};
    settings.instance.lifetime_scale = scale;
    Game game(model, settings);
    game.destroy(0);
    for (int second = 0; second < 15; ++second) game.advance(1);
    EXPECT_EQ(game.bodies.contains(0), lasts) << scale;
  }
}

TEST(Debris, WhatIsLeftOfAPropStaysAProp) {
  const Model table(lasting(10, tables_of(wall_of(9, 1), true)));
  Settings settings{.instance = placed_at({}, kUnturned, {0.1, 0.1, 0.1})};
  settings.world.most_debris = 1;
  Game game(table, settings);
  const Events islands = only(game.destroy(2), RUBBLE_EVENT_FALL);
  ASSERT_THAT(islands, SizeIs(2));
  for (const rubble_event& island : islands) EXPECT_EQ(island.body_flags, island.body == 3 ? RUBBLE_BODY_PROP : 0);
  for (int second = 0; second < 30; ++second) {
    game.move(3, {0.6, 0.05, 0.05});
    game.land(3);
    game.advance(1);
  }
  EXPECT_EQ(game.bodies, (std::map<uint32_t, Chunks>{{3, {3, 4, 5, 6, 7, 8}}}));
  EXPECT_THAT(game.frozen, IsEmpty());
  EXPECT_EQ(game.status().debris, 0);
}

void limit_debris(World& world, uint32_t most) {
  world.settings.most_debris = most;
  world.apply_settings();
  world.advance();
  EXPECT_LE(world.status().debris, most);
}

TEST(Budget, DropsTheSmallestAndOldestOfAllInstances) {
  const Model model(house_tables());
  World world;
  world.settings.fade_seconds = 0;
  world.apply_settings();
  Piece &fresh = world.place(model), &old = world.place(model, {10, 0, 0}),
        &small = world.create(model, placed_at({20, 0, 0}, kUnturned, {0.1, 0.1, 0.1}));
  for (Piece* piece : {&old, &fresh, &small}) {
    for (const uint32_t chunk : {8, 11, 4}) {
      piece->destroy(chunk);
      piece->land(chunk);
    }
    if (piece == &old) world.advance(10);
  }
  const auto debris_after_limit = [&](uint32_t most) {
    limit_debris(world, most);
    return std::array{fresh.bodies.size() - 1, old.bodies.size() - 1, small.bodies.size() - 1};  // Each has its door.
  };
  EXPECT_THAT(debris_after_limit(9), testing::ElementsAre(3, 3, 3));
  EXPECT_THAT(debris_after_limit(7), testing::ElementsAre(3, 3, 1));
  EXPECT_THAT(debris_after_limit(4), testing::ElementsAre(3, 1, 0));
  EXPECT_THAT(debris_after_limit(0), testing::ElementsAre(0, 0, 0));
}

TEST(Budget, TakesWhatLiesStillFirstAndLetsItFade) {
  const Model model(wall_of(2, 1));
  World world;
  Piece &lying = world.create(model, placed_at({}, kUnturned, {0.3, 0.3, 0.3})),
        &flying = world.create(model, placed_at({10, 0, 0}, kUnturned, {0.2, 0.2, 0.2}));
  flying.destroy_all();
  world.advance(0.5f);
  lying.destroy_all();
  for (const uint32_t body : {0, 1}) {
    lying.land(body);
    flying.move(body, {10, 5.0 + body, 0}, {5, 0, 0});
  }
  limit_debris(world, 2);
  EXPECT_EQ(lying.fading, (Chunks{0, 1})) << "though they are larger and newer";
  EXPECT_THAT(world.advance(), IsEmpty()) << "what is fading does not count";
  world.advance(world.settings.fade_seconds);
  EXPECT_THAT(lying.bodies, IsEmpty());
  EXPECT_THAT(flying.bodies, SizeIs(2));
}

TEST(Budget, TakesSmallDebrisBeforeCover) {
  const Model model(wall_of(1, 1));
  World world;
  Piece &cover = world.place(model), &small = world.create(model, placed_at({10, 0, 0}, kUnturned, {0.3, 0.3, 0.3}));
  for (Piece* piece : {&cover, &small}) {
    piece->destroy(0);
    piece->land(0);
    if (piece == &cover) world.advance(600);
  }
  limit_debris(world, 1);
  EXPECT_EQ(small.fading, Chunks{0});
  EXPECT_THAT(cover.fading, IsEmpty());
}

}  // namespace
}  // namespace rubble
