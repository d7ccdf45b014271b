// A world whose bundles are open only as far as their intact tier.
#include <rubble/drawing.h>

#include "runtime/files.h"
#include "runtime/game.h"

namespace rubble {
namespace {

using testing::IsEmpty;

/// The wall is 4 x 3 x 0.3 m of concrete, in 4 chunks that have chips. The building has several regions.
struct Tiers : testing::Test {
  static Bytes packed(const std::string& name) { return fixture("packed/" + name + ".rubble"); }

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

const rubble_bundle& tables_of(const Game& game) {
  rubble_status status;
  rubble_get_status(game.world.handle, game.instance, &status);
  return *status.bundle;
}

/// Game::drain would judge them by the tier that the game was made from.
std::vector<rubble_event_type> types_of_events(Game& game) {
  std::vector<rubble_event_type> types;
  for (rubble_event event; rubble_next_event(game.world.handle, &event);) types.push_back(event.type);
  return types;
}

TEST_F(Tiers, HarmDoesAsToAWholeBundleWhetherOrNotTheGameGivesTheRest) {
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
    for (const rubble_bundle* given : std::array<const rubble_bundle*, 2>{&whole.bundle, nullptr}) {
      SCOPED_TRACE(std::to_string(&call - calls) + (given ? " given" : " on demand"));
      Game late(intact, asking()), twin(whole, peer_settings(0));
      answer = given;
      requests = 0;
      EXPECT_EQ(call(late), RUBBLE_OK);
      EXPECT_EQ(call(twin), RUBBLE_OK);
      EXPECT_EQ(types_of_events(late), types_of_events(twin));
      EXPECT_EQ(late.snapshot(), twin.snapshot());
      EXPECT_EQ(requests, 1);
      EXPECT_EQ(tables_of(late).tier, given ? RUBBLE_TIER_WHOLE : RUBBLE_TIER_ON_DEMAND);
    }
  }
}

TEST_F(Tiers, OnlyTheWholeOfTheSameFileWillDoAndThenTheIntactOneMayBeClosed) {
  const Model other(packed("sheet"));
  Game wall(intact, asking());
  rubble_hit hit;
  EXPECT_EQ(rubble_point_hit(wall.instance, 0, {}, &hit), RUBBLE_ERROR_ONLY_INTACT);
  for (const Model* wrong : {&other, &std::as_const(intact)}) {
    answer = &wrong->bundle;
    Game copy(intact, asking());
    EXPECT_EQ(rubble_damage(copy.instance, 0, 0), RUBBLE_OK);
    EXPECT_EQ(tables_of(copy).tier, RUBBLE_TIER_ON_DEMAND);
  }
  answer = &whole.bundle;
  ASSERT_EQ(rubble_damage(wall.instance, 0, 0), RUBBLE_OK);
  rubble_close(&intact.bundle);
  EXPECT_EQ(rubble_point_hit(wall.instance, 0, {}, &hit), RUBBLE_OK);
  EXPECT_EQ(rubble_damage(wall.instance, 0, INFINITY), RUBBLE_OK);
  EXPECT_STREQ(rubble_check_world(wall.world.handle), nullptr);
}

uint32_t count_decoded(const rubble_bundle& bundle) {
  uint32_t count = 0;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk)
    count += row<rubble_mesh>(bundle.meshes, row<rubble_chunk>(bundle.chunks, chunk).mesh).vertices.count > 0;
  return count;
}

std::vector<uint32_t> indices_of(const Game& game) {
  std::vector<uint32_t> indices(3 * size_t{tables_of(game).triangles.count});
  std::vector<rubble_span> lists(tables_of(game).materials.count);
  EXPECT_EQ(rubble_write_indices(game.instance, indices.data(), indices.size(), lists.data(), lists.size()), RUBBLE_OK);
  indices.resize(lists.back().first + lists.back().count);
  return indices;
}

TEST_F(Tiers, ChunksAreDecodedAsTheyAreNeededAndInAnyOrder) {
  const Model house(packed("building")), shell(packed("building"), RUBBLE_TIER_INTACT);
  Game game(shell, peer_settings(0));
  ASSERT_EQ(rubble_damage(game.instance, 0, 0), RUBBLE_OK);
  const rubble_bundle& tables = tables_of(game);
  EXPECT_EQ(count_decoded(tables), 0);
  std::set<uint32_t> counts;
  for (uint32_t chunk = tables.chunks.count; chunk-- > 0;) {
    rubble_hit hit;
    EXPECT_EQ(rubble_point_hit(game.instance, chunk, {}, &hit), RUBBLE_OK);
    counts.insert(count_decoded(tables));
  }
  EXPECT_GE(counts.size(), 3);
  EXPECT_EQ(hash_of_tables(tables), hash_of_tables(house.bundle));
  const rubble_settings settings = rubble_default_settings();
  rubble_instance* copy = nullptr;
  EXPECT_EQ(rubble_create(World().handle, &tables, &settings, &copy), RUBBLE_ERROR_ARGUMENT);
}

TEST_F(Tiers, AskingForAChunksTriangleDecodesItsMesh) {
  const Model house(packed("building")), shell(packed("building"), RUBBLE_TIER_INTACT);
  Game game(shell, peer_settings(0));
  rubble_hit hit, expected;
  EXPECT_EQ(rubble_chunk_hit(&tables_of(game), 0, 0, &hit), RUBBLE_ERROR_ONLY_INTACT);
  ASSERT_EQ(rubble_damage(game.instance, 0, 0), RUBBLE_OK);
  ASSERT_EQ(rubble_chunk_hit(&tables_of(game), 0, 0, &hit), RUBBLE_OK);
  ASSERT_EQ(rubble_chunk_hit(&house.bundle, 0, 0, &expected), RUBBLE_OK);
  EXPECT_EQ(hit.material, expected.material);
  EXPECT_LT(count_decoded(tables_of(game)), house.bundle.chunks.count);
}

TEST_F(Tiers, DrawingTakesTheWholeBundleIfItHasComeAndOtherwiseDecodesWhatIsLeft) {
  const Model house(packed("building")), shell(packed("building"), RUBBLE_TIER_INTACT);
  Game twin(house, peer_settings(0));
  ASSERT_EQ(rubble_damage(twin.instance, 0, INFINITY), RUBBLE_OK);
  for (const bool has_come : {true, false}) {
    answer = nullptr;
    Game game(shell, asking());
    ASSERT_EQ(rubble_damage(game.instance, 0, INFINITY), RUBBLE_OK);
    EXPECT_LT(count_decoded(tables_of(game)), house.bundle.chunks.count);
    rubble_status before, after;
    rubble_get_status(game.world.handle, nullptr, &before);
    if (has_come) answer = &house.bundle;
    EXPECT_EQ(indices_of(game), indices_of(twin));
    rubble_get_status(game.world.handle, nullptr, &after);
    EXPECT_EQ(tables_of(game).tier, has_come ? RUBBLE_TIER_WHOLE : RUBBLE_TIER_ON_DEMAND);
    EXPECT_EQ(before.bytes - after.bytes >= house.bundle.memory_size, has_come);
  }
}

TEST_F(Tiers, EachVertexHasItsPoseThoughNoHitHasTouchedItsChunk) {
  const Model sheet(packed("sheet")), shell(packed("sheet"), RUBBLE_TIER_INTACT);
  Game game(shell, peer_settings(0));
  ASSERT_EQ(rubble_damage(game.instance, 0, 0), RUBBLE_OK);
  std::vector<uint32_t> poses(sheet.bundle.positions.count), expected = poses;
  ASSERT_EQ(rubble_write_pose_indices(&sheet.bundle, expected.data(), expected.size()), RUBBLE_OK);
  ASSERT_EQ(rubble_write_pose_indices(&tables_of(game), poses.data(), poses.size()), RUBBLE_OK);
  EXPECT_EQ(poses, expected);
}

TEST_F(Tiers, WithNoMemoryForTheRestAHitChangesNothing) {
  Settings settings = peer_settings(0);
  size_t largest = intact.bundle.whole_size;
  settings.world.allocator = {
      [](void* user, size_t size) { return size < *static_cast<size_t*>(user) ? std::malloc(size) : nullptr; },
      [](void* /*user*/, void* memory, size_t /*size*/) { std::free(memory); }, &largest};
  Game game(intact, settings);
  const Bytes before = game.snapshot();
  EXPECT_EQ(rubble_damage(game.instance, 0, INFINITY), RUBBLE_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(game.snapshot(), before);
  largest = SIZE_MAX;
  EXPECT_EQ(rubble_damage(game.instance, 0, INFINITY), RUBBLE_OK);
  EXPECT_NE(game.snapshot(), before);
}

}  // namespace
}  // namespace rubble
