#include <gmock/gmock.h>

#include "physics/islands.h"
#include "physics/oracle.h"

namespace rubble {
namespace {

double volume_of_region(const shapes::Model& model, const Physics& physics, uint32_t region) {
  double volume = 0;
  for (size_t i = 0; i < model.owned.size(); ++i)
    volume += model.owned[i].region == region ? physics.chunks[i].mass.volume : 0;
  return volume;
}

/// A wall with a post and a rail sunk halfway into it, which cross each other.
shapes::Model timbered_wall(uint64_t seed) {
  Random random(seed);
  shapes::Model model;
  shapes::add_broken_block(model, {{}, {3, 2, 0.4}}, 12, random);
  shapes::add_broken_block(model, {{1, 0, 0.3}, {1.3, 2, 0.5}}, 3, random);
  shapes::add_broken_block(model, {{0, 1, 0.3}, {3, 1.1, 0.5}}, 3, random);
  for (Bond& bond : model.cut_bonds) bond.area = 0.01;
  model.split_one_node();
  return model;
}

TEST(Regions, LeaveSharedSpaceToTheThinnest) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const shapes::Model model = timbered_wall(seed);
    const Physics physics = model.build();
    EXPECT_NEAR(volume_of_region(model, physics, 2), 0.06, 1e-4);
    EXPECT_NEAR(volume_of_region(model, physics, 1), 0.12 - 0.006, 5e-4);
    EXPECT_NEAR(volume_of_region(model, physics, 0), 2.4 - 0.06 - 0.03 + 0.003, 3e-3);
  }
}

TEST(Regions, AreBondedAndTheirCollidersSeparatedOrListed) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const Physics physics = timbered_wall(seed).build();
    EXPECT_EQ(BondedIslands(physics.chunks.size(), physics.bonds).count(), 1U);
    EXPECT_THAT(physics.overlaps, testing::IsSupersetOf(oracle::overlaps(physics)));
  }
}

TEST(Regions, AFrameIsBondedByItsTimbersAndNotByTheAirBetweenThem) {
  shapes::Model model;
  model.add_node({shapes::block({}, {2, 2, 0.4})});
  model.add_node({shapes::heap(
      {shapes::block({0.2, 0.5, 0.3}, {0.3, 1.5, 0.5}), shapes::block({1.7, 0.5, 0.3}, {1.8, 1.5, 0.5})})});
  model.split_one_node();
  const std::vector<Bond> bonds = model.build().bonds;
  ASSERT_EQ(bonds.size(), 1U);
  EXPECT_NEAR(bonds[0].area, 0.2, 1e-6);
}

TEST(Regions, AreListedIfOneWouldBeFreedInsideTheOtherAsItStands) {
  for (const double sunk : {0.0, 0.2}) {
    shapes::Model model;
    model.add_node({shapes::block({}, {2, 2, 0.3})});
    model.add_node({shapes::block({1, 1, 0.3 - sunk}, {1.2, 1.2, 2})});
    model.split_one_node();
    const Physics physics = model.build();
    EXPECT_THAT(oracle::overlaps(physics), testing::IsEmpty());
    EXPECT_EQ(physics.overlaps.size(), sunk > 0 ? 1U : 0U);
  }
}

TEST(Regions, ThatCoincideBothKeepSomeMass) {
  shapes::Model model;
  for (int i = 0; i < 2; ++i) model.add_node({shapes::block({}, {1, 1, 1})});
  model.split_one_node();
  const Physics physics = model.build();
  EXPECT_NEAR(physics.chunks[0].mass.volume, 1, 1e-9);
  EXPECT_THAT(physics.chunks[1].mass.volume, testing::AllOf(testing::Gt(0.01), testing::Lt(0.03)));
}

}  // namespace
}  // namespace rubble
