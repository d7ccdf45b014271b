// A solid less a cell is the solid plus its pieces in that cell, turned inside out. The pieces' skin then cancels
// against the faces that it was clipped from, and their caps are the lining.
//
// Invariant: the result is closed. It is a sum of closed surfaces, an edge is divided alike for both its faces, and
// what is left of a face is filled to exactly the outline that the sum gives it.

#include "fracture/hollow/carve.h"

#include <map>

#include "diagnostics/invariant.h"
#include "fracture/cutting/cut.h"
#include "fracture/hollow/remains.h"
#include "geometry/parallel.h"
#include "geometry/triangle_set.h"

namespace rubble {
namespace {

Edge undirected(uint32_t a, uint32_t b) { return {std::min(a, b), std::max(a, b)}; }

/// Of a body that is one solid. Only its points, triangles and faces, and the solid's count, are kept up.
class Carver {
 public:
  explicit Carver(Body& body) : body_(body), near_(4 * plane_tolerance(body.bounds)) {}

  void take_out(const Piece& piece) {
    const std::vector<uint32_t> point_of = place_points(piece);
    for (size_t t = 0; t < piece.triangles.size(); ++t) {
      const auto [a, b, c] = piece.triangles[t];
      const Triangle turned{point_of[a], point_of[c], point_of[b]};
      if (is_collapsed(turned)) continue;
      if (t >= piece.faces.size()) {
        lining_.push_back(turned);
        continue;
      }
      for (int k = 0; k < 3; ++k) holes_[piece.faces[t]].push_back({turned[k], turned[(k + 1) % 3]});
    }
  }

  void rebuild() {
    std::vector<uint8_t> has_divided_edge(body_.points.size());
    for (auto& [edge, stops] : stops_) {
      has_divided_edge[edge.from] = has_divided_edge[edge.to] = 1;
      std::ranges::sort(stops);
      stops.erase(std::unique(stops.begin(), stops.end()), stops.end());
    }
    // What is left of a face takes its place at the end, so that the many untouched ones are not copied.
    auto hole = holes_.begin();
    uint32_t kept = 0;
    for (uint32_t t = 0; t < body_.triangles.size(); ++t) {
      const auto [a, b, c] = body_.triangles[t];
      if (hole != holes_.end() && hole->first == t) {
        refill(t, std::move(hole++->second));
      } else if (has_divided_edge[a] + has_divided_edge[b] + has_divided_edge[c] > 1) {
        refill(t, {});
      } else if (kept++ != t) {
        body_.triangles[kept - 1] = body_.triangles[t];
        body_.faces[kept - 1] = body_.faces[t];
      }
    }
    Solid& solid = body_.solids[0];
    triangles_.insert(triangles_.end(), lining_.begin(), lining_.end());
    faces_.resize(triangles_.size(),
                  {{kNone, kNone, kNone}, kNone, solid.material, 0, FaceRole::lining, Shading::flat});
    body_.triangles.resize(kept);
    body_.faces.resize(kept);
    body_.triangles.insert(body_.triangles.end(), triangles_.begin(), triangles_.end());
    body_.faces.insert(body_.faces.end(), faces_.begin(), faces_.end());
    solid.count = static_cast<uint32_t>(body_.triangles.size());
  }

 private:
  /// Gives each point of the piece a number in the body, and notes those that divide an edge of the body.
  std::vector<uint32_t> place_points(const Piece& piece) {
    const auto for_each_skin_corner = [&](const auto& visit) {
      for (size_t t = 0; t < piece.faces.size(); ++t) {
        const Triangle& face = body_.triangles[piece.faces[t]];
        for (const uint32_t point : piece.triangles[t]) {
          for (int k = 0; k < 3; ++k) visit(point, undirected(face[k], face[(k + 1) % 3]), face[k]);
        }
      }
    };
    std::vector<uint32_t> point_of(piece.points.size(), kNone);
    for (size_t i = 0; i < point_of.size(); ++i) {
      if (piece.origins[i].from == piece.origins[i].to) point_of[i] = piece.origins[i].from;
    }
    for_each_skin_corner([&](uint32_t point, Edge, uint32_t corner) {
      if (point_of[point] == kNone && length(piece.points[point] - body_.points[corner]) <= near_)
        point_of[point] = corner;
    });
    const size_t first_new = body_.points.size();
    for (size_t i = 0; i < point_of.size(); ++i) {
      if (point_of[i] != kNone) continue;
      point_of[i] = static_cast<uint32_t>(body_.points.size());
      body_.points.push_back(piece.points[i]);
    }
    for_each_skin_corner([&](uint32_t point, Edge edge, uint32_t) {
      const Vec3 &at = piece.points[point], &from = body_.points[edge.from], &to = body_.points[edge.to];
      if (point_of[point] >= first_new && segment_distance_squared(at, from, to) <= near_ * near_)
        stops_[edge].emplace_back(share_along(at, from, to), point_of[point]);
    });
    return point_of;
  }

  /// Adds what is left of a triangle, given the edges of what was taken from it.
  void refill(uint32_t index, std::vector<Edge> outline) {
    const Triangle& triangle = body_.triangles[index];
    for (int k = 0; k < 3; ++k) {
      const Edge edge = undirected(triangle[k], triangle[(k + 1) % 3]);
      uint32_t from = edge.from;
      const auto step_to = [&](uint32_t to) {
        outline.push_back(edge.from == triangle[k] ? Edge{from, to} : Edge{to, from});
        from = to;
      };
      if (const auto stops = stops_.find(edge); stops != stops_.end()) {
        for (const auto& [share, point] : stops->second) step_to(point);
      }
      step_to(edge.to);
    }
    cancel_opposites(outline);
    if (outline.empty()) return;
    const size_t first = triangles_.size();
    triangulator_.fill(body_.points, outline, unit(area_vector(corners_of(triangle, body_.points))), triangles_);
    for (size_t t = first; t < triangles_.size(); ++t) {
      Face& face = faces_.emplace_back(body_.faces[index]);
      for (int k = 0; k < 3; ++k) {
        const auto corner = std::ranges::find(triangle, triangles_[t][k]);
        face.vertices[k] = corner == triangle.end() ? kNone : body_.faces[index].vertices[corner - triangle.begin()];
      }
    }
  }

  Body& body_;
  double near_;
  std::map<uint32_t, std::vector<Edge>> holes_;  ///< By the body's triangle.
  std::vector<Triangle> lining_;
  std::map<Edge, std::vector<std::pair<double, uint32_t>>> stops_;  ///< How far along each edge which points lie.
  std::vector<Triangle> triangles_;
  std::vector<Face> faces_;
  Triangulator triangulator_;
};

bool may_reach(const Cell& cell, const Bounds& box) {
  const Vec3 middle = box.centre(), half = box.size() / 2;
  const auto is_outside = [&](const Plane& plane) {
    return plane.distance(middle) > dot(max(plane.normal, -plane.normal), half);
  };
  return std::ranges::none_of(cell.planes, is_outside) && bounds_of(cell.corners).overlaps(box);
}

Body solid_alone(const Body& body, uint32_t index) {
  if (body.solids.size() == 1) return body;
  const Solid& solid = body.solids[index];
  const std::span<const Triangle> triangles = body.triangles_of(solid);
  uint32_t first = kNone, last = 0;
  for (const auto& [a, b, c] : triangles) {
    first = std::min({first, a, b, c});
    last = std::max({last, a, b, c});
  }
  // The bounds stay those of the body, since they set the tolerance.
  Body alone{{body.points.begin() + first, body.points.begin() + last + 1}, {}, {}, {solid}, body.bounds};
  alone.solids[0].first = 0;
  for (const auto& [a, b, c] : triangles) alone.triangles.push_back({a - first, b - first, c - first});
  alone.faces.assign(body.faces.begin() + solid.first, body.faces.begin() + solid.first + solid.count);
  for (Face& face : alone.faces) face.solid = 0;
  return alone;
}

/// A body of what is left of one solid. Nothing if no room reaches it.
std::optional<Body> carve_solid(const Body& body, uint32_t index, std::span<const std::vector<Cell>> rooms) {
  const Bounds box =
      TriangleSet(body.points, body.triangles_of(body.solids[index])).bounds().grown(16 * plane_tolerance(body.bounds));
  std::optional<Body> left;
  bool changed = false;
  for (const std::vector<Cell>& room : rooms) {
    std::vector<Piece> pieces;
    for (const Cell& cell : room) {
      if (!may_reach(cell, box)) continue;
      if (!left) left = solid_alone(body, index);
      std::ranges::move(pieces_in_cell(*left, cell), std::back_inserter(pieces));
    }
    if (!left || pieces.empty()) continue;
    Carver carver(*left);
    for (const Piece& piece : pieces) carver.take_out(piece);
    carver.rebuild();
    RUBBLE_ASSERT(is_closed(left->points, left->triangles));
    changed = true;
  }
  if (!changed) left.reset();
  return left;
}

}  // namespace

std::optional<Body> carve(const Body& body, std::span<const std::vector<Cell>> rooms) {
  std::vector<std::optional<Body>> carved(body.solids.size());
  for_each_index(carved.size(), [&](size_t i) { carved[i] = carve_solid(body, i, rooms); });
  if (std::ranges::none_of(carved, &std::optional<Body>::has_value)) return std::nullopt;
  return gather_remains(body, carved);
}

}  // namespace rubble
