// An opening is a point of a hull that is outside the shape and has a ball's room around it. Two kinds of point are
// tried: probes that stand in front of the shape's faces, which find windows and corners, and points along the hull's
// long edges, which find where it bridges a curve. It is a search by samples, so it may miss an opening. What it finds
// is checked against the true faces.
#include "physics/openings.h"

#include "geometry/triangle_set.h"
#include "physics/separation.h"

namespace rubble {
namespace {

// These are shares of how far a probe reaches out from its face.
/// A probe this far outside a hull still counts as inside, so that a tilted rim finds the hole in a thin sheet.
constexpr double kProbeSlack = 0.2;
/// A probe needs this much room. It is under 1, since its own face is that far away.
constexpr double kProbeRoom = 0.85;

// These are shares of an opening's radius.
/// A shorter probe finds the faces around a blocked corner.
constexpr double kCornerReach = 0.5;
/// Probes lie close enough to meet a rim this thin. Thinner ones are met by chance, or by the edges of hulls.
constexpr double kThinnestRim = 0.05;
/// A cut moves out by up to this much to pass in front of bricks and trim on the face that it follows.
constexpr double kMostRelief = 0.3;
/// A cut passes at least this far in front of its face, so that rounding leaves the face behind it.
constexpr double kCutOffset = 1e-4;

/// Of the square of that radius. A smaller face belongs to a rope or a railing, and frames no doorway.
constexpr double kLeastFrameShare = 0.1;

bool is_plumb_or_level(const Vec3& normal) {
  constexpr double kTilt = 1e-3;  // Radians: the rounding of an exported model, and no slope that was meant.
  const double sideways = normal.x * normal.x + normal.z * normal.z, upward = normal.y * normal.y;
  return std::min(sideways, upward) < kTilt * kTilt * std::max(sideways, upward);
}

/// Tells which probes lie in a hull.
class ProbeFence {
 public:
  explicit ProbeFence(const Hull& hull) : hull_(hull) {}

  bool holds(const Vec3& probe, double reach) {
    if (sides_.empty()) sides_ = planes_of(hull_.points, hull_.triangles);
    const auto side =
        std::ranges::find_if(sides_, [&](const Plane& plane) { return plane.distance(probe) > kProbeSlack * reach; });
    // Faces next to each other tend to fail on the same side, so that one is tried first.
    if (side != sides_.end()) std::swap(*side, sides_.front());
    return side == sides_.end();
  }

 private:
  const Hull& hull_;
  std::vector<Plane> sides_;
};

struct ProbedFace {
  Vec3 centre, normal;
  double size;  ///< Its area, in units of the area for which there is one probe.

  /// A facet of a curved surface is smaller than this, and seldom plumb or level.
  bool is_flat() const { return size > 2 || (size > 0.25 && is_plumb_or_level(normal)); }
  /// The best face to cut along is large, and plumb or level.
  double weight() const { return std::min(size, 16.0) * (is_plumb_or_level(normal) ? 8 : 1); }
  double short_reach(double radius) const { return is_flat() ? kCornerReach * radius : radius; }
  Vec3 probe(double reach) const { return centre + normal * reach; }
};

/// Near the middle of the longest edge, which is the middle of the quad that most triangles are half of.
Vec3 probe_foot(const Corners& c) {
  constexpr double kInset = 0.05;  // Off the edge, so that it belongs to this face alone.
  const Vec3 sizes{length_squared(c[1] - c[2]), length_squared(c[2] - c[0]), length_squared(c[0] - c[1])};
  const int apex = sizes.x >= std::max(sizes.y, sizes.z) ? 0 : sizes.y >= sizes.z ? 1 : 2;
  return lerp((c[0] + c[1] + c[2] - c[apex]) * 0.5, c[apex], kInset);
}

/// Calls `test` on faces spread over the surface, close enough to meet the rim of any opening, until it is true.
template <class Test>
bool any_probed_face(std::span<const Vec3> points, std::span<const Triangle> triangles, const Hull& hull, double radius,
                     bool frames_only, const Test& test) {
  const double area_of_a_probe = radius * std::clamp(2 * hull.inradius, kThinnestRim * radius, radius) / 2;
  const double least_frame = kLeastFrameShare * radius * radius;
  double unprobed = 0;
  for (const Triangle& triangle : triangles) {
    const Corners corners = corners_of(triangle, points);
    const Vec3 across = area_vector(corners);
    if (frames_only && (length_squared(across) < least_frame * least_frame || !is_plumb_or_level(across))) continue;
    const double area = length(across);
    unprobed += area;
    if (unprobed <= area_of_a_probe) continue;
    unprobed = 0;
    if (test(ProbedFace{probe_foot(corners), across * (1 / area), area / area_of_a_probe})) return true;
  }
  return false;
}

/// How far the hull reaches from the face's plane, on the side where it reaches less.
double balance_of(const ProbedFace& face, const Hull& hull, double radius) {
  const double ahead = dot(support(hull.points, face.normal) - face.centre, face.normal);
  const double behind = dot(face.centre - support(hull.points, -face.normal), face.normal);
  return ahead < 2 * kMostRelief * radius ? 0 : std::min(ahead, behind);
}

Plane cut_along(const ProbedFace& face, const Shape& surface, double radius) {
  constexpr double kParallelCosine = 0.9;  // Within 25 degrees, a face is the front of a brick and not its side.
  const Plane plane{face.normal, dot(face.normal, face.centre)};
  double relief = 0;
  for (const Triangle& triangle : surface.triangles) {
    const Corners c = corners_of(triangle, surface.points);
    const double top = std::max({plane.distance(c[0]), plane.distance(c[1]), plane.distance(c[2])});
    if (top <= relief || top > kMostRelief * radius) continue;
    if (dot(unit(area_vector(c), {}), plane.normal) > kParallelCosine) relief = top;
  }
  return {plane.normal, plane.offset + relief + kCutOffset * radius};
}

}  // namespace

bool OpeningFinder::suspects(const Hull& hull, double radius, bool frames_only) {
  ProbeFence fence(hull);
  return any_probed_face(shape_.points, framing_, hull, radius, frames_only, [&](const ProbedFace& face) {
    const double reach = face.short_reach(radius);
    return fence.holds(face.probe(reach), reach) && is_open(face.probe(reach), kProbeRoom * reach);
  });
}

bool OpeningFinder::probe_finds_opening(const Shape& surface, const Hull& hull, double radius) {
  ProbeFence fence(hull);
  return any_probed_face(surface.points, surface.triangles, hull, radius, false, [&](const ProbedFace& face) {
    return fence.holds(face.probe(radius), radius) && is_open(face.probe(radius), kProbeRoom * radius);
  });
}

bool OpeningFinder::is_blocked(const Shape& surface, const Hull& hull, double radius) {
  return across_longest_bridge(hull, radius) || probe_finds_opening(surface, hull, radius);
}

std::optional<Plane> OpeningFinder::cut_for(const Shape& surface, const Hull& hull, double radius) {
  const std::optional<Plane> across = across_longest_bridge(hull, radius);
  if (!across && !probe_finds_opening(surface, hull, radius)) return std::nullopt;

  ProbeFence fence(hull);
  const double most_balance = bounds_of(hull.points).diagonal() / 2;
  std::optional<ProbedFace> best;
  double best_merit = 0;
  any_probed_face(surface.points, surface.triangles, hull, radius, false, [&](const ProbedFace& face) {
    // A flat face is the best guide. A curved surface falls into fewer portions if it is cut across.
    if ((across && !face.is_flat()) || face.weight() * most_balance <= best_merit) return false;
    const double reach = face.short_reach(radius);
    if (!fence.holds(face.probe(reach), reach)) return false;
    const double merit = face.weight() * balance_of(face, hull, radius);
    if (merit > best_merit && is_open(face.probe(reach), kProbeRoom * reach)) {
      best = face;
      best_merit = merit;
    }
    return false;
  });
  return best ? cut_along(*best, surface, radius) : across;
}

/// The plane through the open stretch of the longest edge that has one.
std::optional<Plane> OpeningFinder::across_longest_bridge(const Hull& hull, double radius) {
  std::optional<Plane> best;
  double longest = 2 * radius;
  for (const Triangle& triangle : hull.triangles) {
    for (int k = 0; k < 3; ++k) {
      const uint32_t from = triangle[k], to = triangle[k == 2 ? 0 : k + 1];
      const Vec3 edge = hull.points[to] - hull.points[from];
      if (from > to || length_squared(edge) <= longest * longest) continue;
      const double size = length(edge);
      for (const double share : {0.5, 0.3, 0.7, 0.15, 0.85}) {
        if (share != 0.5 && std::min({share, 1 - share, std::abs(share - 0.5)}) * size < radius) break;
        const Vec3 point = hull.points[from] + edge * share;
        if (!is_open(point, radius)) continue;
        longest = size;
        best = {edge / size, dot(edge / size, point)};
        break;
      }
    }
  }
  return best;
}

bool OpeningFinder::is_open(const Vec3& point, double room) {
  // Most points are not open, and a glance at some vertices shows that sooner than a search among the faces.
  constexpr size_t kVerticesGlancedAt = 256;
  const std::vector<Vec3>& vertices = shape_.points;
  const auto is_near = [&](size_t i) { return length_squared(vertices[i] - point) < room * room; };
  if (is_near(last_near_vertex_)) return false;
  for (size_t i = 0, step = 1 + vertices.size() / kVerticesGlancedAt; i < vertices.size(); i += step) {
    if (!is_near(i)) continue;
    last_near_vertex_ = i;
    return false;
  }
  return !solid().comes_within(room, point) && !is_solid(point);
}

/// Most chunks never ask, and a few questions do not pay for a search tree.
const FaceIndex& OpeningFinder::solid() {
  constexpr int kQuestionsBeforeIndexing = 40;
  FaceIndex& set = solid_ ? *solid_ : solid_.emplace(shape_);
  if (++questions_ == kQuestionsBeforeIndexing) set.build_tree();
  return set;
}

}  // namespace rubble
