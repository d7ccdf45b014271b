// Quickhull, which starts from a tetrahedron and adds the farthest point of all, so that stopping at any number of
// vertices leaves a good hull. Floats choose that point, and may choose a slightly worse one. Which faces see it is
// decided in 64-bit integers, exactly, so the faces that go form a disc and no tolerance is needed.
//
// Invariant: after each step the faces form a closed convex surface, so V vertices have 2V - 4 triangles.
#include "physics/hull.h"

#include <array>
#include <limits>
#include <memory>

#include "diagnostics/invariant.h"
#include "geometry/oriented_box.h"
#include "physics/lattice_cloud.h"

namespace rubble {
namespace {

/// A point nearer to the hull than these shares of its length and of its thickness is not worth a vertex.
constexpr double kDetailOfLength = 0.002, kDetailOfThickness = 0.02;
/// In lattice steps: above the rounding of a distance, so that a chosen point is truly outside.
constexpr double kLeastDetail = 6;
constexpr uint32_t kMostFaces = 2 * kMostHullVertices;
static_assert(kMostFaces < 1U << kFaceBits);

struct WholeVector {
  int64_t x, y, z;

  Vec3 real() const { return {static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)}; }
};

struct HullFace {
  WholeVector normal;
  int64_t offset;
  std::array<uint32_t, 3> corners;
  std::array<uint32_t, 3> across;  ///< The face beyond the edge that starts at each corner.
  bool gone;

  int64_t height(const WholeVector& p) const { return normal.x * p.x + normal.y * p.y + normal.z * p.z - offset; }
};

struct HorizonEdge {
  uint32_t from, to, beyond;
};

/// Quickhull that always takes the farthest point of all. Its arrays are kept from one hull to the next.
class HullGrower {
 public:
  /// False if the points are flat.
  bool start(std::span<const Vec3> points, const Vec3& origin, double scale) {
    cloud_.assign(points, origin, scale);
    const Vec3 a = cloud_.farthest_from_point({});
    Vec3 b = cloud_.farthest_from_point(a);
    Vec3 c = cloud_.farthest_from_line(a, unit(b - a));
    const Vec3 normal = unit(cross(b - a, c - a), {});
    const Vec3 d = cloud_.farthest_from_plane(a, normal);
    const double span = length(b - a), thickness = std::abs(dot(d - a, normal));
    if (!(thickness >= std::max(span * kLeastThicknessShare / 4, kLeastDetail))) return false;
    if (dot(d - a, normal) > 0) std::swap(b, c);
    cloud_.ignore_within(std::max(kLeastDetail, std::min(span * kDetailOfLength, thickness * kDetailOfThickness)));

    vertex_count_ = free_count_ = 0;
    for (const Vec3& corner : {a, b, c, d}) add_vertex(corner);
    slot_count_ = 4;
    cone_[0] = set_face(0, {0, 1, 2}, {1, 2, 3});
    cone_[1] = set_face(1, {1, 0, 3}, {0, 3, 2});
    cone_[2] = set_face(2, {2, 1, 3}, {0, 1, 3});
    cone_[3] = set_face(3, {0, 2, 3}, {0, 2, 1});
    return true;
  }

  void grow(uint32_t most_vertices) {
    LatticeCloud::Pick next = cloud_.replace_faces({}, {cone_.data(), 4});
    // Dropping inner points costs a pass over them all, so it is done ever more rarely.
    uint32_t next_thinning = 6;
    while (next.face != kNone && face_count() / 2 + 2 < most_vertices && vertex_count_ < vertices_.size()) {
      if (vertex_count_ == next_thinning) {
        cloud_.drop_inner_points();
        next_thinning += next_thinning * 2 / 3;
      }
      next = add_apex(next);
    }
  }

  /// The points were scaled about the origin. A shift by whole steps makes that a scaling about the hull's centre.
  Hull finish(const Vec3& origin, double scale) {
    Hull hull;
    hull.triangles.reserve(face_count());
    std::array<uint32_t, kMostAdded>& number = ends_at_;
    std::fill_n(number.begin(), vertex_count_, 0);
    double volume = 0;
    Vec3 moment{};
    for (const HullFace& face : std::span(faces_.data(), slot_count_)) {
      if (face.gone) continue;
      const auto [a, b, c] = face.corners;
      number[a] = number[b] = number[c] = 1;
      volume += static_cast<double>(face.offset);
      moment += (positions_[a] + positions_[b] + positions_[c]) * static_cast<double>(face.offset);
    }
    const Vec3 centre = moment / (4 * volume), exact_shift = centre * (1 / scale - 1);
    const auto whole = [](double value) { return rounded(static_cast<float>(value)); };
    const Vec3 shift{whole(exact_shift.x), whole(exact_shift.y), whole(exact_shift.z)};

    hull.points.reserve(face_count() / 2 + 2);
    for (uint32_t vertex = 0; vertex < vertex_count_; ++vertex) {
      if (number[vertex] == 0) continue;
      number[vertex] = static_cast<uint32_t>(hull.points.size());
      hull.points.push_back(origin + (positions_[vertex] + shift) * step());
    }
    double inradius_squared = std::numeric_limits<double>::infinity();
    for (const HullFace& face : std::span(faces_.data(), slot_count_)) {
      if (face.gone) continue;
      hull.triangles.push_back({number[face.corners[0]], number[face.corners[1]], number[face.corners[2]]});
      const Vec3 normal = face.normal.real();
      const double depth = static_cast<double>(face.offset) - dot(normal, centre);
      inradius_squared = std::min(inradius_squared, depth * depth / length_squared(normal));
    }
    RUBBLE_ASSERT(volume > 0 && hull.triangles.size() == 2 * hull.points.size() - 4);
    hull.volume = volume / 6 * step() * step() * step();
    hull.centre = origin + (centre + shift) * step();
    hull.inradius = std::sqrt(inradius_squared) * step();
    return hull;
  }

  double step() const { return cloud_.step(); }

 private:
  /// A later vertex can swallow an earlier one, so more are added than kept.
  static constexpr uint32_t kMostAdded = 4 * kMostHullVertices;

  uint32_t face_count() const { return slot_count_ - free_count_; }

  uint32_t add_vertex(const Vec3& p) {
    positions_[vertex_count_] = p;
    vertices_[vertex_count_] = {static_cast<int64_t>(p.x), static_cast<int64_t>(p.y), static_cast<int64_t>(p.z)};
    return vertex_count_++;
  }

  FaceLanes set_face(uint32_t slot, const std::array<uint32_t, 3>& corners, const std::array<uint32_t, 3>& across) {
    const WholeVector &a = vertices_[corners[0]], &b = vertices_[corners[1]], &c = vertices_[corners[2]];
    const WholeVector u{b.x - a.x, b.y - a.y, b.z - a.z}, v{c.x - a.x, c.y - a.y, c.z - a.z};
    const WholeVector n{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const int64_t offset = n.x * a.x + n.y * a.y + n.z * a.z;
    faces_[slot] = {n, offset, {corners[0], corners[1], corners[2]}, {across[0], across[1], across[2]}, false};
    const auto x = static_cast<float>(n.x), y = static_cast<float>(n.y), z = static_cast<float>(n.z);
    const Lanes p = Lanes{x, y, z, static_cast<float>(offset)} / std::sqrt(x * x + y * y + z * z);
    return {Lanes{p[0], p[0], p[0], p[0]}, Lanes{p[1], p[1], p[1], p[1]}, Lanes{p[2], p[2], p[2], p[2]},
            Lanes{p[3], p[3], p[3], p[3]}, LaneBits{} + static_cast<int32_t>(slot)};
  }

  /// Replaces the faces that see the point with a cone from it.
  LatticeCloud::Pick add_apex(const LatticeCloud::Pick& pick) {
    const uint32_t apex = add_vertex(pick.position);
    const WholeVector top = vertices_[apex];
    uint32_t visible = 1, edges = 0;
    uint32_t* const seen = &free_slots_[free_count_];
    RUBBLE_ASSERT(faces_[pick.face].height(top) > 0);
    seen[0] = pick.face;
    faces_[pick.face].gone = true;
    for (uint32_t i = 0; i < visible; ++i) {
      const HullFace& face = faces_[seen[i]];
      removed_[i] = LaneBits{} + static_cast<int32_t>(seen[i]);
#pragma GCC unroll 3
      for (int k = 0; k < 3; ++k) {
        HullFace& beyond = faces_[face.across[k]];
        const bool sees = beyond.height(top) > 0;
        horizon_[edges] = {face.corners[k], face.corners[k == 2 ? 0 : k + 1], face.across[k]};
        edges += sees ? 0 : 1;
        seen[visible] = face.across[k];
        visible += static_cast<uint32_t>(sees) & static_cast<uint32_t>(!beyond.gone);
        beyond.gone = sees;
      }
    }
    free_count_ += visible;
    while (free_count_ < edges) free_slots_[free_count_++] = slot_count_++;
    free_count_ -= edges;
    const uint32_t* const slots = &free_slots_[free_count_];

    for (uint32_t i = 0; i < edges; ++i) starts_at_[horizon_[i].from] = ends_at_[horizon_[i].to] = slots[i];
    for (uint32_t i = 0; i < edges; ++i) {
      const auto [from, to, beyond] = horizon_[i];
      cone_[i] = set_face(slots[i], {from, to, apex}, {beyond, starts_at_[to], ends_at_[from]});
      HullFace& kept = faces_[beyond];
      kept.across[(kept.corners[1] == to ? 1 : 0) + (kept.corners[2] == to ? 2 : 0)] = slots[i];
    }
    return cloud_.replace_faces({removed_.data(), visible}, {cone_.data(), edges});
  }

  LatticeCloud cloud_;
  uint32_t vertex_count_ = 0, slot_count_ = 0, free_count_ = 0;
  std::array<WholeVector, kMostAdded> vertices_;
  std::array<Vec3, kMostAdded> positions_;
  std::array<uint32_t, kMostAdded> starts_at_, ends_at_;  ///< The cone's faces at each vertex.
  std::array<HullFace, kMostFaces> faces_;
  std::array<uint32_t, kMostFaces> free_slots_;
  std::array<HorizonEdge, kMostFaces> horizon_;
  std::array<LaneBits, kMostFaces> removed_;
  std::array<FaceLanes, kMostHullVertices> cone_;
};

/// Copies of flat or collinear points, moved apart along each direction in which they have no thickness.
std::vector<Vec3> thickened(std::span<const Vec3> points, double least_half_extent) {
  const OrientedBox box = bounding_box(points, spread_axes(points));
  const double half = std::max(least_half_extent, kLeastThicknessShare * length(box.half_extents));
  std::vector<Vec3> copies(points.begin(), points.end());
  for (int axis = 0; axis < 3; ++axis) {
    if (box.half_extents[axis] > 4 * half) continue;
    const size_t count = copies.size();
    for (size_t i = 0; i < count; ++i) {
      copies.push_back(copies[i] + box.axes[axis] * half);
      copies[i] -= box.axes[axis] * half;
    }
  }
  return copies;
}

}  // namespace

Hull convex_hull(std::span<const Vec3> points, const Vec3& origin, uint32_t most_vertices, double scale) {
  thread_local std::unique_ptr<HullGrower> kept = std::make_unique_for_overwrite<HullGrower>();
  HullGrower& grower = *kept;
  const bool flat = !grower.start(points, origin, scale);
  if (flat) {
    double half = 4 * kLeastDetail * grower.step();
    while (!grower.start(thickened(points, half), origin, scale) && std::isfinite(half)) half *= 2;
  }
  grower.grow(std::clamp(most_vertices, kLeastHullVertices, kMostHullVertices));
  Hull hull = grower.finish(origin, scale);
  hull.scale = scale;
  hull.thickened = flat;
  return hull;
}

std::vector<Plane> planes_of(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  std::vector<Plane> planes;
  planes.reserve(triangles.size());
  for (const auto& [a, b, c] : triangles) {
    const Vec3 normal = unit(area_vector(points[a], points[b], points[c]));
    planes.push_back({normal, dot(normal, points[a])});
  }
  return planes;
}

}  // namespace rubble
