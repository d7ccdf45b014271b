#include <gtest/gtest.h>

#include "physics/oracle.h"

namespace rubble {
namespace {

TEST(Opening, AWindowOrDoorwayStaysClearAndTheWallSolid) {
  for (uint64_t seed = 0; seed < 24; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec2 low{random.between(0.2, 2), seed % 2 == 0 ? 0 : random.between(0.2, 1)};
    const Vec2 high = low + Vec2{random.between(0.5, 1.5), random.between(0.5, 1.8)};
    const Transform pose{seed < 4 ? Mat3{} : shapes::random_turn(random), random.direction() * 50};
    const ChunkPhysics result = shapes::physics_of(shapes::moved(shapes::wall_with_opening(low, high), pose));
    EXPECT_LE(result.colliders.size(), low.y == 0 ? 3U : 4U);
    for (int i = 0; i < 200; ++i) {
      const Vec3 p{random.between(0.03, 3.97), random.between(0.03, 2.97), random.between(0.01, 0.29)};
      const Vec2 inside{std::min(p.x - low.x, high.x - p.x), std::min(p.y - low.y, high.y - p.y)};
      // The seams between hulls run along the opening's sides.
      if (std::min(std::abs(inside.x), std::abs(inside.y)) < 0.04) continue;
      EXPECT_EQ(oracle::holds(result, pose * p), inside.x < 0 || inside.y < 0);
    }
  }
}

TEST(Opening, ARoomCanBeEntered) {
  const Shape room = shapes::heap({shapes::wall_with_opening({1.5, 0}, {2.4, 2}), shapes::block({0, 0, 4}, {4, 3, 4.3}),
                                   shapes::block({}, {0.3, 3, 4.3}), shapes::block({3.7, 0, 0}, {4, 3, 4.3}),
                                   shapes::block({0, -0.2, 0}, {4, 0, 4.3}), shapes::block({0, 3, 0}, {4, 3.2, 4.3})});
  const ChunkPhysics result = shapes::physics_of(room);
  for (const double z : {0.0, 0.15, 1.0, 2.0, 3.8}) {
    for (const double y : {0.1, 1.0, 1.9}) EXPECT_FALSE(oracle::holds(result, {1.95, y, z}));
  }
  for (const Vec3& solid : {Vec3{1, 1, 0.15}, {2, 2.5, 0.15}, {2, -0.1, 2}, {2, 3.1, 2}, {0.15, 1, 2}, {2, 1, 4.15}}) {
    EXPECT_TRUE(oracle::holds(result, solid));
  }
}

TEST(Opening, ARingKeepsItsHole) {
  const ChunkPhysics result = shapes::physics_of(shapes::ring(1, 0.2, 48, 24));
  EXPECT_LE(result.colliders.size(), 16U);
  for (int i = 0; i < 20; ++i) EXPECT_FALSE(oracle::holds(result, Vec3{std::cos(i), std::sin(i), 0} * 0.65));
  EXPECT_GT(oracle::volume_of(result), 0.7 * result.mass.volume);
}

TEST(Opening, AWindowCountsInALargeBuildingToo) {
  shapes::Model model;
  model.add_node({shapes::wall_with_opening({1, 1}, {1.6, 2}), shapes::block({60, 0, 0}, {61, 20, 30})});
  EXPECT_FALSE(oracle::holds(model.build().chunks[0], {1.3, 1.5, 0.15}));
}

TEST(Opening, IsNotFilledByTheBoxOfASmallChunk) {
  const Shape bracelet = shapes::ring(0.04, 0.005, 32, 8);
  const ChunkPhysics result = shapes::physics_of(bracelet);
  ASSERT_LT(result.mass.volume, NodePhysicsOptions{}.box_below);
  for (int i = 0; i < 20; ++i) EXPECT_FALSE(oracle::holds(result, Vec3{std::cos(i), std::sin(i), 0} * (0.0014 * i)));
  EXPECT_TRUE(shapes::physics_of(bracelet, {.collider = ColliderChoice::box}).colliders[0].is_box);
}

TEST(Opening, IsNotFilledByTheCornerOfABox) {
  const Shape wedge = shapes::cut(shapes::block({}, {0.1, 0.1, 0.05}), {unit({1, 1, 0}), 0.1 / std::numbers::sqrt2});
  const ChunkPhysics result = shapes::physics_of(wedge);
  EXPECT_TRUE(result.colliders[0].is_box);
  EXPECT_GT(oracle::volume_of(result), 0.25 * result.mass.volume);
  for (const Vec3& corner : oracle::shape_of(result.colliders[0]).points) {
    EXPECT_LT(corner.x + corner.y, 0.101);
    EXPECT_GT(std::min(corner.x, corner.y), -0.001);
  }
}

TEST(Opening, TheCornerOfAHollowBodyStaysClear) {
  shapes::Model model;
  model.add_node({shapes::heap({shapes::block({}, {0.6, 0.5, 0.1}), shapes::block({}, {0.1, 0.5, 0.6})}),
                  shapes::block({3, 0, 3}, {3.5, 3, 3.5})});
  model.owned[0].mesh.submeshes = {{.count = 24, .role = FaceRole::lining}};
  const ChunkPhysics corner = model.build().chunks[0];
  EXPECT_FALSE(oracle::holds(corner, {0.15, 0.25, 0.15}));
  EXPECT_FALSE(oracle::holds(corner.standing, {0.15, 0.25, 0.15}));
}

TEST(Opening, AKeyholeIsNotWorthASecondHull) {
  EXPECT_EQ(shapes::physics_of(shapes::wall_with_opening({1, 1}, {1.1, 1.2})).colliders.size(), 1U);
}

}  // namespace
}  // namespace rubble
