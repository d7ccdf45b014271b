#include <gmock/gmock.h>

#include "physics/shapes.h"

namespace rubble {
namespace {

/// The bonds between a cube of 1 m and another part.
std::vector<Bond> bonds_to_cube(const Shape& other, const NodePhysicsOptions& options = {},
                                const Transform& pose = {}) {
  shapes::Model model;
  model.add_node({shapes::moved(shapes::block({}, {1, 1, 1}), pose)}, {.assembly = options.assembly});
  model.add_node({shapes::moved(other, pose)}, options);
  return model.build().bonds;
}

TEST(Bond, AcrossPartsHasTheAreaCentreAndNormalOfTheContact) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Transform pose{seed < 4 ? Mat3{} : shapes::random_turn(random), random.direction() * 1000};
    const double gap = seed % 2 == 0 ? 0 : random.between(-0.004, 0.004);
    const std::vector<Bond> bonds = bonds_to_cube(shapes::block({0.5, 1 + gap, 0.2}, {2, 2, 0.8}), {}, pose);
    ASSERT_EQ(bonds.size(), 1U);
    EXPECT_THAT(bonds[0].chunks, testing::ElementsAre(0, 1));
    EXPECT_NEAR(bonds[0].area, 0.3, 1e-6);
    EXPECT_LT(length(bonds[0].centre - pose * Vec3{0.75, 1 + gap / 2, 0.5}), 1e-6);
    EXPECT_LT(length(bonds[0].normal - pose.linear.y), 1e-6);
  }
}

TEST(Bond, HoldsABeamThatIsPushedIn) {
  const std::vector<Bond> bonds = bonds_to_cube(shapes::block({0.7, 0.2, 0.3}, {3, 0.4, 0.6}));
  ASSERT_EQ(bonds.size(), 1U);
  EXPECT_NEAR(bonds[0].area, 0.06, 0.006);
  EXPECT_LT(length(bonds[0].centre - Vec3{1, 0.3, 0.45}), 0.01);
  EXPECT_GT(bonds[0].normal.x, 0.99);
}

TEST(Bond, HoldsPartsThatOverlapFlushOrAreBuriedOrMeetAtAnEdge) {
  for (const Shape& other : {shapes::block({0.5, 0, 0}, {1.5, 1, 1}), shapes::block({}, {1, 1, 1}),
                             shapes::block({0.4, 0.4, 0.4}, {0.5, 0.5, 0.5}), shapes::block({1, 1, 0}, {2, 2, 1})}) {
    const std::vector<Bond> bonds = bonds_to_cube(other);
    ASSERT_EQ(bonds.size(), 1U);
    EXPECT_GT(bonds[0].area, 0);
    EXPECT_NEAR(length(bonds[0].normal), 1, 1e-9);
  }
}

TEST(Bond, NeverWeldsAMovablePart) {
  EXPECT_THAT(bonds_to_cube(shapes::block({0.9, 0, 0}, {2, 1, 1}), {.movable = true}), testing::IsEmpty());
}

TEST(Bond, HoldsThePiecesOfAMovableObjectTogether) {
  EXPECT_THAT(bonds_to_cube(shapes::block({1, 0, 0}, {2, 1, 1}), {.movable = true, .assembly = 1}), testing::SizeIs(1));
}

TEST(Bond, BridgesAWiderGapOnlyBetweenPiecesOfOneObject) {
  const Shape near = shapes::block({1.01, 0, 0}, {2, 1, 1}), far = shapes::block({1.05, 0, 0}, {2, 1, 1});
  EXPECT_THAT(bonds_to_cube(near), testing::IsEmpty());
  EXPECT_THAT(bonds_to_cube(near, {.assembly = 0}), testing::SizeIs(1));
  EXPECT_THAT(bonds_to_cube(far, {.assembly = 0}), testing::IsEmpty());
}

TEST(Bond, DoesNotHoldWhatFloatsInAnOpening) {
  shapes::Model model;
  model.add_node({shapes::wall_with_opening({1, 1}, {2, 2})});
  model.add_node({shapes::block({1.1, 1.1, 0.1}, {1.9, 1.9, 0.12})});
  model.add_node({shapes::block({1, 1, 0.2}, {2, 2, 0.22})});
  const Physics physics = model.build();
  ASSERT_EQ(physics.bonds.size(), 1U);
  EXPECT_THAT(physics.bonds[0].chunks, testing::ElementsAre(0, 2));
  EXPECT_NEAR(physics.bonds[0].area, 4 * 0.02, 1e-9);
  EXPECT_THAT(physics.overlaps, testing::IsEmpty());
}

TEST(Bond, JoinsOnlyFaceNeighboursInAGridWithGaps) {
  shapes::Model model;
  for (const double x : {0, 1, 2}) {
    for (const double y : {0, 1, 2}) {
      for (const double z : {0, 1, 2}) {
        model.add_node({shapes::block({x, y, z}, {x + 0.998, y + 0.998, z + 0.998})}, {.assembly = 0});
      }
    }
  }
  const std::vector<Bond> bonds = model.build().bonds;
  EXPECT_EQ(bonds.size(), 54U);
  EXPECT_TRUE(std::ranges::is_sorted(bonds, {}, &Bond::chunks));
  for (const Bond& bond : bonds) EXPECT_NEAR(bond.area, 0.998 * 0.998, 1e-9);
}

TEST(Bond, AreasAddUpToTheSeamBetweenTwoBrokenParts) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    shapes::Model model;
    shapes::add_broken_block(model, {{}, {2, 1, 1}}, 20, random);
    shapes::add_broken_block(model, {{0, 1, 0}, {2, 2, 1}}, 20, random);
    double seam = 0;
    size_t within_parts = 0;
    for (const Bond& bond : model.build().bonds) {
      const bool across = bond.chunks[0] < 20 && bond.chunks[1] >= 20;
      seam += across ? bond.area : 0;
      within_parts += across ? 0 : 1;
    }
    EXPECT_NEAR(seam, 2, 0.02);
    EXPECT_EQ(within_parts, model.cut_bonds.size());
  }
}

}  // namespace
}  // namespace rubble
