#include "geometry/delaunay.h"

#include <CGAL/Constrained_Delaunay_triangulation_2.h>
#include <CGAL/Exact_predicates_inexact_constructions_kernel.h>
#include <CGAL/Triangulation_face_base_with_info_2.h>
#include <CGAL/Triangulation_vertex_base_with_info_2.h>

#include <optional>
#include <unordered_map>

#include "geometry/crossing_without_gmp.h"

namespace rubble {
namespace {

struct PointIndex {
  uint32_t value = kNone;
};

using Kernel = CGAL::Exact_predicates_inexact_constructions_kernel;
using FaceBase =
    CGAL::Constrained_triangulation_face_base_2<Kernel,
                                                CGAL::Triangulation_face_base_with_info_2<std::optional<int>, Kernel>>;
using VertexBase = CGAL::Triangulation_vertex_base_with_info_2<PointIndex, Kernel>;
using Delaunay =
    CGAL::Constrained_Delaunay_triangulation_2<Kernel, CGAL::Triangulation_data_structure_2<VertexBase, FaceBase>,
                                               CGAL::Exact_predicates_tag>;

Vec2 position_of(Delaunay::Vertex_handle vertex) { return {vertex->point().x(), vertex->point().y()}; }

/// How often the outline runs along each edge of the mesh.
using EdgeCounts = std::unordered_map<uint64_t, int>;

uint64_t edge_key(Delaunay::Vertex_handle from, Delaunay::Vertex_handle to) {
  return uint64_t{from->info().value} << 32 | to->info().value;
}

/// The next vertex on the way along an edge that crossings or other points have split. Null if there is none.
Delaunay::Vertex_handle step_towards(const Delaunay& mesh, Delaunay::Vertex_handle at, Delaunay::Vertex_handle to) {
  Delaunay::Vertex_handle best;
  double best_cosine = 0.999;
  const Vec2 ahead = position_of(to) - position_of(at);
  auto edge = mesh.incident_edges(at);
  const auto end = edge;
  do {
    if (!mesh.is_constrained(*edge)) continue;
    const auto [face, side] = *edge;
    const auto other = face->vertex(face->vertex(Delaunay::cw(side)) == at ? Delaunay::ccw(side) : Delaunay::cw(side));
    if (other == to) return to;
    const Vec2 step = position_of(other) - position_of(at);
    const double cosine = dot(step, ahead) / std::sqrt(dot(step, step) * dot(ahead, ahead));
    if (cosine <= best_cosine || dot(step, step) >= dot(ahead, ahead)) continue;
    best_cosine = cosine;
    best = other;
  } while (++edge != end);
  return best;
}

/// Counts the stretches of one edge of the outline, and joins its ends to the points between by triangles without area.
void follow_edge(const Delaunay& mesh, Delaunay::Vertex_handle from, Delaunay::Vertex_handle to, EdgeCounts& counts,
                 std::vector<Triangle>& out) {
  for (auto at = from; at != to;) {
    const auto next = step_towards(mesh, at, to);
    if (next == Delaunay::Vertex_handle()) return;
    ++counts[edge_key(at, next)];
    --counts[edge_key(next, at)];
    if (at != from) out.push_back({from->info().value, next->info().value, at->info().value});
    at = next;
  }
}

/// Spreads winding numbers inward from the outside, and adds each face as often as it is wound round.
void add_wound_faces(const Delaunay& mesh, const EdgeCounts& counts, std::vector<Triangle>& out) {
  std::vector<Delaunay::Face_handle> queue{mesh.infinite_face()};
  queue[0]->info() = 0;
  for (size_t at = 0; at < queue.size(); ++at) {
    const auto face = queue[at];
    const int winding = face->info().value_or(0);
    for (int side = 0; side < 3; ++side) {
      const auto next = face->neighbor(side);
      if (next->info()) continue;
      const auto count =
          face->is_constrained(side)
              ? counts.find(edge_key(face->vertex(Delaunay::ccw(side)), face->vertex(Delaunay::cw(side))))
              : counts.end();
      next->info() = winding - (count == counts.end() ? 0 : count->second);
      queue.push_back(next);
    }
    if (mesh.is_infinite(face)) continue;
    const auto corner = [&](int index) { return face->vertex(index)->info().value; };
    out.insert(out.end(), std::abs(winding), {corner(0), corner(winding > 0 ? 1 : 2), corner(winding > 0 ? 2 : 1)});
  }
}

/// The last resort: whatever of `edges` the triangles from `start` on do not yet account for is closed by fans.
void close_remainder(std::span<const Edge> edges, size_t start, std::vector<Triangle>& out) {
  std::vector<Edge> rest(edges.begin(), edges.end());
  for (const auto& [a, b, c] : std::span(out).subspan(start)) rest.insert(rest.end(), {{b, a}, {c, b}, {a, c}});
  cancel_opposites(rest);
  fan_outline(rest, out);
}

}  // namespace

void fill_delaunay(std::vector<Vec3>& points, std::span<const Edge> edges, std::span<const uint32_t> extra,
                   const Vec3& normal, std::vector<Triangle>& out) {
  if (edges.empty()) return;
  const Projection project(normal);
  Delaunay mesh;
  std::unordered_map<uint32_t, Delaunay::Vertex_handle> vertices;
  Delaunay::Face_handle hint;
  const auto insert = [&](uint32_t point) {
    if (vertices.contains(point)) return;
    const Vec2 at = project(points[point]);
    const auto vertex = vertices[point] = mesh.insert({at.x, at.y}, hint);
    if (vertex->info().value == kNone) vertex->info().value = point;
    hint = vertex->face();
  };
  for (const Edge& edge : edges) insert(edge.from);
  for (const uint32_t point : extra) insert(point);

  const size_t start = out.size();
  if (mesh.dimension() == 2) {
    for (const Edge& edge : edges) {
      if (vertices[edge.from] != vertices[edge.to]) mesh.insert_constraint(vertices[edge.from], vertices[edge.to]);
    }
    const Vec3 anchor = points[edges[0].from];
    for (const auto vertex : mesh.finite_vertex_handles()) {
      if (vertex->info().value != kNone) continue;
      Vec3 crossing = anchor;
      crossing[project.across] = vertex->point().x();
      crossing[project.up] = vertex->point().y();
      crossing[project.dropped] -= dot(crossing - anchor, normal) / normal[project.dropped];
      vertex->info().value = static_cast<uint32_t>(points.size());
      points.push_back(crossing);
    }
    EdgeCounts counts;
    for (const Edge& edge : edges) follow_edge(mesh, vertices[edge.from], vertices[edge.to], counts, out);
    add_wound_faces(mesh, counts, out);
  }
  close_remainder(edges, start, out);
}

}  // namespace rubble
