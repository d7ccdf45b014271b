#include "solid/loops.h"

#include "diagnostics/invariant.h"
#include "geometry/buckets.h"

namespace rubble {

std::vector<Loop> find_loops(const Shell& shell) {
  const Buckets<uint32_t> leaving(shell.points.size(), [&](const auto& put) {
    for (const uint32_t halfedge : shell.border) put(shell.end_of(halfedge), halfedge);
  });
  std::vector<uint32_t> used(shell.points.size());
  std::vector<uint32_t> place_in_path(shell.points.size(), kNone);
  std::vector<uint32_t> path;
  std::vector<Loop> loops;
  for (const uint32_t first : shell.border) {
    for (uint32_t point = shell.end_of(first); used[point] < leaving[point].size();) {
      place_in_path[point] = static_cast<uint32_t>(path.size());
      path.push_back(leaving[point][used[point]++]);
      point = shell.start_of(path.back());
      const uint32_t start = place_in_path[point];
      if (start == kNone) continue;
      Loop loop;
      for (const uint32_t halfedge : std::span(path).subspan(start)) {
        const uint32_t from = shell.end_of(halfedge);
        place_in_path[from] = kNone;
        loop.points.push_back(from);
        loop.beside.push_back(halfedge / 3);
        loop.area += area_vector(shell.points[point], shell.points[from], shell.points[shell.start_of(halfedge)]);
        loop.bounds.add(shell.points[from]);
      }
      path.resize(start);
      if (loop.points.size() > 2) loops.push_back(std::move(loop));
    }
  }
  RUBBLE_ASSERT(path.empty());  // As many of the border's edges leave each point as arrive.
  return loops;
}

}  // namespace rubble
