// What a player sees of baked chips.
#include <gtest/gtest.h>
#include <rubble/drawing.h>

#include "bullet/demolitions.h"

namespace rubble {
namespace {

constexpr float kRifleJoules = 3000, kRifleImpulse = 10;

void fire_at(Site& site, float x, float y) { site.level.shoot({x, y, 2}, {x, y, -2}, kRifleJoules, kRifleImpulse); }

/// In m², of the square of 0.4 m round a point of a wall that faces Z: where rays get more than `depth` past its face.
float area_opened(Site& site, float x, float y, float depth) {
  int passed = 0;
  for (int ray = 0; ray < 400; ++ray) {
    const btVector3 at(x + 0.02f * (ray % 20 - 9.5f), y + 0.02f * (std::floor(ray / 20.0f) - 9.5f), site.high.z());
    passed += is_clear(site.level, at + btVector3(0, 0, 1), at - btVector3(0, 0, depth));
  }
  return 0.0004f * passed;
}

TEST(BakedChips, ARoundGoesThroughPlasterAndGlassAndSoDoesTheNextRay) {
  for (const std::string name : {"plaster", "chipped_pane"}) {
    const BundleFile file(BUNDLE_FOLDER + name + ".rubble");
    Site site(file.bundle);
    int clear = 0;
    float area = 0;
    for (int round = 0; round < 20; ++round) {
      rubble_reset(site.model.instance);
      site.level.apply_events();
      const float x = site.middle.x() + site.size.x() * 0.03f * (round - 9.7f);
      const float y = site.middle.y() + site.size.y() * 0.11f * (round % 5 - 1.8f);
      fire_at(site, x, y);
      run(site.level, status_of(site.level).bodies > 0 ? 1 : 0);
      clear += is_clear(site.level, {x, y, 2}, {x, y, -2});
      area += area_opened(site, x, y, 1) / 20;
    }
    EXPECT_GE(clear, 17) << name << ": the others graze a margin";
    EXPECT_LT(area, name == "plaster" ? 0.015 : 0.04) << name;
  }
}

TEST(BakedChips, ARoundPocksConcreteAndAMagazineDrillsThroughIt) {
  const BundleFile file(BUNDLE_FOLDER "chipped_wall.rubble");
  Site site(file.bundle);
  fire_at(site, 0.3f, 1.6f);
  EXPECT_GT(area_opened(site, 0.3f, 1.6f, 0.02f), 0);
  EXPECT_FALSE(is_clear(site.level, {0.3f, 1.6f, 2}, {0.3f, 1.6f, -2}));
  for (int round = 1; round < 30; ++round) fire_at(site, 0.3f, 1.6f);
  EXPECT_TRUE(is_clear(site.level, {0.3f, 1.6f, 2}, {0.3f, 1.6f, -2}));
  EXPECT_LT(area_opened(site, 0.3f, 1.6f, 0.02f), 0.1);
  EXPECT_EQ(site.standing_share(), 1);
}

/// In m³, of what the listed triangles enclose as posed. A face that is missing changes it.
double drawn_volume(const Site& site) {
  const rubble_bundle& bundle = site.bundle;
  std::vector<uint32_t> rows(bundle.positions.count), indices(3 * size_t{bundle.triangles.count});
  std::vector<rubble_matrix> poses(bundle.chunks.count + bundle.parts.count + bundle.chips.count);
  std::vector<rubble_span> lists(bundle.materials.count);
  require(rubble_write_pose_indices(&bundle, rows.data(), rows.size()));
  require(rubble_write_poses(site.model.instance, poses.data(), poses.size()));
  require(rubble_write_indices(site.model.instance, indices.data(), indices.size(), lists.data(), lists.size()));
  const auto corner = [&](size_t i) {
    const btVector3 at = to_bullet(row<rubble_float3>(bundle.positions, indices[i]).v);
    const auto along = [&](const float* m) { return at.dot({m[0], m[1], m[2]}) + m[3]; };
    const auto& m = poses[rows[indices[i]]].rows;
    return btVector3(along(m[0]), along(m[1]), along(m[2]));
  };
  double volume = 0;
  for (size_t i = 0; i < lists.back().first + lists.back().count; i += 3)
    volume += corner(i).dot((corner(i + 1) - corner(i)).cross(corner(i + 2) - corner(i))) / 6;
  return volume;
}

TEST(BakedChips, AreDrawnClosedInPlaceAndLoose) {
  const BundleFile file(BUNDLE_FOLDER "chipped_wall.rubble");
  Site site(file.bundle);
  for (int round = 0; round < 30; ++round) fire_at(site, 0.1f * round - 1.5f, 1 + 0.3f * (round % 5));
  run(site.level, 0.2f);
  EXPECT_GE(status_of(site.level).chips, 15);
  EXPECT_NEAR(drawn_volume(site), 3.6, 0.002);
}

TEST(BakedChips, AGrenadeOpensAHoleAndLeavesRubbleOfEverySize) {
  const BundleFile file(BUNDLE_FOLDER "chipped_wall.rubble");
  Site site(file.bundle);
  std::map<uint32_t, rubble_event> moves;
  site.model.on_event = [&](const rubble_event& event) {
    if (event.type == RUBBLE_EVENT_CHIP_MOVE) moves[event.chip] = event;
  };
  EXPECT_GE(rays_through_a_blast_hole(site), 0.9);
  run(site.level, 3);
  int resting = 0, on_the_ground = 0;
  for (const auto& [chip, move] : moves) {
    if (!move.rests) continue;
    const float height = to_bullet(move.motion.pose)(to_bullet(row<rubble_chip>(file.bundle.chips, chip).centre)).y();
    EXPECT_GT(height, 0);
    ++resting;
    on_the_ground += height < 0.15f;
  }
  EXPECT_GT(resting, 0.95 * status_of(site.level).chips);
  EXPECT_GT(on_the_ground, std::max(50.0, 0.7 * resting));
  EXPECT_GT(status_of(site.level).bodies, 2);
  EXPECT_STREQ(rubble_check_world(site.level.world()), nullptr);
}

TEST(BakedChips, AFallenTowerKeepsItsBulk) {
  const BundleFile file(BUNDLE_FOLDER "hollow_tower.rubble");
  Site site(file.bundle);
  blast_the_base(site);
  run(site.level, 5);
  float whole = 0, left = 0;
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk) {
    whole += site.baked(chunk).body.volume;
    left += site.baked(chunk).body.volume * (1 - state_of(site.model, chunk).chipped);
  }
  EXPECT_GT(status_of(site.level).chips, 100);
  EXPECT_GT(left, 0.8 * whole);
}

}  // namespace
}  // namespace rubble
