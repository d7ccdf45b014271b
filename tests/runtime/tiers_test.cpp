// A world whose bundles are open only as far as their intact tier.
#include <rubble/drawing.h>

#include <fstream>

#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;

/// The wall is 4 x 3 x 0.3 m of concrete, in 4 chunks that have chips.
struct Tiers : testing::Test {
  static Bytes packed(const std::string& name) {
    std::ifstream file(RUBBLE_SOURCE_DIR "/tests/fixtures/packed/" + name + ".rubble", std::ios::binary);
    return {std::istreambuf_iterator<char>(file), {}};
  }

  Settings asking(uint32_t peer = 0) {
    Settings settings = peer_settings(peer);
    settings.world.level.user = this;
    settings.world.level.open_whole = [](void* user, const rubble_instance* /*instance*/) {
      ++static_cast<Tiers*>(user)->requests;
      return static_cast<Tiers*>(user)->answer;
    };
    return settings;
  }

  Model whole{packed("wall")}, intact{packed("wall"), RUBBLE_TIER_INTACT};
  const rubble_bundle* answer = nullptr;
  int requests = 0;
};

TEST_F(Tiers, TheIntactOneIsEnoughToPlaceJoinDrawAndSave) {
  ASSERT_EQ(intact.bundle.chips.count, 0);
  Game lower(intact, asking());
  const Piece& upper = lower.world.place(intact, {0, 3, 0});
  lower.settle();
  EXPECT_THAT(upper.joins(), testing::Not(IsEmpty()));
  rubble_spot spot;
  ASSERT_EQ(rubble_find_chunk(lower.instance, RUBBLE_NONE, {{0, 0.4f, 0.15f}}, &spot), RUBBLE_OK);
  EXPECT_EQ(spot.chunk, 0);
  lower.strike(0, {1, 1});
  lower.explode({0, 50, 0}, 1e6f, 5);
  lower.load(lower.snapshot());
  lower.receive(Game(whole, peer_settings(1)).correction());
  std::vector<rubble_matrix> poses(pose_count(intact.bundle));
  EXPECT_EQ(rubble_write_poses(lower.instance, poses.data(), poses.size()), RUBBLE_OK);
  EXPECT_EQ(requests, 0);
}

/// Game::drain would judge them by the tier that the game was made from.
std::vector<rubble_event_type> types_of_events(Game& game) {
  std::vector<rubble_event_type> types;
  for (rubble_event event; rubble_next_event(game.world.handle, &event);) types.push_back(event.type);
  return types;
}

TEST_F(Tiers, HarmChangesNothingUntilTheGameGivesTheRestAndThenDoesAsToAWholeBundle) {
  Game remote(whole, peer_settings(1));
  remote.explode({0, 0.6, 0.3}, 1e5f, 2);
  ASSERT_THAT(remote.lost_chips(), testing::Not(IsEmpty()));
  const Bytes message = remote.damage(), saved = remote.snapshot();
  const rubble_bullet bullet{RUBBLE_NONE, {{0, 0.4f, 0.15f}}, {{0, 0, -8}}, 5000};
  const rubble_blast blast{{{0, 1.5f, 0.3f}}, 1e5f, 2};
  const std::function<rubble_result(Game&)> calls[] = {
      [&](Game& game) { return rubble_shoot(game.instance, &bullet); },
      [&](Game& game) { return rubble_explode(game.world.handle, &blast); },
      [&](Game& game) { return rubble_damage(game.instance, 0, 1e6f); },
      [&](Game& game) { return rubble_receive(game.world.handle, message.data(), message.size(), 0); },
      [&](Game& game) { return rubble_load(game.instance, saved.data(), saved.size()); },
      [&](Game& game) {
        const rubble_contact contact = game.contact_with(0, {2000, 12});
        return rubble_collide(game.world.handle, &contact, 1, nullptr);
      }};
  for (const auto& call : calls) {
    SCOPED_TRACE(&call - calls);
    Game late(intact, asking()), twin(whole, peer_settings(0));
    const Bytes before = late.snapshot();
    answer = nullptr;
    EXPECT_EQ(call(late), RUBBLE_ERROR_ONLY_INTACT);
    EXPECT_THAT(late.drain(), IsEmpty());
    EXPECT_EQ(late.snapshot(), before);
    answer = &whole.bundle;
    requests = 0;
    EXPECT_EQ(call(late), RUBBLE_OK);
    EXPECT_EQ(call(twin), RUBBLE_OK);
    EXPECT_EQ(types_of_events(late), types_of_events(twin));
    EXPECT_EQ(late.snapshot(), twin.snapshot());
    EXPECT_EQ(requests, 1);
  }
}

TEST_F(Tiers, OnlyTheWholeOfTheSameFileWillDoAndThenTheIntactOneMayBeClosed) {
  const Model other(packed("sheet"));
  World world({}, asking().world);
  const rubble_settings settings = rubble_default_settings();
  rubble_instance* wall = nullptr;
  ASSERT_EQ(rubble_create(world.handle, &intact.bundle, &settings, &wall), RUBBLE_OK);
  rubble_hit hit;
  EXPECT_EQ(rubble_point_hit(wall, 0, {}, &hit), RUBBLE_ERROR_ONLY_INTACT);
  for (const Model* wrong : {&other, &std::as_const(intact)}) {
    answer = &wrong->bundle;
    EXPECT_EQ(rubble_damage(wall, 0, 0), RUBBLE_ERROR_ONLY_INTACT);
  }
  answer = &whole.bundle;
  ASSERT_EQ(rubble_damage(wall, 0, 0), RUBBLE_OK);
  rubble_close(&intact.bundle);
  EXPECT_EQ(rubble_point_hit(wall, 0, {}, &hit), RUBBLE_OK);
  EXPECT_EQ(rubble_damage(wall, 0, INFINITY), RUBBLE_OK);
  EXPECT_STREQ(rubble_check_world(world.handle), nullptr);
}

}  // namespace
}  // namespace rubble
