#include "fracture/cutting/shards.h"

#include <map>

#include "geometry/triangle_set.h"

namespace rubble {
namespace {

constexpr size_t kMostShards = 2000;

std::vector<Plane> face_planes(const Body& body) {
  std::vector<Plane> planes;
  for (const Triangle& triangle : body.triangles) {
    const Vec3 normal = unit(area_vector(corners_of(triangle, body.points)), {});
    planes.push_back({normal, dot(normal, body.points[triangle[0]])});
  }
  return planes;
}

/// A point on a face would make that face's shards flat.
Vec3 well_inside(const Body& body, Vec3 point) {
  Vec3 middle{};
  for (const Vec3& corner : body.points) middle += corner / static_cast<double>(body.points.size());
  const std::vector<Plane> planes = face_planes(body);
  double clearance = Bounds::kFar;
  for (const Plane& plane : planes) clearance = std::min(clearance, -0.5 * plane.distance(middle));
  for (int round = 0; round < 16; ++round) {
    for (const Plane& plane : planes) point -= plane.normal * std::max(0.0, plane.distance(point) + clearance);
  }
  double share = 1;
  for (const Plane& plane : planes) {
    const double rise = plane.distance(point) - plane.distance(middle);
    if (rise > 0) share = std::min(share, (-plane.distance(middle) - clearance / 2) / rise);
  }
  return lerp(middle, point, share);
}

}  // namespace

std::string why_no_shards(const Body& body) {
  if (body.triangles.size() > kMostShards) {
    return "it has " + std::to_string(body.triangles.size()) + " triangles, and the limit is " +
           std::to_string(kMostShards);
  }
  if (body.solids.size() > 1) return "it is made of several solids";
  const double slack = 1e-4 * body.bounds.diagonal();
  for (const Plane& plane : face_planes(body)) {
    if (plane.normal == Vec3{}) return "it has a triangle with no area";
    const auto is_outside = [&](const Vec3& point) { return plane.distance(point) > slack; };
    if (std::any_of(body.points.begin(), body.points.end(), is_outside)) return "it is not convex";
  }
  return {};
}

Cut cut_shards(const Body& body, const Vec3& impact, std::vector<Cell>& cells) {
  std::map<Edge, uint32_t> triangle_along;
  for (uint32_t t = 0; t < body.triangles.size(); ++t) {
    for (int k = 0; k < 3; ++k) triangle_along[{body.triangles[t][k], body.triangles[t][(k + 1) % 3]}] = t;
  }
  const Vec3 apex = well_inside(body, impact);
  Cut cut;
  cells.assign(body.triangles.size(), {});
  for (uint32_t t = 0; t < body.triangles.size(); ++t) {
    const Triangle& base = body.triangles[t];
    Piece& piece = cut.pieces.emplace_back(Piece{t});
    for (const uint32_t point : base) piece.add_point(body.points[point], {point, point});
    const uint32_t tip = piece.add_point(apex);
    piece.triangles.push_back({0, 1, 2});
    piece.faces.push_back(t);
    for (uint32_t from = 0; from < 3; ++from) {
      const uint32_t to = (from + 1) % 3, neighbour = triangle_along[{base[to], base[from]}];
      const Vec3 normal = unit(area_vector(apex, piece.points[to], piece.points[from]));
      piece.triangles.push_back({to, from, tip});
      piece.caps.push_back({from + 1, 1, neighbour, normal});
      cells[t].planes.push_back({normal, dot(normal, apex)});
      cells[t].neighbours.push_back(neighbour);
    }
    piece.measure();
    cut.cell_starts.push_back(t);
    cut.clumps.push_back(t);
  }
  cut.cell_starts.push_back(static_cast<uint32_t>(cut.pieces.size()));
  return cut;
}

}  // namespace rubble
