#include "fracture/breaking.h"
#include "geometry/triangle_set.h"

namespace rubble::shapes {
namespace {

Bounds box_of(const Chunk& chunk) { return bounds_of(chunk.mesh.positions); }

template <class Measure>
double median_of(const Broken& broken, const Measure& measure) {
  std::vector<double> values;
  for (const Chunk& chunk : broken.chunks) {
    if (const std::optional<double> value = measure(chunk)) values.push_back(*value);
  }
  std::ranges::sort(values);
  return values.at(values.size() / 2);
}

TEST(Patterns, UniformChunksAreEven) {
  const Broken broken(recipe_for(block({}, {4, 3, 0.3}), 250));
  for (const Chunk& chunk : broken.chunks) {
    EXPECT_GT(volume_of(chunk), broken.volume / 250 / 5);
    EXPECT_LT(volume_of(chunk), broken.volume / 250 * 3);
  }
}

TEST(Patterns, ImpactChunksGrowWithDistance) {
  for (const Vec3& size : {Vec3{4, 3, 0.1}, Vec3{3, 3, 3}}) {
    Recipe recipe = recipe_for(block({}, size), 250, 0, Pattern::impact);
    const Vec3 impact{1, 1, size.z};
    recipe.nodes[0].impact = impact;
    const Broken broken(recipe);
    const auto volume_between = [&](double near, double far) {
      return median_of(broken, [&](const Chunk& chunk) {
        const double distance = length(box_of(chunk).centre() - impact);
        return distance >= near && distance < far ? std::optional(volume_of(chunk)) : std::nullopt;
      });
    };
    EXPECT_EQ(broken.chunks.size(), 250U);
    EXPECT_GT(volume_between(0.7, 1.5), 3 * volume_between(0, 0.5));
    EXPECT_GT(volume_between(2, 9), 3 * volume_between(0.7, 1.5));
  }
}

TEST(Patterns, GlassCracksRunOutFromTheImpactAndRoundItStraightThrough) {
  for (uint64_t seed = 0; seed < 5; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Transform place{random_turn(random), random.direction()};
    Recipe recipe = recipe_for(moved(block({}, {1.5, seed == 0 ? 1.5 : 2, 0.02}), place), 200, seed, Pattern::glass);
    const Vec3 impact = place * Vec3{0.6, 0.9, 0.02};
    recipe.nodes[0].impact = impact;
    const Broken broken(recipe);
    EXPECT_NEAR(broken.chunks.size(), 200, 20);
    double radial = 0, ring = 0;
    broken.for_each_triangle(FaceRole::cut, [&](const Mesh& mesh, const Triangle& t) {
      const Vec3 normal = to_vec(mesh.normals[t[0]]);
      EXPECT_NEAR(dot(normal, place.linear.z), 0, 1e-5);
      const Corners c{mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]};
      const double outward = std::abs(dot(normal, unit(centroid(c) - impact)));
      if (outward < 0.26) radial += length(area_vector(c));
      if (outward > 0.94) ring += length(area_vector(c));
    });
    // Cracks in random directions would give 0.17 and 0.22.
    EXPECT_GT(radial / broken.area(FaceRole::cut), 0.45);
    EXPECT_GT((radial + ring) / broken.area(FaceRole::cut), 0.85);
  }
}

TEST(Patterns, WoodSplintersAlongTheGrain) {
  Recipe recipe = recipe_for(block({}, {0.6, 2, 0.05}), 100, 0, Pattern::wood);
  const auto upright = [](const Chunk& chunk) { return box_of(chunk).size().y / box_of(chunk).size().x; };
  EXPECT_GT(median_of(Broken(recipe), upright), 4);
  recipe.nodes[0].grain = Vec3{1, 0, 0};
  EXPECT_LT(median_of(Broken(recipe), upright), 0.25);
}

TEST(Patterns, BricksLieInARunningBond) {
  const Broken broken(recipe_for(block({}, {4, 3, 0.3}), 250, 0, Pattern::brick));
  EXPECT_NEAR(broken.chunks.size(), 250, 25);
  const double length = median_of(broken, [](const Chunk& chunk) { return box_of(chunk).size().x; });
  const double height = box_of(broken.chunks[0]).size().y;
  EXPECT_GT(length, 1.8 * height);
  for (const Chunk& chunk : broken.chunks) {
    const Bounds box = box_of(chunk);
    EXPECT_NEAR(volume_of(chunk), box.size().x * height * 0.3, 1e-7);
    const long course = std::lround(box.low.y / height), joint = std::lround(2 * box.low.x / length);
    EXPECT_TRUE(joint == 0 || (course + joint) % 2 == 0);
  }
}

TEST(Patterns, JoinedBricksHaveNoWallsInsideWhereCoursesMeetFaces) {
  const Shape hollow = heap({cube(), inside_out(block({0.25, 0.25, 0.25}, {0.75, 0.75, 0.75}))});
  for (const uint32_t count : {12, 20, 33, 60}) {
    const Broken broken(recipe_for(hollow, count, 0, Pattern::brick));
    double shared = 0;
    for (const Bond& bond : broken.bonds) shared += bond.area;
    EXPECT_NEAR(broken.area(FaceRole::cut), 2 * shared, 1e-6) << count;
  }
}

TEST(Patterns, GlassAndBrickKeepNearAnyCount) {
  for (const Pattern pattern : {Pattern::glass, Pattern::brick}) {
    for (const uint32_t count : {2, 5, 12, 47, 400}) {
      const Shape wall = wall_with_opening({1, 1}, {2.5, 2.2});
      EXPECT_NEAR(Broken(recipe_for(wall, count, 0, pattern)).chunks.size(), count, 0.1 * count);
    }
  }
}

TEST(Patterns, ShardsAreOneTetrahedronForEachTriangle) {
  Recipe recipe = recipe_for(block({}, {1, 1, 0.02}), 250, 0, Pattern::shards);
  recipe.nodes[0].impact = Vec3{0.3, 0.6, 0.02};
  const Broken broken(recipe);
  ASSERT_EQ(broken.chunks.size(), 12U);
  EXPECT_NEAR(broken.volume, 0.02, 1e-12);
  for (const Chunk& chunk : broken.chunks) {
    EXPECT_EQ(chunk.mesh.triangles.size(), 4U);
    EXPECT_LT(length(chunk.shape.points[3] - Vec3{0.3, 0.6, 0.02}), 0.01);
  }
  EXPECT_THROW(Broken(recipe_for(ring(2, 0.5, 8, 4), 250, 0, Pattern::shards)), Error);
}

/// For each triangle of cap, how many more there are facing one way than the other.
int unmatched_cap_triangles(const Broken& broken) {
  std::map<std::array<long, 3>, int> surplus;
  broken.for_each_triangle(FaceRole::cut, [&](const Mesh& mesh, const Triangle& t) {
    const Corners c{mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]};
    const Vec3 key = (centroid(c) + Vec3{0.01234567, 0.02345678, 0.03456789}) * 3137.1;
    surplus[{std::lround(key.x), std::lround(key.y), std::lround(key.z)}] +=
        dot(area_vector(c), {1, 0.71, 0.37}) > 0 ? 1 : -1;
  });
  return static_cast<int>(std::ranges::count_if(surplus, [](const auto& entry) { return entry.second != 0; }));
}

TEST(Roughness, DeeperThanTheChunksLeavesEachWhereItsColliderIs) {
  Recipe recipe = recipe_for(block({}, {2, 2, 2}), 30, 1, Pattern::impact);
  recipe.nodes[0].roughness = 0.6;
  const Broken rough(recipe);
  for (const Chunk& chunk : rough.chunks) EXPECT_TRUE(box_of(chunk).contains(bounds_of(chunk.shape.points).centre()));
}

TEST(Roughness, NeighboursFitAndTheOutsideIsUnchanged) {
  const Bounds wall{{0, 0, 0}, {2, 1.5, 0.6}};
  for (const Pattern pattern : {Pattern::uniform, Pattern::brick, Pattern::shards}) {
    SCOPED_TRACE(static_cast<int>(pattern));
    Recipe recipe = recipe_for(block(wall.low, wall.high), 20, 0, pattern);
    const Broken flat(recipe);
    recipe.nodes[0].roughness = 0.02;
    const Broken rough(recipe);
    EXPECT_NEAR(rough.volume, 1.8, 1e-7);
    EXPECT_NEAR(rough.area(FaceRole::outer), 10.2, 1e-7);
    EXPECT_EQ(unmatched_cap_triangles(rough), 0);

    double deepest = 0;
    for (size_t i = 0; i < rough.chunks.size(); ++i) {
      const Shape& cut = flat.chunks[i].shape;
      EXPECT_TRUE(rough.chunks[i].shape.points == cut.points) << "colliders come from the flat cut";
      EXPECT_TRUE(wall.grown(1e-12).contains(box_of(rough.chunks[i])));
      const TriangleSet flat_faces(cut.points, cut.triangles);
      for (const Vec3& point : rough.chunks[i].mesh.positions)
        deepest = std::max(deepest, flat_faces.distance(point, 1));
    }
    EXPECT_GT(deepest, 0.01);
    EXPECT_LE(deepest, 0.02 + 1e-12);
  }
}

}  // namespace
}  // namespace rubble::shapes
