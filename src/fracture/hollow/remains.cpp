#include "fracture/hollow/remains.h"

#include <map>

#include "diagnostics/invariant.h"
#include "fracture/cells/cell.h"
#include "geometry/buckets.h"
#include "geometry/closure.h"
#include "geometry/disjoint_sets.h"
#include "geometry/triangle_set.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

struct Remnant {
  std::vector<Triangle> triangles;
  std::vector<Face> faces;
  Extent extent;
};

/// The connected shells of one solid.
std::vector<Remnant> shells_of(const Body& body, const Solid& solid, DisjointSets& connected) {
  std::map<uint32_t, size_t> shell_of_root;
  std::vector<Remnant> shells;
  for (uint32_t t = solid.first; t < solid.first + solid.count; ++t) {
    const auto [shell, is_new] = shell_of_root.try_emplace(connected.root(body.triangles[t][0]), shells.size());
    if (is_new) shells.emplace_back();
    shells[shell->second].triangles.push_back(body.triangles[t]);
    shells[shell->second].faces.push_back(body.faces[t]);
  }
  for (Remnant& shell : shells) shell.extent = extent_of(body.points, shell.triangles);
  return shells;
}

/// Moves each shell that faces inward into the smallest one round it.
void merge_cavities(std::vector<Remnant>& shells, std::span<const Vec3> points) {
  for (Remnant& cavity : shells) {
    if (cavity.extent.volume >= 0) continue;
    const Vec3 probe = centroid(corners_of(cavity.triangles[0], points));
    Remnant* round = nullptr;
    for (Remnant& shell : shells) {
      if (shell.extent.volume <= 0 || (round != nullptr && shell.extent.volume > round->extent.volume)) continue;
      if (TriangleSet(points, shell.triangles).winding(probe) > 0) round = &shell;
    }
    if (round == nullptr) continue;
    round->triangles.insert(round->triangles.end(), cavity.triangles.begin(), cavity.triangles.end());
    round->faces.insert(round->faces.end(), cavity.faces.begin(), cavity.faces.end());
    round->extent = {round->extent.volume + cavity.extent.volume, round->extent.area + cavity.extent.area};
  }
}

uint32_t most_common_lining(const Body& body) {
  std::map<uint32_t, double> areas{{kNone, 0}};
  for (size_t t = 0; t < body.faces.size(); ++t) {
    if (body.faces[t].role == FaceRole::lining)
      areas[body.faces[t].material] += length(area_vector(corners_of(body.triangles[t], body.points)));
  }
  return std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; })->first;
}

}  // namespace

Body tidy_remains(const Body& carved) {
  DisjointSets connected(carved.points.size());
  for (const Triangle& triangle : carved.triangles) connected.join_all(triangle);
  const uint32_t lining = most_common_lining(carved);
  BodyBuilder builder(carved.points);
  for (const Solid& solid : carved.solids) {
    std::vector<Remnant> shells = shells_of(carved, solid, connected);
    merge_cavities(shells, carved.points);
    for (Remnant& shell : shells) {
      // This leaves out the cavities, and the flakes where a room only grazed the end of a solid.
      if (shell.extent.volume <= plane_tolerance(carved.bounds) * shell.extent.area) continue;
      RUBBLE_ASSERT(is_closed(carved.points, shell.triangles));
      for (Face& face : shell.faces) {
        if (face.role == FaceRole::lining) face.material = lining;
      }
      builder.add(solid, shell.triangles, shell.faces);
    }
  }
  return builder.finish();
}

}  // namespace rubble
