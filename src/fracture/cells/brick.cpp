#include <map>

#include "fracture/cells/layout.h"
#include "fracture/demand.h"
#include "geometry/surface_samples.h"
#include "geometry/triangulate.h"

namespace rubble {
namespace {

/// A course's height, as a share of half a brick's length.
constexpr double kCourseShare = 0.8;
/// A wall up to this many half bricks deep is one brick through.
constexpr double kSingleLeafDepth = 3;

/// The box with its axes in the order: along the courses, up, through the wall.
OrientedBox upright(const OrientedBox& box) {
  int up = 0;
  for (int axis = 1; axis < 3; ++axis) {
    if (std::abs(box.axes[axis].y) > std::abs(box.axes[up].y)) up = axis;
  }
  const bool is_floor = up == 2 && box.size().z < 0.25 * box.size().y;
  if (is_floor) up = 1;
  const int along = up == 0 ? 1 : 0, through = 3 - up - along;
  return {box.centre,
          {box.half_extents[along], box.half_extents[up], box.half_extents[through]},
          {box.axes[along], box.axes[up], box.axes[through]}};
}

/// Counts of half bricks along and through the wall, and of courses.
struct HalfBricks {
  double along, courses, through;
  bool in_leaves = false;  ///< No brick reaches from one layer of the wall into the next.

  double bricks() const { return courses * (along + 1) / 2 * (through + 1) / 2; }
};

double whole_count(double value) { return std::max(1.0, std::floor(value + 0.5)); }

HalfBricks grid_of(const Vec3& size, double half) {
  return {whole_count(size.x / half), whole_count(size.y / (kCourseShare * half)),
          size.z <= kSingleLeafDepth * half ? 1 : whole_count(size.z / half)};
}

HalfBricks divide(const Vec3& size, double count) {
  HalfBricks grid{};
  for (double half = std::max(size.x, size.y); grid.bricks() < count; half *= 0.98) grid = grid_of(size, half);

  // The step to more courses or leaves is coarse, and the length of a brick makes up for it.
  HalfBricks shorter = grid, lower = grid;
  shorter.along = std::max(std::min(2.0, grid.along), whole_count((grid.along + 1) * count / grid.bricks() - 1));
  lower.courses = whole_count(grid.courses * count / grid.bricks());
  return std::abs(shorter.bricks() - count) <= std::abs(lower.bricks() - count) ? shorter : lower;
}

/// A cell of the grid: its course, then how far through the wall it is, then how far along.
using HalfBrick = std::array<uint32_t, 3>;

/// The groups are numbered from 0 with no gap.
Layout lay_bricks(const OrientedBox& wall, const HalfBricks& grid, std::span<const HalfBrick> halves) {
  Layout layout;
  std::map<HalfBrick, uint32_t> bricks;
  for (const auto& [course, z, x] : halves) {
    const uint32_t shift = course % 2;
    const Vec3 at{(x + 0.5) / grid.along - 0.5, (course + 0.5) / grid.courses - 0.5, (z + 0.5) / grid.through - 0.5};
    layout.sites.push_back(wall.centre +
                           wall.axes * Vec3{at.x * wall.size().x, at.y * wall.size().y, at.z * wall.size().z});
    layout.groups.push_back(
        bricks.try_emplace({course, grid.in_leaves ? z : (z + shift) / 2, (x + shift) / 2}, bricks.size())
            .first->second);
  }
  return layout;
}

/// The cells whose middles are inside the surface, by the crossings of each row. A cell is a unit cube.
std::vector<HalfBrick> cells_inside(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  // Rows pass a little off the middles, where no edge of a model that is built on a grid lies.
  constexpr Vec2 kRowOffset{0.50137, 0.49781};
  std::vector<std::pair<HalfBrick, int>> crossings;
  for (const Triangle& triangle : triangles) {
    const Corners c = corners_of(triangle, points);
    const Vec3 normal = area_vector(c);
    const Bounds box = bounds_of(c);
    const auto first_row = [](double low) { return static_cast<uint32_t>(std::max(0.0, low)); };
    for (uint32_t course = first_row(box.low.y); normal.x != 0 && course < box.high.y; ++course) {
      for (uint32_t z = first_row(box.low.z); z < box.high.z; ++z) {
        const auto seen = [&](int k) { return Vec2{c[k % 3].y - course, c[k % 3].z - z} - kRowOffset; };
        int winding = 0;
        for (int k = 0; k < 3; ++k) winding += winding_step(seen(k), seen(k + 1));
        if (winding == 0) continue;
        const double x = c[0].x + dot(seen(0), Vec2{normal.y, normal.z}) / normal.x;
        crossings.push_back({{course, z, first_row(std::clamp(x, box.low.x, box.high.x) + 0.5)}, -winding});
      }
    }
  }
  std::ranges::sort(crossings);
  std::vector<HalfBrick> cells;
  int depth = 0;
  for (size_t i = 0; i + 1 < crossings.size(); ++i) {
    const HalfBrick &from = crossings[i].first, &to = crossings[i + 1].first;
    depth = from[0] == to[0] && from[1] == to[1] ? depth + crossings[i].second : 0;
    for (uint32_t x = from[2]; depth > 0 && x < to[2]; ++x) cells.push_back({from[0], from[1], x});
  }
  return cells;
}

/// The cells that hold a good share of the body. One that it only grazes is left to its neighbour.
std::vector<HalfBrick> cells_of(const Body& body, const OrientedBox& wall, const HalfBricks& grid, Random random) {
  constexpr double kSamplesPerCell = 6, kDeepestSample = 0.4;
  std::vector<Vec3> points;
  points.reserve(body.points.size());
  for (const Vec3& point : body.points) {
    const Vec3 at = transposed(wall.axes) * (point - wall.centre) + wall.half_extents, size = wall.size();
    points.push_back({at.x / size.x * grid.along, at.y / size.y * grid.courses, at.z / size.z * grid.through});
  }
  std::vector<Triangle> triangles = body.triangles;
  if (determinant(wall.axes) < 0) {
    for (Triangle& triangle : triangles) std::swap(triangle[1], triangle[2]);
  }
  std::vector<HalfBrick> cells = cells_inside(points, triangles);
  // A thin wall can pass between the middles.
  const Extent extent = extent_of(points, triangles);
  const double depth = std::min(kDeepestSample, extent.volume / extent.area);
  sample_surface(points, triangles, 1 / kSamplesPerCell, random, [&](const Vec3& point, const Vec3& normal) {
    const auto index = [](double value, double end) { return static_cast<uint32_t>(std::clamp(value, 0.0, end - 1)); };
    const Vec3 at = point - normal * depth;
    cells.push_back({index(at.y, grid.courses), index(at.z, grid.through), index(at.x, grid.along)});
  });
  std::ranges::sort(cells);
  cells.erase(std::unique(cells.begin(), cells.end()), cells.end());
  return cells;
}

}  // namespace

Layout brick_layout(const OrientedBox& box, double count) {
  const OrientedBox wall = upright(box);
  const HalfBricks grid = divide(wall.size(), count);
  std::vector<HalfBrick> halves;
  for (uint32_t course = 0; course < grid.courses; ++course) {
    for (uint32_t z = 0; z < grid.through; ++z) {
      for (uint32_t x = 0; x < grid.along; ++x) halves.push_back({course, z, x});
    }
  }
  Layout layout = lay_bricks(wall, grid, halves);
  layout.convex_groups = true;
  return layout;
}

Layout brick_layout_within(const Body& body, const OrientedBox& box, double count, Random& random) {
  constexpr int kMostRounds = 5;
  constexpr double kNearEnough = 1.15;
  const OrientedBox wall = upright(box);
  const Random samples(random.bits());
  Layout best;
  double half = Demand(body).size_for(2 * kCourseShare * count), least_miss = Bounds::kFar;
  // A wall is a few leaves of bricks, so that one which is shot out leaves a pock and not a hole. With n leaves, a
  // brick is the root of n times as long as with one.
  constexpr double kLeafDepth = 1.05, kMostLeaves = 5;  // The depth is in half bricks.
  const double in_one_leaf = std::sqrt(Demand(body).outline / (2 * kCourseShare * count));
  const double depth = wall.size().z / (kLeafDepth * in_one_leaf), leaves = whole_count(cube_root(depth * depth));
  const bool in_leaves = leaves <= kMostLeaves;
  if (in_leaves) half = in_one_leaf * std::sqrt(leaves);
  for (int round = 0; round < kMostRounds && least_miss > kNearEnough; ++round) {
    HalfBricks grid = grid_of(wall.size(), half);
    if (in_leaves) grid = {grid.along, grid.courses, leaves, true};
    Layout layout = lay_bricks(wall, grid, cells_of(body, wall, grid, samples));
    const double share = (layout.groups.empty() ? 1 : std::ranges::max(layout.groups) + 1) / count;
    half *= std::clamp(in_leaves ? std::sqrt(share) : cube_root(share), 0.5, 2.0);
    if (std::max(share, 1 / share) >= least_miss) continue;
    least_miss = std::max(share, 1 / share);
    best = std::move(layout);
  }
  return best;
}

}  // namespace rubble
