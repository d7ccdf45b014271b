#include "fracture/cells/layout.h"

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

  double bricks() const { return courses * (along + 1) / 2 * (through + 1) / 2; }
};

HalfBricks divide(const Vec3& size, double count) {
  const auto whole = [](double value) { return std::max(1.0, std::floor(value + 0.5)); };
  HalfBricks grid{};
  for (double half = std::max(size.x, size.y); grid.bricks() < count; half *= 0.98) {
    grid = {whole(size.x / half), whole(size.y / (kCourseShare * half)),
            size.z <= kSingleLeafDepth * half ? 1 : whole(size.z / half)};
  }
  // The step to more courses or leaves is coarse, and the length of a brick makes up for it.
  HalfBricks shorter = grid, lower = grid;
  shorter.along = std::max(std::min(2.0, grid.along), whole((grid.along + 1) * count / grid.bricks() - 1));
  lower.courses = whole(grid.courses * count / grid.bricks());
  return std::abs(shorter.bricks() - count) <= std::abs(lower.bricks() - count) ? shorter : lower;
}

}  // namespace

Layout brick_layout(const OrientedBox& box, double count) {
  const OrientedBox wall = upright(box);
  const HalfBricks grid = divide(wall.size(), count);
  const auto along = static_cast<uint32_t>(grid.along), through = static_cast<uint32_t>(grid.through);
  Layout layout;
  layout.convex_groups = true;
  for (uint32_t course = 0; course < grid.courses; ++course) {
    const uint32_t shift = course % 2;
    for (uint32_t z = 0; z < through; ++z) {
      for (uint32_t x = 0; x < along; ++x) {
        const Vec3 at{(x + 0.5) / grid.along - 0.5, (course + 0.5) / grid.courses - 0.5,
                      (z + 0.5) / grid.through - 0.5};
        layout.sites.push_back(wall.centre +
                               wall.axes * Vec3{at.x * wall.size().x, at.y * wall.size().y, at.z * wall.size().z});
        layout.groups.push_back((course * through + (z + shift) / 2) * along + (x + shift) / 2);
      }
    }
  }
  return layout;
}

}  // namespace rubble
