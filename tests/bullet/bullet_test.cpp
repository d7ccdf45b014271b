#include <BulletCollision/NarrowPhaseCollision/btGjkEpa2.h>
#include <gtest/gtest.h>

#include <set>

#include "bullet/demolitions.h"
#include "geometry/random.h"
#include "runtime/blocks.h"

namespace rubble {
namespace {

float height_of(const Destructible& model, uint32_t chunk) { return state_of(model, chunk).pose.position.v[1]; }

btRigidBody& throw_ball(Level& level, const btVector3& from, const btVector3& velocity) {
  btRigidBody& ball = level.add_body(std::make_unique<btSphereShape>(0.1f), 2, from);
  ball.setCcdSweptSphereRadius(0.09f);
  ball.setCcdMotionThreshold(0.05f);
  ball.setLinearVelocity(velocity);
  ball.setAngularVelocity({10, 0, 0});
  return ball;
}

/// Between an actor's hulls and those of another, or the ground at y = 0. Margins count as gap.
float gap_between(const btCollisionObject& a, const btCollisionObject& b) {
  const auto each_hull = [](const btCollisionObject& object, auto use) {
    const auto& compound = *static_cast<const btCompoundShape*>(object.getCollisionShape());
    for (int child = 0; child < compound.getNumChildShapes(); ++child)
      use(static_cast<const btConvexShape*>(compound.getChildShape(child)),
          object.getWorldTransform() * compound.getChildTransform(child));
  };
  float gap = INFINITY;
  each_hull(a, [&](const btConvexShape* hull, const btTransform& pose) {
    if (!b.getCollisionShape()->isCompound()) {
      gap = std::min(gap, pose(hull->localGetSupportingVertex(-pose.getBasis().getRow(1))).y());
      return;
    }
    each_hull(b, [&](const btConvexShape* other, const btTransform& other_pose) {
      btGjkEpaSolver2::sResults result;
      const bool apart = btGjkEpaSolver2::Distance(hull, pose, other, other_pose, {0, 1, 0}, result);
      gap = std::min(gap, apart ? result.distance : 0);
    });
  });
  return gap;
}

TEST(Bullet, AWallFreedAtZeroGravityStaysStill) {
  std::set<uint32_t> collider_types;
  for (const std::string name : {"wall", "wall_of_boxes", "wall_with_boxes", "building"}) {
    const BundleFile file(BUNDLE_FOLDER + name + ".rubble");
    EXPECT_LT(top_speed_when_freed(file.bundle), 0.1) << name;
    if (name != "building") {
      EXPECT_EQ(file.bundle.overlaps.count, 0) << name;
    }
    for (uint32_t chunk = 0; name == "wall_with_boxes" && chunk < file.bundle.chunks.count; ++chunk) {
      const uint32_t collider = row<rubble_chunk>(file.bundle.chunks, chunk).colliders.first;
      collider_types.insert(row<rubble_collider>(file.bundle.colliders, collider).type);
    }
  }
  EXPECT_EQ(collider_types.size(), 2);
}

TEST(Bullet, OverlappingChunksJumpApartUnlessTheTableListsThem) {
  BundleTables tables = tables_of(wall_of(2, 1));
  tables.chunks[1].body.centre[0] -= 0.2f;
  EXPECT_GT(top_speed_when_freed(Model(tables).bundle), 0.1);
  tables.overlaps = {{{0, 1}}};
  EXPECT_EQ(top_speed_when_freed(Model(tables).bundle), 0);
}

TEST(Bullet, ABulletTakesOutAGroupedWindowAndLeavesTheWall) {
  const BundleFile file(BUNDLE_FOLDER "building.rubble");
  const rubble_bundle& bundle = file.bundle;
  uint32_t pane = 0;
  while (rubble_text(&bundle, row<rubble_part>(bundle.parts, pane).name) != std::string("Pane")) ++pane;
  const uint32_t group = row<rubble_part>(bundle.parts, pane).group;
  const btVector3 target = to_bullet(row<rubble_part>(bundle.parts, pane).body.centre);
  const rubble_mesh& mesh = row<rubble_mesh>(bundle.meshes, row<rubble_part>(bundle.parts, pane).mesh);
  btVector3 across(0, 0, 0);
  across[(to_bullet(mesh.bounds_max) - to_bullet(mesh.bounds_min)).minAxis()] = 1;

  Level level;
  level.add_ground(0);
  const Destructible& house = level.add(bundle);
  const btVector3 below(0, -1, 0);
  level.shoot(target + below + across, target + below - across, 3500, 8);
  EXPECT_TRUE(house.bodies.empty()) << "the wall stops a bullet";
  level.shoot(target + across, target - across, 3500, 8);
  run(level, 2);

  int members = 0, fallen = 0;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    const rubble_chunk& baked = row<rubble_chunk>(bundle.chunks, chunk);
    EXPECT_EQ(state_of(house, chunk).broken, baked.group == group) << chunk;
    EXPECT_EQ(state_of(house, chunk).body == RUBBLE_STANDING, baked.group != group) << chunk;
    members += baked.group == group;
    fallen += height_of(house, chunk) < baked.body.centre[1] - 0.5f;
  }
  EXPECT_GT(members, 5);
  EXPECT_GT(fallen, members * 3 / 4);
  EXPECT_TRUE(is_clear(level, target + across, target - across)) << "the window is open";
}

TEST(Bullet, AGrenadeAtATowersBaseBringsTheTopDown) {
  const BundleFile file(BUNDLE_FOLDER "tower.rubble");
  Level level;
  level.add_ground(0);
  Destructible& tower = level.add(file.bundle);
  std::vector<uint32_t> top;
  for (uint32_t chunk = 0; chunk < file.bundle.chunks.count; ++chunk)
    if (height_of(tower, chunk) > 6) top.push_back(chunk);
  ASSERT_GT(top.size(), 10);

  level.explode({{{0.3f, 0.3f, 0.3f}}, 100000, 3});
  const uint32_t island = state_of(tower, top[0]).body;
  ASSERT_NE(island, RUBBLE_STANDING);
  for (const uint32_t chunk : top) EXPECT_EQ(state_of(tower, chunk).body, island);
  run(level, 5);
  for (const uint32_t chunk : top) {
    EXPECT_LT(height_of(tower, chunk), row<rubble_chunk>(file.bundle.chunks, chunk).body.centre[1] - 1.5f);
    EXPECT_GT(height_of(tower, chunk), 0);
  }
}

TEST(Bullet, ABallGoesThroughAPane) {
  const BundleFile file(BUNDLE_FOLDER "pane.rubble");
  for (const float speed : {5, 15, 60}) {
    SCOPED_TRACE(speed);
    Level level(weightless());
    level.add(file.bundle);
    const btRigidBody& ball = throw_ball(level, {0.1f, 1, 1}, {0, 0, -speed});
    run(level, 0.5f);
    EXPECT_LT(ball.getCenterOfMassPosition().z(), -0.5);
    EXPECT_LT(ball.getLinearVelocity().z(), -0.7 * speed);
    EXPECT_GT(ball.getLinearVelocity().z(), -speed);
    EXPECT_NEAR(ball.getAngularVelocity().x(), 10, 0.1);
  }
}

TEST(Bullet, ASlowBallOnlyCracksAPane) {
  const BundleFile file(BUNDLE_FOLDER "pane.rubble");
  Level level(weightless());
  std::multiset<rubble_event_type> events;
  level.add(file.bundle).on_event = [&](const rubble_event& event) { events.insert(event.type); };
  const btRigidBody& ball = throw_ball(level, {0.1f, 1, 0.5f}, {0, 0, -1.5f});
  run(level, 1);
  EXPECT_GT(ball.getCenterOfMassPosition().z(), 0);
  EXPECT_EQ(events, (std::multiset{RUBBLE_EVENT_CRACK, RUBBLE_EVENT_SOUND, RUBBLE_EVENT_DAMAGE}));
}

TEST(Bullet, AThrownPropShattersOnAWallAndDoesNotTunnel) {
  const BundleFile pane(BUNDLE_FOLDER "prop.rubble"), wall(BUNDLE_FOLDER "wall.rubble");
  Level level;
  level.add_ground(0);
  level.add(wall.bundle);
  const Destructible& prop = level.add(pane.bundle, placed_at({0, 0.5f, 3}));
  prop.bodies.at(0)->setLinearVelocity({0, 0, -12});
  prop.bodies.at(0)->activate();
  run(level, 0.5f);
  for (uint32_t chunk = 0; chunk < pane.bundle.chunks.count; ++chunk) {
    EXPECT_TRUE(state_of(prop, chunk).broken);
    EXPECT_GT(state_of(prop, chunk).pose.position.v[2], 0);
  }
}

TEST(Bullet, AMovableDoorStaysInItsFrameUntilItIsPushed) {
  const BundleFile file(BUNDLE_FOLDER "movable_door.rubble");
  Level level;
  level.add_ground(0);
  const Destructible& house = level.add(file.bundle);
  ASSERT_EQ(house.bodies.size(), 1);
  const Actor& door = *house.bodies.begin()->second;
  const btVector3 shut = door.getCenterOfMassPosition();
  run(level, 1);
  EXPECT_LT(door.getCenterOfMassPosition().distance(shut), 0.01);
  level.shoot(shut + btVector3(0, 0, 1), shut + btVector3(0, 0, -1), 0, 150);
  run(level, 0.5f);
  ASSERT_EQ(house.bodies.size(), 1);
  EXPECT_LT(door.getCenterOfMassPosition().z(), shut.z() - 0.02);
}

TEST(Bullet, FiftyBlocksFreezeAtTheirIdealHeightsAndFallWhenTheFirstGoes) {
  const BundleFile file(BUNDLE_FOLDER "block.rubble");
  const float thickness = file.bundle.model->bounds_max[2] - file.bundle.model->bounds_min[2];
  Level level;
  level.add_ground(0);
  Random random(0);
  std::vector<Destructible*> blocks;
  float worst_error = 0;
  for (int index = 0; index < 50; ++index) {
    SCOPED_TRACE(index);
    const float ideal = (index + 0.5f) * thickness;
    rubble_settings settings = placed_at(
        btVector3(random.between(-0.05, 0.05), ideal + random.between(0.02, 0.2), random.between(-0.05, 0.05)));
    settings.pose.rotation = {{std::sqrt(0.5f), 0, 0, std::sqrt(0.5f)}};
    Destructible& block = *blocks.emplace_back(&level.add(file.bundle, settings));
    free_every_chunk(level, block);
    ASSERT_FALSE(block.bodies.at(0)->isStaticObject());
    for (int step = 0; step < 20 && !block.bodies.at(0)->isStaticObject(); ++step) level.step();
    ASSERT_TRUE(block.bodies.at(0)->isStaticObject());
    worst_error = std::max(worst_error, std::abs(height_of(block, 0) / ideal - 1));
  }
  EXPECT_LT(worst_error, 0.01);
  RecordProperty("worst_error", std::to_string(worst_error));
  rubble_discard(blocks[0]->instance, 0);
  run(level, 1);
  for (int index = 1; index < 50; ++index) EXPECT_LT(height_of(*blocks[index], 0), index * thickness) << index;
}

TEST(Bullet, FiftyChunksOfOneModelStackFromAnyHeight) {
  std::vector<Block> column(50);
  for (int index = 0; index < 50; ++index) column[index] = {0, 1 + index * 5 / 4, 0, 0, RUBBLE_ANCHORED};
  const Model model(column);
  Level level;
  level.add_ground(0);
  Destructible& blocks = level.add(model.bundle);
  for (uint32_t chunk = 0; chunk < 50; ++chunk) {
    rubble_damage(blocks.instance, chunk, INFINITY);
    level.apply_events();
    for (int step = 0; step < 120 && !blocks.bodies.at(chunk)->isStaticObject(); ++step) level.step();
    ASSERT_TRUE(blocks.bodies.at(chunk)->isStaticObject()) << chunk;
    EXPECT_NEAR(height_of(blocks, chunk), chunk + 0.5, 0.01 * (chunk + 0.5));
  }
}

TEST(Bullet, DebrisFreezesOnlyWhereItTouchesSomethingStatic) {
  const BundleFile file(BUNDLE_FOLDER "wall.rubble");
  Level level;
  level.add_ground(0);
  const Destructible& wall = level.add(file.bundle);
  for (const float height : {2.5f, 0.5f}) {
    level.explode({{{0, height, 0.5f}}, 50000, 2});
    run(level, 3);
  }
  size_t frozen = 0;
  for (const auto& [body, actor] : wall.bodies) {
    if (!actor->isStaticObject()) continue;
    ++frozen;
    float gap = INFINITY;
    for (int index = 0; index < level.physics().getNumCollisionObjects(); ++index) {
      const btCollisionObject& other = *level.physics().getCollisionObjectArray()[index];
      if (&other != actor.get() && other.isStaticObject()) gap = std::min(gap, gap_between(*actor, other));
    }
    EXPECT_LT(gap, 0.005) << body;
  }
  EXPECT_GT(wall.bodies.size(), 50);
  EXPECT_GT(frozen, wall.bodies.size() * 3 / 4);
}

}  // namespace
}  // namespace rubble
