#include "fracture/breaking.h"
#include "geometry/disjoint_sets.h"
#include "geometry/random.h"
#include "geometry/triangle_set.h"
#include "geometry/triangulate.h"

namespace rubble::shapes {
namespace {

Recipe with_floors(const Shape& shape, double wall, uint32_t chunks = 30) {
  Recipe recipe = recipe_for(shape, chunks);
  recipe.nodes[0].hollow = {wall};
  recipe.nodes[0].floors = true;
  return recipe;
}

struct Stretch {
  double low, high;
};

/// What is solid on a plumb line, from the bottom up, but for the ground floor and the roof.
std::vector<Stretch> floors_at(const Broken& broken, double x, double z) {
  std::vector<double> lows, highs;
  broken.for_each_triangle(FaceRole::lining, [&](const Mesh& mesh, const Triangle& triangle) {
    const Corners c = corners_of(triangle, mesh.positions);
    const Vec3 normal = unit(area_vector(c));
    const auto from_line = [&](int k) { return Vec2{c[k % 3].x - x - 1.23e-4, c[k % 3].z - z - 3.21e-4}; };
    int winding = 0;
    for (int k = 0; k < 3; ++k) winding += winding_step(from_line(k), from_line(k + 1));
    if (winding != 0) (normal.y < 0 ? lows : highs).push_back(dot(normal, c[0] - Vec3{x, 0, z}) / normal.y);
  });
  std::ranges::sort(lows);
  std::ranges::sort(highs);
  EXPECT_EQ(lows.size(), highs.size());
  std::vector<Stretch> floors;
  for (size_t i = 1; i < std::min(lows.size(), highs.size()); ++i) floors.push_back({lows[i - 1], highs[i]});
  return floors;
}

/// A block with three window frames on its front for each of the rows.
Shape house_with_windows(const Vec3& size, const std::vector<Stretch>& rows) {
  std::vector<Shape> shells{block({0, 0, 0}, size)};
  for (const auto& [low, high] : rows) {
    for (const double left : {0.1, 0.42, 0.74})
      shells.push_back(block({left * size.x, low, -0.01 * size.z}, {(left + 0.16) * size.x, high, 0.01 * size.z}));
  }
  return heap(shells);
}

void expect_between_rows(const std::vector<Stretch>& floors, const std::vector<Stretch>& rows) {
  ASSERT_EQ(floors.size() + 1, rows.size());
  for (size_t i = 0; i < floors.size(); ++i) {
    EXPECT_GE(floors[i].low, rows[i].high);
    EXPECT_LE(floors[i].high, rows[i + 1].low);
  }
}

TEST(Floors, LieAStoreyApartAndAreOfOnePieceWithTheWalls) {
  for (uint64_t seed = 0; seed < rounds_or(4); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const size_t storeys = 2 + seed % 4;
    const Vec3 size{random.between(5, 9), 3 * storeys + random.between(-0.3, 0.8), random.between(5, 9)};
    const Broken broken(with_floors(block({0, 0, 0}, size), 0.25));
    const std::vector<Stretch> floors = floors_at(broken, 2, 2);
    ASSERT_EQ(floors.size(), storeys - 1);
    double below = 0;
    for (const auto& [low, high] : floors) {
      EXPECT_NEAR(low - below, 3, 0.4);
      EXPECT_NEAR(high - low, 0.25, 1e-9);
      below = low;
    }
    const double air = (size.x - 0.5) * (size.z - 0.5) * (size.y - 0.25 * (storeys + 1));
    EXPECT_NEAR(broken.volume, size.x * size.y * size.z - air, 1e-5);
    EXPECT_EQ(broken.chunks.size(), 30U);
    DisjointSets islands(broken.chunks.size());
    for (const Bond& bond : broken.bonds) islands.join(bond.chunks[0], bond.chunks[1]);
    std::vector<uint32_t> island_of;
    EXPECT_EQ(islands.label(island_of), 1U);
  }
}

TEST(Floors, PassBetweenTheRowsOfWindows) {
  // Even spacing would put a floor across each of the lower rows.
  const std::vector<Stretch> rows{{1.2, 3.4}, {4.7, 6.5}, {7.6, 8.6}};
  expect_between_rows(floors_at(Broken(with_floors(house_with_windows({8, 9.3, 6}, rows), 0.25)), 3, 3), rows);
}

TEST(Floors, LeaveAHallWithTallWindowsOpen) {
  EXPECT_TRUE(floors_at(Broken(with_floors(house_with_windows({8, 6.3, 6}, {{1, 5.4}}), 0.25)), 3, 3).empty());
}

TEST(Floors, SuitAKitsHouseAtWhateverScaleItIsDrawn) {
  for (const double scale : {0.1, 0.33, 1.0}) {
    SCOPED_TRACE(scale);
    const std::vector<Stretch> rows{{0.9 * scale, 2.2 * scale}, {3.9 * scale, 5.2 * scale}};
    const Broken broken(with_floors(house_with_windows(Vec3{6, 6.3, 5} * scale, rows), 0.25 * scale));
    expect_between_rows(floors_at(broken, 2 * scale, 2 * scale), rows);
  }
}

TEST(Floors, AreNotPutInAShedOrInACrateBesideAHouse) {
  EXPECT_TRUE(floors_at(Broken(with_floors(block({0, 0, 0}, {2.5, 2.6, 3}), 0.12)), 1, 1).empty());
  const Broken yard(with_floors(heap({block({0, 0, 0}, {6, 6.2, 6}), block({8, 0, 0}, {9, 1.9, 1})}), 0.1));
  EXPECT_EQ(floors_at(yard, 3, 3).size(), 1U);
  EXPECT_TRUE(floors_at(yard, 8.5, 0.5).empty());
}

TEST(Floors, MakeALoftUnderAPitchedRoofAndNoCrawlSpaceUnderAFlatOne) {
  Shape gabled = block({0, 0, 0}, {6, 5.2, 8});
  for (Vec3& point : gabled.points) {
    if (point.y > 0) point.y = point.x > 0 ? 5.6 : 3;
  }
  const std::vector<Stretch> floors = floors_at(Broken(with_floors(gabled, 0.25)), 5, 4);
  ASSERT_EQ(floors.size(), 1U);
  EXPECT_NEAR(floors[0].low, 3, 0.3);
  EXPECT_TRUE(floors_at(Broken(with_floors(block({0, 0, 0}, {6, 4.4, 8}), 0.25)), 3, 4).empty());
}

TEST(Floors, GoUpATowerAndNotUpAChimney) {
  EXPECT_EQ(floors_at(Broken(with_floors(block({0, 0, 0}, {3, 15, 3}), 0.2)), 1, 1).size(), 4U);
  EXPECT_TRUE(floors_at(Broken(with_floors(block({0, 0, 0}, {1.4, 15, 1.4}), 0.2)), 0.7, 0.7).empty());
}

TEST(Floors, StayFewInAModelOfAnyHeight) {
  EXPECT_EQ(floors_at(Broken(with_floors(block({0, 0, 0}, {400, 900, 400}), 10)), 200, 200).size(), 23U);
}

TEST(Floors, TakeNoSliceOfAPartThatLiesInTheCore) {
  Recipe recipe = with_floors(block({0, 0, 0}, {6, 6.2, 6}), 0.25);
  recipe.nodes.push_back(with_floors(block({2, 1, 2}, {3, 5, 3}), 0.25).nodes[0]);
  double volume = 0;
  const Broken broken(recipe);
  for (const Chunk& chunk : broken.chunks) volume += chunk.node == 1 ? volume_of(chunk) : 0;
  EXPECT_NEAR(volume, 4, 1e-6);
}

}  // namespace
}  // namespace rubble::shapes
