// Instances that are scaled, mirrored, moved and carried, and settings that cannot be used.
#include "geometry/matrix.h"
#include "geometry/random.h"
#include "runtime/kit.h"

namespace rubble {
namespace {

using testing::IsEmpty;

TEST(Placing, AScaledInstanceIsLargerHeavierAndTougher) {
  const Model model(wall_of(3, 2));
  Game game(model, {.instance = placed_at({}, kUnturned, {2, 2, 2})});
  EXPECT_THAT(game.chunk(5).pose.position, is_at(5, 3, 1));
  EXPECT_FLOAT_EQ(game.chunk(5).health, 4 * kBlockHealth);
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

Vec3 times(const Vec3& a, const Vec3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }

struct Stretched : testing::TestWithParam<Vec3> {
  /// From model space, for a piece that is turned half round.
  static Vec3 in_world(const Vec3& point) { return Vec3{10, 0, 0} + times(times(point, GetParam()), {-1, 1, -1}); }

  const Vec3 scale = GetParam(), half = max(scale, -scale) * 0.5;
  const double growth = 8 * half.x * half.y * half.z;
  const Settings settings{.instance = placed_at({10, 0, 0}, kHalfTurn, scale)};
};

INSTANTIATE_TEST_SUITE_P(OrMirrored, Stretched,
                         testing::Values(Vec3{-1, 1, 1}, Vec3{2, 0.5, 3}, Vec3{1.5, 2, -0.5}, Vec3{-2, 1, -1}));

TEST_P(Stretched, BodiesHaveTheMassAndInertiaOfTheirBoxes) {
  const std::vector<Block> blocks = {{0, 0}, {0, 1}, {0, 2}, {1, 2}, {2, 2}, {2, 2, 1}, {2, 3, 1}};
  const Model model(blocks);
  Game game(model, settings);
  const Events events = game.destroy(0);
  for (const auto& [type, own] :
       {std::pair{RUBBLE_EVENT_BREAK, std::span(blocks).first(1)}, {RUBBLE_EVENT_FALL, std::span(blocks).subspan(1)}}) {
    const rubble_event event = only(events, type).at(0);
    Vec3 centre{};
    for (const Block& block : own) centre += Vec3{block.x + 0.5, block.y + 0.5, block.z + 0.5} / own.size();
    EXPECT_NEAR(event.mass.mass, own.size() * growth * kBlockMass, 1e-3);
    EXPECT_NEAR(event.mass.volume, own.size() * growth, 1e-4);
    EXPECT_THAT(event.motion.pose.position, IsAt(in_world(centre)));
    EXPECT_THAT((rubble_float3{{event.mass.centre[0], event.mass.centre[1], event.mass.centre[2]}}), IsAt(centre));

    const auto& [x, y, z, w] = event.mass.inertia_rotation;
    Random random(1);
    for (int trial = 0; trial < 10; ++trial) {
      const Vec3 axis = random.direction(), principal = to_matrix({-x, -y, -z, w}) * axis;
      const double of_a_box = (length_squared(half) - length_squared(times(half, axis))) / 3;
      double expected = 0, moment = 0;
      for (const Block& block : own) {
        const Vec3 arm = times(Vec3{block.x + 0.5, block.y + 0.5, block.z + 0.5} - centre, scale);
        expected += growth * kBlockMass * (of_a_box + length_squared(cross(arm, axis)));
      }
      for (int k = 0; k < 3; ++k) moment += event.mass.inertia[k] * principal[k] * principal[k];
      EXPECT_NEAR(moment, expected, 1e-3 * expected);
    }
  }
}

TEST_P(Stretched, QueriesGiveTheNearestSpotOfTheBox) {
  const Model model(wall_of(2, 1));
  const Game game(model, settings);
  Random random(0);
  for (uint32_t trial = 0; trial < 200; ++trial) {
    SCOPED_TRACE(trial);
    const uint32_t chunk = trial % 2;
    const Vec3 centre = in_world({chunk + 0.5, 0.5, 0.5}), offset = random.direction() * random.between(0, 2.5);
    const Vec3 inside = half - max(offset, -offset);
    const double depth = std::min({inside.x, inside.y, inside.z});
    const double distance = depth > 0 ? -depth : length(offset - min(max(offset, -half), half));
    rubble_spot spot;
    ASSERT_EQ(rubble_closest_point(game.instance, chunk, as_floats(centre + offset), &spot), RUBBLE_OK);
    ASSERT_NEAR(spot.distance, distance, 1e-4);
    ASSERT_THAT(spot.position, IsAt(centre + offset - as_vec(spot.normal) * distance));
    ASSERT_THAT(spot.position, IsAt(centre + times(as_vec(spot.local), {-1, 1, -1})));

    const Vec3 on_top = in_world({chunk + random.between(0.1, 0.9), 1, random.between(0.1, 0.9)});
    ASSERT_EQ(rubble_find_chunk(game.instance, 0, as_floats(on_top + Vec3{0, 0.25, 0}), &spot), RUBBLE_OK);
    ASSERT_EQ(spot.chunk, chunk);
    ASSERT_THAT(spot.position, IsAt(on_top));
    ASSERT_THAT(spot.normal, is_at(0, 1, 0));
  }
}

TEST_P(Stretched, BreaksWhereItIsHitAndTheChunkFliesWithTheBlow) {
  const Model model(wall_of(5, 3));
  Game blasted(model, settings), struck(model, settings);
  blasted.explode(in_world({3.5, 2.5, 0.5}), 1e9f, 0.2f);
  const Vec3 impulse = as_vec(only(struck.strike(13, {2000, 10}), RUBBLE_EVENT_BREAK).at(0).impulse);
  EXPECT_EQ(blasted.broken(), Chunks{13});
  EXPECT_EQ(struck.broken(), Chunks{13});
  EXPECT_LT(impulse.z, 0);
}

TEST_P(Stretched, JoinsWhatItTouchesAndWeighsOnIt) {
  const Kit kit;
  World world({kGround});
  // Only the far end of the beam lies on the post.
  const Vec3 end = in_world({5.5, 0, 0.5});
  Piece& post = world.create(kit.post, placed_at({end.x - 0.1, 0, end.z - 0.1}, kUnturned, {0.2, 1, 0.2}));
  const Piece& beam = world.create(kit.beam, placed_at({10, 3, 0}, kHalfTurn, scale));
  world.settle();
  ASSERT_EQ(beam.joins().size(), 1);
  EXPECT_EQ(std::pair(beam.joins()[0].chunk, beam.joins()[0].other_chunk), std::pair(5u, 2u));
  expect_within_a_hundredth(as_vec(post.bond(0, 1).force), {0, -(6 * growth + 2 * 0.04) * kBlockWeight, 0});
  post.destroy(2);
  world.settle();
  EXPECT_THAT(beam.standing, IsEmpty());
}

TEST_P(Stretched, ItsDebrisIsSavedAndLoadedInPlace) {
  const Model model(wall_of(1, 3));
  Game game(model, settings), later(model, settings);
  game.destroy(0);
  game.move(1, {7, 4, 2}, {1, 2, 3});
  EXPECT_THAT(only(later.load(game.snapshot()), RUBBLE_EVENT_FALL).at(0).motion.velocity, is_at(1, 2, 3));
  for (const uint32_t chunk : {0, 1, 2})
    EXPECT_THAT(later.chunk(chunk).pose.position, IsAt(as_vec(game.chunk(chunk).pose.position)));
}

TEST(Placing, MovesWhatStandsAndWakesWhatLiesOnIt) {
  const Model model(house_tables());
  Game game(model);
  for (const uint32_t chunk : {8, 11}) game.destroy(chunk);
  game.land(8, 4);
  game.land(11);
  game.settings.pose.rotation = kHalfTurn;
  game.place({100, 0, 0});
  EXPECT_THAT(game.chunk(0).pose.position, is_at(99.5, 0.5, -0.5));
  EXPECT_THAT(game.chunk(11).pose.position, is_at(3.5, 2.5, 0.5));
  EXPECT_EQ(game.frozen, Chunks{11});
  rubble_hit hit;
  ASSERT_EQ(rubble_point_hit(game.instance, 0, {{99.5f, 0.5f, 0.1f}}, &hit), RUBBLE_OK);
  EXPECT_EQ(hit.material, kStone);
  ASSERT_EQ(rubble_point_hit(game.instance, 0, {{100.1f, 0.5f, -0.5f}}, &hit), RUBBLE_OK);
  EXPECT_EQ(hit.material, kGlass);
}

TEST(Carrying, DebrisKeepsTheVelocityAndSpinOfWhatCarriedIt) {
  const Model model(wall_of(1, 3));
  Game game(model);
  const Vec3 origin{100, 0, 0}, velocity{30, 0, 0}, spin{0, 2, 0};
  game.place(origin, velocity, spin);
  const Events events = game.destroy(1);
  for (const auto type : {RUBBLE_EVENT_BREAK, RUBBLE_EVENT_FALL}) {
    const rubble_motion motion = only(events, type).at(0).motion;
    EXPECT_THAT(motion.velocity, IsAt(velocity + cross(spin, as_vec(motion.pose.position) - origin)));
    EXPECT_THAT(motion.spin, IsAt(spin));
  }
  game.place(origin);
  EXPECT_THAT(only(game.destroy(0), RUBBLE_EVENT_BREAK).at(0).motion.velocity, is_at(0, 0, 0));
}

TEST(Carrying, PiecesThatMoveTogetherStayJoinedAndAnchoredAndAskNothing) {
  const Kit kit;
  World world({kGround});
  Piece &lower = world.place(kit.post), &upper = world.place(kit.post, {0, 3, 0});
  world.settle();
  const size_t questions = world.questions;
  const Vec3 velocity{30, 6, 0};
  for (int step = 1; step <= 30; ++step) {
    lower.place(velocity * (step * kStep), velocity);
    upper.place(velocity * (step * kStep) + Vec3{0, 3, 0}, velocity);
    EXPECT_THAT(world.advance(), IsEmpty());
  }
  EXPECT_EQ(world.questions, questions);
  EXPECT_EQ(lower.anchors(), Chunks{0});
  lower.destroy(2);
  EXPECT_THAT(only(world.settle(), RUBBLE_EVENT_FALL).at(0).motion.velocity, IsAt(velocity));
  EXPECT_THAT(upper.standing, IsEmpty());
}

TEST(Carrying, WhatIsLeftBehindFalls) {
  const Kit kit;
  World world({kGround});
  Piece &lower = world.place(kit.post), &upper = world.place(kit.post, {0, 3, 0});
  world.settle();
  for (int step = 1; step <= 10; ++step) {
    lower.place({0.5 * step, 0, 0}, {30, 0, 0});
    world.advance();
  }
  EXPECT_TRUE(lower.is_whole());
  EXPECT_THAT(upper.standing, IsEmpty());
}

TEST(Settings, UnusableOnesOfAnInstanceAreRefusedAndChangeNothing) {
  const Model model(wall_of(2, 2));
  Game game(model, peer_settings(0));
  game.settle();
  const size_t bytes = game.world.heap.bytes;
  using Change = void (*)(rubble_settings&);
  constexpr int kOfPlacement = 7;
  const Change changes[] = {[](auto& s) { s.scale.v[1] = 0; },
                            [](auto& s) { s.scale.v[0] = -1e-5f; },
                            [](auto& s) { s.scale.v[2] = 1e5f; },
                            [](auto& s) { s.scale.v[2] = NAN; },
                            [](auto& s) { s.pose.position.v[0] = INFINITY; },
                            [](auto& s) { s.pose.rotation = {}; },
                            [](auto& s) { s.pose.rotation.v[0] = NAN; },
                            [](auto& s) { s.toughness = 0; },
                            [](auto& s) { s.sturdiness = NAN; },
                            [](auto& s) { s.sturdiness = -1; },
                            [](auto& s) { s.lifetime_scale = -1; }};
  rubble_instance* made = nullptr;
  for (const Change& change : changes) {
    SCOPED_TRACE(&change - changes);
    rubble_settings settings = rubble_default_settings();
    change(settings);
    EXPECT_EQ(rubble_create(game.world.handle, &model.bundle, &settings, &made), RUBBLE_ERROR_ARGUMENT);
    if (&change - changes >= kOfPlacement) {
      EXPECT_EQ(rubble_set_settings(game.instance, &settings), RUBBLE_ERROR_ARGUMENT);
    }
  }
  const rubble_bundle unopened{};
  const rubble_settings usable = rubble_default_settings();
  EXPECT_EQ(rubble_create(game.world.handle, &unopened, &usable, &made), RUBBLE_ERROR_ARGUMENT);
  EXPECT_EQ(rubble_create(game.world.handle, &model.bundle, &game.settings, &made), RUBBLE_ERROR_ID_TAKEN);
  for (const rubble_motion& motion :
       {rubble_motion{}, {{{{NAN, 0, 0}}, kUnturned}}, {{{}, kUnturned}, {{0, INFINITY, 0}}}})
    EXPECT_EQ(rubble_place(game.instance, &motion), RUBBLE_ERROR_ARGUMENT);
  EXPECT_THAT(game.settle(), IsEmpty());
  EXPECT_EQ(game.world.status().instances, 1);
  EXPECT_EQ(game.world.heap.bytes, bytes);
  EXPECT_THAT(game.chunk(0).pose.position, is_at(0.5, 0.5, 0.5));
}

TEST(Settings, UnusableOnesOfAWorldAreRefused) {
  using Change = void (*)(rubble_world_settings&);
  const Change changes[] = {[](auto& s) { s.peer = 1; },           [](auto& s) { s.owner = 1; },
                            [](auto& s) { s.peer_count = 0; },     [](auto& s) { s.peer_count = 257; },
                            [](auto& s) { s.gravity.v[1] = NAN; }, [](auto& s) { s.fade_seconds = -1; },
                            [](auto& s) { s.cover_volume = NAN; }, [](auto& s) { s.least_break_speed = -1; }};
  World world;
  for (const Change& change : changes) {
    rubble_world_settings settings = rubble_default_world_settings();
    change(settings);
    rubble_world* made = nullptr;
    EXPECT_EQ(rubble_create_world(&made, &settings), RUBBLE_ERROR_ARGUMENT) << &change - changes;
    EXPECT_EQ(rubble_set_world_settings(world.handle, &settings), RUBBLE_ERROR_ARGUMENT) << &change - changes;
  }
  world.settings.peer_count = 4;
  world.apply_settings();
  const Model model(wall_of(1, 1));
  world.place(model);
  world.settings.peer_count = 2;
  EXPECT_EQ(rubble_set_world_settings(world.handle, &world.settings), RUBBLE_ERROR_ARGUMENT);
}

}  // namespace
}  // namespace rubble
