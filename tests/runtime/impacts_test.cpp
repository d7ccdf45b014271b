// Damage follows the energy of a blow and the area that it falls on.
#include "runtime/kit.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

constexpr float kAbsorbed = kBlockHealth / 10;  // By each chunk in the striker's way.

double energy_of(const Striker& striker) { return striker.mass * striker.speed * striker.speed / 2; }

TEST(Impacts, HaveAThresholdToCrackAndOneToBreak) {
  const Model model(wall_of(3, 1));
  Game game(model);
  for (int repeat = 0; repeat < 100; ++repeat) game.strike(0, {1, kCrackImpulse - 1});
  EXPECT_THAT(game.cracked_parts, IsEmpty());
  EXPECT_EQ(game.chunk(0).health, kBlockHealth);
  game.strike(0, {1, kBreakImpulse - 1});
  EXPECT_EQ(game.cracked_parts, Chunks{0});
  EXPECT_EQ(game.intact_parts, Chunks{0}) << "whatever its energy";
  game.strike(2, {.mass = kSmasher.mass, .speed = kSmasher.speed, .is_remote = true});
  EXPECT_THAT(game.broken(), IsEmpty());
  game.strike(2, kSmasher);
  EXPECT_EQ(game.broken(), Chunks{2});
  for (int repeat = 0; repeat < 2; ++repeat) game.strike(0, kCracker);
  EXPECT_EQ(game.broken(), (Chunks{0, 2})) << "cracks add up";
}

TEST(Impacts, TakeHealthByEnergyAndNotByMomentum) {
  const Model model(wall_of(1, 1));
  for (const Striker& striker : {Striker{400, 1.5}, {200, 3}, {100, 3}, {60, 6}}) {
    Game game(model);
    game.strike(0, striker);
    EXPECT_NEAR(game.chunk(0).health, kBlockHealth - (energy_of(striker) - kAbsorbed), 1) << striker.mass;
  }
}

TEST(Impacts, OfSomethingLightTakeNoMoreThanItsImpulseCan) {
  const Model model(wall_of(1, 1));
  Game game(model);
  game.strike(0, {1, kBreakImpulse / 2});
  EXPECT_NEAR(game.chunk(0).health, kBlockHealth * 0.75, 1);
}

TEST(Impacts, ReachAsFarAsTheyCanPayNearestFirstAndNoFartherThanTheStrikerIsWide) {
  const Model model(wall_of(9, 9));
  for (const auto& [half_size, across, paid, broken] : {std::tuple{0.0f, 1, 0.9, 0},
                                                        {0.0f, 1, 1.1, 1},
                                                        {0.3f, 1, 25.0, 1},
                                                        {1.3f, 9, 5.5, 5},
                                                        {1.3f, 9, 100.0, 9},
                                                        {2.3f, 25, 9.5, 9},
                                                        {2.3f, 25, 25.5, 25}}) {
    SCOPED_TRACE(testing::Message() << half_size << ' ' << paid);
    Game game(model, with_sturdiness(kNoLoads));
    const auto joules = static_cast<float>(across * kAbsorbed + paid * kBlockHealth);
    game.strike(40, {joules / 8, 4, half_size});
    EXPECT_THAT(game.broken(), SizeIs(broken));
    EXPECT_EQ(game.world.outcomes[0].passes_through, broken == across);
    for (const uint32_t chunk : game.broken())
      EXPECT_LE(length(as_vec(game.chunk(chunk).pose.position) - Vec3{4.5, 4.5, 0.5}), std::sqrt(broken / 3.0));
  }
}

TEST(Impacts, ALongBusMakesNoLargerHoleThanItsFront) {
  const Model model(wall_of(9, 9));
  Game game(model, with_sturdiness(kNoLoads));
  rubble_contact bus = game.contact_with(40, {12000, 10, 1.3f});
  bus.other_box.half_extents.v[2] = 6;
  bus.other_box.pose.position.v[2] = 7;
  game.world.collide({bus});
  EXPECT_THAT(game.broken(), SizeIs(9));
}

TEST(Impacts, ParkingDoesNextToNothingAndSpeedDoesMore) {
  const Model model(wall_of(9, 9));
  std::vector<size_t> broken;
  for (const float km_per_hour : {4, 14, 28}) {
    Game game(model, with_sturdiness(kNoLoads));
    game.strike(40, {1200, km_per_hour / 3.6f, 1.3f});
    broken.push_back(game.broken().size());
  }
  EXPECT_THAT(broken, testing::ElementsAre(0, 8, 9));
}

TEST(Impacts, WhatPassesThroughKeepsTheEnergyThatItDidNotSpend) {
  BundleTables tables = tables_of({{0, 0}, {.x = 2, .y = 0, .part = 1, .surface = kGlass}});
  tables.chunks[1].health = 50;
  tables.chunks[1].body.mass = 0.1f;  // So that shoving it aside costs nothing.
  const Model model(tables);
  Game game(model);
  const auto outcome_of = [&](uint32_t chunk, const Striker& striker) {
    game.strike(chunk, striker);
    return game.world.outcomes.at(0);
  };
  constexpr Striker kRunner{80, 4, 0.3f};
  EXPECT_FALSE(outcome_of(0, kRunner).passes_through);
  EXPECT_FALSE(outcome_of(1, {5, 2.2f}).passes_through);
  const float health = game.chunk(1).health;
  EXPECT_TRUE(outcome_of(1, {.mass = 80, .speed = 4, .is_remote = true}).passes_through)
      << "another peer's runner does not bounce here";
  EXPECT_THAT(game.broken(), IsEmpty());
  const rubble_outcome outcome = outcome_of(1, kRunner);
  EXPECT_EQ(game.broken(), Chunks{1});
  EXPECT_TRUE(outcome.passes_through && outcome.is_other);
  const double speed = kRunner.speed - outcome.velocity_change.v[2];
  EXPECT_THAT(outcome.velocity_change, is_at(0, 0, kRunner.speed - speed));
  EXPECT_NEAR(energy_of(kRunner) - kRunner.mass * speed * speed / 2, (health + 5) / 10, 0.2)
      << "what is fragile costs a tenth";
}

TEST(Impacts, ATankDrivesThroughWhatIsBuiltOfSeveralPieces) {
  const Kit kit;
  for (const float mass : {50000.0f, INFINITY}) {
    World world({kGround});
    Piece &left = world.place(kit.wall), &right = world.place(kit.wall, {4, 0, 0});
    rubble_contact tank = left.contact_with(3, {mass, 5, 0.9f});
    tank.other_box.pose.position = {{4, 1, 1.9f}};
    world.collide({tank});
    EXPECT_EQ(left.broken(), (Chunks{3, 7}));
    EXPECT_EQ(right.broken(), (Chunks{0, 4}));
    EXPECT_TRUE(world.outcomes[0].passes_through);
    EXPECT_LT(length(as_vec(world.outcomes[0].velocity_change)), 0.05);
  }
}

TEST(Impacts, NothingPassesThroughWhatCannotBreak) {
  const Model model({{0, 0}, {1, 0, 0, 1, RUBBLE_UNBREAKABLE}});
  Game game(model);
  game.strike(0, {50000, 10, 1.3f});
  EXPECT_FALSE(game.world.outcomes[0].passes_through);
}

TEST(Impacts, OneCollisionCountsOnceHoweverOftenItIsReported) {
  const Model model(wall_of(1, 1));
  Game game(model);
  constexpr Striker kCart{100, 3};
  const rubble_contact contact = game.contact_with(0, kCart);
  for (int step = 0; step < 3; ++step) {
    game.world.collide({contact, contact});
    game.advance(kStep);
  }
  EXPECT_NEAR(game.chunk(0).health, kBlockHealth - (energy_of(kCart) - kAbsorbed), 1);
  game.advance(1);
  game.world.collide({contact});
  EXPECT_NEAR(game.chunk(0).health, kBlockHealth - 2 * (energy_of(kCart) - kAbsorbed), 1);
}

TEST(Impacts, AContactFindsItsChunkAndOneThatIsSlowOrOutOfDateDoesNothing) {
  const Model model(wall_of(3, 1));
  Game game(model);
  EXPECT_THAT(game.strike(1, {1e6f, game.world.settings.least_impact_speed * 0.9f}), IsEmpty());
  rubble_contact contact = game.contact_with(1, kSmasher);
  contact.chunk = RUBBLE_NONE;
  game.world.collide({contact});
  EXPECT_EQ(game.broken(), Chunks{1});
  contact = game.contact_with(1, kSmasher);
  game.discard(1);
  EXPECT_THAT(game.world.collide({contact}), IsEmpty());
  EXPECT_EQ(game.world.outcomes[0].passes_through, 0);
}

TEST(Impacts, AFallingSlabHarmsAnotherInstanceFromEitherSideAndOneChunkOnlySounds) {
  const Kit kit;
  const Model tower(wall_of(1, 17));
  const auto lost_under = [&](uint32_t body, float speed, int sides) {
    World world;
    Piece &floor = world.place(kit.slab), &falling = world.place(tower, {20, 0, 0});
    falling.destroy(0);
    falling.move(body, {1.5, body == 0 ? 1.5 : 9, 1.5}, {0, -speed, 0});
    const rubble_contact over{falling.instance, floor.instance, body, 5, {{1.5f, 1, 1.5f}}, {{0, 1, 0}}, 0, speed};
    const rubble_contact under{floor.instance, falling.instance, 5, body, over.point, {{0, -1, 0}}, 0, speed};
    const Events events = world.collide(sides == 0   ? std::vector{over}
                                        : sides == 1 ? std::vector{under}
                                                     : std::vector{over, under});
    EXPECT_THAT(only(events, RUBBLE_EVENT_SOUND), testing::Not(IsEmpty()));
    double lost = 0;
    for (uint32_t chunk = 0; chunk < 16; ++chunk) lost += kBlockHealth - floor.chunk(chunk).health;
    return lost;
  };
  const double gently = lost_under(1, 2.4f, 0);
  EXPECT_GT(gently, 0);
  EXPECT_LE(gently, energy_of({16 * kBlockMass, 2.4f}));
  for (const int sides : {1, 2}) EXPECT_NEAR(lost_under(1, 2.4f, sides), gently, 1) << sides;
  EXPECT_GE(lost_under(1, 10, 0), kBlockHealth);
  EXPECT_EQ(lost_under(0, 40, 0), 0);
}

TEST(Impacts, AThrownPropBreaksAPaneAndPassesThrough) {
  BundleTables glass = tables_of({{.x = 0, .y = 0, .surface = kGlass}});
  glass.chunks[0].health = 50;
  glass.chunks[0].body.mass = 0.1f;
  const Model pane(glass), box(wall_of(1, 1), true);
  World world;
  Piece &window = world.place(pane), &thrown = world.place(box, {0, 0, 5});
  thrown.move(0, {0.5, 0.5, 1.5}, {0, 0, -8});
  world.collide({{thrown.instance, window.instance, 0, 0, {{0.5f, 0.5f, 1}}, {{0, 0, 1}}, 0, 8}});
  EXPECT_EQ(window.broken(), Chunks{0});
  EXPECT_THAT(thrown.broken(), IsEmpty());
  EXPECT_TRUE(world.outcomes[0].passes_through && !world.outcomes[0].is_other);
  EXPECT_THAT(world.outcomes[0].velocity_change.v[2], testing::AllOf(testing::Gt(0), testing::Lt(1)));
}

TEST(Impacts, WakeAndPushFrozenDebrisAndWhatLiesOnIt) {
  const Model model(wall_of(3, 1));
  Game game(model);
  for (const uint32_t chunk : {1, 2}) game.destroy(chunk);
  game.land(1);
  game.land(2, 1);
  EXPECT_THAT(only(game.strike(1, {0.25f, 2}), RUBBLE_EVENT_WAKE), IsEmpty()) << "a touch";
  // Two equal masses go on at half the speed.
  EXPECT_THAT(only(game.strike(1, {kBlockMass, 10}), RUBBLE_EVENT_PUSH).at(0).impulse, is_at(0, 0, -50));
  EXPECT_THAT(game.frozen, IsEmpty());
}

TEST(Impacts, DamageShortOfABreakIsAnEvent) {
  const Model model(wall_of(2, 1, RUBBLE_BULLET));
  Game game(model);
  const rubble_event event = only(game.shoot(1, kBlockHealth / 4), RUBBLE_EVENT_DAMAGE).at(0);
  EXPECT_EQ(event.chunk, 1);
  EXPECT_NEAR(event.lost, 0.25, 1e-3);
  EXPECT_THAT(only(game.shoot(1, kBlockHealth), RUBBLE_EVENT_DAMAGE), IsEmpty());
  EXPECT_THAT(only(game.strike(0, kCracker), RUBBLE_EVENT_DAMAGE), SizeIs(1));
}

}  // namespace
}  // namespace rubble
