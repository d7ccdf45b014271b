// What an instance with options does with hits and with its debris.
#include <algorithm>
#include <thread>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

std::vector<Block> solid_of(int width, int height, int depth) {
  std::vector<Block> blocks;
  blocks.reserve(width * height * depth);
  for (int cell = 0; cell < width * height * depth; ++cell)
    blocks.push_back({cell % width, cell / width % height, cell / (width * height)});
  return blocks;
}

Events strike(Game& game, uint32_t chunk, const Vec3& impulse, float radius = 0) {
  const rubble_impact impact{chunk, RUBBLE_CAUSE_STRUCK, game.chunk(chunk).pose.position, as_floats(impulse), radius};
  EXPECT_EQ(rubble_strike(game.instance, &impact, nullptr), RUBBLE_OK);
  return game.drain();
}

/// Tells of a fall at this speed, and then of a dead stop.
void stop_dead(Game& game, uint32_t body, const Vec3& position, double speed) {
  for (const double rise : {-speed, -speed, 0.0, 0.0}) game.move(body, position, {0, rise, 0});
}

TEST(Holes, AChunkPassesThroughWhatStandsUntilItIsClear) {
  const Model model(wall_of(5, 5));
  Game game(model);
  const rubble_event broke = only(strike(game, 12, {0, 0, -kBreakImpulse}), RUBBLE_EVENT_BREAK).at(0);
  EXPECT_EQ(game.escaping, Chunks{12});
  EXPECT_TRUE(rubble_skips_contact(game.instance, 7, 12));
  EXPECT_FALSE(rubble_skips_contact(game.instance, 7, 8));
  EXPECT_THAT(game.land(12, 7), IsEmpty()) << "it does not freeze in its hole";
  float seconds = 0;
  for (; !game.escaping.empty() && seconds < 1; seconds += 0.001f) game.advance(0.001f);
  const Vec3 moved = as_vec(broke.impulse) / kBlockMass * seconds - Vec3{0, 9.81 * seconds * seconds / 2, 0};
  EXPECT_LT(moved.z, -0.95);
  EXPECT_NEAR(moved.y, 0, 0.4);
  EXPECT_FALSE(rubble_skips_contact(game.instance, 7, 12));
}

TEST(Holes, AChunkOfAThickBlockComesBackOutAndABuriedOneStays) {
  const Model model(solid_of(17, 17, 17));
  Game game(model);
  EXPECT_LT(only(strike(game, 8 + 8 * 17, {0, 0, kBreakImpulse}), RUBBLE_EVENT_BREAK).at(0).impulse.v[2], 0);
  strike(game, 8 + 8 * 17 + 8 * 289, {0, 0, kBreakImpulse});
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
        for (uint32_t pair = 0; pair < 256; ++pair) count += rubble_skips_contact(game.instance, pair / 16, pair % 16);
      });
  }
  EXPECT_THAT(skipped, testing::Each(4));
  EXPECT_EQ(game.snapshot(), before);
  for (const auto& [z, skips] : {std::pair{1.0, true}, {3.0, false}, {0.5, false}}) {
    game.move(1, {1.5, 0.5, z});
    game.advance(0.01f);
    EXPECT_EQ(rubble_skips_contact(game.instance, 0, 1), skips) << z;
  }
}

TEST(Strikes, ReachAsFarAsTheyAreHard) {
  const Model model(wall_of(9, 9));
  for (const auto& [hardness, radius, broken] :
       {std::tuple{0.9, 0.0f, 0}, {1.0, 0.0f, 1}, {5.5, 0.0f, 5}, {1.0, 0.8f, 9}, {25.0, 0.0f, 25}}) {
    Game game(model.bundle);
    strike(game, 40, {0, 0, -hardness * kBreakImpulse}, radius);
    EXPECT_THAT(game.broken(), SizeIs(broken));
    for (const uint32_t chunk : game.broken())
      EXPECT_LE(length(as_vec(game.chunk(chunk).pose.position) - Vec3{4.5, 4.5, 0.5}), std::sqrt(broken / 3.0));
  }
}

TEST(Strikes, WakeAndPushFrozenDebrisAndWhatLiesOnIt) {
  const Model model(wall_of(3, 1));
  Game game(model), plain(model.bundle);
  for (Game* each : {&game, &plain}) {
    for (const uint32_t chunk : {1, 2}) each->destroy(chunk);
    each->land(1);
    each->land(2, 1);
    EXPECT_THAT(only(each->collide(1, 0.5f), RUBBLE_EVENT_WAKE), IsEmpty()) << "a touch";
  }
  EXPECT_THAT(only(game.collide(1, 50), RUBBLE_EVENT_PUSH).at(0).impulse, is_at(0, 0, -50));
  EXPECT_THAT(game.frozen, IsEmpty());
  plain.collide(1, 50);
  EXPECT_THAT(plain.frozen, SizeIs(2));
}

TEST(Strikes, DamageShortOfABreakIsAnEvent) {
  const Model model(wall_of(2, 1, RUBBLE_BULLET));
  Game game(model);
  const rubble_event event = only(game.shoot(1, kBlockHealth / 4), RUBBLE_EVENT_DAMAGE).at(0);
  EXPECT_EQ(event.chunk, 1);
  EXPECT_NEAR(event.volume, 0.25, 1e-3);
  EXPECT_THAT(only(game.shoot(1, kBlockHealth), RUBBLE_EVENT_DAMAGE), IsEmpty());
  EXPECT_THAT(only(Game(model.bundle).shoot(1, 1), RUBBLE_EVENT_DAMAGE), IsEmpty());
}

TEST(Blasts, AWallShieldsAPaneOfAnyInstanceUnlessItBreaks) {
  const Model wall(wall_of(3, 3)), pane({{.x = 0, .y = 0, .surface = kGlass}});
  for (const auto& [x, force, breaks] :
       {std::tuple{1.0f, kBlastForce * 0.9f, false}, {1.0f, kBlastForce * 2, true}, {8.0f, kBlastForce * 0.9f, true}}) {
    rubble_settings behind = rubble_default_settings();
    behind.pose.position = {{x, 0, -2}};
    Game shield(wall), window(pane, behind);
    const std::array instances{window.instance, shield.instance};
    const rubble_blast blast{{{1.5f, 0.6f, 3}}, force, 50};
    ASSERT_EQ(rubble_detonate(instances.data(), 2, &blast), RUBBLE_OK);
    EXPECT_EQ(window.chunk(0).broken, breaks) << x << ' ' << force;
    for (uint32_t chunk = 0; chunk < 9; ++chunk)
      EXPECT_LT(shield.chunk(chunk).health, kBlockHealth) << "it does not shield its own face";
  }
}

TEST(Blasts, MakeAFewBreakSoundsOfEachMaterial) {
  std::vector<Block> blocks = wall_of(25, 10);
  blocks.back().surface = kGlass;
  const Model model(blocks);
  Game game(model);
  std::multiset<std::string> clips;
  for (const rubble_event& event : only(game.explode({12, 5, 0}, 1e9f, 100), RUBBLE_EVENT_BREAK)) {
    EXPECT_EQ(event.volume > 0, event.clip[0] != 0);
    clips.insert(event.clip);
  }
  EXPECT_EQ(clips.count("stone/break"), 3);
  EXPECT_EQ(clips.count("glass/break"), 1);
  EXPECT_EQ(clips.count(""), 246);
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

TEST(Landings, AnIslandLeftStandingOnRubbleCrumblesAndAFlatOneFreezes) {
  for (const bool is_tall : {true, false}) {
    const Model model(is_tall ? wall_of(4, 13) : solid_of(4, 2, 8));
    Game game(model);
    for (uint32_t chunk = 0; chunk < model.bundle.chunks.count; ++chunk)
      if (row<rubble_chunk>(model.bundle.chunks, chunk).flags & RUBBLE_ANCHORED) game.destroy(chunk);
    const size_t bodies = game.bodies.size();
    for (int step = 0; step < 5 && game.bodies.size() == bodies; ++step) {
      game.advance(0.1f);
      game.move(4, {2, 0.5, 4});
    }
    EXPECT_EQ(game.bodies.size() > bodies, is_tall);
    if (is_tall) continue;
    const rubble_contact floor{{{2, 0, 4}}, {{0, 1, 0}}, 0, RUBBLE_NONE};
    rubble_touch(game.instance, 4, &floor, 1);
    EXPECT_THAT(only(game.drain(), RUBBLE_EVENT_FREEZE), SizeIs(1));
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
  Game game(model);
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

TEST(Debris, TheBudgetDropsTheSmallestAndOldestOfAllInstances) {
  Model model(house_tables());
  Game old(model), fresh(model);
  model.options.scale = 0.1f;
  Game small(model);
  const std::array instances{fresh.instance, old.instance, small.instance};
  for (Game* game : {&old, &fresh, &small})
    for (const uint32_t chunk : {8, 11, 4}) game->destroy(chunk);
  old.advance(10);
  const auto debris_after_limit = [&](uint32_t most) {
    EXPECT_EQ(rubble_limit_debris(instances.data(), 3, most), RUBBLE_OK);
    for (Game* game : {&old, &fresh, &small}) game->drain();
    return std::array{fresh.bodies.size() - 1, old.bodies.size() - 1, small.bodies.size() - 1};  // Each has its door.
  };
  EXPECT_THAT(debris_after_limit(9), testing::ElementsAre(3, 3, 3));
  EXPECT_THAT(debris_after_limit(7), testing::ElementsAre(3, 3, 1));
  EXPECT_THAT(debris_after_limit(4), testing::ElementsAre(3, 1, 0));
  EXPECT_THAT(debris_after_limit(0), testing::ElementsAre(0, 0, 0));
}

TEST(Placing, AScaledInstanceIsLargerHeavierAndTougher) {
  Model model(wall_of(3, 2));
  model.options.scale = 2;
  Game game(model);
  EXPECT_THAT(game.chunk(5).pose.position, is_at(5, 3, 1));
  EXPECT_EQ(game.chunk(5).health, 4 * kBlockHealth);
  rubble_spot spot;
  ASSERT_EQ(rubble_find_chunk(game.instance, RUBBLE_NONE, {{5, 3, 5}}, &spot), RUBBLE_OK);
  EXPECT_EQ(spot.chunk, 5);
  EXPECT_NEAR(spot.distance, 3, 1e-4);
  EXPECT_THAT(spot.local, is_at(0, 0, 1));
  const rubble_event event = only(game.explode({7, 3, 1}, 1e9f, 1.2f), RUBBLE_EVENT_BREAK).at(0);
  EXPECT_EQ(game.broken(), Chunks{5});
  EXPECT_EQ(event.mass.mass, 8 * kBlockMass);
  EXPECT_FLOAT_EQ(event.mass.inertia[0], 32 * kBlockMass / 6);
}

TEST(Placing, MovesWhatStandsAndWakesWhatLiesOnIt) {
  const Model model(house_tables());
  Game game(model);
  for (const uint32_t chunk : {8, 11}) game.destroy(chunk);
  game.land(8, 4);
  game.land(11);
  const rubble_pose turned{{{100, 0, 0}}, {{0, 1, 0, 0}}};
  ASSERT_EQ(rubble_place(game.instance, &turned), RUBBLE_OK);
  game.drain();
  EXPECT_THAT(game.chunk(0).pose.position, is_at(99.5, 0.5, -0.5));
  EXPECT_THAT(game.chunk(11).pose.position, is_at(3.5, 2.5, 0.5));
  EXPECT_EQ(game.frozen, Chunks{11});
  rubble_hit hit;
  ASSERT_EQ(rubble_point_hit(game.instance, 0, {{99.5f, 0.5f, 0.1f}}, &hit), RUBBLE_OK);
  EXPECT_EQ(hit.material, kStone);
  ASSERT_EQ(rubble_point_hit(game.instance, 0, {{100.1f, 0.5f, -0.5f}}, &hit), RUBBLE_OK);
  EXPECT_EQ(hit.material, kGlass);
}

}  // namespace
}  // namespace rubble
