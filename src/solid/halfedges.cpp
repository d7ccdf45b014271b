#include "solid/halfedges.h"

#include "geometry/buckets.h"
#include "geometry/disjoint_sets.h"
#include "geometry/parallel.h"
#include "geometry/turn.h"

namespace rubble {
namespace {

/// An entry is an edge's higher point, then a halfedge on it, then whether that halfedge starts at the lower point.
uint32_t halfedge_of(uint64_t entry) { return static_cast<uint32_t>(entry) >> 1; }

/// Of the edges at one lower point, pairs those used once each way and lists the others.
void pair_entries(std::span<uint64_t> entries, std::vector<uint32_t>& opposite,
                  std::vector<std::span<const uint64_t>>& odd_edges) {
  std::sort(entries.begin(), entries.end());
  for (size_t first = 0, end = 0; first < entries.size(); first = end) {
    while (end < entries.size() && entries[end] >> 32 == entries[first] >> 32) ++end;
    if (end - first == 2 && ((entries[first] ^ entries[first + 1]) & 1) != 0) {
      opposite[halfedge_of(entries[first])] = halfedge_of(entries[first + 1]);
      opposite[halfedge_of(entries[first + 1])] = halfedge_of(entries[first]);
    } else {
      odd_edges.emplace_back(entries.subspan(first, end - first));
    }
  }
}

/// Round an edge, pairs each face with the next one that closes the wedge of solid behind it.
void pair_by_wedges(const Soup& soup, std::span<const uint32_t> edge, std::vector<uint32_t>& opposite) {
  struct FaceRoundEdge {
    double turn;
    bool opens;
    uint32_t halfedge;
  };
  const uint32_t from = soup.start_of(edge[0]);
  const Vec3 axis = unit(soup.points[soup.end_of(edge[0])] - soup.points[from]);
  const Vec3 across = unit(cross(axis, {0.61, 0.23, 0.76}), perpendicular(axis)), up = cross(axis, across);
  std::vector<FaceRoundEdge> fan;
  for (const uint32_t halfedge : edge) {
    if (opposite[halfedge] != kNone) continue;
    const Vec3 out = soup.points[soup.apex_of(halfedge)] - soup.points[from];
    const bool opens = soup.start_of(halfedge) != from;
    // Of two faces in one plane the closing one comes first, so that the gap between them is air.
    constexpr double kSamePlane = 1e-4;
    fan.push_back({turn_order({dot(out, across), dot(out, up)}) + (opens ? kSamePlane : 0), opens, halfedge});
  }
  std::sort(fan.begin(), fan.end(), [](const FaceRoundEdge& a, const FaceRoundEdge& b) {
    return a.turn != b.turn ? a.turn < b.turn : a.halfedge < b.halfedge;
  });
  std::vector<uint32_t> waiting;
  for (int lap = 0; lap < 2; ++lap) {
    for (const FaceRoundEdge& face : fan) {
      if (face.opens && lap == 0) waiting.push_back(face.halfedge);
      if (face.opens || waiting.empty() || opposite[face.halfedge] != kNone) continue;
      opposite[opposite[face.halfedge] = waiting.back()] = face.halfedge;
      waiting.pop_back();
    }
  }
}

}  // namespace

Halfedges find_halfedges(const Soup& soup) {
  Buckets<uint64_t> by_lower_point(soup.points.size(), [&](const auto& put) {
    for (uint64_t t = 0; t < soup.count(); ++t) {
      const auto add = [&](uint64_t from, uint64_t to, uint64_t halfedge) {
        put(std::min(from, to), std::max(from, to) << 32 | halfedge << 1 | static_cast<uint64_t>(from < to));
      };
      const auto [a, b, c] = soup.triangles[t];
      add(a, b, 3 * t);
      add(b, c, 3 * t + 1);
      add(c, a, 3 * t + 2);
    }
  });
  Halfedges halfedges;
  halfedges.opposite.assign(3 * size_t{soup.count()}, kNone);
  const auto blocks = gather_blocks<std::span<const uint64_t>>(
      by_lower_point.size(), 4096, [&](size_t first, size_t end, auto& odd_edges) {
        for (size_t point = first; point < end; ++point)
          pair_entries(by_lower_point[point], halfedges.opposite, odd_edges);
      });
  for (const auto& odd_edges : blocks) {
    for (const std::span<const uint64_t> edge : odd_edges) {
      const size_t rising = std::count_if(edge.begin(), edge.end(), [](uint64_t entry) { return (entry & 1) != 0; });
      if (2 * rising != edge.size())
        std::transform(edge.begin(), edge.end(), std::back_inserter(halfedges.open), halfedge_of);
      if (edge.size() > 1)
        std::transform(edge.begin(), edge.end(), std::back_inserter(halfedges.crowded.emplace_back()), halfedge_of);
    }
  }
  return halfedges;
}

void pair_crowded_halfedges(const Soup& soup, Halfedges& halfedges) {
  if (halfedges.crowded.empty()) return;
  std::vector<uint32_t> tract_of;
  label_shells(halfedges, tract_of);
  for (std::vector<uint32_t>& edge : halfedges.crowded) {
    const auto tract = [&](uint32_t halfedge) { return tract_of[halfedge / 3]; };
    std::stable_sort(edge.begin(), edge.end(), [&](uint32_t a, uint32_t b) { return tract(a) < tract(b); });
    for (size_t first = 0, end = 0; first < edge.size(); first = end) {
      while (end < edge.size() && tract(edge[end]) == tract(edge[first])) ++end;
      if (end - first > 1) pair_by_wedges(soup, std::span(edge).subspan(first, end - first), halfedges.opposite);
    }
    pair_by_wedges(soup, edge, halfedges.opposite);
  }
}

uint32_t label_shells(const Halfedges& halfedges, std::vector<uint32_t>& shell_of_triangle) {
  DisjointSets shells(halfedges.opposite.size() / 3);
  for (uint32_t halfedge = 0; halfedge < halfedges.opposite.size(); ++halfedge) {
    if (halfedges.opposite[halfedge] < halfedge) shells.join(halfedge / 3, halfedges.opposite[halfedge] / 3);
  }
  return shells.label(shell_of_triangle);
}

}  // namespace rubble
