#include "geometry/triangulate.h"

#include <utility>

#include "geometry/bounds.h"
#include "geometry/delaunay.h"

namespace rubble {
namespace {

/// The squared sine of a turn too slight to make a triangle of: float positions wobble by about this much.
constexpr double kStraightSineSquared = 1e-10;

bool turns_left(Vec2 in, Vec2 out) {
  const double turn = cross(in, out);
  return turn > 0 && turn * turn > kStraightSineSquared * dot(in, in) * dot(out, out);
}

}  // namespace

void cancel_opposites(std::vector<Edge>& edges) {
  const auto undirected = [](const Edge& e) { return uint64_t{std::min(e.from, e.to)} << 32 | std::max(e.from, e.to); };
  std::sort(edges.begin(), edges.end(), [&](const Edge& a, const Edge& b) { return undirected(a) < undirected(b); });
  size_t kept = 0;
  for (size_t at = 0; at < edges.size();) {
    const Edge rising{std::min(edges[at].from, edges[at].to), std::max(edges[at].from, edges[at].to)};
    int surplus = 0;
    for (; at < edges.size() && undirected(edges[at]) == undirected(rising); ++at) {
      surplus += static_cast<int>(edges[at].from < edges[at].to) - static_cast<int>(edges[at].from > edges[at].to);
    }
    for (int i = 0; i < std::abs(surplus); ++i) edges[kept++] = surplus > 0 ? rising : Edge{rising.to, rising.from};
  }
  edges.resize(kept);
  std::sort(edges.begin(), edges.end());
}

std::vector<Edge> outline_of(std::span<const Triangle> triangles) {
  std::vector<Edge> edges;
  edges.reserve(3 * triangles.size());
  for (const auto& [a, b, c] : triangles) edges.insert(edges.end(), {{a, b}, {b, c}, {c, a}});
  cancel_opposites(edges);
  return edges;
}

void fan_outline(std::span<const Edge> edges, std::vector<Triangle>& out) {
  std::vector<bool> used(edges.size());
  for (size_t first = 0; first < edges.size(); ++first) {
    const uint32_t hub = edges[first].from;
    for (size_t at = first; at < edges.size() && !used[at];) {
      used[at] = true;
      const Edge edge = edges[at];
      if (edge.to == hub) break;
      if (edge.from != hub) out.push_back({hub, edge.from, edge.to});
      at = std::lower_bound(edges.begin(), edges.end(), Edge{edge.to, 0}) - edges.begin();
      while (at < edges.size() && used[at]) ++at;
    }
  }
}

bool Triangulator::fill(std::vector<Vec3>& points, std::span<const Edge> edges, const Vec3& normal,
                        std::vector<Triangle>& out) {
  const Projection project(normal);
  std::vector<Edge> simplified;
  bool traced = trace_loops(points, edges, project);
  if (!traced) {
    simplified.assign(edges.begin(), edges.end());
    cancel_opposites(simplified);
    edges = simplified;
    traced = trace_loops(points, edges, project);
  }
  const size_t start = out.size();
  bool done = traced && (loop_ends_.size() <= 1 || loops_are_apart());
  for (size_t loop = 0; done && loop < loop_ends_.size(); ++loop) {
    done = clip_ears(loop == 0 ? 0 : loop_ends_[loop - 1], loop_ends_[loop], Tangle::give_up, out);
  }
  if (done) return loop_ends_.size() == 1;
  out.resize(start);
  fill_delaunay(points, edges, {}, normal, out);
  return false;
}

void Triangulator::fill_loop(std::span<const Vec3> points, std::span<const uint32_t> loop, const Vec3& normal,
                             std::vector<Triangle>& out) {
  const Projection project(normal);
  const auto count = static_cast<uint32_t>(loop.size());
  corners_.clear();
  corners_.reserve(count);
  for (uint32_t at = 0; at < count; ++at) {
    corners_.push_back({project(points[loop[at]]), loop[at], (at + count - 1) % count, (at + 1) % count, false});
  }
  clip_ears(0, count, Tangle::cut_through, out);
}

/// Fails where two edges leave one point, or a loop has no inside.
bool Triangulator::trace_loops(const std::vector<Vec3>& points, std::span<const Edge> edges,
                               const Projection& project) {
  if (next_.size() < points.size()) next_.resize(points.size(), kNone);
  corners_.clear();
  loop_ends_.clear();
  bool simple = true;
  for (const Edge& edge : edges) {
    simple = simple && next_[edge.from] == kNone;
    next_[edge.from] = edge.to;
  }
  for (const Edge& edge : edges) {
    if (next_[edge.from] == kNone) continue;
    const auto first = static_cast<uint32_t>(corners_.size());
    for (uint32_t point = edge.from; next_[point] != kNone; point = std::exchange(next_[point], kNone)) {
      const auto at = static_cast<uint32_t>(corners_.size());
      corners_.push_back({project(points[point]), point, at - 1, at + 1, false});
    }
    const auto end = static_cast<uint32_t>(corners_.size());
    corners_[first].before = end - 1;
    corners_.back().after = first;
    loop_ends_.push_back(end);
    simple = simple && end - first >= 3;
  }
  return simple;
}

bool Triangulator::loops_are_apart() const {
  constexpr size_t kMostLoopsToCompare = 16;
  if (loop_ends_.size() > kMostLoopsToCompare) return false;
  std::array<Bounds, kMostLoopsToCompare> boxes;
  for (size_t loop = 0, at = 0; loop < loop_ends_.size(); ++loop) {
    for (; at < loop_ends_[loop]; ++at) boxes[loop].add(Vec3{corners_[at].at.x, corners_[at].at.y, 0});
    for (size_t other = 0; other < loop; ++other) {
      if (boxes[loop].contains(boxes[other]) || boxes[other].contains(boxes[loop])) return false;
    }
  }
  return true;
}

bool Triangulator::is_ear(uint32_t corner, Tangle tangle) const {
  const Corner& tip = corners_[corner];
  const bool may_touch = tangle == Tangle::cut_through;
  // Cutting off a repeated point costs no area, and leaves its neighbours with true angles.
  if (!tip.convex) return may_touch && tip.at == corners_[tip.after].at;
  const Vec2 a = corners_[tip.before].at;
  const Vec2 c = corners_[tip.after].at;
  const auto is_clear_of = [&](uint32_t other) {
    const Vec2 p = corners_[other].at;
    return std::min(cross(tip.at - a, p - a), cross(c - tip.at, p - tip.at)) < 0 || corners_[other].convex ||
           other == tip.before || other == tip.after || turns_left(c - a, p - a) ||
           (may_touch && (p == a || p == tip.at || p == c));
  };
  if (!std::all_of(reflex_.begin(), reflex_.end(), is_clear_of)) return false;
  if (indexed_reflex_.empty()) return true;
  const auto lifted = [](Vec2 at) { return Vec3{at.x, at.y, 0}; };
  const Bounds tight = bounds_of(std::array{lifted(a), lifted(tip.at), lifted(c)});
  const Bounds near = tight.grown(1e-4 * tight.diagonal());
  // An ear along a straight run is long and thin, so its box alone would hold the whole run.
  const auto is_wholly_right_of = [](const Bounds& box, Vec2 from, Vec2 step) {
    const Vec2 leftmost{step.y < 0 ? box.high.x : box.low.x, step.x > 0 ? box.high.y : box.low.y};
    return cross(step, leftmost - from) < -1e-4 * dot(step, step);
  };
  return reflex_tree_.search(
      [&](const Bounds& box) {
        return box.overlaps(near) && !is_wholly_right_of(box, a, tip.at - a) &&
               !is_wholly_right_of(box, tip.at, c - tip.at) && !is_wholly_right_of(box, c, a - c);
      },
      [&](uint32_t item) { return is_clear_of(indexed_reflex_[item]); });
}

/// Where no corner is an ear, any keeps the mesh closed, and a flat one shows least.
uint32_t Triangulator::flattest_corner(uint32_t start) const {
  const auto area_at = [&](uint32_t corner) {
    const Corner& tip = corners_[corner];
    return std::abs(cross(tip.at - corners_[tip.before].at, corners_[tip.after].at - tip.at));
  };
  uint32_t flattest = start;
  for (uint32_t corner = corners_[start].after; corner != start; corner = corners_[corner].after) {
    if (area_at(corner) < area_at(flattest)) flattest = corner;
  }
  return flattest;
}

/// Without a tree, an outline of many straight or reflex corners takes quadratic time.
void Triangulator::index_reflex_corners() {
  constexpr size_t kFewCorners = 48;
  indexed_reflex_.clear();
  if (reflex_.size() <= kFewCorners) return;
  indexed_reflex_.swap(reflex_);
  std::vector<Bounds> boxes(indexed_reflex_.size());
  for (size_t i = 0; i < boxes.size(); ++i)
    boxes[i].add(Vec3{corners_[indexed_reflex_[i]].at.x, corners_[indexed_reflex_[i]].at.y, 0});
  reflex_tree_ = BoundsTree(boxes);
}

bool Triangulator::clip_ears(uint32_t first, uint32_t end, Tangle tangle, std::vector<Triangle>& out) {
  const auto classify = [&](uint32_t corner) {
    Corner& tip = corners_[corner];
    const bool was_convex = tip.convex;
    tip.convex = turns_left(tip.at - corners_[tip.before].at, corners_[tip.after].at - tip.at);
    if (was_convex && !tip.convex) reflex_.push_back(corner);
  };
  reflex_.clear();
  for (uint32_t corner = first; corner < end; ++corner) {
    corners_[corner].convex = true;
    classify(corner);
  }
  index_reflex_corners();
  uint32_t corner = first;
  for (uint32_t left = end - first, misses = 0; left > 3;) {
    if (!is_ear(corner, tangle)) {
      corner = corners_[corner].after;
      if (++misses <= left) continue;
      if (tangle == Tangle::give_up) return false;
      corner = flattest_corner(corner);
    }
    Corner& tip = corners_[corner];
    tip.convex = true;  // Only corners that are left may block an ear.
    out.push_back({corners_[tip.before].point, tip.point, corners_[tip.after].point});
    corners_[tip.before].after = tip.after;
    corners_[tip.after].before = tip.before;
    classify(tip.before);
    classify(tip.after);
    // Skipping a corner goes round the outline in rings, which gives fatter triangles than a fan.
    corner = corners_[tip.after].after;
    misses = 0;
    --left;
  }
  const Corner& tip = corners_[corner];
  out.push_back({corners_[tip.before].point, tip.point, corners_[tip.after].point});
  return !turns_left(corners_[tip.after].at - tip.at, tip.at - corners_[tip.before].at);
}

}  // namespace rubble
