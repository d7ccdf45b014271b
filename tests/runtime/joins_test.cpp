// Pieces hold each other up, and the level holds them where it touches.
#include <algorithm>

#include "geometry/random.h"
#include "runtime/kit.h"

namespace rubble {
namespace {

using testing::IsEmpty;
using testing::SizeIs;

struct Joins : testing::Test {
  /// Three posts, from the ground up.
  std::array<Piece*, 3> column() {
    const std::array posts{&world.place(kit.post), &world.place(kit.post, {0, 3, 0}),
                           &world.place(kit.post, {0, 6, 0})};
    EXPECT_THAT(world.settle(), IsEmpty());
    return posts;
  }

  Kit kit;
  World world{{kGround}};
};

TEST_F(Joins, AreTheSameInAnyOrderOfPlacingWithOrWithoutStepsBetween) {
  for (const bool has_ground : {true, false}) {
    for (const bool steps_between : {false, true}) {
      std::array order{0, 1, 2};
      do {
        SCOPED_TRACE(testing::PrintToString(std::tuple(order, has_ground, steps_between)));
        World level(has_ground ? std::vector{kGround} : std::vector<Solid>{});
        std::array<Piece*, 3> posts{};
        for (const int storey : order) {
          posts[storey] = &level.place(kit.post, {0, 3.0 * storey, 0});
          if (steps_between) level.settle();
        }
        level.settle();
        EXPECT_EQ(level.status().standing, 9);
        EXPECT_EQ(posts[0]->anchors(), Chunks{0});
        EXPECT_TRUE(posts[1]->anchors().empty() && posts[2]->anchors().empty());
        EXPECT_THAT(posts[1]->joins(), SizeIs(2));
        const rubble_join join = posts[2]->joins().at(0);
        EXPECT_EQ(std::tuple(join.other_instance, join.chunk, join.other_chunk, join.holds),
                  std::tuple(posts[1]->instance, 0, 2, 1));
        EXPECT_LT(length(as_vec(join.centre) - Vec3{0.5, 6, 0.5}), 0.05);
        EXPECT_NEAR(join.area, 1, 0.15);
        posts[0]->destroy(1);
        level.settle();
        EXPECT_EQ(level.status().standing, 1);
      } while (std::ranges::next_permutation(order).found);
    }
  }
}

TEST_F(Joins, BridgeAFewCentimetresAndNoMore) {
  for (const auto& [gap, joins] : {std::pair{-0.3, true}, {0.02, true}, {0.15, false}}) {
    World level({kGround});
    level.place(kit.post);
    const Piece& upper = level.place(kit.post, {0, 3 + gap, 0});
    level.settle();
    EXPECT_EQ(!upper.joins().empty(), joins) << gap;
    EXPECT_EQ(upper.anchors().empty(), joins) << gap;
  }
}

TEST_F(Joins, TheBaseOfAColumnOfThreePiecesBearsWhatStaticsSays) {
  const auto [base, middle, top] = column();
  expect_within_a_hundredth(as_vec(base->bond(0, 1).force), {0, -8 * kBlockWeight, 0});
  expect_within_a_hundredth(as_vec(middle->bond(0, 1).force), {0, -5 * kBlockWeight, 0});
  top->set_load(2, {0.5, 9, 0.5}, {20, -100, 0});
  world.settle();
  expect_within_a_hundredth(as_vec(base->bond(0, 1).force), {20, -8 * kBlockWeight - 100, 0});
  expect_within_a_hundredth(as_vec(base->bond(0, 1).moment), {0, 0, -20 * 8});
  top->destroy(2);
  world.settle();
  expect_within_a_hundredth(as_vec(base->bond(0, 1).force), {0, -7 * kBlockWeight, 0});
  world.remove(*top);
  world.settle();
  expect_within_a_hundredth(as_vec(base->bond(0, 1).force), {0, -5 * kBlockWeight, 0});
}

TEST_F(Joins, TheWallsOfAHouseBearAllThatIsOverThem) {
  kit.build_house(world);
  world.settle();
  Vec3 on_ground{};
  for (const Piece* wall : std::span(world.pieces).first(4))
    for (uint32_t chunk = 0; chunk < 4; ++chunk) on_ground += as_vec(wall->bond(chunk, chunk + 4).force);
  // At each corner, joins between the two walls take some of it straight to an anchor.
  EXPECT_THAT(-on_ground.y / (80 * kBlockWeight), testing::AllOf(testing::Gt(0.6), testing::Lt(1.01)));
}

TEST_F(Joins, RandomStacksStandForAMinuteAndAfterALightHit) {
  const std::array models{&kit.wall, &kit.slab, &kit.post, &kit.beam};
  size_t joins = 0;
  for (int seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    World level(seed % 3 == 0 ? std::vector<Solid>{} : std::vector{kGround});
    uint32_t chunks = 0;
    Vec3 top{};
    for (int storey = 0; storey < 8; ++storey) {
      const Model& model = *models[random.below(4)];
      const double turn = seed % 2 ? random.between(0, 3.14) : 0;
      const Vec3 scale{random.below(4) ? 1 : -1.5, random.below(4) ? 1 : 0.3, 1};
      const rubble_float4 rotation{{0, float(std::sin(turn)), 0, float(std::cos(turn))}};
      const Piece& piece = level.create(model, placed_at(top, rotation, scale));
      chunks += model.bundle.chunks.count;
      // The next one stands anywhere on this one, sunk in a little or with a small gap.
      top = as_vec(piece.chunk(random.below(model.bundle.chunks.count)).pose.position);
      top.y =
          piece.settings.pose.position.v[1] + scale.y * model.bundle.model->bounds_max[1] + random.between(-0.05, 0.02);
    }
    for (int second = 0; second < 60; ++second) level.advance(1);
    EXPECT_TRUE(level.status().is_idle);
    for (Piece* piece : level.pieces) {
      joins += piece->joins().size();
      piece->hurt(0, 1);
      piece->set_load(0, as_vec(piece->chunk(0).pose.position), {0, -1, 0});
    }
    level.settle();
    for (int second = 0; second < 60; ++second) level.advance(1);
    EXPECT_EQ(level.status().standing, chunks);
  }
  EXPECT_GT(joins, 30 * 14);
}

TEST_F(Joins, FailUnderLoadBeforeThePiecesDo) {
  const auto [base, middle, top] = column();
  float pull = 500;
  for (; world.status().bodies == 0 && pull < 1e6f; pull *= 1.1f) {
    top->set_load(2, {0.5, 9, 0.5}, {0, pull, 0});
    world.settle();
  }
  EXPECT_GT(pull, 1000);
  EXPECT_TRUE(base->is_whole());
  EXPECT_EQ(top->bodies, (std::map<uint32_t, Chunks>{{0, {0, 1, 2}}}));
  EXPECT_FALSE(top->joins().at(0).holds);
}

TEST_F(Joins, ABeamThatLosesOnePostTearsFromTheOtherUnlessItIsSturdy) {
  for (const float sturdiness : {0.1f, kNoLoads}) {
    World level({kGround});
    for (const Vec3& corner : {Vec3{0, 0, 0}, {5, 0, 0}, {0, 3, 0}}) {
      rubble_settings settings = placed_at(corner);
      settings.sturdiness = sturdiness;
      level.create(corner.y > 0 ? kit.beam : kit.post, settings);
    }
    level.pieces[1]->destroy(2);
    level.settle();
    EXPECT_EQ(level.pieces[2]->standing.contains(5), sturdiness > 1);
  }
}

TEST_F(Joins, TheUpperStoreyFallsWithTheGroundFloorAndDoesNotBurstWherePiecesOverlap) {
  kit.build_house(world, kNoLoads);
  for (Piece* wall : std::span(world.pieces).first(3)) wall->destroy_all();
  world.settle();
  EXPECT_EQ(world.status().standing, 72) << "one wall is left";
  world.pieces[3]->destroy_all();
  const Events falls = only(world.advance(), RUBBLE_EVENT_FALL);
  EXPECT_EQ(world.status().standing, 0);
  EXPECT_THAT(falls, SizeIs(6));
  for (const rubble_event& fall : falls)
    EXPECT_EQ(length(as_vec(fall.impulse)) + length(as_vec(fall.motion.velocity)), 0);

  Piece &front = *world.pieces[5], &side = *world.pieces[7];
  EXPECT_TRUE(front.ignores(0, side, 3) && side.ignores(3, front, 0));
  EXPECT_FALSE(front.ignores(2, side, 1));
  std::array<rubble_overlapped, 16> others{};
  const auto overlaps_side = [&] {
    const uint32_t count = rubble_list_overlaps(front.instance, 0, others.data(), others.size());
    return std::ranges::count(std::span(others).first(count), side.instance, &rubble_overlapped::instance);
  };
  EXPECT_EQ(overlaps_side(), 2) << "a pair in each row of the corner";
  front.move(0, {2, 4, -5});
  world.advance();
  front.move(0, {2, 4, 0.5});
  world.advance();
  EXPECT_FALSE(front.ignores(0, side, 3)) << "they have parted";
  EXPECT_EQ(overlaps_side(), 0);
}

TEST_F(Joins, AChunkLeavesItsHoleThroughThePiecesRoundIt) {
  Piece &left = world.place(kit.wall), &right = world.place(kit.wall, {4, 0, 0}),
        &far = world.place(kit.wall, {20, 0, 0});
  left.strike(3, kSmasher);
  ASSERT_EQ(left.escaping, Chunks{3});
  EXPECT_TRUE(left.ignores(3, right, 0) && right.ignores(RUBBLE_NONE, left, 3));
  EXPECT_FALSE(left.ignores(3, far, 0));
}

TEST_F(Joins, PropsDoorsAndPiecesThatOptOutHoldNothing) {
  const Model house(house_tables());
  const Piece &crate = world.place(kit.crate), &on_crate = world.place(kit.post, {0, 1, 0});
  const Piece& by_door = (world.place(house, {10, 0, 0}), world.place(kit.post, {15, 0.5, 0}));
  rubble_settings aloof = placed_at({20, 3, 0});
  aloof.joins = 0;
  Piece &base = world.place(kit.post, {20, 0, 0}), &upper = world.create(kit.post, aloof);
  base.destroy_all();
  world.settle();
  for (const Piece* piece : {&on_crate, &by_door, static_cast<const Piece*>(&upper)}) {
    EXPECT_THAT(piece->joins(), IsEmpty());
    EXPECT_EQ(piece->anchors(), Chunks{0});
  }
  EXPECT_THAT(crate.bodies, SizeIs(1));
}

TEST_F(Joins, CanBeSwitchedOffAndOn) {
  const auto [base, middle, top] = column();
  for (const int joins : {0, 1}) {
    top->settings.joins = joins;
    top->apply_settings();
    EXPECT_THAT(world.settle(), IsEmpty());
    EXPECT_THAT(top->joins(), SizeIs(joins));
    EXPECT_THAT(top->anchors(), SizeIs(1 - joins));
  }
}

TEST_F(Joins, WhatAPieceAloneHeldFallsWhenItIsMovedOrRemoved) {
  for (const bool has_ground : {true, false}) {
    for (const bool removes : {false, true}) {
      SCOPED_TRACE(testing::PrintToString(std::pair(has_ground, removes)));
      World level(has_ground ? std::vector{kGround} : std::vector<Solid>{});
      Piece &left = level.place(kit.post), &right = level.place(kit.post, {5, 0, 0});
      rubble_settings sturdy = placed_at({0, 3, 0});
      sturdy.sturdiness = kNoLoads;
      const Piece& beam = level.create(kit.beam, sturdy);
      const Piece& fence = level.place(kit.wall, {5, 0, 1});
      level.settle();
      removes ? level.remove(left) : void(left.place({50, 0, 0}));
      removes ? level.remove(right) : void(right.place({60, 0, 0}));
      level.settle();
      EXPECT_THAT(beam.standing, IsEmpty());
      EXPECT_THAT(beam.joins(), IsEmpty());
      EXPECT_TRUE(fence.is_whole()) << "it stands on its own";
    }
  }
}

TEST_F(Joins, APieceThatIsAddedOrMovedInTakesOver) {
  for (const bool adds : {false, true}) {
    World level({kGround});
    Piece &old = level.place(kit.post), &upper = level.place(kit.post, {0, 3, 0}),
          &spare = level.place(kit.post, {50, 0, 0});
    level.settle();
    level.remove(old);
    Piece& fresh = adds ? level.place(kit.post) : (spare.place({}), spare);
    EXPECT_THAT(level.settle(), IsEmpty());
    EXPECT_EQ(upper.joins().at(0).other_instance, fresh.instance);
    fresh.destroy(1);
    level.settle();
    EXPECT_THAT(upper.standing, IsEmpty());
  }
}

TEST_F(Joins, APieceThatIsMovedIntoTheAirKeepsItsBakedAnchors) {
  const auto [base, middle, top] = column();
  top->place({50, 20, 0});
  EXPECT_THAT(world.settle(), IsEmpty());
  EXPECT_EQ(top->anchors(), Chunks{0});
  EXPECT_THAT(middle->joins(), SizeIs(1));
}

TEST_F(Joins, WhatOnlyANeighbourHeldFallsWhenADamagedPieceIsMovedAway) {
  Piece& cut = world.place(kit.post);
  world.place(kit.post, {1, 0, 0});
  cut.destroy(1);
  world.settle();
  ASSERT_EQ(cut.standing, (Chunks{0, 2}));
  cut.place({50, 0, 0});
  world.settle();
  EXPECT_EQ(cut.standing, Chunks{0});
}

TEST_F(Joins, PlacingAPieceWhereItIsChangesNothing) {
  const auto [base, middle, top] = column();
  for (Piece* piece : {middle, base, top}) {
    piece->place(as_vec(piece->settings.pose.position));
    EXPECT_THAT(world.settle(), IsEmpty());
    EXPECT_THAT(top->anchors(), IsEmpty());
  }
}

TEST_F(Joins, ResettingARuinInAnyOrderBuildsItAgain) {
  column();
  std::array order{0, 1, 2};
  do {
    SCOPED_TRACE(testing::PrintToString(order));
    world.pieces[0]->destroy(1);
    world.settle();
    ASSERT_EQ(world.status().standing, 1);
    for (const int storey : order) world.pieces[storey]->reset();
    world.settle();
    EXPECT_EQ(world.status().standing, 9);
    EXPECT_THAT(world.pieces[2]->anchors(), IsEmpty());
  } while (std::ranges::next_permutation(order).found);
}

TEST_F(Joins, ResettingOnePieceLeavesWhatItHoldsAndWhatHasFallen) {
  const auto [base, middle, top] = column();
  base->hurt(1, 100);
  base->reset();
  EXPECT_THAT(world.settle(), IsEmpty());
  middle->destroy(2);
  world.settle();
  middle->reset();
  world.settle();
  EXPECT_TRUE(middle->is_whole());
  EXPECT_THAT(top->standing, IsEmpty());
}

TEST_F(Joins, UnloadingALevelSetsNothingOff) {
  kit.build_house(world);
  world.pieces[0]->hurt(0, 100);
  world.settle();
  world.all_damage();
  while (!world.pieces.empty()) {
    rubble_destroy(world.pieces.front()->instance);
    world.pieces.erase(world.pieces.begin());
    EXPECT_THAT(world.drain(), IsEmpty());
  }
  EXPECT_THAT(world.advance(), IsEmpty());
  EXPECT_THAT(world.damage(), IsEmpty());
}

TEST_F(Joins, ALevelThatNobodyHasHitHasNothingToDo) {
  kit.build_house(world);
  world.advance();
  const size_t questions = world.questions, requests = world.heap.requests;
  EXPECT_TRUE(world.status().is_idle);
  for (int step = 0; step < 100; ++step) EXPECT_THAT(world.advance(), IsEmpty());
  EXPECT_EQ(std::pair(world.questions, world.heap.requests), std::pair(questions, requests));
  EXPECT_THAT(world.damage(), IsEmpty());
}

TEST_F(Joins, ASaveDuringACollapseLoadsInAnyOrder) {
  kit.build_house(world, 0.1f);
  for (Piece* wall : std::span(world.pieces).first(3)) wall->destroy_all();
  for (int step = 0; step < 6; ++step) {
    SCOPED_TRACE(step);
    World later({kGround});
    kit.build_house(later, 0.1f);
    if (step % 3 == 0) later.settle();
    for (size_t i = 0; i < 10; ++i) {
      const size_t piece = step % 2 ? i : 9 - i;
      later.pieces[piece]->load(world.pieces[piece]->snapshot());
    }
    expect_same_state(later, world);
    later.settle();
    EXPECT_THAT(later.pieces[9]->standing, IsEmpty()) << "the collapse goes on";
    world.advance();
  }
}

TEST_F(Joins, LoadingAnEarlierSavePutsTheHouseBack) {
  kit.build_house(world);
  world.pieces[5]->destroy(1);
  world.settle();
  std::vector<Bytes> saved;
  for (const Piece* piece : world.pieces) saved.push_back(piece->snapshot());
  for (int round = 0; round < 2; ++round) {
    for (Piece* wall : std::span(world.pieces).first(4)) wall->destroy_all();
    world.settle();
    ASSERT_EQ(world.status().standing, 0);
    for (size_t piece = 0; piece < 10; ++piece) world.pieces[piece]->load(saved[piece]);
    EXPECT_THAT(world.settle(), IsEmpty());
    EXPECT_EQ(world.status().standing, 95);
  }
}

TEST_F(Joins, ThatAHolderHasGoneIsSavedAndSent) {
  World owner({kGround}, peer_settings(0).world), client({kGround}, peer_settings(1).world);
  for (World* peer : {&owner, &client}) {
    for (const double y : {3, 0}) peer->place(kit.post, {0, y, 0});
    peer->settle();
    peer->remove(*peer->pieces[1]);
    peer->settle();
  }
  EXPECT_TRUE(client.pieces[0]->is_whole()) << "the owner decides";
  const Bytes message = owner.damage();
  rubble_claim claim;
  ASSERT_EQ(rubble_preview(client.handle, message.data(), message.size(), &claim), RUBBLE_OK);
  EXPECT_GT(claim.released, 0);
  client.receive(message);
  Piece& loaded = world.place(kit.post, {0, 3, 0});
  loaded.load(owner.pieces[0]->snapshot());
  world.settle();
  for (const Piece* piece : {owner.pieces[0], client.pieces[0], &loaded}) EXPECT_THAT(piece->standing, IsEmpty());
}

TEST_F(Joins, APieceThatWasResetOverARuinStandsAlikeForALateJoinerAndInASave) {
  World owner({kGround}, peer_settings(0).world), joiner({kGround}, peer_settings(1).world);
  for (World* level : {&owner, &joiner, &world}) {
    level->place(kit.post);
    level->place(kit.beam, {0, 3, 0});
    level->settle();
  }
  Piece& beam = *owner.pieces[1];
  owner.pieces[0]->destroy_all();
  owner.settle();
  beam.reset();
  beam.destroy(3);
  owner.settle();
  ASSERT_THAT(beam.standing, SizeIs(5)) << "on its baked anchors";
  for (const size_t piece : {1, 0}) {
    joiner.receive(owner.pieces[piece]->snapshot());
    world.pieces[piece]->load(owner.pieces[piece]->snapshot());
  }
  for (World* level : {&joiner, &world}) {
    level->settle();
    expect_same_state(*level, owner);
  }
}

TEST(Ground, ADeckIsHeldAtItsEndsAndItsMiddleFallsWhenCutFree) {
  const Model deck(wall_of(10, 1));
  World world({{{-5, -5, -5}, {0.5, 0, 5}}, {{9.5, -5, -5}, {15, 0, 5}}});
  Piece& bridge = world.place(deck);
  EXPECT_THAT(world.settle(), IsEmpty());
  EXPECT_EQ(bridge.anchors(), (Chunks{0, 9}));
  for (const uint32_t chunk : {2, 7}) bridge.destroy(chunk);
  world.settle();
  EXPECT_EQ(bridge.standing, (Chunks{0, 1, 8, 9}));
}

TEST(Ground, APaneIsHeldByItsFrame) {
  const Model pane(wall_of(3, 4));
  World world({{{-1, 0, 0}, {0, 9, 1}}, {{3, 0, 0}, {4, 9, 1}}, {{0, 0, 0}, {3, 2, 1}}, {{0, 6, 0}, {3, 9, 1}}});
  Piece& window = world.place(pane, {0, 2, 0});
  world.settle();
  EXPECT_EQ(window.anchors(), (Chunks{0, 1, 2, 3, 5, 6, 8, 9, 10, 11}));
  for (const uint32_t chunk : {0, 1, 2}) window.destroy(chunk);
  world.settle();
  EXPECT_THAT(window.standing, SizeIs(9)) << "it hangs in the frame without its bottom row";
}

TEST(Ground, AHouseOnUnevenGroundIsFoundedAHandsWidthOverIt) {
  const Model wall(wall_of(6, 2));
  World world({{{-5, -5, -5}, {0.9, 0.3, 5}}, {{0.9, -5, -5}, {3.9, -0.1, 5}}, {{3.9, -5, -5}, {9, -1, 5}}});
  const Piece& house = world.place(wall);
  EXPECT_THAT(world.settle(), IsEmpty());
  EXPECT_EQ(house.anchors(), (Chunks{0, 1, 2, 3}));
}

TEST(Ground, WhatTouchesNothingKeepsTheBakedAnchorsOfItsLowestPieces) {
  const Kit kit;
  World world({kGround});
  const Piece &left = world.place(kit.post, {0, 50, 0}), &right = world.place(kit.post, {5, 50, 0}),
              &beam = world.place(kit.beam, {0, 53, 0}), &alone = world.place(kit.beam, {0, 80, 0});
  EXPECT_THAT(world.settle(), IsEmpty());
  EXPECT_TRUE(left.anchors() == Chunks{0} && right.anchors() == Chunks{0});
  EXPECT_THAT(beam.anchors(), IsEmpty());
  EXPECT_THAT(alone.anchors(), SizeIs(6));
}

TEST(Ground, PlacingAPieceAgainTellsItThatTheLevelHasChanged) {
  const Model deck(wall_of(4, 1));
  World world({{{-5, -5, -5}, {0.5, 0, 5}}, {{3.5, -5, -5}, {15, 0, 5}}});
  Piece& bridge = world.place(deck);
  world.settle();
  world.solids.pop_back();
  bridge.place({});
  world.settle();
  EXPECT_EQ(bridge.anchors(), Chunks{0});
}

}  // namespace
}  // namespace rubble
