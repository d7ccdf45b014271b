// Lawson's method in plain doubles: fan out or clip ears, put each extra point into its triangle, and flip every edge
// that has a point inside the circle of the triangle across it. Whatever is not plain goes to the exact method.
//
// Invariant: every triangle is anticlockwise, and no edge of the outline is ever flipped.

#include "geometry/even_triangulator.h"

#include "geometry/delaunay.h"

namespace rubble {
namespace {

uint32_t next_of(uint32_t halfedge) { return halfedge % 3 == 2 ? halfedge - 2 : halfedge + 1; }
uint32_t previous_of(uint32_t halfedge) { return halfedge % 3 == 0 ? halfedge + 2 : halfedge - 1; }

/// Whether `c` to `d` is the better diagonal of the anticlockwise corners a, d, b, c.
bool wants_flip(Vec2 a, Vec2 b, Vec2 c, Vec2 d) {
  constexpr double kTie = 1e-9;  // Of the terms' size: far above rounding.
  const Vec2 p = a - d, q = b - d, r = c - d;
  const double first = dot(p, p) * cross(q, r), second = dot(q, q) * cross(r, p), third = dot(r, r) * cross(p, q);
  const double inside = first + second + third;
  if (std::abs(inside) > kTie * (std::abs(first) + std::abs(second) + std::abs(third))) return inside > 0;
  // The corners of a rectangle lie on one circle. Seen from behind, the axes change places, and this order stays.
  const auto rank = [](Vec2 at) { return at.x + at.y; };
  return std::min(rank(c), rank(d)) < std::min(rank(a), rank(b)) && cross(d - a, c - a) > 0 && cross(c - b, d - b) > 0;
}

/// Joins each edge to the hub, if that sees them all from inside and they go round it once.
bool fan_out(std::span<const Vec3> points, std::span<const Edge> edges, uint32_t hub, const Projection& project,
             std::vector<Triangle>& out) {
  const Vec2 centre = project(points[hub]);
  int winding = 0;
  for (const auto& [from, to] : edges) {
    const Vec2 a = project(points[from]) - centre, b = project(points[to]) - centre;
    if (!(cross(a, b) > 0)) return false;
    winding += winding_step(a, b);
  }
  if (winding != 1) return false;
  for (const auto& [from, to] : edges) out.push_back({from, to, hub});
  return true;
}

}  // namespace

void EvenTriangulator::fill(std::vector<Vec3>& points, std::span<const Edge> edges, std::span<const uint32_t> extra,
                            const Vec3& normal, std::vector<Triangle>& out) {
  // Finding a point's triangle takes a pass over them all.
  constexpr size_t kMostPoints = 600;
  if (edges.empty()) return;
  const size_t first_triangle = out.size(), first_point = points.size();
  const Projection project(normal);
  const uint32_t hub = extra.empty() ? kNone : extra[extra.size() / 2];
  const bool is_fan = hub != kNone && fan_out(points, edges, hub, project, out);
  bool done = edges.size() + extra.size() <= kMostPoints && (is_fan || ears_.fill(points, edges, normal, out)) &&
              link(points, std::span(out).subspan(first_triangle), project) && flip_until_even(Suspects::anywhere);
  for (const uint32_t point : extra) {
    if (is_fan && point == hub) continue;
    done = done && insert(point, project(points[point])) && flip_until_even(Suspects::round_new_point);
  }
  out.resize(first_triangle);
  if (!done) {
    points.resize(first_point);
    return fill_delaunay(points, edges, extra, normal, out);
  }
  for (size_t h = 0; h < halfedges_.size(); h += 3)
    out.push_back({halfedges_[h].point, halfedges_[h + 1].point, halfedges_[h + 2].point});
}

/// False if a triangle is turned over.
bool EvenTriangulator::link(std::span<const Vec3> points, std::span<const Triangle> triangles,
                            const Projection& project) {
  halfedges_.clear();
  suspects_.clear();
  earlier_.clear();
  if (latest_.size() < points.size()) latest_.resize(points.size(), kNone);
  for (const Triangle& triangle : triangles) {
    const Vec2 a = project(points[triangle[0]]), b = project(points[triangle[1]]), c = project(points[triangle[2]]);
    if (!(cross(b - a, c - a) > 0)) return false;
    halfedges_.insert(halfedges_.end(), {{a, triangle[0], kNone}, {b, triangle[1], kNone}, {c, triangle[2], kNone}});
  }
  for (uint32_t h = 0; h < halfedges_.size(); ++h) {
    const uint32_t from = halfedges_[h].point;
    uint32_t twin = latest_[halfedges_[next_of(h)].point];
    while (twin != kNone && halfedges_[next_of(twin)].point != from) twin = earlier_[twin];
    if (twin != kNone) {
      pair_up(h, twin);
      suspects_.push_back(h);
    }
    earlier_.push_back(latest_[from]);
    latest_[from] = h;
  }
  for (const Halfedge& halfedge : halfedges_) latest_[halfedge.point] = kNone;
  return true;
}

/// False if it lies in no triangle.
bool EvenTriangulator::insert(uint32_t point, Vec2 at) {
  // Points come in rows, so the newest triangles are the likeliest.
  const auto end = static_cast<uint32_t>(halfedges_.size());
  for (uint32_t first = end; first > 0;) {
    first -= 3;
    const Halfedge a = halfedges_[first], b = halfedges_[first + 1], c = halfedges_[first + 2];
    const Vec2 p = a.at - at, q = b.at - at, r = c.at - at;
    if (std::min(std::min(cross(p, q), cross(q, r)), cross(r, p)) < 0) continue;
    const Halfedge middle{at, point, kNone};
    halfedges_[first + 2] = middle;
    halfedges_.insert(halfedges_.end(), {b, c, middle, c, a, middle});
    pair_up(end, b.twin);
    pair_up(end + 3, c.twin);
    pair_up(first + 1, end + 2);
    pair_up(end + 1, end + 5);
    pair_up(end + 4, first + 2);
    suspects_.insert(suspects_.end(), {first, end, end + 3});
    return true;
  }
  return false;
}

/// False if rounding makes it go round in circles.
bool EvenTriangulator::flip_until_even(Suspects where) {
  for (size_t flips_left = halfedges_.size() * halfedges_.size(); !suspects_.empty();) {
    const uint32_t near = suspects_.back(), far = halfedges_[near].twin;
    suspects_.pop_back();
    if (far == kNone) continue;
    const uint32_t near_tip = previous_of(near), far_tip = previous_of(far);
    const Halfedge c = halfedges_[near_tip], d = halfedges_[far_tip];
    if (!wants_flip(halfedges_[near].at, halfedges_[far].at, c.at, d.at)) continue;
    if (flips_left-- == 0) return false;
    halfedges_[near] = d;
    halfedges_[far] = c;
    pair_up(near, d.twin);
    pair_up(far, c.twin);
    pair_up(near_tip, far_tip);
    suspects_.push_back(near);
    suspects_.push_back(next_of(far));
    if (where == Suspects::round_new_point) continue;
    suspects_.push_back(far);
    suspects_.push_back(next_of(near));
  }
  return true;
}

void EvenTriangulator::pair_up(uint32_t a, uint32_t b) {
  halfedges_[a].twin = b;
  if (b != kNone) halfedges_[b].twin = a;
}

}  // namespace rubble
