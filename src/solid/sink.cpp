#include "solid/sink.h"

#include <map>

#include "diagnostics/invariant.h"
#include "geometry/triangulate.h"

namespace rubble {
namespace {

/// Halves the edges longer than `longest` until there are none. Whether an edge is split depends on that edge alone.
void refine(std::vector<Vec3>& points, std::vector<Triangle>& triangles, double longest) {
  std::map<Edge, uint32_t> middles;
  for (size_t t = 0; t < triangles.size();) {
    Triangle triangle = triangles[t];
    const auto span = [&](int k) { return length_squared(points[triangle[k]] - points[triangle[(k + 1) % 3]]); };
    const int first = span(0) >= span(1) && span(0) >= span(2) ? 0 : span(1) >= span(2) ? 1 : 2;
    if (span(first) <= longest * longest) {
      ++t;
      continue;
    }
    std::rotate(triangle.begin(), triangle.begin() + first, triangle.end());
    const auto [a, b, c] = triangle;
    const auto [middle, is_new] = middles.try_emplace({std::min(a, b), std::max(a, b)}, points.size());
    if (is_new) points.push_back(lerp(points[a], points[b], 0.5));
    triangles[t] = {a, middle->second, c};
    triangles.push_back({middle->second, b, c});
  }
}

/// A patch on points of its own. The first are copies of the shell's `originals`.
struct Copy {
  std::vector<Vec3> points;
  std::vector<uint32_t> originals;
  std::vector<Triangle> triangles;
};

/// It is drawn in a little from the rim, so that its collar does not lie in the shell's own wall.
Copy copy_of(const Shell& shell, std::span<const Triangle> patch, const Vec3& down, double inset) {
  Copy copy{{}, {}, {patch.begin(), patch.end()}};
  std::map<uint32_t, uint32_t> numbers;
  for (Triangle& triangle : copy.triangles) {
    for (uint32_t& point : triangle) {
      const auto [number, is_new] = numbers.try_emplace(point, copy.points.size());
      if (is_new) {
        copy.originals.push_back(point);
        copy.points.push_back(shell.points[point]);
      }
      point = number->second;
    }
  }
  for (const auto& [from, to] : outline_of(patch)) {
    const Vec3 inward = unit(cross(shell.points[to] - shell.points[from], down), {}) * inset;
    copy.points[numbers[from]] += inward;
    copy.points[numbers[to]] += inward;
  }
  return copy;
}

/// Joins the rim to the border of the copy, whose points start at `first` in the shell.
std::vector<Triangle> collar_of(const Copy& copy, uint32_t first) {
  const std::vector<Edge> border = outline_of(copy.triangles);
  std::vector<Triangle> collar;
  for (Edge edge : border) {
    if (edge.from >= copy.originals.size()) break;
    const uint32_t start = copy.originals[edge.from];
    for (;; edge = *std::lower_bound(border.begin(), border.end(), Edge{edge.to, 0})) {
      collar.push_back({start, first + edge.to, first + edge.from});
      if (edge.to < copy.originals.size()) break;
    }
    collar.push_back({start, copy.originals[edge.to], first + edge.to});
  }
  return collar;
}

/// How far the point must sink to get behind the last front face, if the first face below it is one.
double depth_needed(const Vec3& point, const Vec3& down, double limit, double margin, const TriangleSet& source) {
  double depth = 0;
  for (auto hit = source.first_hit(point, down, -margin / 16, limit); hit && (hit->front || depth > 0);
       hit = source.first_hit(point, down, hit->distance + margin / 16, limit)) {
    if (hit->front) depth = hit->distance + margin;
  }
  return depth;
}

}  // namespace

Patch sink_patch(Shell& shell, const Patch& patch, const Loop& rim, const TriangleSet& own, const TriangleSet& source) {
  // The steps follow a deck's shape with a few hundred triangles. What lies deeper is a cavity, not a covered face.
  constexpr double kStepsAcrossTheShell = 32, kDeepestShare = 0.25;
  const double size = rim.bounds.diagonal(), margin = std::min(0.002 * shell.size, 0.01 * size);
  const Vec3 down = -unit(rim.area);
  Copy copy = copy_of(shell, std::span(patch.triangles).subspan(patch.fringe), down, 1e-4 * size);
  std::vector<Vec3>& points = copy.points;
  refine(points, copy.triangles, own.bounds().diagonal() / kStepsAcrossTheShell);

  std::vector<double> limits(points.size()), needed(points.size());
  for (size_t i = 0; i < points.size(); ++i) {
    const auto bottom = own.first_hit(points[i], down, margin, size, Facing::back);
    limits[i] = std::min(kDeepestShare * size, bottom ? 0.9 * bottom->distance : size);
    needed[i] = depth_needed(points[i], down, limits[i], margin, source);
  }
  std::vector<double> depths = needed;
  for (const auto& [a, b, c] : copy.triangles) {
    const double limit = std::min({limits[a], limits[b], limits[c]});
    const double inside = depth_needed(centroid({points[a], points[b], points[c]}), down, limit, margin, source);
    for (const uint32_t point : {a, b, c})
      depths[point] = std::max({depths[point], needed[a], needed[b], needed[c], inside});
  }

  const auto first = static_cast<uint32_t>(shell.points.size());
  for (size_t i = 0; i < points.size(); ++i) shell.points.push_back(points[i] + down * std::min(depths[i], limits[i]));
  Patch sunk{collar_of(copy, first), patch.loops, patch.fringe};
  sunk.triangles.insert(sunk.triangles.begin(), patch.triangles.begin(), patch.triangles.begin() + patch.fringe);
  for (const auto& [a, b, c] : copy.triangles) sunk.triangles.push_back({first + a, first + b, first + c});
  RUBBLE_ASSERT(outline_of(sunk.triangles) == outline_of(patch.triangles));
  return sunk;
}

}  // namespace rubble
