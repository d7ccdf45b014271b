// A face is buried if a copy of it, lifted off by a hair and drawn in from its edges, has its middle inside another
// solid and meets none of that solid's faces. The lift tells faces that lie back to back, which hide each other, from
// those that lie on top of each other. Any doubt leaves a face drawn.
#include "pipeline/tables/buried_faces.h"

#include <map>

#include "geometry/triangle_set.h"

namespace rubble {
namespace {

/// Of the diagonal of the solid that hides the face: well above rounding, and far below what shows.
constexpr double kLiftShare = 3e-5, kInsetShare = 3e-4;
/// Of the model's diagonal, and in metres: two steps of a packed bundle's grid, which may flatten a thinner cover.
constexpr double kPackedLiftShare = 5e-5, kMostPackedLift = 5e-4;
/// Only the largest solids are tried, or else a heap of decals would take quadratic time.
constexpr size_t kMostBuriers = 8;
constexpr size_t kUsualTriangles = 64;

/// The faces of one solid within one chip.
struct ChipSolid {
  uint32_t chip, solid;
  std::vector<Triangle> triangles;
  std::vector<uint32_t> skin;  ///< In the draw order. Caps lie on each other, and are never buried.
  Bounds bounds;
  bool opaque = true;
};

/// A solid that may hide the faces of others.
class Burier {
 public:
  Burier(std::span<const Vec3> points, std::span<const Triangle> triangles, double least_lift)
      : faces_(points, triangles),
        low_lift_(kLiftShare * faces_.bounds().diagonal()),
        high_lift_(std::max(low_lift_, least_lift)),
        least_inset_(kInsetShare * faces_.bounds().diagonal()) {}

  Bounds reach() const { return faces_.bounds().grown(least_inset_); }

  /// The higher lift alone would pass over a narrow gap.
  bool buries(const Corners& face) {
    // Most faces are ruled out by the side that ruled out the last one.
    if (last_bar_ != nullptr && last_bar_->plane.distance(centroid(face)) > 2 * high_lift_) return false;
    return holds_lifted(face, high_lift_) && holds_lifted(face, low_lift_);
  }

 private:
  bool holds_lifted(const Corners& face, double height) {
    const double inset = std::max(least_inset_, 2 * height);
    const Vec3 middle = centroid(face), lift = unit(area_vector(face)) * height;
    Corners probe;
    for (int k = 0; k < 3; ++k) {
      const Vec3 inwards = middle - face[k];
      probe[k] = face[k] + lift + inwards * (inset / std::max(inset, length(inwards)));
    }
    const Bounds box = bounds_of(probe);
    if (!faces_.bounds().contains(box)) return false;
    constexpr size_t kWorthATree = 200;
    if (faces_.size() <= kWorthATree) return holds_by_planes(probe, middle + lift);
    faces_.index();
    return faces_.winding(middle + lift) > 0 &&
           faces_.search([&](const Bounds& other) { return other.overlaps(box); },
                         [&](uint32_t triangle) { return !triangles_touch(probe, faces_[triangle], 0); });
  }

  struct Side {
    Plane plane;
    std::optional<bool> has_all_behind;
  };

  /// What is behind every face is inside, and what is in front of one that has the whole solid behind it is not. That
  /// settles all for a convex solid, as most are.
  bool holds_by_planes(const Corners& probe, const Vec3& middle) {
    if (sides_.empty()) {
      sides_.reserve(faces_.size());
      for (size_t t = 0; t < faces_.size(); ++t) {
        const Vec3 normal = unit(area_vector(faces_[t]), {});
        sides_.push_back({{normal, dot(normal, faces_[t][0])}});
      }
    }
    if (last_bar_ != nullptr && height_over(last_bar_->plane, probe) > 0) return false;
    bool is_behind_all = true;
    for (Side& side : sides_) {
      if (height_over(side.plane, probe) <= 0) continue;
      if (!side.has_all_behind) side.has_all_behind = has_all_behind(side.plane);
      if (side.has_all_behind == true) {
        last_bar_ = &side;
        return false;
      }
      is_behind_all = false;
    }
    if (is_behind_all) return true;
    if (faces_.winding(middle) <= 0) return false;
    for (size_t t = 0; t < faces_.size(); ++t) {
      const Plane& plane = sides_[t].plane;
      const double a = plane.distance(probe[0]), b = plane.distance(probe[1]), c = plane.distance(probe[2]);
      if (std::min({a, b, c}) * std::max({a, b, c}) <= 0 && triangles_touch(probe, faces_[t], 0)) return false;
    }
    return true;
  }

  static double height_over(const Plane& plane, const Corners& c) {
    return std::max({plane.distance(c[0]), plane.distance(c[1]), plane.distance(c[2])});
  }

  bool has_all_behind(const Plane& plane) const {
    for (size_t t = 0; t < faces_.size(); ++t) {
      if (height_over(plane, faces_[t]) > low_lift_ / 2) return false;
    }
    return true;
  }

  TriangleSet faces_;
  double low_lift_, high_lift_, least_inset_;
  std::vector<Side> sides_;
  const Side* last_bar_ = nullptr;
};

/// In order of chip, and the largest of each chip first.
std::vector<ChipSolid> solids_of(const Chunk& chunk, const DrawOrder& order, const std::vector<bool>& opaque) {
  std::vector<ChipSolid> solids;
  std::map<std::array<uint32_t, 2>, size_t> places;
  size_t at = 0;
  for (const Submesh& submesh : chunk.mesh.submeshes) {
    for (uint32_t t = submesh.first; t < submesh.first + submesh.count; ++t) {
      Triangle triangle = order.triangles[t];
      for (uint32_t& corner : triangle) corner = order.vertices[corner];
      const uint32_t chip = chunk.chip_of_vertex.empty() ? 0 : chunk.chip_of_vertex[triangle[0]];
      const uint32_t number = chunk.solid_of_vertex[triangle[0]];
      if (solids.empty() || solids[at].chip != chip || solids[at].solid != number) {
        at = places.try_emplace({chip, number}, solids.size()).first->second;
        if (at == solids.size()) solids.push_back({chip, number});
      }
      ChipSolid& solid = solids[at];
      if (solid.triangles.empty()) {
        solid.triangles.reserve(kUsualTriangles);
        solid.skin.reserve(kUsualTriangles);
      }
      solid.triangles.push_back(triangle);
      if (triangle[0] < chunk.caps.first_vertex) solid.skin.push_back(t);
      for (const uint32_t corner : triangle) solid.bounds.add(chunk.mesh.positions[corner]);
      solid.opaque = solid.opaque && opaque[submesh.material];
    }
  }
  std::ranges::sort(solids, {}, [](const ChipSolid& s) { return std::tuple(s.chip, -s.bounds.diagonal(), s.solid); });
  return solids;
}

}  // namespace

std::vector<uint32_t> buried_faces(const Chunk& chunk, const DrawOrder& order, const std::vector<bool>& opaque,
                                   double model_size) {
  if (std::ranges::adjacent_find(chunk.solid_of_vertex, std::not_equal_to()) == chunk.solid_of_vertex.end()) return {};
  const std::vector<Vec3>& points = chunk.mesh.positions;
  const double least_lift = std::min(kPackedLiftShare * model_size, kMostPackedLift);
  std::vector<ChipSolid> solids = solids_of(chunk, order, opaque);
  std::vector<uint32_t> buried;
  for (size_t first = 0, end = 0; first < solids.size(); first = end) {
    while (end < solids.size() && solids[end].chip == solids[first].chip) ++end;
    for (size_t outer = first; outer < std::min(end, first + kMostBuriers); ++outer) {
      const auto may_hide = [&](const ChipSolid& other) {
        return &other != &solids[outer] && !other.skin.empty() && solids[outer].bounds.overlaps(other.bounds);
      };
      if (!solids[outer].opaque || std::ranges::none_of(std::span(solids).subspan(first, end - first), may_hide))
        continue;
      Burier host(points, solids[outer].triangles, least_lift);
      const Bounds reach = host.reach();
      for (size_t inner = first; inner < end; ++inner) {
        if (!may_hide(solids[inner])) continue;
        std::erase_if(solids[inner].skin, [&](uint32_t t) {
          const auto [a, b, c] = order.triangles[t];
          const Corners face{points[order.vertices[a]], points[order.vertices[b]], points[order.vertices[c]]};
          if (!reach.contains(bounds_of(face)) || !host.buries(face)) return false;
          buried.push_back(t);
          return true;
        });
      }
    }
  }
  return buried;
}

}  // namespace rubble
