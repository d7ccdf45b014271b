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

/// The faces of one solid within one chip.
struct ChipSolid {
  uint32_t chip, solid;
  std::vector<Triangle> triangles;
  std::vector<uint32_t> skin;  ///< In the draw order. Caps lie on each other, and are never buried.
  Bounds bounds;
  bool opaque = true;
};

bool is_buried(const Corners& face, TriangleSet& host, double least_lift) {
  const double size = host.bounds().diagonal();
  const double height = std::max(kLiftShare * size, least_lift), inset = std::max(kInsetShare * size, 2 * height);
  const Vec3 middle = centroid(face), lift = unit(area_vector(face)) * height;
  Corners probe;
  for (int k = 0; k < 3; ++k) {
    const Vec3 inwards = middle - face[k];
    probe[k] = face[k] + lift + inwards * (inset / std::max(inset, length(inwards)));
  }
  const Bounds box = bounds_of(probe);
  if (!host.bounds().contains(box)) return false;
  constexpr size_t kWorthATree = 200;
  if (host.size() > kWorthATree) host.index();
  return host.winding(middle + lift) > 0 &&
         host.search([&](const Bounds& other) { return other.overlaps(box); },
                     [&](uint32_t triangle) { return !triangles_touch(probe, host[triangle], 0); });
}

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
    for (size_t outer = first; outer < std::min(end, first + kMostBuriers) && end > first + 1; ++outer) {
      if (!solids[outer].opaque) continue;
      TriangleSet host(points, solids[outer].triangles);
      const Bounds reach = host.bounds().grown(kInsetShare * host.bounds().diagonal());
      for (size_t inner = first; inner < end; ++inner) {
        if (inner == outer || !reach.overlaps(solids[inner].bounds)) continue;
        std::erase_if(solids[inner].skin, [&](uint32_t t) {
          const auto [a, b, c] = order.triangles[t];
          const Corners face{points[order.vertices[a]], points[order.vertices[b]], points[order.vertices[c]]};
          // The higher lift alone would pass over a narrow gap.
          if (!reach.contains(bounds_of(face)) || !is_buried(face, host, least_lift) || !is_buried(face, host, 0))
            return false;
          buried.push_back(t);
          return true;
        });
      }
    }
  }
  return buried;
}

}  // namespace rubble
