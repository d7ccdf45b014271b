// What a player sees when holes, loads and landings are on.
#include <gtest/gtest.h>
#include <rubble/network.h>

#include <deque>

#include "bullet/demolitions.h"

namespace rubble {
namespace {

TEST(Collapse, ChunksShotSinglyLeaveTheWallAndFallThroughNothing) {
  const ShotChunks shot = shoot_chunks_singly(BundleFile(BUNDLE_FOLDER "wall.rubble").bundle, 32);
  EXPECT_GE(shot.left, 29);
  EXPECT_EQ(shot.fell_through, 0);
  EXPECT_LE(shot.brought_down_more, 3);
}

TEST(Collapse, ABlastOpensAHoleThatRaysPassThrough) {
  for (const std::string name : {"wall", "thick_wall"}) {
    const BundleFile file(BUNDLE_FOLDER + name + ".rubble");
    Site site(file.bundle);
    EXPECT_GE(rays_through_a_blast_hole(site), 0.7) << name;
    EXPECT_GT(site.standing_share(), 0.5) << name;
  }
}

TEST(Collapse, NothingStandsOnOneAnchor) {
  for (const std::string name : {"building", "tower"}) {
    const BundleFile file(BUNDLE_FOLDER + name + ".rubble");
    Site site(file.bundle);
    break_every_anchor_but(site, anchors_of(file.bundle)[0]);
    EXPECT_GT(site.standing_share(), 0.8) << name;
    run(site.level, 3);
    EXPECT_LT(site.standing_share(), 0.15) << name;
  }
}

TEST(Collapse, ATowerWhoseBaseIsBlastedComesDown) {
  const BundleFile file(BUNDLE_FOLDER "tower.rubble");
  Site site(file.bundle);
  blast_the_base(site);
  run(site.level, 5);
  EXPECT_LT(site.height_of_the_top(), 0.35);
}

TEST(Collapse, ATowerTopThatLandsBreaksIntoSlabsAndChunks) {
  const Landing landing = drop_the_top(BundleFile(BUNDLE_FOLDER "tower.rubble").bundle, 9);
  EXPECT_GE(landing.slabs, 5);
  EXPECT_LT(landing.largest_slab, landing.chunks / 3);
  EXPECT_GE(landing.broken, 4);
  EXPECT_LT(landing.broken, landing.chunks / 3);
  EXPECT_LT(landing.height_of_the_broken, 0.6) << "they are mostly from its lower end";
}

TEST(Collapse, FrozenDebrisIsKnockedAway) {
  const BundleFile file(BUNDLE_FOLDER "wall.rubble");
  Site site(file.bundle);
  EXPECT_GT(distance_that_frozen_debris_is_knocked(site), 0.3);
}

TEST(Collapse, ARamBreaksAsMuchAsItIsHard) {
  const BundleFile file(BUNDLE_FOLDER "tower.rubble");
  EXPECT_EQ(chunks_broken_by(file.bundle, 750), 1);
  EXPECT_EQ(chunks_broken_by(file.bundle, 8000), 10);
}

TEST(Collapse, EveryAssetStandsUntouched) {
  for (const std::string name : {"building", "pane", "tower", "wall", "hollow_tower"})
    EXPECT_TRUE(stands_for_a_minute(BundleFile(BUNDLE_FOLDER + name + ".rubble").bundle)) << name;
}

TEST(Collapse, AScaledTowerWithAPresetOpensAndFallsWithinTheBudget) {
  const BundleFile file(BUNDLE_FOLDER "hollow_tower.rubble");
  Level level;
  level.most_debris = 60;
  level.add_ground(0);
  rubble_options options = Level::default_options();
  options.scale = 2;
  const Destructible& tower = level.add(file.bundle, rubble_default_settings(), options);
  level.explode({{{0, 10, 2.2f}}, 30000, 2});
  run(level, 1);
  EXPECT_GT(status_of(tower).standing, 0.8 * file.bundle.chunks.count);
  EXPECT_GT(status_of(tower).bodies, 0);
  level.explode({{{0, 1, 0}}, 60000, 5});
  run(level, 6);
  EXPECT_EQ(status_of(tower).bodies, 60);
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk) {
    if (state_of(tower, chunk).body == RUBBLE_NONE) continue;
    EXPECT_GT(position_of(tower, chunk).y(), 0);
    EXPECT_LT(position_of(tower, chunk).y(), 8);
  }
}

/// One player's game. What it sends takes 100 ms to reach the other.
struct Player {
  Player(const rubble_bundle& bundle, uint32_t peer)
      : model(level.add(bundle, settings_of(peer), Site::lasting_debris())) {
    level.add_ground(0);
  }

  static rubble_settings settings_of(uint32_t peer) {
    rubble_settings settings = rubble_default_settings();
    settings.peer = peer;
    settings.peer_count = 2;
    return settings;
  }

  void step(Player& other) {
    level.step();
    auto& sent = flying.emplace_back();
    std::array<uint8_t, 1200> bytes{};
    for (size_t size = 0;
         rubble_write_damage(model.instance, bytes.data(), bytes.size(), &size) == RUBBLE_OK && size > 0;)
      sent.emplace_back(bytes.data(), bytes.data() + size);
    if (flying.size() <= 6) return;
    for (const std::vector<uint8_t>& message : flying.front())
      EXPECT_EQ(rubble_receive(other.model.instance, message.data(), message.size(), 0.1f), RUBBLE_OK);
    other.model.apply_events();
    flying.pop_front();
  }

  Level level;
  Destructible& model;
  std::deque<std::vector<std::vector<uint8_t>>> flying;
};

TEST(Collapse, TheSlabsOfAFallenTowerRestInTheSamePlacesForBothPlayers) {
  const BundleFile file(BUNDLE_FOLDER "tower.rubble");
  Player owner(file.bundle, 0), client(file.bundle, 1);
  client.level.explode({{{0, 0.4f, 0}}, 28000, 3});
  for (int step = 0; step < 720; ++step) {
    owner.step(client);
    client.step(owner);
  }
  int slabs = 0;
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk) {
    const rubble_chunk_state state = state_of(owner.model, chunk);
    ASSERT_EQ(state_of(client.model, chunk).body, state.body);
    if (state.body != chunk || state.next == RUBBLE_NONE) continue;
    ++slabs;
    EXPECT_LT(position_of(client.model, chunk).distance(position_of(owner.model, chunk)), 0.01) << chunk;
  }
  EXPECT_GE(slabs, 4);
}

}  // namespace
}  // namespace rubble
