// The quick searches and triangulations, against plain or exact ones.
#include <set>

#include "fracture/breaking.h"
#include "geometry/delaunay.h"
#include "geometry/even_triangulator.h"
#include "geometry/floats.h"
#include "geometry/random.h"
#include "geometry/turn.h"
#include "geometry/wide_tree.h"

namespace rubble::shapes {
namespace {

TEST(WideTree, FindsEachBoxThatHoldsAPointOnce) {
  for (const uint32_t count : {0U, 1U, 4U, 5U, 700U}) {
    SCOPED_TRACE(count);
    Random random(count);
    std::vector<Bounds> boxes(count);
    for (uint32_t i = 0; i < count; ++i)
      boxes[i] = i % 3 == 2 ? boxes[0] : bounds_of(std::array{random.direction(), random.direction()});
    const WideTree tree(boxes);
    for (int round = 0; round < 20; ++round) {
      const Vec3 point = random.direction() * 0.3;
      std::multiset<uint32_t> found, expected;
      tree.search([&](const FourBoxes& four) { return four.hold(to_floats(point)); },
                  [&](uint32_t item) { found.insert(item); });
      for (uint32_t i = 0; i < count; ++i) {
        if (boxes[i].contains(point)) expected.insert(i);
      }
      EXPECT_EQ(found, expected);
    }
  }
}

std::set<Triangle> as_set(std::vector<Triangle> triangles) {
  for (Triangle& triangle : triangles)
    std::rotate(triangle.begin(), std::ranges::min_element(triangle), triangle.end());
  return {triangles.begin(), triangles.end()};
}

TEST(EvenTriangulator, GivesTheTrianglesOfTheExactMethod) {
  EvenTriangulator triangulator;
  for (uint64_t seed = 0; seed < rounds_or(60); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const uint32_t corners = 8 + random.below(30);
    std::vector<Vec3> points;
    std::vector<Edge> outline;
    for (uint32_t i = 0; i < corners; ++i) {
      const Vec2 at = direction_at((i + random.between(0, 0.5)) / corners) * random.between(1, seed % 2 == 0 ? 1.1 : 3);
      points.push_back({at.x, at.y, 0});
      outline.push_back({i, (i + 1) % corners});
    }
    std::vector<uint32_t> extra(random.below(12));
    for (uint32_t& point : extra) {
      point = points.size();
      points.push_back({random.between(-0.5, 0.5), random.between(-0.5, 0.5), 0});
    }
    std::vector<Triangle> quick, exact;
    triangulator.fill(points, outline, extra, {0, 0, 1}, quick);
    fill_delaunay(points, outline, extra, {0, 0, 1}, exact);
    EXPECT_EQ(as_set(quick), as_set(exact));
  }
}

}  // namespace
}  // namespace rubble::shapes
