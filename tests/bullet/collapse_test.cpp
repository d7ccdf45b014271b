// What a player sees of holes, loads and landings.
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
  EXPECT_EQ(chunks_broken_by_a_ram(file.bundle, 2), 0);
  const uint32_t by_a_hard_blow = chunks_broken_by_a_ram(file.bundle, 16);
  EXPECT_GE(by_a_hard_blow, 1);
  EXPECT_GT(chunks_broken_by_a_ram(file.bundle, 40), by_a_hard_blow);
  EXPECT_LT(chunks_broken_by_a_ram(file.bundle, 40), 25) << "no more than is in its way";
}

TEST(Collapse, EveryAssetStandsUntouched) {
  for (const std::string name : {"building", "pane", "tower", "wall", "hollow_tower"})
    EXPECT_TRUE(stands_for_a_minute(BundleFile(BUNDLE_FOLDER + name + ".rubble").bundle)) << name;
}

TEST(Collapse, AScaledTowerWithAPresetOpensAndFallsWithinTheBudget) {
  const BundleFile file(BUNDLE_FOLDER "hollow_tower.rubble");
  rubble_world_settings budget = rubble_default_world_settings();
  budget.most_debris = 60;
  Level level(budget);
  level.add_ground(0);
  rubble_settings doubled = rubble_default_settings();
  doubled.scale = {{2, 2, 2}};
  const Destructible& tower = level.add(file.bundle, doubled);
  level.explode({{{0, 10, 2.2f}}, 30000, 2});
  run(level, 1);
  EXPECT_GT(status_of(level).standing, 0.8 * file.bundle.chunks.count);
  EXPECT_GT(status_of(level).bodies, 0);
  level.explode({{{0, 1, 0}}, 60000, 5});
  run(level, 6);
  EXPECT_EQ(status_of(level).debris, 60);
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk) {
    if (state_of(tower, chunk).body == RUBBLE_NONE) continue;
    EXPECT_GT(position_of(tower, chunk).y(), 0);
    EXPECT_LT(position_of(tower, chunk).y(), 8);
  }
}

/// One player's game. What it sends takes 100 ms to reach the other.
struct Player : Site {
  Player(const rubble_bundle& opened, uint32_t peer) : Site(opened, settings_of(peer)) {}

  static rubble_world_settings settings_of(uint32_t peer) {
    rubble_world_settings settings = rubble_default_world_settings();
    settings.peer = peer;
    settings.peer_count = 2;
    return settings;
  }

  void step(Player& other) {
    level.step();
    auto& sent = flying.emplace_back();
    std::array<uint8_t, 1200> bytes{};
    for (size_t length = 0;
         rubble_write_damage(level.world(), bytes.data(), bytes.size(), &length) == RUBBLE_OK && length > 0;)
      sent.emplace_back(bytes.data(), bytes.data() + length);
    if (flying.size() <= 6) return;
    for (const std::vector<uint8_t>& message : flying.front())
      EXPECT_EQ(rubble_receive(other.level.world(), message.data(), message.size(), 0.1f), RUBBLE_OK);
    other.level.apply_events();
    flying.pop_front();
  }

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
