// Files written by each version keep their meaning.
#include "runtime/files.h"

namespace rubble {
namespace {

using testing::ElementsAre;

struct Version1 : testing::Test {
  void expect_final_health() const {
    EXPECT_EQ(game.broken(), (Chunks{4, 5, 6, 7, 12, 13, 15}));
    EXPECT_EQ(game.cracked_parts, Chunks{0});
    EXPECT_NEAR(game.chunk(0).health, 750, 0.1);
    EXPECT_NEAR(game.chunk(14).health, 900, 0.1);
  }

  Model model{fixture("v1/house.rubble")};
  const rubble_bundle& b = model.bundle;
  Game game{model, peer_settings(2)};
};

TEST_F(Version1, EveryTableReadsAsItDid) {
  EXPECT_STREQ(rubble_text(&b, b.model->name), "house");
  const rubble_part& door = row<rubble_part>(b.parts, 2);
  EXPECT_THAT((std::array{door.id, door.parent, door.flags, door.chunks.first, door.collider}),
              ElementsAre(1002, 0, RUBBLE_BULLET | RUBBLE_MOVABLE, 14, 1));
  EXPECT_EQ(row<rubble_tag>(b.tags, door.tags.first).value, 10);
  const rubble_chunk& pane = row<rubble_chunk>(b.chunks, 13);
  EXPECT_THAT((std::array{pane.health, pane.body.mass, pane.body.centre[0], pane.hints.sleep_spin}),
              ElementsAre(1000, 10, 2.5f, 0.1f));
  EXPECT_THAT(row<rubble_mesh>(b.meshes, 0).bounds_max, ElementsAre(0.5f, 0.5f, 0.5f));
  EXPECT_EQ(row<rubble_range>(b.ranges, 1).count, 8);
  EXPECT_EQ(row<rubble_collider>(b.colliders, 1).faces.count, 12);
  EXPECT_THAT(row<rubble_hull_face>(b.hull_faces, 11).corners, ElementsAre(3, 7, 5));
  EXPECT_STREQ(rubble_text(&b, row<rubble_material>(b.materials, 1).gltf), "{}");
  EXPECT_EQ(row<rubble_texture>(b.textures, 0).wrap_t, 10497);
  EXPECT_EQ(row<rubble_image>(b.images, 0).bytes.count, 3);
  EXPECT_EQ(row<rubble_surface>(b.surfaces, 0).blast_force, 4000);
  EXPECT_EQ(row<rubble_sound>(b.sounds, 1).loud_force, 6060);
  EXPECT_THAT(row<rubble_bond>(b.bonds, 1).chunks, ElementsAre(0, 4));
  EXPECT_THAT(row<rubble_overlap>(b.overlaps, 1).chunks, ElementsAre(9, 12));
  EXPECT_THAT(row<rubble_float2>(b.uvs[0], 7).v, ElementsAre(0.25f, 0.5f));
  EXPECT_THAT(row<rubble_float4>(b.tangents, 7).v, ElementsAre(1, 0, 0, 1));
  EXPECT_THAT(row<rubble_float4>(b.colours[0], 7).v, ElementsAre(1, 1, 1, 1));
}

TEST_F(Version1, TheSameLayoutHasTheSameHash) {
  EXPECT_EQ(Model(house_tables()).bundle.model->layout_hash, b.model->layout_hash);
}

TEST_F(Version1, ABakedBundleOpensAndBreaks) {
  const Model baked(fixture("v1/building.rubble"));
  const rubble_bundle& building = baked.bundle;
  EXPECT_EQ(building.chunks.count, 16);
  EXPECT_STREQ(rubble_text(&building, row<rubble_part>(building.parts, 0).path), "House/Walls");
  Game house(baked);
  EXPECT_EQ(house.standing.size(), 16);
  house.explode({0, 1, 0}, 1e6f, 20);
  EXPECT_EQ(house.broken().size(), 16);
}

TEST_F(Version1, TheRuinOfAStoredBundleStays) {
  const Model baked(fixture("v1/building.rubble"));
  Game house(baked);
  Chunks cover;
  for (const rubble_event& event : only(house.destroy_all(), RUBBLE_EVENT_BREAK)) {
    EXPECT_GT(row<rubble_chunk>(baked.bundle.chunks, event.chunk).hints.lifetime, 0);
    if (event.mass.volume >= house.world.settings.cover_volume) cover.insert(event.body);
  }
  for (int minute = 0; minute < 10; ++minute) house.advance(60);
  EXPECT_GT(cover.size(), 8);
  EXPECT_EQ(house.bodies.size(), cover.size());
  for (const uint32_t body : cover) EXPECT_TRUE(house.bodies.contains(body));
}

TEST_F(Version1, Damage) {
  const Events events = game.receive(fixture("v1/damage.message"), 0.1f);
  EXPECT_EQ(game.broken(), (Chunks{12, 13}));
  EXPECT_THAT(only(events, RUBBLE_EVENT_PUSH).at(0).impulse, is_at(0, 0, -8));
  game.advance(0.2f);
  EXPECT_EQ(game.cracked_parts, Chunks{0});
  EXPECT_FALSE(game.chunk(15).broken);
  game.move(14, {10, 1, 0});
  EXPECT_TRUE(game.chunk(15).broken);
}

TEST_F(Version1, Correction) {
  game.receive(fixture("v1/correction.message"));
  game.advance(1);
  expect_final_health();
}

TEST_F(Version1, Snapshot) {
  const Bytes saved = fixture("v1/snapshot.message");
  game.load(saved);
  expect_final_health();
  EXPECT_EQ(game.chunk(5).body, RUBBLE_NONE);
  EXPECT_THAT(game.chunk(8).pose.position, is_at(5.5, 1, 2));
}

struct Version2 : testing::Test {
  void expect_final_state() const {
    EXPECT_EQ(game.broken(), (Chunks{4, 12, 13}));
    EXPECT_EQ(game.bodies, (std::map<uint32_t, Chunks>{{4, {4}}, {11, {11}}, {12, {12}}, {14, {14, 15}}}));
    EXPECT_FALSE(game.bond(7, 11).holds);
    EXPECT_NEAR(game.chunk(0).health, 750, 0.1);
    EXPECT_THAT(game.chunk(11).pose.position, is_at(6, 0.5, 2));
  }

  Model model{house_with_added_sections()};
  Game game{model, peer_settings(2)};
};

TEST_F(Version2, TheAddedSectionsReadAsTheyDid) {
  const Bytes bytes = fixture("v2/house.rubble");
  const OpenedBundle b(bytes);
  EXPECT_EQ(row<uint32_t>(rubble_get_section(&b, RUBBLE_SECTION_CHUNK_CLUSTERS), 11), 1);
  EXPECT_EQ(row<uint32_t>(rubble_get_section(&b, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS), 4), 3);
  EXPECT_EQ(row<rubble_span>(rubble_get_section(&b, RUBBLE_SECTION_STANDING_COLLIDERS), 15).count, 2);
}

TEST_F(Version2, Damage) {
  game.receive(fixture("v2/damage.message"));
  expect_final_state();
  EXPECT_EQ(game.frozen, Chunks{11});
}

TEST_F(Version2, Correction) {
  game.receive(fixture("v2/correction.message"));
  const Events breaks = only(game.advance(1), RUBBLE_EVENT_BREAK);
  game.advance(0);
  expect_final_state();
  EXPECT_EQ(breaks.size(), 2) << "the discarded one is never shown";
}

TEST_F(Version2, Snapshot) {
  const Bytes saved = fixture("v2/snapshot.message");
  game.load(saved);
  expect_final_state();
}

TEST_F(Version2, SnapshotInPackets) {
  for (const std::string name : {"v2/packet-2.message", "v2/packet-1.message"}) game.receive(fixture(name));
  game.advance(0);
  expect_final_state();
}

/// The house stands on a plinth, which its writer had taken away.
struct Version3 : testing::Test {
  static rubble_settings on_the_plinth() {
    rubble_settings settings = placed_at({0, 1, 0}, kUnturned, {1, 1, -2});
    settings.id = 40;
    return settings;
  }

  void expect_final_state() const {
    EXPECT_EQ(house.broken(), (Chunks{4, 12, 13}));
    EXPECT_EQ(house.bodies, (std::map<uint32_t, Chunks>{
                                {0, {0, 1, 2, 3, 5, 6, 7, 8, 9, 10, 11}}, {4, {4}}, {12, {12}}, {14, {14, 15}}}));
    EXPECT_NEAR(house.chunk(0).health, kBlockHealth * std::cbrt(4.0) - 250, 0.1);
    EXPECT_THAT(house.chunk(4).pose.position, is_at(6, 0.5, 2));
    EXPECT_TRUE(plinth.is_whole());
  }

  Model house_model{fixture("v2/house.rubble")}, plinth_model{wall_of(4, 1)};
  World world{{kGround}, peer_settings(2).world};
  Piece &house = world.create(house_model, on_the_plinth()), &plinth = world.place(plinth_model, {0, 0, -1});
};

TEST_F(Version3, Damage) {
  world.receive(fixture("v3/damage.message"));
  expect_final_state();
  EXPECT_EQ(house.frozen, Chunks{4});
}

TEST_F(Version3, Correction) {
  world.receive(fixture("v3/correction.message"));
  for (int second = 0; second < 3; ++second) world.advance(1);
  expect_final_state();
}

TEST_F(Version3, Snapshot) {
  house.load(fixture("v3/snapshot.message"));
  expect_final_state();
}

TEST_F(Version3, SnapshotInPackets) {
  for (const std::string name : {"v3/packet-2.message", "v3/packet-1.message"}) world.receive(fixture(name));
  world.advance(0);
  expect_final_state();
}

}  // namespace
}  // namespace rubble
