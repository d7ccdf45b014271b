#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;

/// Chunk 0 stands, and 1 to 3 are loose.
struct Rest : testing::Test {
  Rest() {
    for (const uint32_t chunk : {1, 2, 3}) game.destroy(chunk);
  }

  Events touch(const std::vector<rubble_contact>& contacts) { return game.world.collide(contacts); }

  /// Of body 1, with the standing chunk 0 or a thing of the game's.
  rubble_contact contact_at(const Vec3& point, const Vec3& normal, bool is_on_chunk = false) const {
    return {game.instance, is_on_chunk ? game.instance : nullptr, 1, 0, as_floats(point), as_floats(normal)};
  }

  rubble_contact floor_at(float x, float z, float depth = 0) const {
    rubble_contact contact = contact_at({x, 0, z}, {0, 1, 0});
    contact.depth = depth;
    return contact;
  }

  Model model{wall_of(4, 1)};
  Game game{model};
};

TEST_F(Rest, DebrisFreezesAtOnceAndIsLiftedOutOfTheFloor) {
  game.move(1, {0, 0.4, 0}, {0, -9, 0});
  const Events events = touch({floor_at(-0.5, -0.5, 0.1f), floor_at(0.5, 0.5, 0.1f)});
  EXPECT_THAT(only(events, RUBBLE_EVENT_FREEZE).at(0).motion.pose.position, is_at(0, 0.5, 0));
}

TEST_F(Rest, OnePointIsEnoughForAFaceThatLandsFlat) {
  rubble_contact corner = floor_at(0.5, 0.5);
  for (const uint32_t body : {1, 2}) {
    game.move(body, {0, 0.5, 0});
    corner.chunk = body;
    touch({corner});
  }
  EXPECT_EQ(game.frozen, (Chunks{1, 2}));
}

TEST_F(Rest, DebrisThatHasNotLandedDoesNotFreeze) {
  const rubble_motion tilted{{{{0, 0.59f, 0}}, {{0, 0, -0.1f, 0.995f}}}};
  rubble_move(game.instance, 1, &tilted);
  EXPECT_THAT(touch({floor_at(0.39, 0.5), floor_at(0.39, -0.5)}), IsEmpty()) << "toppling";
  game.move(1, {0, 0.5, 0});
  EXPECT_THAT(touch({floor_at(0, 0, -0.05f)}), IsEmpty()) << "above the floor";
  EXPECT_THAT(game.land(1, 2), IsEmpty()) << "on moving debris";
  game.advance(5);
  EXPECT_THAT(touch({contact_at({0.5, 0.5, 0}, {-1, 0, 0}, true), contact_at({0, 1, 0}, {0, -1, 0}, true)}), IsEmpty())
      << "against a wall and a ceiling";
  for (const Vec3& velocity : {Vec3{3, 0, 0}, Vec3{0, 1, 0}}) {
    game.move(1, Vec3{0, 0.5, 0} + velocity * 0.1, velocity);
    EXPECT_THAT(game.land(1), IsEmpty()) << "sliding or rising";
  }
}

TEST_F(Rest, DebrisWedgedBetweenSlopesFreezesOnceStill) {
  const std::vector<rubble_contact> slopes = {contact_at({-0.5, 0, 0}, {0.9, 0.436, 0}, true),
                                              contact_at({0.5, 0, 0}, {-0.9, 0.436, 0})};
  game.move(1, {0, 0.5, 0});
  EXPECT_THAT(touch(slopes), IsEmpty());
  game.advance(0.6f);
  touch(slopes);
  EXPECT_EQ(game.frozen, Chunks{1});
}

TEST_F(Rest, AStackWakesWhenWhatItRestsOnGoes) {
  game.land(3, 0);
  game.land(1, 3);
  game.land(2);
  EXPECT_EQ(game.frozen, (Chunks{1, 2, 3}));
  EXPECT_EQ(only(game.destroy(0), RUBBLE_EVENT_WAKE).at(0).mass.mass, kBlockMass);
  EXPECT_EQ(game.frozen, Chunks{2});

  game.land(1, 2);
  game.shoot(2, 0);
  EXPECT_THAT(game.frozen, IsEmpty());

  game.land(3, RUBBLE_NONE, 77);
  game.land(1, 3);
  rubble_wake(game.world.handle, 3);
  EXPECT_THAT(game.drain(), IsEmpty());
  rubble_wake(game.world.handle, 77);
  game.drain();
  EXPECT_THAT(game.frozen, IsEmpty());

  game.land(3);
  game.land(1, 3);
  game.discard(3);
  EXPECT_THAT(game.frozen, IsEmpty());
}

TEST_F(Rest, DebrisDoesNotFreezeOnAThingThatMoves) {
  rubble_contact on_a_truck = game.floor_under(1);
  on_a_truck.other_mass = 5000;
  EXPECT_THAT(touch({on_a_truck}), IsEmpty());
}

TEST_F(Rest, EitherChunkOfAContactMayComeFirst) {
  rubble_contact from_below = contact_at(as_vec(game.floor_under(1).point), {0, -1, 0}, true);
  std::swap(from_below.chunk, from_below.other_chunk);
  touch({from_below});
  EXPECT_EQ(game.frozen, Chunks{1});
}

TEST(RestAcrossInstances, DebrisWakesWhateverTakesAwayWhatIsUnderIt) {
  const Model model(wall_of(2, 1));
  const std::map<std::string, std::function<void(Piece&)>> changes{
      {"break", [](Piece& under) { under.destroy(0); }},
      {"move",
       [](Piece& under) {
         under.place({50, 0, 0});
       }},
      {"remove", [](Piece& under) { under.world.remove(under); }}};
  for (const auto& [name, change] : changes) {
    World world;
    Piece &source = world.place(model, {10, 0, 0}), &under = world.place(model),
          &third = world.place(model, {20, 0, 0});
    source.destroy_all();
    third.destroy(0);
    source.move(0, {0.5, 1.5, 0.5});
    source.land_on(0, under, 0);
    third.move(0, {0.5, 2.5, 0.5});
    third.land_on(0, source, 0);
    source.land(1);
    under.destroy(1);
    world.advance();
    ASSERT_EQ(source.frozen, (Chunks{0, 1})) << "another chunk of what it lies on does not matter";
    ASSERT_EQ(third.frozen, Chunks{0});
    change(under);
    world.advance();
    EXPECT_EQ(source.frozen, Chunks{1}) << name;
    EXPECT_THAT(third.frozen, IsEmpty()) << name;
  }
}

TEST(RestAcrossInstances, DebrisOnOtherDebrisWakesWhenThatIsDiscardedOrReset) {
  const Model model(wall_of(1, 1));
  for (const bool resets : {false, true}) {
    World world;
    Piece &under = world.place(model), &over = world.place(model, {10, 0, 0});
    for (Piece* piece : world.pieces) piece->destroy(0);
    under.move(0, {5, 0.5, 0});
    over.move(0, {5, 1.5, 0});
    EXPECT_THAT(over.land_on(0, under, 0), IsEmpty()) << "what is under it still moves";
    under.land(0);
    over.land_on(0, under, 0);
    ASSERT_EQ(over.frozen, Chunks{0});
    resets ? under.reset() : under.discard(0);
    world.advance();
    EXPECT_THAT(over.frozen, IsEmpty());
  }
}

TEST(Overlaps, AreIgnoredUntilTheChunksPart) {
  const Model model(house_tables());
  Game game(model);
  game.destroy(1);
  EXPECT_FALSE(game.ignores(1, game, 2));
  EXPECT_FALSE(game.ignores(1, game, RUBBLE_NONE));
  double z = 0.5;
  const auto slide = [&](double by) {
    const size_t parted = only(game.move(1, {1.5, 0.5, z += by}), RUBBLE_EVENT_PARTED).size();
    return parted + only(game.advance(0.01f), RUBBLE_EVENT_PARTED).size();
  };
  for (int step = 0; step < 10; ++step) {
    EXPECT_EQ(slide(0.01), 0);
    EXPECT_TRUE(game.ignores(step % 2, game, 1 - step % 2));
  }
  for (int step = 0; step < 10; ++step) game.advance(0.01f);
  slide(0.01);
  EXPECT_TRUE(game.ignores(0, game, 1)) << "it only slept";
  std::array<rubble_overlapped, 2> others{};
  ASSERT_EQ(rubble_list_overlaps(game.instance, 1, others.data(), 2), 1);
  EXPECT_EQ(std::pair(others[0].instance, others[0].body), std::pair(game.instance, RUBBLE_STANDING));
  EXPECT_EQ(slide(3), 1);
  EXPECT_FALSE(game.ignores(0, game, 1));
  EXPECT_EQ(rubble_list_overlaps(game.instance, 1, others.data(), 2), 0);
  game.destroy(9);
  EXPECT_TRUE(game.ignores(9, game, RUBBLE_NONE)) << "the window that it overlaps is intact";
}

}  // namespace
}  // namespace rubble
