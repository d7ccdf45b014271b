#include <gmock/gmock.h>
#include <tbb/task_arena.h>

#include "physics/oracle.h"

namespace rubble {
namespace {

using testing::IsEmpty;

void expect_promised_volumes(const Physics& physics) {
  for (const ChunkPhysics& result : physics.chunks) {
    ASSERT_THAT(result.colliders, testing::Not(IsEmpty()));
    EXPECT_GT(oracle::volume_of(result), (result.colliders[0].is_box ? 0.25 : 0.7) * result.mass.volume);
    EXPECT_GT(result.margin, 0);
  }
}

/// Nodes of all sizes, pushed into each other.
shapes::Model jumble(uint64_t seed) {
  Random random(seed);
  shapes::Model model;
  for (int node = 0; node < 4; ++node) {
    const Vec3 low = random.direction() * 0.25;
    const Vec3 size{random.between(0.02, 0.6), random.between(0.1, 0.6), random.between(0.1, 0.6)};
    shapes::add_broken_block(model, {low, low + size}, 1 + random.below(8), random,
                             {.box_below = 0.004, .hull_vertices = 6 + random.below(20)});
  }
  return model;
}

TEST(Collider, IsABoxBelowTheLimitUnlessOneKindIsChosen) {
  const Shape small = shapes::block({}, {0.1, 0.1, 0.09}), large = shapes::block({}, {0.1, 0.1, 0.11});
  EXPECT_TRUE(shapes::physics_of(small).colliders[0].is_box);
  EXPECT_FALSE(shapes::physics_of(large).colliders[0].is_box);
  EXPECT_FALSE(shapes::physics_of(small, {.collider = ColliderChoice::hull}).colliders[0].is_box);
  EXPECT_TRUE(shapes::physics_of(large, {.collider = ColliderChoice::box}).colliders[0].is_box);
}

TEST(Collider, OfATurnedBlockIsThatBlock) {
  for (uint64_t seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec3 size = seed % 2 == 0 ? Vec3{1, 1, 1} : Vec3{2, 0.5, 0.01};
    const Shape shape = shapes::moved(shapes::block({}, size), {shapes::random_turn(random), random.direction()});
    const ChunkPhysics box = shapes::physics_of(shape, {.collider = ColliderChoice::box}),
                       hull = shapes::physics_of(shape);
    EXPECT_NEAR(oracle::volume_of(box) / box.mass.volume, 0.995, 0.005);
    EXPECT_NEAR(determinant(box.colliders[0].axes), 1, 1e-12);
    EXPECT_NEAR(oracle::volume_of(hull) / hull.mass.volume, 0.975, 0.006);
    EXPECT_EQ(hull.colliders[0].points.size(), 8U);
  }
}

TEST(Collider, OfALongFloorReachesWithinACentimetreOfItsEnds) {
  const ChunkPhysics result = shapes::physics_of(shapes::block({}, {15, 0.3, 4}));
  const Bounds reach = bounds_of(result.colliders[0].points);
  EXPECT_LT(reach.low.x, 0.01);
  EXPECT_GT(reach.high.x, 14.99);
  EXPECT_GT(reach.low.y, result.margin);
}

TEST(Collider, HasVolumeWhereItsChunkHasNone) {
  for (const Vec3& size : {Vec3{1, 1, 0}, Vec3{1, 0, 0}, Vec3{0, 0, 0}}) {
    for (const ColliderChoice choice : {ColliderChoice::box, ColliderChoice::hull}) {
      shapes::Model model;
      model.add_node({shapes::block({}, size), shapes::block({}, size)}, {.collider = choice});
      expect_promised_volumes(model.build());
    }
  }
}

TEST(Collider, KeepsItsVolumeWithFewVertices) {
  Random random(1);
  const Hull ball = convex_hull(shapes::points_on_a_sphere(random, 500), {}, 255);
  for (const uint32_t most : {4U, 8U, 32U}) {
    shapes::Model model;
    model.add_node({{ball.points, ball.triangles}}, {.hull_vertices = most});
    const Physics physics = model.build();
    expect_promised_volumes(physics);
    EXPECT_LE(physics.chunks[0].colliders[0].points.size(), most);
    EXPECT_LE(physics.node_hulls[0].points.size(), most);
  }
}

TEST(Collider, OfAnIntactWallIsItsEightCorners) {
  Random random(2);
  shapes::Model model;
  shapes::add_broken_block(model, {{}, {4, 3, 0.3}}, 40, random);
  const Collider hull = model.build().node_hulls[0];
  EXPECT_EQ(hull.points.size(), 8U);
  EXPECT_NEAR(shapes::enclosed_volume(hull.points, hull.triangles), 3.6, 1e-3);
}

TEST(Collider, OfAnIntactDoorClearsItsFrame) {
  shapes::Model model;
  model.add_node({shapes::block({}, {1, 2, 0.05})}, {.movable = true});
  const Physics physics = model.build();
  const Bounds door = bounds_of(physics.node_hulls[0].points).grown(physics.chunks[0].margin);
  EXPECT_THAT(door.low.x, testing::AllOf(testing::Gt(0.001), testing::Lt(0.01)));
  EXPECT_THAT(door.high.y, testing::AllOf(testing::Gt(1.99), testing::Lt(1.999)));
}

TEST(Standing, CollidersFillAPaneOrAWallExactly) {
  for (uint64_t seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Vec3 size = seed % 2 == 0 ? Vec3{1, 1, 0.006} : Vec3{4, 3, 0.3};
    shapes::Model model;
    shapes::add_broken_block(model, {{}, size}, 30, random);
    const Physics physics = model.build();
    EXPECT_EQ(physics.chunks[0].colliders[0].is_box, seed % 2 == 0);
    for (int i = 0; i < 300; ++i) {
      const Vec3 point{size.x * random.uniform(), size.y * random.uniform(), size.z * random.uniform()};
      const auto holds = [&](const ChunkPhysics& chunk) { return oracle::holds(chunk.standing, point); };
      EXPECT_EQ(std::ranges::count_if(physics.chunks, holds), 1);
    }
  }
}

TEST(Trim, LeavesNoOverlapInACleanWall) {
  for (uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    shapes::Model model;
    const double box_below = seed % 4 == 0 ? 0 : seed % 4 == 1 ? 1 : 0.012;
    shapes::add_broken_block(model, {{}, {2, 1, 0.3}}, 50, random, {.box_below = box_below});
    // A wall broken by hand has no cells.
    for (shapes::Model::OwnedChunk& own : model.owned) own.cell.resize(seed < 4 ? own.cell.size() : 0);
    const Physics physics = model.build();
    expect_promised_volumes(physics);
    EXPECT_THAT(physics.overlaps, IsEmpty());
    EXPECT_THAT(oracle::overlaps(physics), IsEmpty());
  }
}

// The largest box inside a tetrahedron has only 2/9 of its volume.
TEST(Trim, MakesWayForTheBoxOfATetrahedron) {
  for (uint64_t seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Mat3 turn = shapes::random_turn(random);
    std::vector<Vec3> sites{{0, 0, 0}, {1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (Vec3& site : sites) site = turn * site * 0.2;
    shapes::Model model;
    shapes::add_broken_node(model, shapes::block({-1, -1, -1}, {1, 1, 1}), sites, {.collider = ColliderChoice::box});
    const Physics physics = model.build();
    expect_promised_volumes(physics);
    EXPECT_THAT(physics.overlaps, IsEmpty());
    EXPECT_THAT(oracle::overlaps(physics), IsEmpty());
  }
}

TEST(Trim, SeparatesABeamFromTheWallThatItIsPushedInto) {
  shapes::Model model;
  model.add_node({shapes::block({}, {2, 2, 0.3})});
  model.add_node({shapes::block({1, 1, 0.1}, {1.2, 1.2, 2})});
  const Physics physics = model.build();
  EXPECT_THAT(oracle::overlaps(physics), IsEmpty());
  EXPECT_THAT(physics.overlaps, IsEmpty());
  EXPECT_GT(oracle::volume_of(physics.chunks[0]), 0.96 * 1.2);
  EXPECT_GT(oracle::volume_of(physics.chunks[1]), 0.85 * 0.076);
}

TEST(Trim, ListsExactlyThePairsThatItCannotSeparate) {
  size_t listed = 0;
  for (uint64_t seed = 0; seed < 10; ++seed) {
    SCOPED_TRACE(seed);
    const Physics physics = jumble(seed).build();
    expect_promised_volumes(physics);
    EXPECT_EQ(physics.overlaps, oracle::overlaps(physics));
    listed += physics.overlaps.size();
  }
  EXPECT_GT(listed, 0U);
}

TEST(Trim, DoesNotTrustTheCellsOfSeparateBodies) {
  Random random(5);
  shapes::Model model;
  shapes::add_broken_block(model, {{}, {1, 1, 1}}, 6, random);
  shapes::add_broken_block(model, {{0.95, 0, 0}, {2, 1, 1}}, 6, random);
  model.nodes.pop_back();
  for (shapes::Model::OwnedChunk& own : model.owned) own.node = 0;
  const Physics physics = model.build();
  EXPECT_EQ(physics.overlaps, oracle::overlaps(physics));
}

TEST(Physics, IsTheSameAtAnyThreadCount) {
  const shapes::Model model = jumble(3);
  const auto numbers = [&](int threads) {
    const Physics physics = tbb::task_arena(threads).execute([&] { return model.build(); });
    std::vector<Vec3> all;
    for (const ChunkPhysics& result : physics.chunks) {
      all.insert(all.end(), {result.mass.centre, result.mass.inertia.x, {result.mass.volume, result.margin, 0}});
      for (const Vec3& point : oracle::shape_of(result.colliders[0]).points) all.push_back(point);
    }
    for (const Bond& bond : physics.bonds) all.insert(all.end(), {bond.centre, bond.normal * bond.area});
    return std::pair(all, physics.overlaps);
  };
  EXPECT_TRUE(numbers(1) == numbers(tbb::task_arena::automatic));
}

}  // namespace
}  // namespace rubble
