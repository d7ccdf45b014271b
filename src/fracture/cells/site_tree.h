#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/proximity.h"

namespace rubble {

/// A k-d tree of sites, searched outward from a point.
class SiteTree {
 public:
  explicit SiteTree(std::span<const Vec3> sites);

  /// Calls `visit(site)` for the sites in each box that passes `wanted(box)`, those near `centre` first.
  template <class Wanted, class Visit>
  void search(const Vec3& centre, const Wanted& wanted, const Visit& visit, uint32_t at = 0) const {
    const Node& node = nodes_[at];
    if (!wanted(node.box)) return;
    if (node.second == 0) {
      for (uint32_t i = node.first; i < node.end; ++i) visit(order_[i]);
      return;
    }
    const bool in_first = centre[node.axis] < node.split;
    search(centre, wanted, visit, in_first ? at + 1 : node.second);
    search(centre, wanted, visit, in_first ? node.second : at + 1);
  }

  /// The sites, so that those near each other mostly come together.
  std::span<const uint32_t> order() const { return order_; }

 private:
  struct Node {
    Bounds box;
    uint32_t first, end;
    uint32_t second;  ///< The first child is the next node. 0 in a leaf.
    int axis;
    double split;
  };

  void build(std::span<const Vec3> sites, uint32_t first, uint32_t end);

  std::vector<Node> nodes_;
  std::vector<uint32_t> order_;
};

/// `tree` was made from `sites`.
inline double distance_to_nearest(const SiteTree& tree, std::span<const Vec3> sites, const Vec3& point) {
  double nearest = Bounds::kFar;
  tree.search(
      point, [&](const Bounds& box) { return distance_squared(point, box) < nearest; },
      [&](uint32_t site) { nearest = std::min(nearest, length_squared(sites[site] - point)); });
  return std::sqrt(nearest);
}

}  // namespace rubble
