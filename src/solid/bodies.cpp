#include "solid/bodies.h"

#include <map>

#include "diagnostics/invariant.h"
#include "geometry/buckets.h"
#include "geometry/contact.h"

namespace rubble {
namespace {

uint32_t main_material(const Shell& solid) {
  const uint32_t first = solid.faces[0].material;
  std::map<uint32_t, double> areas;
  for (uint32_t t = 0; t < solid.count(); ++t) {
    if (solid.faces[t].role == FaceRole::outer) areas[solid.faces[t].material] += length(area_vector(solid.corners(t)));
  }
  const auto most =
      std::max_element(areas.begin(), areas.end(), [](const auto& a, const auto& b) { return a.second < b.second; });
  return most == areas.end() ? first : most->first;
}

void add_solid(Body& body, Shell& solid, uint32_t number) {
  const auto index = static_cast<uint32_t>(body.solids.size());
  const uint32_t material = solid.faces[0].material;
  const bool mixed =
      std::any_of(solid.faces.begin(), solid.faces.end(), [&](const Face& f) { return f.material != material; });
  body.solids.push_back({static_cast<uint32_t>(body.triangles.size()), solid.count(), number,
                         mixed ? main_material(solid) : material, mixed, solid.extent});
  body.bounds.add(bounds_of(solid.points));
  body.volume += solid.extent.volume;
  body.area += solid.extent.area;
  if (index == 0) {
    body.points = std::move(solid.points);
    body.triangles = std::move(solid.triangles);
    body.faces = std::move(solid.faces);
    return;
  }
  const auto shift = static_cast<uint32_t>(body.points.size());
  body.points.insert(body.points.end(), solid.points.begin(), solid.points.end());
  for (const auto& [a, b, c] : solid.triangles) body.triangles.push_back({a + shift, b + shift, c + shift});
  for (Face face : solid.faces) {
    face.solid = index;
    body.faces.push_back(face);
  }
}

/// What the cutter relies on: the solids follow each other, share no point, and each face knows its own.
bool is_well_formed(const Body& body) {
  std::vector<uint32_t> owners(body.points.size(), kNone);
  uint32_t next = 0;
  for (uint32_t index = 0; index < body.solids.size(); ++index) {
    if (body.solids[index].first != next) return false;
    for (const uint32_t end = next + body.solids[index].count; next < end; ++next) {
      if (body.faces[next].solid != index) return false;
      for (const uint32_t point : body.triangles[next]) {
        if (const uint32_t owner = std::exchange(owners[point], index); owner != kNone && owner != index) return false;
      }
    }
  }
  return next == body.triangles.size() && next == body.faces.size();
}

}  // namespace

std::vector<Body> gather_bodies(std::vector<Shell> solids, double reach) {
  std::vector<uint32_t> body_of(solids.size());
  uint32_t count = solids.empty() ? 0 : 1;
  if (solids.size() > 1 && reach < Bounds::kFar) {
    std::vector<TriangleSet> sets;
    sets.reserve(solids.size());
    for (const Shell& solid : solids) sets.emplace_back(solid.points, solid.triangles);
    DisjointSets touching(sets.size());
    join_in_contact(sets, reach, touching);
    count = touching.label(body_of);
  }
  std::vector<Body> bodies(count);
  for (uint32_t i = 0; i < solids.size(); ++i) add_solid(bodies[body_of[i]], solids[i], i);
  RUBBLE_ASSERT(std::ranges::all_of(bodies, is_well_formed));
  return bodies;
}

void BodyBuilder::add(const Solid& like, std::span<const Triangle> triangles, std::span<const Face> faces) {
  const auto index = static_cast<uint32_t>(body_.solids.size());
  Solid& solid = body_.solids.emplace_back(like);
  solid.first = static_cast<uint32_t>(body_.triangles.size());
  solid.count = static_cast<uint32_t>(triangles.size());
  for (Triangle triangle : triangles) {
    for (uint32_t& point : triangle) {
      if (local_[point] == kNone) {
        local_[point] = static_cast<uint32_t>(body_.points.size());
        body_.bounds.add(body_.points.emplace_back(points_[point]));
      }
      point = local_[point];
    }
    body_.triangles.push_back(triangle);
  }
  for (const auto& [a, b, c] : triangles) local_[a] = local_[b] = local_[c] = kNone;
  for (const Face& face : faces) body_.faces.emplace_back(face).solid = index;
  solid.extent = extent_of(body_.points, body_.triangles_of(solid));
  body_.volume += solid.extent.volume;
  body_.area += solid.extent.area;
}

std::vector<Body> separate_bodies(Body heap, double reach) {
  std::vector<TriangleSet> sets;
  sets.reserve(heap.solids.size());
  for (const Solid& solid : heap.solids) sets.emplace_back(heap.points, heap.triangles_of(solid));
  DisjointSets touching(sets.size());
  join_in_contact(sets, reach, touching);
  std::vector<uint32_t> body_of;
  std::vector<Body> bodies(touching.label(body_of));
  if (bodies.size() == 1) {
    bodies[0] = std::move(heap);
    return bodies;
  }
  const Buckets<uint32_t> members = members_by_label(body_of, bodies.size());
  BodyBuilder builder(heap.points);
  for (size_t i = 0; i < bodies.size(); ++i) {
    for (const uint32_t solid : members[i]) builder.add(heap, solid);
    bodies[i] = builder.finish();
    RUBBLE_ASSERT(is_well_formed(bodies[i]));
  }
  return bodies;
}

}  // namespace rubble
