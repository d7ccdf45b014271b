#include "physics/chips.h"

#include "geometry/buckets.h"
#include "geometry/oriented_box.h"
#include "geometry/point_table.h"
#include "physics/hull.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// An engine makes its own hull of a chip's points, so up to this many go to it as they are.
constexpr size_t kMostChipPoints = 32;
/// Of the cube of its diagonal. A chip with more volume is plainly not flat.
constexpr double kPlumpShare = 1e-3;

/// Leaves of the chip's points those that make a good hull, or puts a box in their place. The hull bounds its volume.
void reduce_collider(ChipPhysics& chip) {
  std::vector<Vec3>& points = chip.collider.points;
  const double size = chip.bounds.diagonal();
  if (points.size() <= kMostChipPoints && chip.volume > kPlumpShare * size * size * size) return;
  const Hull hull = convex_hull(points, chip.centre, kMostChipPoints);
  chip.volume = std::min(chip.volume, hull.volume);
  std::vector<bool> is_corner(points.size());
  for (const Vec3& corner : hull.points) {
    const auto nearest =
        std::ranges::min_element(points, {}, [&](const Vec3& p) { return length_squared(p - corner); });
    is_corner[nearest - points.begin()] = true;
  }
  if (hull.thickened || std::ranges::count(is_corner, true) < kLeastHullVertices) {
    const OrientedBox box = with_thickness(bounding_box(points, spread_axes(points)));
    chip.collider = {true, box.centre, box.half_extents, box.axes, std::move(points)};
    return;
  }
  size_t kept = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    if (is_corner[i]) points[kept++] = points[i];
  }
  points.resize(kept);
}

Bounds bounds_of_all(std::span<const ChipPhysics> chips) {
  Bounds all;
  for (const ChipPhysics& chip : chips) all.add(chip.bounds);
  return all;
}

std::vector<uint32_t> chips_in(std::span<const ChipPhysics> chips, const Bounds& box) {
  std::vector<uint32_t> found;
  for (uint32_t i = 0; i < chips.size(); ++i) {
    if (chips[i].bounds.overlaps(box)) found.push_back(i);
  }
  return found;
}

uint32_t nearest_chip(std::span<const ChipPhysics> chips, const Vec3& point) {
  const auto distance = [&](const ChipPhysics& chip) { return length_squared(chip.centre - point); };
  return static_cast<uint32_t>(std::ranges::min_element(chips, {}, distance) - chips.begin());
}

}  // namespace

std::vector<ChipPhysics> measure_chips(const Mesh& mesh, std::span<const uint32_t> chip_of_vertex, uint32_t count,
                                       double volume) {
  std::vector<ChipPhysics> chips(count);
  const Buckets<uint32_t> vertices = members_by_label(chip_of_vertex, count);
  PointTable table;
  for (uint32_t i = 0; i < count; ++i) {
    table.reset(vertices[i].size() / 2);
    chips[i].collider.points.reserve(vertices[i].size() / 2);
    for (const uint32_t vertex : vertices[i]) table.index_of(mesh.positions[vertex], chips[i].collider.points);
    chips[i].bounds = bounds_of(chips[i].collider.points);
  }
  for (const auto& [a, b, c] : mesh.triangles) {
    ChipPhysics& chip = chips[chip_of_vertex[a]];
    const Vec3 apex = chip.bounds.low;
    const Vec3 p = mesh.positions[a] - apex, q = mesh.positions[b] - apex, r = mesh.positions[c] - apex;
    const double cone = dot(p, cross(q, r)) / 6;
    chip.volume += cone;
    chip.centre += (p + q + r) * (cone / 4);
  }

  double total = 0;
  for (ChipPhysics& chip : chips) {
    const Bounds& box = chip.bounds;
    const double size = box.diagonal(), least = kLeastThicknessShare * kLeastThicknessShare * size * size * size;
    chip.centre = chip.volume > least ? min(box.low + max(chip.centre / chip.volume, {}), box.high) : box.centre();
    chip.volume = std::max(std::min(chip.volume, box.size().x * box.size().y * box.size().z), least);
    reduce_collider(chip);
    total += chip.volume;
  }
  // Space that solids share has been counted for each of them.
  for (ChipPhysics& chip : chips) chip.volume *= volume / total;
  return chips;
}

std::vector<std::array<uint32_t, 2>> touching_chips(std::span<const ChipPhysics> first,
                                                    std::span<const ChipPhysics> second, double gap) {
  const Bounds first_box = bounds_of_all(first), second_box = bounds_of_all(second);
  const std::vector<uint32_t> near_first = chips_in(second, first_box.grown(gap));
  std::vector<std::array<uint32_t, 2>> pairs;
  for (const uint32_t a : chips_in(first, second_box.grown(gap))) {
    const Bounds reach = first[a].bounds.grown(gap);
    for (const uint32_t b : near_first) {
      if (reach.overlaps(second[b].bounds) && !separating_direction(first[a].collider.points, second[b].collider.points,
                                                                    gap, second[b].centre - first[a].centre))
        pairs.push_back({a, b});
    }
  }
  if (!pairs.empty()) return pairs;
  const uint32_t b = nearest_chip(second, first[nearest_chip(first, second_box.centre())].centre);
  return {{nearest_chip(first, second[b].centre), b}};
}

}  // namespace rubble
