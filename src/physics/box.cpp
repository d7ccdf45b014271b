// A box that holds its chunk would overlap every neighbour, so a chunk's box lies inside its cell. For given axes the
// largest such box is a convex problem (inscribed_box.h). The axes are searched for, cheapest guess first: those of the
// largest faces, of the inertia, of the nearest walls, and then small turns of the best so far.
//
// Invariant: the box meets its chunk's hull, and has at least kLeastBoxShare of its volume. A tetrahedron holds no box
// over 2/9 of its own, so as a last resort the box grows through its walls, and is then not `within_cell`.
#include "physics/box.h"

#include "physics/inscribed_box.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// Of the chunk's volume. A box this large ends the search for a better turn.
constexpr double kGoodBoxShare = 0.4;
/// A box is this much smaller than its room, so that rounding leaves neighbours apart.
constexpr double kBoxShrinkShare = 0.002;
/// How many of the nearest walls lend their directions when the usual turns give too small a box.
constexpr size_t kWallsTried = 6;

Mat3 axes_along(const Vec3& first, const Vec3& second) {
  constexpr double kParallel = 1e-12;  // The square of a sine, below which `side` is mostly rounding.
  const Vec3 x = unit(first), side = cross(x, unit(second));
  const Vec3 z = length_squared(side) > kParallel ? unit(side) : perpendicular(x);
  return {x, cross(z, x), z};
}

/// Along the largest triangle and the largest that stands across it. Inertia cannot tell how a cube is turned.
Mat3 axes_of_faces(const Shape& shape) {
  const auto largest_by = [&](const auto& measure) {
    Vec3 best{};
    double most = 0;
    for (const auto& [a, b, c] : shape.triangles) {
      const Vec3 area = cross(shape.points[b] - shape.points[a], shape.points[c] - shape.points[a]);
      if (measure(area) <= most) continue;
      most = measure(area);
      best = area;
    }
    return best;
  };
  const Vec3 first = largest_by([](const Vec3& area) { return length_squared(area); });
  return axes_along(first, largest_by([&](const Vec3& area) { return length_squared(cross(area, first)); }));
}

OrientedBox with_clearance(OrientedBox box) {
  box.half_extents = box.half_extents * (1 - kBoxShrinkShare);
  return box;
}

class BoxSearch {
 public:
  BoxSearch(const Shape& shape, const MassProperties& mass) : shape_(shape), mass_(mass) {}

  OrientedBox around(const Mat3& axes) const { return with_thickness(bounding_box(shape_.points, axes)); }

  void attempt(const OrientedBox& outer, std::span<const Plane> walls) {
    const OrientedBox box = with_clearance(inscribed_box(outer, walls, mass_.centre));
    if (box.volume() > best_.volume()) best_ = box;
  }

  void attempt_along_walls(std::span<const Plane> walls) {
    std::vector<Plane> nearest(walls.begin(), walls.end());
    std::stable_sort(nearest.begin(), nearest.end(), [&](const Plane& a, const Plane& b) {
      return a.distance(mass_.centre) > b.distance(mass_.centre);
    });
    nearest.resize(std::min(nearest.size(), kWallsTried));
    for (const Plane& first : nearest) {
      for (const Plane& second : nearest) {
        if (&first != &second) attempt(around(axes_along(first.normal, second.normal)), walls);
      }
      if (reached(kLeastBoxShare)) return;
    }
  }

  /// Turns the best box a little either way about each of its axes, for as long as that helps.
  void attempt_nearby_turns(std::span<const Plane> walls) {
    constexpr int kMostRounds = 12;
    double slope = 0.4;  // About 22 degrees: a quarter of the turn after which a box repeats itself.
    for (int round = 0; round < kMostRounds && !reached(kLeastBoxShare); ++round) {
      const double before = best_.volume();
      for (int turn = 0; turn < 6; ++turn) {
        const Mat3 axes = best_.axes;
        const Vec3 &pivot = axes[turn / 2], &next = axes[(turn / 2 + 1) % 3];
        attempt(around(axes_along(pivot, next + cross(pivot, next) * (turn % 2 == 0 ? slope : -slope))), walls);
      }
      if (best_.volume() == before) slope /= 2;
    }
  }

  bool reached(double share) const { return best_.volume() >= share * mass_.volume; }
  const OrientedBox& best() const { return best_; }

 private:
  const Shape& shape_;
  const MassProperties& mass_;
  OrientedBox best_;
};

}  // namespace

bool meets_chunk(const OrientedBox& box, const Shape& shape, const Vec3& centre) {
  const Vec3 offset = transposed(box.axes) * (centre - box.centre);
  if (Bounds{-box.half_extents, box.half_extents}.contains(offset)) return true;
  Convex corners;
  corners.set(box);
  return !separating_direction(corners.collider.points, shape.points, 0, centre - box.centre);
}

Convex fit_box(const Shape& shape, const MassProperties& mass, std::span<const Plane> walls,
               const Bounds& node_bounds) {
  // A corner that pokes out of the node would press into the floor, or into the next wall of a kit.
  thread_local std::vector<Plane> all_walls;
  all_walls.assign(walls.begin(), walls.end());
  for (int axis = 0; axis < 3; ++axis) {
    all_walls.push_back({Mat3{}[axis], node_bounds.high[axis]});
    all_walls.push_back({-Mat3{}[axis], -node_bounds.low[axis]});
  }

  BoxSearch search(shape, mass);
  std::array outers{search.around(axes_of_faces(shape)), search.around(principal_axes(mass.inertia).axes)};
  if (outers[1].volume() < outers[0].volume() * (1 - kBoxShrinkShare)) std::swap(outers[0], outers[1]);
  for (const OrientedBox& outer : outers) {
    if (!search.reached(kGoodBoxShare)) search.attempt(outer, all_walls);
  }
  if (!search.reached(kLeastBoxShare)) search.attempt_along_walls(all_walls);
  for (const OrientedBox& outer : outers) {
    if (!search.reached(kLeastBoxShare)) search.attempt(outer, walls);
  }
  if (!search.reached(kLeastBoxShare)) search.attempt_along_walls(walls);
  search.attempt_nearby_turns(walls);

  constexpr double kGrowthStep = 1.01;  // Steps, since maths libraries differ in their cube roots.
  Convex convex;
  convex.least_volume = kLeastBoxShare * mass.volume;
  OrientedBox box = with_thickness(search.best());
  while (box.volume() < convex.least_volume) box.half_extents = box.half_extents * kGrowthStep;
  // A flake in a large cell leaves room for a box beside it.
  if (!meets_chunk(box, shape, mass.centre)) box.centre = mass.centre;
  convex.within_cell = box.half_extents == search.best().half_extents && box.centre == search.best().centre &&
                       std::ranges::all_of(walls, [&](const Plane& wall) { return wall.distance(mass.centre) < 0; });
  convex.set(box);
  return convex;
}

OrientedBox box_behind(const OrientedBox& box, const Plane& plane) {
  const Vec3 slopes = transposed(box.axes) * plane.normal;
  Vec3 deepest = box.centre;
  for (int axis = 0; axis < 3; ++axis) deepest -= box.axes[axis] * std::copysign(box.half_extents[axis], slopes[axis]);
  const double depth = -plane.distance(deepest);
  if (depth <= 0) return {};
  // From that corner, the sides share the depth out evenly, and one that needs less leaves the rest to the others.
  std::array<int, 3> order{0, 1, 2};
  const auto need = [&](int axis) { return 2 * box.half_extents[axis] * std::abs(slopes[axis]); };
  std::ranges::sort(order, {}, [&](int axis) { return std::pair(need(axis), axis); });
  OrientedBox kept{deepest, box.half_extents, box.axes};
  double left = depth;
  for (int i = 0; i < 3; ++i) {
    const int axis = order[i];
    const double share = left / (3 - i);
    if (need(axis) > share) kept.half_extents[axis] *= share / need(axis);
    left -= std::min(need(axis), share);
    kept.centre += box.axes[axis] * std::copysign(kept.half_extents[axis], slopes[axis]);
  }
  return kept;
}

}  // namespace rubble
