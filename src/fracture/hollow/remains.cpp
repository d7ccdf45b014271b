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

std::vector<Remnant> shells_of(const Body& body) {
  DisjointSets connected(body.points.size());
  for (const Triangle& triangle : body.triangles) connected.join_all(triangle);
  std::vector<uint32_t> shell_of_root(body.points.size(), kNone);
  std::vector<Remnant> shells;
  for (size_t t = 0; t < body.triangles.size(); ++t) {
    uint32_t& shell = shell_of_root[connected.root(body.triangles[t][0])];
    if (shell == kNone) {
      shell = static_cast<uint32_t>(shells.size());
      shells.emplace_back();
    }
    shells[shell].triangles.push_back(body.triangles[t]);
    shells[shell].faces.push_back(body.faces[t]);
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

Body gather_remains(const Body& body, std::span<const std::optional<Body>> carved) {
  std::vector<Vec3> points = body.points;
  for (const std::optional<Body>& left : carved) {
    if (left) points.insert(points.end(), left->points.begin(), left->points.end());
  }
  BodyBuilder builder(points);
  auto first = static_cast<uint32_t>(body.points.size());
  for (uint32_t solid = 0; solid < carved.size(); ++solid) {
    const std::optional<Body>& left = carved[solid];
    if (!left) {
      builder.add(body, solid);
      continue;
    }
    std::vector<Remnant> shells = shells_of(*left);
    merge_cavities(shells, left->points);
    for (Remnant& shell : shells) {
      // This leaves out the cavities, and the flakes where a room only grazed the end of a solid.
      if (shell.extent.volume <= plane_tolerance(body.bounds) * shell.extent.area) continue;
      RUBBLE_ASSERT(is_closed(left->points, shell.triangles));
      for (Triangle& triangle : shell.triangles)
        triangle = {first + triangle[0], first + triangle[1], first + triangle[2]};
      builder.add(body.solids[solid], shell.triangles, shell.faces);
    }
    first += static_cast<uint32_t>(left->points.size());
  }
  Body remains = builder.finish();
  const uint32_t lining = most_common_lining(remains);
  for (Face& face : remains.faces) {
    if (face.role == FaceRole::lining) face.material = lining;
  }
  return remains;
}

}  // namespace rubble
