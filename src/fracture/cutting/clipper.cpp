// Sutherland-Hodgman clipping, with a band of `tolerance` round each plane in which a point counts as lying in it.
//
// Invariant: a crossing is always worked out from the edge's inner end to its outer end, and the planes come in the
// same order for every triangle. Two triangles that share an edge therefore get the same bits, and the skin stays
// sealed.

#include "fracture/cutting/clipper.h"

#include "diagnostics/invariant.h"

namespace rubble {

std::span<const ClipVertex> Clipper::clip(const Corners& triangle, const Cell& cell, PlaneMask mask, double tolerance,
                                          double slack) {
  if (const size_t room = 2 * cell.planes.size() + 8; polygon_.size() < room) {
    polygon_.resize(room);
    next_.resize(room);
    heights_.resize(room);
  }
  for (count_ = 0; count_ < 3; ++count_) polygon_[count_] = {triangle[count_], kNone, 1U << count_};
  const bool kept = for_each_plane(mask, cell, [&](uint32_t plane) {
    return clip_to({cell.planes[plane].normal, cell.planes[plane].offset + slack}, plane, triangle, tolerance);
  });
  return {polygon_.data(), kept ? count_ : 0};
}

inline bool Clipper::clip_to(const Plane& plane, uint32_t label, const Corners& triangle, double tolerance) {
  double lowest = Bounds::kFar, highest = -Bounds::kFar;
  for (size_t i = 0; i < count_; ++i) {
    heights_[i] = plane.distance(polygon_[i].at);
    lowest = std::min(lowest, heights_[i]);
    highest = std::max(highest, heights_[i]);
  }
  if (highest < -tolerance) return true;
  if (lowest >= -tolerance && (highest > tolerance || dot(area_vector(triangle), plane.normal) <= 0)) return false;

  const auto crossing = [&](size_t inside, size_t outside, uint32_t edge_plane) {
    const double share = heights_[inside] / (heights_[inside] - heights_[outside]);
    return ClipVertex{lerp(polygon_[inside].at, polygon_[outside].at, share), edge_plane,
                      polygon_[inside].corners | polygon_[outside].corners};
  };
  size_t kept = 0;
  for (size_t i = 0; i < count_; ++i) {
    const size_t j = i + 1 == count_ ? 0 : i + 1;
    if (heights_[i] > tolerance) {
      if (heights_[j] < -tolerance) next_[kept++] = crossing(j, i, polygon_[i].plane);
      continue;
    }
    ClipVertex& vertex = next_[kept++] = polygon_[i];
    if (heights_[i] < -tolerance) {
      if (heights_[j] > tolerance) next_[kept++] = crossing(i, j, label);
    } else if (heights_[j] > tolerance || (heights_[j] >= -tolerance && vertex.plane == kNone)) {
      vertex.plane = label;
    }
  }
  RUBBLE_ASSERT(kept <= next_.size());
  polygon_.swap(next_);
  count_ = kept;
  return true;
}

}  // namespace rubble
