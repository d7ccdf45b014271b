// Finds the cells that each triangle reaches, in time that grows with the answer and not with the number of cells. Each
// point walks to its own cell. A triangle with all three corners well inside one cell belongs to that cell alone, and
// any other floods from its first corner's cell across the planes that it comes near.
//
// Invariant: the answer errs only towards too many cells and planes. The tests here run in single precision with a
// margin, and the clipper, in double, drops what does not belong.

#include "fracture/cutting/assign.h"

#include <utility>

#include "diagnostics/invariant.h"
#include "fracture/cutting/plane_lanes.h"
#include "geometry/parallel.h"
#include "geometry/roots.h"
#include "geometry/triangle_set.h"

namespace rubble {
namespace {

/// A point of the body, and the cell that it is in.
struct Home {
  Float3 at;
  uint32_t cell : 31;
  uint32_t near_a_plane : 1;
};

/// Steps across planes that the point is outside, which always leads to a nearer site.
Home walk_to(const Vec3& point, uint32_t at, std::span<const Cell> cells, const PlaneLanes& lanes) {
  const Float3 local = lanes.local(point);
  for (;;) {
    const auto [near, outside] = lanes.sides_of(local, at);
    if (outside == 0) return {local, at, near != 0};
    const Cell& cell = cells[at];
    uint32_t next = at;
    double highest = 0;
    for_each_plane(outside, cell, [&](uint32_t plane) {
      const double height = cell.planes[plane].distance(point);
      next = height > highest ? cell.neighbours[plane] : next;
      highest = std::max(highest, height);
      return true;
    });
    if (next == at || cells[next].corners.empty()) return {local, at, true};
    at = next;
  }
}

/// Points come in any order, so each walk starts where the last one in the same coarse box of space ended.
std::vector<Home> find_homes(const Body& body, std::span<const Cell> cells, const PlaneLanes& lanes) {
  constexpr size_t kBlock = 16384;
  const auto any_cell = static_cast<uint32_t>(
      std::find_if(cells.begin(), cells.end(), [](const Cell& cell) { return !cell.corners.empty(); }) - cells.begin());
  const size_t side =
      std::clamp<size_t>(static_cast<size_t>(cube_root(static_cast<double>(body.points.size()))), 1, 24);
  const Vec3 size = body.bounds.size() * 1.001;
  const Vec3 density{side / size.x, side / size.y, side / size.z};
  std::vector<Home> homes(body.points.size());
  for_each_index((homes.size() + kBlock - 1) / kBlock, [&](size_t block) {
    std::vector<uint32_t> starts(side * side * side, kNone);
    uint32_t last = any_cell;
    for (size_t i = block * kBlock; i < std::min(homes.size(), (block + 1) * kBlock); ++i) {
      const Vec3 offset = body.points[i] - body.bounds.low;
      const auto step = [&](int axis) { return static_cast<size_t>(std::max(0.0, offset[axis] * density[axis])); };
      uint32_t& start = starts[(step(0) * side + step(1)) * side + step(2)];
      homes[i] = walk_to(body.points[i], start == kNone ? last : start, cells, lanes);
      start = last = homes[i].cell;
    }
  });
  return homes;
}

struct Placed {
  uint32_t cell;
  TriangleInCell triangle;
};

/// Follows a triangle from cell to cell.
class Flood {
 public:
  Flood(const Body& body, std::span<const Cell> cells, const PlaneLanes& lanes)
      : body_(body), cells_(cells), lanes_(lanes), margin_(PlaneLanes::kMargin * body.bounds.diagonal()) {}

  void spread(uint32_t triangle, const Home& a, const Home& b, const Home& c, std::vector<Placed>& out) {
    // Marks last from one body to the next, so that a block of triangles costs nothing for the cells that it misses.
    thread_local std::vector<uint64_t> thread_marks;
    thread_local uint64_t latest_mark = 0;
    std::vector<uint64_t>& marks = thread_marks;
    if (marks.size() < cells_.size()) marks.resize(cells_.size());
    const uint64_t mark = marks[a.cell] = ++latest_mark;
    queue_.assign(1, a.cell);
    for (size_t at = 0; at < queue_.size(); ++at) {
      const auto [near, outside] = lanes_.sides_of(a.at, b.at, c.at, queue_[at]);
      if (outside != 0) continue;
      const Cell& cell = cells_[queue_[at]];
      const PlaneMask but_one = near & (near - 1), but_two = but_one & (but_one - 1);
      const bool is_small = (but_two & (but_two - 1)) == 0;
      const std::optional<PlaneMask> exits = is_small ? near : planes_reached(triangle, cell, near);
      if (!exits) continue;
      out.push_back({queue_[at], {triangle, near}});
      for_each_plane(*exits, cell, [&](uint32_t plane) {
        const uint32_t next = cell.neighbours[plane];
        if (std::exchange(marks[next], mark) != mark && !cells_[next].corners.empty()) queue_.push_back(next);
        return true;
      });
    }
  }

 private:
  /// A large triangle crosses many planes far from the cell. None if it misses the cell altogether.
  std::optional<PlaneMask> planes_reached(uint32_t triangle, const Cell& cell, PlaneMask near) {
    const Corners corners = corners_of(body_.triangles[triangle], body_.points);
    const std::span<const ClipVertex> polygon = clipper_.clip(corners, cell, near, margin_ / 64, 4 * margin_);
    if (polygon.empty()) return std::nullopt;
    PlaneMask reached = 0;
    for_each_plane(near, cell, [&](uint32_t plane) {
      double highest = -Bounds::kFar;
      for (const ClipVertex& vertex : polygon) highest = std::max(highest, cell.planes[plane].distance(vertex.at));
      reached |= static_cast<PlaneMask>(highest >= -margin_) << std::min(plane, kLastPlaneBit);
      return true;
    });
    return reached;
  }

  const Body& body_;
  std::span<const Cell> cells_;
  const PlaneLanes& lanes_;
  double margin_;
  std::vector<uint32_t> queue_;
  Clipper clipper_;
};

/// Whether each triangle is inside the planes that it is not listed as near, and is listed in every neighbouring cell
/// that would keep some of it.
bool errs_on_the_safe_side(const Body& body, std::span<const Cell> cells, const Buckets<TriangleInCell>& assigned) {
  const double tolerance = plane_tolerance(body.bounds);
  Clipper clipper;
  for (size_t index = 0; index < cells.size(); ++index) {
    const Cell& cell = cells[index];
    for (const auto& [triangle, near_planes] : assigned[index]) {
      const Corners corners = corners_of(body.triangles[triangle], body.points);
      for (uint32_t plane = 0; plane < cell.neighbours.size(); ++plane) {
        const auto is_inside = [&](const Vec3& corner) { return cell.planes[plane].distance(corner) < -tolerance; };
        if (std::ranges::all_of(corners, is_inside)) continue;
        if ((near_planes >> std::min(plane, kLastPlaneBit) & 1U) == 0) return false;
        const uint32_t next = cell.neighbours[plane];
        if (cells[next].corners.empty() ||
            std::ranges::binary_search(assigned[next], triangle, {}, &TriangleInCell::triangle))
          continue;
        if (!clipper.clip(corners, cells[next], ~PlaneMask{}, tolerance).empty()) return false;
      }
    }
  }
  return true;
}

}  // namespace

Buckets<TriangleInCell> assign_triangles(const Body& body, std::span<const Cell> cells) {
  const PlaneLanes lanes(cells, body.bounds);
  const std::vector<Home> homes = find_homes(body, cells, lanes);
  const size_t block = std::clamp<size_t>(body.triangles.size() / 16, 1, 1024);
  const auto blocks = gather_blocks<Placed>(body.triangles.size(), block, [&](size_t first, size_t end, auto& placed) {
    Flood flood(body, cells, lanes);
    placed.reserve(2 * (end - first));
    for (auto t = static_cast<uint32_t>(first); t < end; ++t) {
      const Triangle& triangle = body.triangles[t];
      const Home &a = homes[triangle[0]], &b = homes[triangle[1]], &c = homes[triangle[2]];
      if (((a.cell ^ b.cell) | (a.cell ^ c.cell) | a.near_a_plane | b.near_a_plane | c.near_a_plane) == 0) {
        placed.push_back({a.cell, {t, 0}});
      } else {
        flood.spread(t, a, b, c, placed);
      }
    }
  });
  Buckets<TriangleInCell> assigned(cells.size(), [&](const auto& put) {
    for (const auto& placed : blocks) {
      for (const auto& [cell, triangle] : placed) put(cell, triangle);
    }
  });
  RUBBLE_ASSERT(errs_on_the_safe_side(body, cells, assigned));
  return assigned;
}

}  // namespace rubble
