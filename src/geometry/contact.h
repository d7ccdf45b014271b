#pragma once

#include <span>

#include "geometry/disjoint_sets.h"
#include "geometry/triangle_set.h"

namespace rubble {

/// Whether two closed surfaces come within `reach` of each other, or one lies inside the other.
inline bool in_contact(TriangleSet& a, TriangleSet& b, double reach) {
  const auto holds = [](const TriangleSet& outer, const TriangleSet& inner) {
    return outer.bounds().contains(inner.bounds()) && outer.winding(centroid(inner[0])) != 0;
  };
  return a.touches(b, reach) || holds(a, b) || holds(b, a);
}

/// Calls `visit(a, b)`, with a < b, for each pair of sets whose bounds come within `reach`. It may stop once `is_done`.
template <class Visit, class IsDone = std::false_type>
void for_each_near_pair(std::span<const TriangleSet> sets, double reach, const Visit& visit,
                        const IsDone& is_done = {}) {
  std::vector<Bounds> boxes;
  boxes.reserve(sets.size());
  for (const TriangleSet& set : sets) boxes.push_back(set.bounds());
  const BoundsTree tree(boxes);
  for (uint32_t a = 0; a < sets.size() && !is_done(); ++a) {
    tree.for_each_overlap(boxes[a].grown(reach), [&](uint32_t b) {
      if (a < b) visit(a, b);
    });
  }
}

inline void join_in_contact(std::span<TriangleSet> sets, double reach, DisjointSets& groups) {
  size_t joins = 0;
  const auto join = [&](uint32_t a, uint32_t b) {
    if (groups.root(a) != groups.root(b) && in_contact(sets[a], sets[b], reach))
      joins += static_cast<size_t>(groups.join(a, b));
  };
  // A heap of decals has a quadratic number of pairs, and its wall joins them all.
  for_each_near_pair(sets, reach, join, [&] { return joins + 1 == sets.size(); });
}

}  // namespace rubble
