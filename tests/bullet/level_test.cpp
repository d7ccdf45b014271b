// Pieces that hold each other up, what the level holds and shields, and placements that are scaled or carried.
#include <gtest/gtest.h>

#include "bullet/demolitions.h"
#include "bullet/kit_house.h"

namespace rubble {
namespace {

class KitHouse : public testing::Test {
 protected:
  KitHouse() {
    level.add_ground(0);
    for (const KitPlacement& piece : kit.house())
      (piece.position.y() == 0 ? ground_floor : above)
          .push_back(&level.add(*piece.bundle, with_lasting_debris(placed_at(piece.position, piece.degrees))));
    level.step();
  }

  void TearDown() override { EXPECT_STREQ(rubble_check_world(level.world()), nullptr); }

  /// Where each chunk above the ground floor is.
  std::vector<btVector3> positions() const {
    std::vector<btVector3> all;
    for (const Destructible* piece : above)
      for (uint32_t chunk = 0; chunk < piece->bundle.chunks.count; ++chunk) all.push_back(position_of(*piece, chunk));
    return all;
  }

  /// So that the loads are worked out, as they are after a hit.
  void nudge() { rubble_set_load(above[0]->instance, 0, to_rubble(position_of(*above[0], 0)), {{0, -1e-3f, 0}}); }

  const Kit kit;
  Level level;
  std::vector<Destructible*> ground_floor, above;
};

TEST_F(KitHouse, StandsForAMinute) {
  nudge();
  run(level, 60);
  EXPECT_EQ(status_of(level).standing, 22 * 60);
  EXPECT_TRUE(status_of(level).is_idle);
  for (const Destructible* piece : above)
    for (uint32_t chunk = 0; chunk < 60; ++chunk) EXPECT_FALSE(state_of(*piece, chunk).is_anchor);
}

TEST_F(KitHouse, StaysUpOnThreeWalls) {
  level.remove(*ground_floor[0]);
  level.remove(*ground_floor[1]);
  run(level, 5);
  EXPECT_FALSE(status_of(level).is_settling);
  for (const Destructible* piece : above) EXPECT_GE(status_of(level, piece).standing, 54);
}

TEST_F(KitHouse, ItsUpperStoreyFallsInOnePieceWhenTheGroundFloorGoes) {
  const std::vector<btVector3> before = positions();
  for (const Destructible* piece : ground_floor) level.remove(*piece);
  run(level, 0.6f);
  EXPECT_EQ(status_of(level).standing, 0);
  const std::vector<btVector3> falling = positions();
  const btVector3 drop(0, -9.81f * 0.6f * 0.6f / 2, 0);
  float worst = 0;
  for (size_t i = 0; i < before.size(); ++i) worst = std::max(worst, falling[i].distance(before[i] + drop));
  EXPECT_LT(worst, 0.15) << "from a free fall";

  run(level, 6);
  float height = 0, height_before = 0;
  size_t far_flung = 0;
  const std::vector<btVector3> fallen = positions();
  for (size_t i = 0; i < before.size(); ++i) {
    height += fallen[i].y();
    height_before += before[i].y() - 2.7f;
    far_flung += std::hypot(fallen[i].x(), fallen[i].z()) > 9;
    EXPECT_GT(fallen[i].y(), -0.05);
  }
  EXPECT_LT(height, height_before);
  EXPECT_LT(far_flung, before.size() / 50);
}

TEST_F(KitHouse, ComesDownWhenItsGroundFloorIsBlownUp) {
  for (const float x : {-3, 0, 3})
    for (const float z : {-3, 0, 3}) level.explode({{{x * 0.8f, 0.8f, z * 0.8f}}, 60000, 3});
  run(level, 4);
  for (const Destructible* piece : above) EXPECT_EQ(status_of(level, piece).standing, 0);
}

btRigidBody& add_box(Level& level, const btVector3& half_extents, const btVector3& position, float mass = 0) {
  return level.add_body(std::make_unique<btBoxShape>(half_extents), mass, position);
}

TEST(Levels, ADeckIsHeldAtItsEndsAndItsMiddleFallsWhenCutFree) {
  const BundleFile file(BUNDLE_FOLDER "wall.rubble");
  Level level;
  for (const float x : {-2.2f, 2.2f}) add_box(level, {0.5f, 1, 2}, {x, -1.15f, 1.5f});
  rubble_settings flat = with_lasting_debris();
  flat.pose.rotation = {{std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)}};
  const Destructible& deck = level.add(file.bundle, flat);
  level.step();
  std::vector<uint32_t> middle, cut;
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk) {
    const float x = std::abs(position_of(deck, chunk).x());
    if (x < 1.4f) (x < 0.6f ? middle : cut).push_back(chunk);
    EXPECT_TRUE(x > 1.3f || !state_of(deck, chunk).is_anchor) << chunk;
  }
  for (const uint32_t chunk : cut) rubble_damage(deck.instance, chunk, INFINITY);
  run(level, 2);
  for (const uint32_t chunk : middle) EXPECT_LT(position_of(deck, chunk).y(), -2) << chunk;
  EXPECT_GT(status_of(level).standing, 30);
}

TEST(Levels, AWallOfTheLevelShieldsWhatIsBehindIt) {
  const BundleFile file(BUNDLE_FOLDER "wall.rubble");
  for (const bool is_shielded : {false, true}) {
    Site site(file.bundle);
    if (is_shielded) add_box(site.level, {3, 3, 0.05f}, {0, 1.5f, 0.6f});
    site.level.explode({{{0, 1.5f, 1}}, 100000, 3});
    EXPECT_EQ(broken_chunks_of(site.model) == 0, is_shielded);
  }
}

TEST(Levels, AMirroredAndStretchedDoorwayCollidesAndBreaksWhereItIsDrawn) {
  const Kit kit;
  Level level;
  level.add_ground(0);
  rubble_settings settings = with_lasting_debris();
  settings.scale = {{-2, 1.5f, 1}};
  const Destructible& doorway = level.add(kit.door.bundle, settings);
  const auto is_open_at = [&](float x, float y) { return is_clear(level, {x, y, 1}, {x, y, -1}); };
  for (const char* state : {"intact", "in chunks"}) {
    EXPECT_FALSE(is_open_at(3.25f, 4.2f)) << state << ": the post";
    EXPECT_TRUE(is_open_at(-3.25f, 4.2f)) << state;
    EXPECT_TRUE(is_open_at(0, 4.6f)) << state;
    level.explode({{{-2.2f, 3.8f, 0.4f}}, 60000, 1.5f});
    run(level, 2);
  }
  EXPECT_TRUE(is_open_at(-2.2f, 3.8f));
  EXPECT_FALSE(is_open_at(2.2f, 3.8f));
  EXPECT_GT(broken_chunks_of(doorway), 0);
  for (uint32_t chunk = 0; chunk < 60; ++chunk) EXPECT_GT(position_of(doorway, chunk).y(), 0) << chunk;
}

TEST(Levels, AScaleOfZeroIsRefusedAndChangesNothing) {
  const BundleFile file(BUNDLE_FOLDER "wall.rubble");
  Level level;
  rubble_settings flat = rubble_default_settings();
  flat.scale.v[1] = 0;
  EXPECT_THROW(level.add(file.bundle, flat), std::runtime_error);
  EXPECT_EQ(status_of(level).instances, 0);
  EXPECT_EQ(level.physics().getNumCollisionObjects(), 0);
}

TEST(Levels, AWholePropKeepsItsOpenings) {
  const BundleFile file(BUNDLE_FOLDER "arch.rubble");
  Level level;
  level.add_ground(0);
  ASSERT_EQ(level.add(file.bundle).bodies.size(), 1);
  EXPECT_TRUE(is_clear(level, {0, 1, 1}, {0, 1, -1}));
  EXPECT_FALSE(is_clear(level, {1, 1, 1}, {1, 1, -1}));
}

TEST(Levels, ShardsOfACarriedWindowKeepItsVelocity) {
  const BundleFile file(BUNDLE_FOLDER "pane.rubble");
  Level level;
  Destructible& pane = level.add(file.bundle);
  rubble_motion train{rubble_default_settings().pose, {{20, 0, 0}}};
  for (int step = 0; step < 30; ++step) {
    train.pose.position.v[0] += 20 * Level::kStep;
    pane.place(train);
    level.step();
  }
  EXPECT_TRUE(is_clear(level, {0, 1, 1}, {0, 1, -1}));
  level.shoot({10, 1, 1}, {10, 1, -1}, 3500, 8);
  ASSERT_FALSE(pane.bodies.empty());
  for (const auto& [body, shard] : pane.bodies) EXPECT_NEAR(shard->getLinearVelocity().x(), 20, 2) << body;
}

/// Sends a box along -Z at the middle of a model's front, just clear of the ground and with no weight.
btRigidBody& drive_at(Site& site, const btVector3& size, float mass, float speed) {
  btRigidBody& body =
      add_box(site.level, size / 2, {0, size.y() / 2 + 0.1f, site.high.z() + size.z() / 2 + 0.3f}, mass);
  body.setGravity({0, 0, 0});
  body.setLinearVelocity({0, 0, -speed});
  return body;
}

TEST(Impacts, ParkingDoesNextToNothingAndACrashMakesAHole) {
  const Kit kit;
  const auto broken_by = [&](const btVector3& size, float mass, float kilometres_an_hour) {
    Site site(kit.wall.bundle);
    drive_at(site, size, mass, kilometres_an_hour / 3.6f);
    run(site.level, 2);
    return broken_chunks_of(site.model);
  };
  const btVector3 car(1.8f, 1.4f, 4.4f), bus(2.5f, 3, 12);
  EXPECT_EQ(broken_by(car, 1400, 4), 0);
  EXPECT_LE(broken_by(bus, 12000, 4), 2);
  EXPECT_GE(broken_by(car, 1400, 28), 2);
  EXPECT_GE(broken_by(car, 1400, 60), 10);
}

TEST(Impacts, ARunnerBreaksGlassButNotBrick) {
  const BundleFile pane(BUNDLE_FOLDER "pane.rubble"), brick(BUNDLE_FOLDER "kit_wall.rubble");
  for (const BundleFile* file : {&pane, &brick}) {
    Site site(file->bundle);
    const btRigidBody& runner = drive_at(site, {0.5f, 1.7f, 0.3f}, 80, 6);
    run(site.level, 1);
    EXPECT_EQ(runner.getCenterOfMassPosition().z() < -1, file == &pane);
    EXPECT_EQ(broken_chunks_of(site.model) > 0, file == &pane);
  }
}

TEST(Impacts, ATankDrivesCleanThroughTheSeamOfTwoWalls) {
  const Kit kit;
  Level level;
  level.add_ground(0);
  for (const float x : {-4.5f, -1.5f, 1.5f, 4.5f}) level.add(kit.wall.bundle, placed_at({x, 0, 0}));
  btRigidBody& tank = add_box(level, {1.7f, 1.1f, 3.5f}, {0, 1.1f, 4}, 50000);
  tank.setFriction(0);
  tank.setLinearVelocity({0, 0, -8});
  run(level, 1.5f);
  EXPECT_LT(tank.getCenterOfMassPosition().z(), -5);
  EXPECT_LT(tank.getLinearVelocity().z(), -6);
  EXPECT_NEAR(tank.getCenterOfMassPosition().x(), 0, 0.3);
  EXPECT_GT(status_of(level).standing, 2 * 60);
}

TEST(Impacts, AFallingSlabHarmsANeighbour) {
  const Kit kit;
  const BundleFile concrete(BUNDLE_FOLDER "wall.rubble");
  const auto broken_by_a_fall_of = [&](float height) {
    Level level;
    level.add_ground(0);
    const Destructible& neighbour = level.add(kit.wall.bundle);
    const Destructible& post = level.add(kit.wall.bundle, placed_at({0, height, 1.8f}, 90));
    level.add(concrete.bundle, placed_at({0, height + 3, 0}, 90));
    level.step();
    level.remove(post);
    run(level, 2);
    return broken_chunks_of(neighbour);
  };
  EXPECT_EQ(broken_by_a_fall_of(0.06f), 0);
  EXPECT_GE(broken_by_a_fall_of(4), 3);
}

}  // namespace
}  // namespace rubble
