#include "pipeline/tables/draw_order.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>

namespace rubble {
namespace {

/// In vertices. Ordering for a fixed cache is several times as fast as meshoptimizer's adaptive method.
constexpr uint32_t kVertexCacheSize = 16;
/// Cut faces of no more triangles than this are too plain to gain by another order.
constexpr uint32_t kMostPlainCapTriangles = 128;

/// Rewrites `corners` so that they count from 0 in order of first use, and lists the old numbers.
/// `new_of` is all kNone, before and after.
void number_by_first_use(std::span<uint32_t> corners, std::span<uint32_t> new_of, std::vector<uint32_t>& old_of) {
  old_of.resize(std::min(corners.size(), new_of.size()) + 1);
  uint32_t count = 0;
  // Whether a corner is new cannot be predicted, so this has no branch.
  for (uint32_t& corner : corners) {
    const uint32_t number = std::min(new_of[corner], count);
    old_of[count] = corner;
    new_of[corner] = number;
    count += static_cast<uint32_t>(number == count);
    corner = number;
  }
  old_of.resize(count);
  for (const uint32_t old : old_of) new_of[old] = kNone;
}

/// Whether a FIFO cache loads each vertex only once, which no order improves on. `corners` count by first use.
bool loads_each_once(std::span<const uint32_t> corners) {
  uint32_t newest = 0;
  return std::ranges::all_of(corners, [&](uint32_t corner) {
    newest = std::max(newest, corner);
    return newest - corner < kVertexCacheSize;
  });
}

}  // namespace

DrawOrder optimise_draw_order(const Mesh& mesh) {
  std::vector<Triangle> triangles = mesh.triangles;
  static_assert(sizeof(Triangle) == 3 * sizeof(uint32_t));
  const std::span corners(reinterpret_cast<uint32_t*>(triangles.data()), triangles.size() * 3);
  std::vector<uint32_t> new_of(mesh.positions.size(), kNone), old_of;
  old_of.reserve(new_of.size() + 1);
  for (const Submesh& submesh : mesh.submeshes) {
    // Each cap has vertices of its own, and its triangles come together already.
    if (submesh.role == FaceRole::cut && submesh.count <= kMostPlainCapTriangles) continue;
    const std::span range = corners.subspan(size_t{submesh.first} * 3, size_t{submesh.count} * 3);
    // meshoptimizer's work grows with the vertex count, so each range is given only its own.
    number_by_first_use(range, new_of, old_of);
    if (!loads_each_once(range)) {
      meshopt_optimizeVertexCacheFifo(range.data(), range.data(), range.size(), old_of.size(), kVertexCacheSize);
    }
    for (uint32_t& corner : range) corner = old_of[corner];
  }
  number_by_first_use(corners, new_of, old_of);
  return {std::move(triangles), std::move(old_of)};
}

DrawOrder order_by_chip(const Mesh& mesh, std::span<const uint32_t> chip_of_vertex, size_t chips) {
  // The few triangles of a chip come together already, and fit in the cache.
  DrawOrder order{mesh.triangles};
  const std::span corners(reinterpret_cast<uint32_t*>(order.triangles.data()), order.triangles.size() * 3);
  std::vector<uint32_t> new_of(mesh.positions.size(), kNone), old_of;
  number_by_first_use(corners, new_of, old_of);

  std::vector<uint32_t> next(chips + 1);
  for (const uint32_t old : old_of) ++next[chip_of_vertex[old] + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  order.vertices.resize(old_of.size());
  for (size_t i = 0; i < old_of.size(); ++i) order.vertices[new_of[i] = next[chip_of_vertex[old_of[i]]]++] = old_of[i];
  for (uint32_t& corner : corners) corner = new_of[corner];
  return order;
}

}  // namespace rubble
