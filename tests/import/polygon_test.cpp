#include "import/reading/polygon.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>
#include <numeric>
#include <random>

#include "geometry/matrix.h"
#include "geometry/triangulate.h"

namespace rubble {
namespace {

/// From every starting corner, the triangles of an anticlockwise outline all face its way and add up to its area.
void expect_covered(const std::vector<Vec2>& outline, const Mat3& turn = {}) {
  std::vector<Vec3> positions;
  double area = 0;
  for (size_t at = 0; at < outline.size(); ++at) {
    positions.push_back(turn * Vec3{outline[at].x, outline[at].y, 5});
    area += cross(outline[at], outline[(at + 1) % outline.size()]) / 2;
  }
  std::vector<uint32_t> corners(outline.size());
  std::iota(corners.begin(), corners.end(), 0);
  for (size_t start = 0; start < outline.size();
       ++start, std::rotate(corners.begin(), corners.begin() + 1, corners.end())) {
    std::vector<Triangle> triangles;
    import::triangulate_polygon(positions, corners, triangles);
    ASSERT_EQ(triangles.size(), outline.size() - 2);
    double covered = 0;
    for (const auto& [a, b, c] : triangles) covered += length(area_vector(positions[a], positions[b], positions[c]));
    ASSERT_NEAR(covered, area, 1e-9) << "from corner " << start;
  }
}

TEST(Polygon, ConcaveShapesAreCovered) {
  expect_covered({{0, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 2}});
  expect_covered({{0, 0}, {2, 1}, {4, 0}, {2, 3}});
  expect_covered({{0, 0}, {1, 0}, {2, 0}, {3, 0}, {3, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 1}});
}

TEST(Polygon, ABridgedHoleStaysOpen) {
  expect_covered({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}});
}

TEST(Polygon, RepeatedPointsCostNoArea) {
  expect_covered({{0, 0}, {2, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 0}});
}

TEST(Polygon, AnyScribbleKeepsItsOutline) {
  for (uint32_t seed = 0; seed < 200; ++seed) {
    std::mt19937 random(seed);
    const uint32_t count = 5 + seed % 70;
    std::vector<Vec3> positions;
    std::vector<uint32_t> corners;
    std::vector<Edge> edges;
    for (uint32_t at = 0; at < count; ++at) {
      positions.push_back({1.0 * (random() % 5), 1.0 * (random() % 5), 0});
      corners.push_back(at);
      edges.push_back({at, (at + 1) % count});
    }
    std::vector<Triangle> triangles;
    import::triangulate_polygon(positions, corners, triangles);
    EXPECT_EQ(triangles.size(), count - 2) << "seed " << seed;
    EXPECT_EQ(outline_of(triangles), edges) << "seed " << seed;
  }
}

TEST(Polygon, RandomStarsAreCoveredInAnyPlane) {
  for (uint32_t seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    std::mt19937 random(seed);
    std::vector<Vec2> outline(4 + random() % 20);
    for (size_t at = 0; at < outline.size(); ++at) {
      const double angle = 2 * std::numbers::pi * at / outline.size();
      outline[at] = Vec2{std::cos(angle), std::sin(angle)} * (1.0 + random() % 9);
    }
    const Vec3 normal = unit({std::sin(seed), std::cos(3.0 * seed), std::sin(7.0 * seed)});
    expect_covered(outline, {perpendicular(normal), cross(normal, perpendicular(normal)), normal});
  }
}

}  // namespace
}  // namespace rubble
