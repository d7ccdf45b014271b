// Joins pieces by dropping both sides of each cap between them and welding the rims. Invariant: the result is closed.
// If welding leaves more than slits, the pieces keep their caps, which costs hidden triangles and nothing else.

#include "fracture/chunks/fuse.h"

#include <utility>

#include "diagnostics/invariant.h"
#include "geometry/disjoint_sets.h"

namespace rubble {
namespace {

/// A point's place along kTieBreaker, and the point.
using PlacedPoint = std::pair<double, uint32_t>;

void list_points(const Piece& piece, const Cap& cap, std::vector<PlacedPoint>& points) {
  points.clear();
  for (const Triangle& triangle : piece.triangles_of(cap)) {
    for (const uint32_t point : triangle) points.emplace_back(dot(piece.points[point], kTieBreaker), point);
  }
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
}

/// Each cell works out its own points, so the two sides of a cap agree only up to rounding.
template <class Match>
void match_points(const Cut& cut, const Link& link, double tolerance, const Match& match) {
  const Piece &a = cut.pieces[link.pieces[0]], &b = cut.pieces[link.pieces[1]];
  thread_local std::array<std::vector<PlacedPoint>, 2> lists;
  auto& [mine, theirs] = lists;
  list_points(a, a.caps[link.caps[0]], mine);
  list_points(b, b.caps[link.caps[1]], theirs);

  const double reach = 4 * tolerance;
  auto first = theirs.begin();
  for (const auto& [place, point] : mine) {
    while (first != theirs.end() && first->first < place - 2 * reach) ++first;
    uint32_t best = kNone;
    double nearest = reach * reach;
    for (auto other = first; other != theirs.end() && other->first <= place + 2 * reach; ++other) {
      const double distance = length_squared(b.points[other->second] - a.points[point]);
      if (distance >= nearest) continue;
      nearest = distance;
      best = other->second;
    }
    if (best != kNone) match(point, best);
  }
}

/// Moves the triangles to the roots of `same`, and drops the points that are then unused.
void weld_points(Piece& piece, DisjointSets& same) {
  std::vector<uint32_t> renumbered(piece.points.size(), kNone);
  const std::vector<Vec3> points = std::exchange(piece.points, {});
  const std::vector<Edge> origins = std::exchange(piece.origins, {});
  for (Triangle& triangle : piece.triangles) {
    for (uint32_t& point : triangle) {
      const uint32_t root = same.root(point);
      if (renumbered[root] == kNone) renumbered[root] = piece.add_point(points[root], origins[root]);
      point = renumbered[root];
    }
  }
}

/// Where a face ends on a cell's edge, one side of a cap can have a point that the other lacks. That leaves a slit with
/// no width. Returns false if what is open is more than that.
bool close_slits(Piece& piece, double tolerance) {
  Cap slits{static_cast<uint32_t>(piece.triangles.size()), 0, kNone, {0, 1, 0}};
  std::vector<Edge> open = outline_of(piece.triangles);
  for (Edge& edge : open) std::swap(edge.from, edge.to);
  std::sort(open.begin(), open.end());
  std::vector<Triangle> fans;
  fan_outline(open, fans);
  slits.count = static_cast<uint32_t>(fans.size());
  piece.triangles.insert(piece.triangles.end(), fans.begin(), fans.end());
  piece.caps.push_back(slits);
  return extent_of(piece.points, fans).area <= 16 * tolerance * piece.bounds.diagonal();
}

}  // namespace

bool links_twins(const Cut& cut, const Link& link, double tolerance) {
  if (link.caps[0] == kNone) return false;
  const Cap &a = cut.pieces[link.pieces[0]].caps[link.caps[0]], &b = cut.pieces[link.pieces[1]].caps[link.caps[1]];
  const double width = std::sqrt(a.area), slack = 1e-4 * width + 8 * tolerance;
  return std::abs(a.area - b.area) <= slack * width && length(a.centre - b.centre) <= slack;
}

Piece fuse_pieces(Cut& cut, std::span<const uint32_t> members, std::span<const Link> inner_links, double tolerance) {
  std::vector<const Piece*> pieces;
  std::vector<uint32_t> first_point{0}, first_cap{0};
  for (const uint32_t member : members) {
    pieces.push_back(&cut.pieces[member]);
    first_point.push_back(first_point.back() + pieces.back()->points.size());
    first_cap.push_back(first_cap.back() + pieces.back()->caps.size());
  }
  if (inner_links.empty()) return concatenate(pieces);

  RUBBLE_ASSERT(std::ranges::is_sorted(members));
  const auto place_of = [&](uint32_t piece) {
    return std::lower_bound(members.begin(), members.end(), piece) - members.begin();
  };
  DisjointSets same(first_point.back());
  std::vector<bool> dropped(first_cap.back());
  for (const Link& link : inner_links) {
    if (!links_twins(cut, link, tolerance)) continue;
    const size_t a = place_of(link.pieces[0]), b = place_of(link.pieces[1]);
    dropped[first_cap[a] + link.caps[0]] = dropped[first_cap[b] + link.caps[1]] = true;
    match_points(cut, link, tolerance,
                 [&](uint32_t mine, uint32_t theirs) { same.join(first_point[a] + mine, first_point[b] + theirs); });
  }
  Piece fused = concatenate(pieces, dropped);
  const std::vector<Vec3> points = fused.points;
  weld_points(fused, same);
  if (!is_closed(fused.points, fused.triangles) && !close_slits(fused, tolerance)) fused = concatenate(pieces);
  RUBBLE_ASSERT(is_closed(fused.points, fused.triangles));
  for (size_t i = 0; i < members.size(); ++i) {
    for (uint32_t point = first_point[i]; point < first_point[i + 1]; ++point)
      cut.pieces[members[i]].points[point - first_point[i]] = points[same.root(point)];
  }
  return fused;
}

}  // namespace rubble
