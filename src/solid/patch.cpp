#include "solid/patch.h"

#include <numeric>

#include "geometry/triangulate.h"

namespace rubble {
namespace {

/// A loop is flat if it strays from its plane by less than this share of its size.
constexpr double kFlatLoopShare = 1e-3;
/// The least-area search takes cubic time, so longer loops are split first.
constexpr size_t kMostPointsToSearch = 48;

bool lies_in_plane_of(const Shell& shell, const Loop& loop, const Loop& rim) {
  const Vec3 normal = unit(rim.area);
  const double slack = kFlatLoopShare * rim.bounds.diagonal();
  return length(rim.area) > 0 && std::all_of(loop.points.begin(), loop.points.end(), [&](uint32_t point) {
           return std::abs(dot(shell.points[point] - shell.points[rim.points[0]], normal)) <= slack;
         });
}

int loop_winding(const Shell& shell, const Loop& rim, const Projection& project, const Vec3& point) {
  int winding = 0;
  for (size_t i = 0; i < rim.points.size(); ++i) {
    const Vec3 &from = shell.points[rim.points[i]], &to = shell.points[rim.points[(i + 1) % rim.points.size()]];
    winding += winding_step(project(from) - project(point), project(to) - project(point));
  }
  return winding;
}

bool is_island_in(const Shell& shell, const Loop& loop, const Loop& rim) {
  const Vec3 probe = lerp(shell.points[loop.points[0]], shell.points[loop.points[1]], 0.43);
  return dot(loop.area, rim.area) < 0 && lies_in_plane_of(shell, loop, rim) &&
         loop_winding(shell, rim, Projection(rim.area), probe) > 0;
}

/// A point of a bent loop, with the normal of the shell beside the edge that starts there.
struct RimPoint {
  uint32_t point;
  Vec3 beside;
};

void span_least_area(const std::vector<Vec3>& points, std::span<const RimPoint> rim, std::vector<Triangle>& out) {
  // A triangle that lies back on the shell encloses nothing, and long edges break ties in flat stretches.
  constexpr double kFoldPenalty = 20, kFoldCosine = -0.98, kEdgeWeight = 1e-3;
  const size_t n = rim.size();
  std::vector<double> cost(n * n);
  std::vector<uint32_t> apex(n * n);
  for (size_t span = 2; span < n; ++span) {
    for (size_t first = 0, last = span; last < n; ++first, ++last) {
      const Vec3 &a = points[rim[first].point], &c = points[rim[last].point];
      double best = Bounds::kFar;
      for (size_t middle = first + 1; middle < last; ++middle) {
        const double rest = cost[first * n + middle] + cost[middle * n + last];
        if (rest >= best) continue;
        const Vec3 normal = area_vector(a, points[rim[middle].point], c);
        const double area = length(normal);
        const auto folds = [&](size_t edge) { return dot(normal, rim[edge].beside) < kFoldCosine * area; };
        const bool folded = (middle == first + 1 && folds(first)) || (last == middle + 1 && folds(middle)) ||
                            (span == n - 1 && folds(last));
        const double total = rest + area * (folded ? kFoldPenalty : 1);
        if (total >= best) continue;
        best = total;
        apex[first * n + last] = middle;
      }
      cost[first * n + last] = best + kEdgeWeight * length_squared(c - a);
    }
  }
  std::vector<std::array<size_t, 2>> spans{{0, n - 1}};
  while (!spans.empty()) {
    const auto [first, last] = spans.back();
    spans.pop_back();
    if (last - first < 2) continue;
    const size_t middle = apex[first * n + last];
    out.push_back({rim[first].point, rim[middle].point, rim[last].point});
    spans.insert(spans.end(), {{first, middle}, {middle, last}});
  }
}

/// Splits a long loop at its narrowest waist until the halves are short enough to search. Of like waists it
/// takes the one that lies least far `outward`, which may be zero.
void span_bent_loop(const std::vector<Vec3>& points, const std::vector<RimPoint>& rim, const Vec3& outward,
                    std::vector<Triangle>& out) {
  const size_t n = rim.size();
  if (n <= kMostPointsToSearch) {
    span_least_area(points, rim, out);
    return;
  }
  const size_t step = 1 + n / 128;
  std::array<size_t, 2> waist{0, n / 2};
  double narrowest = Bounds::kFar;
  for (size_t a = 0; a < n; a += step) {
    for (size_t b = a + n / 4; b < n && b <= a + 3 * n / 4; b += step) {
      constexpr double kBulgeWeight = 0.25;
      const Vec3 &from = points[rim[a].point], &to = points[rim[b].point];
      const double width = length(from - to) + kBulgeWeight * dot(from + to, outward);
      if (width >= narrowest) continue;
      narrowest = width;
      waist = {a, b};
    }
  }
  for (const auto& [from, to] : {waist, {waist[1], waist[0] + n}}) {
    std::vector<RimPoint> half;
    for (size_t i = from; i <= to; ++i) half.push_back(rim[i % n]);
    half.back().beside = {};
    span_bent_loop(points, half, outward, out);
  }
}

/// Cuts off a finely divided loop the corners that barely stand out, in rings, and returns what is left. The shape and
/// the cost of its patch then do not depend on how fine it is.
std::vector<RimPoint> cut_fringe(const std::vector<Vec3>& points, std::vector<RimPoint> rim, double size,
                                 std::vector<Triangle>& out) {
  constexpr size_t kCoarseLoop = 128;
  constexpr double kSlightShare = 2e-3;
  for (size_t before = 2 * rim.size(); rim.size() > kCoarseLoop && 8 * rim.size() < 7 * before;) {
    before = rim.size();
    const size_t most_cut = before - kCoarseLoop;
    std::vector<RimPoint> kept;
    for (size_t i = 0, cut = 0; i < before; ++i) {
      kept.push_back(rim[i]);
      // On the last ring, the cuts are spread evenly round the loop.
      if (i + 1 == before || cut * before > i * most_cut) continue;
      const Triangle ear{rim[i].point, rim[i + 1].point, rim[(i + 2) % before].point};
      const double slight = kSlightShare * size;
      if (segment_distance_squared(points[ear[1]], points[ear[0]], points[ear[2]]) > slight * slight) continue;
      out.push_back(ear);
      ++cut;
      ++i;
    }
    rim = std::move(kept);
  }
  return rim;
}

}  // namespace

std::vector<Patch> make_patches(Shell& shell, std::span<const Loop> loops, Waist waist) {
  std::vector<uint32_t> largest_first(loops.size());
  std::iota(largest_first.begin(), largest_first.end(), 0U);
  std::stable_sort(largest_first.begin(), largest_first.end(), [&](uint32_t a, uint32_t b) {
    return length_squared(loops[a].area) > length_squared(loops[b].area);
  });
  std::vector<Bounds> boxes;
  boxes.reserve(loops.size());
  for (const Loop& loop : loops) boxes.push_back(loop.bounds);
  const BoundsTree tree(boxes);

  std::vector<Patch> patches;
  std::vector<bool> taken(loops.size());
  Triangulator triangulator;
  for (const uint32_t index : largest_first) {
    if (taken[index]) continue;
    taken[index] = true;
    const Loop& rim = loops[index];
    Patch& patch = patches.emplace_back(Patch{{}, {index}});
    if (!lies_in_plane_of(shell, rim, rim)) {
      std::vector<RimPoint> bent;
      for (size_t i = 0; i < rim.points.size(); ++i) {
        bent.push_back({rim.points[i], unit(area_vector(shell.corners(rim.beside[i])), {})});
      }
      bent = cut_fringe(shell.points, std::move(bent), rim.bounds.diagonal(), patch.triangles);
      patch.fringe = static_cast<uint32_t>(patch.triangles.size());
      patch.has_waists = bent.size() > kMostPointsToSearch;
      span_bent_loop(shell.points, bent, waist == Waist::inward ? unit(rim.area, {}) : Vec3{}, patch.triangles);
      continue;
    }
    tree.for_each_overlap(rim.bounds.grown(kFlatLoopShare * rim.bounds.diagonal()), [&](uint32_t other) {
      if (!taken[other] && is_island_in(shell, loops[other], rim)) patch.loops.push_back(other);
    });
    std::vector<Edge> edges;
    for (const uint32_t member : patch.loops) {
      taken[member] = true;
      const std::vector<uint32_t>& ring = loops[member].points;
      for (size_t i = 0; i < ring.size(); ++i) edges.push_back({ring[i], ring[(i + 1) % ring.size()]});
    }
    triangulator.fill(shell.points, edges, unit(rim.area), patch.triangles);
  }
  return patches;
}

}  // namespace rubble
