#include <tuple>

#include "diagnostics/invariant.h"
#include "solid/weld.h"

namespace rubble {
namespace {

struct EdgeSplit {
  uint32_t halfedge;
  double share;
  uint32_t point;
  bool operator==(const EdgeSplit&) const = default;
  bool operator<(const EdgeSplit& o) const {
    return std::tie(halfedge, share, point) < std::tie(o.halfedge, o.share, o.point);
  }
};

/// The end of one open edge that lies on another, which it runs back along.
struct Junction {
  EdgeSplit split;
  uint32_t other;  ///< The halfedge that ends there.
  double overlap;  ///< The length that the two share.
  bool is_sure;    ///< The end is exactly on the edge, or the other end is on it too.
};

/// Edges that only pass near each other, as those of overlapping decals do, are no seam unless both are matched from
/// end to end.
std::vector<EdgeSplit> splits_along_seams(const Soup& soup, std::span<const Junction> junctions) {
  std::vector<double> matched(3 * size_t{soup.count()});
  for (const Junction& junction : junctions) {
    // A pair of edges has two junctions, unless they share an end.
    const bool share_an_end = soup.start_of(junction.other) == soup.end_of(junction.split.halfedge) ||
                              soup.end_of(junction.other) == soup.start_of(junction.split.halfedge);
    for (const uint32_t halfedge : {junction.split.halfedge, junction.other})
      matched[halfedge] += share_an_end ? junction.overlap : junction.overlap / 2;
  }
  const auto is_matched = [&](uint32_t halfedge) {
    const double edge = length(soup.points[soup.end_of(halfedge)] - soup.points[soup.start_of(halfedge)]);
    return std::abs(matched[halfedge] - edge) < 0.05 * edge;
  };
  std::vector<EdgeSplit> splits;
  for (const Junction& junction : junctions) {
    if (junction.is_sure || (is_matched(junction.split.halfedge) && is_matched(junction.other)))
      splits.push_back(junction.split);
  }
  std::sort(splits.begin(), splits.end());
  splits.erase(std::unique(splits.begin(), splits.end()), splits.end());
  return splits;
}

std::vector<Junction> find_junctions(const Soup& soup, const Halfedges& halfedges) {
  const double seam = kSeamShare * soup.size;
  // A tree of the ends, since long edges that merely cross would overlap in a tree of edges.
  const auto end_of = [&](uint32_t end) {
    const uint32_t halfedge = halfedges.open[end / 2];
    return end % 2 == 0 ? soup.start_of(halfedge) : soup.end_of(halfedge);
  };
  std::vector<Bounds> boxes(2 * halfedges.open.size());
  for (uint32_t end = 0; end < boxes.size(); ++end) boxes[end].add(soup.points[end_of(end)]);
  const BoundsTree tree(boxes);

  std::vector<Junction> junctions;
  for (const uint32_t halfedge : halfedges.open) {
    const Triangle& own = soup.triangles[halfedge / 3];
    const Vec3 from = soup.points[soup.start_of(halfedge)], to = soup.points[soup.end_of(halfedge)];
    const Vec3 along = unit(to - from);
    tree.for_each_overlap(Bounds{min(from, to), max(from, to)}.grown(seam), [&](uint32_t end) {
      // Within two degrees of running back along the edge.
      constexpr double kLeastCosine = 0.9995;
      const Vec3 step = soup.points[end_of(end | 1U)] - soup.points[end_of(end & ~1U)];
      if (dot(step, along) > -kLeastCosine * length(step)) return;
      // As in weld_seams, a point never moves an edge far compared with its length.
      const double reach = std::min(seam, 0.02 * std::min(length(step), length(to - from)));
      const uint32_t point = end_of(end);
      const double share = share_along(soup.points[point], from, to);
      if (share <= 0 || share >= 1 || std::find(own.begin(), own.end(), point) != own.end()) return;
      const double gap = length(soup.points[point] - lerp(from, to, share));
      if (gap > reach) return;
      constexpr double kRoundingShare = 1e-6;
      const Vec3& far_end = soup.points[end_of(end ^ 1U)];
      junctions.push_back(
          {{halfedge, share, point},
           halfedges.open[end / 2],
           std::abs(share_along(far_end, from, to) - share) * length(to - from),
           gap <= kRoundingShare * soup.size || segment_distance_squared(far_end, from, to) <= seam * seam});
    });
  }
  return junctions;
}

}  // namespace

bool split_t_junctions(Soup& soup, const Halfedges& halfedges, Repairs& repairs) {
  const std::vector<EdgeSplit> splits = splits_along_seams(soup, find_junctions(soup, halfedges));
  // Which triangle now holds what is left of each halfedge of the one being split.
  std::array<uint32_t, 3> holder{};
  uint32_t current = kNone;
  for (const EdgeSplit& split : splits) {
    if (split.halfedge / 3 != current) holder.fill(current = split.halfedge / 3);
    RUBBLE_ASSERT(split.share > 0 && split.share < 1);
    const uint32_t start = split.halfedge % 3, end = (start + 1) % 3;
    const uint32_t before = holder[start], after = soup.count();
    soup.add(Triangle(soup.triangles[before]), Face(soup.faces[before]));
    soup.triangles[before][end] = soup.triangles[after][start] = split.point;
    soup.faces[before].vertices[end] = soup.faces[after].vertices[start] = kNone;
    if (holder[end] == before) holder[end] = after;
    holder[start] = after;
  }
  if (splits.empty()) return false;
  soup.remove_if([&](uint32_t i) { return is_collapsed(soup.triangles[i]); });
  repairs.t_junctions += splits.size();
  return true;
}

}  // namespace rubble
