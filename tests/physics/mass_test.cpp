#include <gtest/gtest.h>

#include "physics/shapes.h"

namespace rubble {
namespace {

void expect_mass_of_block(const MassProperties& mass, const Vec3& size, const Transform& pose, double tolerance) {
  const double volume = size.x * size.y * size.z;
  EXPECT_NEAR(mass.volume, volume, tolerance * volume);
  EXPECT_LT(length(mass.centre - pose * (size * 0.5)), tolerance * length(size));
  const Mat3 inertia = transposed(pose.linear) * mass.inertia * pose.linear;
  for (int i = 0; i < 3; ++i) {
    const double moment = volume * (length_squared(size) - size[i] * size[i]) / 12;
    EXPECT_NEAR(inertia[i][i], moment, tolerance * moment);
    EXPECT_NEAR(inertia[i][(i + 1) % 3], 0, tolerance * volume * length_squared(size) / 12);
  }
}

TEST(Mass, IsExactForACleanShapeFarFromTheOrigin) {
  Random random(3);
  const Transform pose{shapes::random_turn(random), {30'000, -2000, 500}};
  const Shape shape = shapes::moved(shapes::block({}, {1, 3, 2}), pose);
  expect_mass_of_block(shapes::physics_of(shape).mass, {1, 3, 2}, pose, 1e-9);
}

TEST(Mass, IsExactWhereShellsMightCrossAndDoNot) {
  const Shape halves = shapes::heap({shapes::block({}, {1, 3, 1}), shapes::block({0, 0, 1}, {1, 3, 2})});
  expect_mass_of_block(shapes::physics_of(halves).mass, {1, 3, 2}, {}, 1e-9);
}

TEST(Mass, LeavesOutACavity) {
  const Shape hollow =
      shapes::heap({shapes::block({}, {3, 3, 3}), shapes::inside_out(shapes::block({1, 1, 1}, {2, 2, 2}))});
  EXPECT_NEAR(shapes::physics_of(hollow).mass.volume, 26, 1e-9);
}

TEST(Mass, CountsSharedSpaceOnceInBlocksSheetsAndNeedles) {
  for (uint64_t seed = 0; seed < 30; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec3 size{2, seed % 3 == 0 ? 1e-3 : 1.5, seed % 2 == 0 ? 1e-3 : 1};
    const Transform pose{seed < 6 ? Mat3{} : shapes::random_turn(random), random.direction() * 100};
    std::vector<Shape> shells{shapes::block({}, {random.between(1.1, 2), size.y, size.z}),
                              shapes::block({random.between(0, 1), 0, 0}, size)};
    for (uint32_t i = random.below(6); i > 0; --i) {
      shells.push_back(shapes::block(size * random.between(0, 0.4), size * random.between(0.6, 1)));
    }
    expect_mass_of_block(shapes::physics_of(shapes::moved(shapes::heap(shells), pose)).mass, size, pose, 0.02);
  }
}

TEST(Mass, CountsSharedSpaceOnceInThinSparsOfAModelWithManyChunks) {
  constexpr double kWidth = 0.02;
  Random random(4);
  shapes::Model model;
  model.nodes.emplace_back();
  for (int chunk = 0; chunk < 150; ++chunk) {
    std::vector<Shape> spars;
    for (int axis = 0; axis < 3; ++axis) {
      Vec3 end{kWidth, kWidth, kWidth};
      end[axis] = 1;
      spars.push_back(shapes::block({}, end));
      end[axis] = random.between(0.2, 0.8);
      spars.push_back(shapes::block({}, end));
    }
    model.add_chunk(shapes::moved(shapes::heap(spars), {shapes::random_turn(random), {3.0 * chunk, 0, 0}}));
  }
  const double volume = kWidth * kWidth * (3 - 2 * kWidth);
  for (const ChunkPhysics& result : model.build().chunks) EXPECT_NEAR(result.mass.volume, volume, 0.02 * volume);
}

TEST(Mass, IsAboveZeroForAShapeWithoutVolume) {
  for (const Vec3& size : {Vec3{1, 1, 0}, Vec3{1, 0, 0}, Vec3{0, 0, 0}}) {
    for (const Shape& shape : {shapes::block({}, size), shapes::heap({shapes::block({}, size)})}) {
      const MassProperties mass = shapes::physics_of(shape).mass;
      EXPECT_GT(static_cast<float>(mass.volume), 0);
      EXPECT_LT(mass.volume, 1e-6);
      EXPECT_LT(length(mass.centre - size * 0.5), 1e-9);
      EXPECT_GT(principal_axes(mass.inertia).values.z, 0);
    }
  }
}

}  // namespace
}  // namespace rubble
