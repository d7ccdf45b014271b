#pragma once

#include <array>
#include <bit>
#include <span>
#include <vector>

#include "geometry/bounds.h"
#include "geometry/lanes.h"
#include "geometry/mesh.h"

namespace rubble {

/// A bit for each lane in which a comparison held.
inline uint32_t lane_mask(LaneBits holds) {
  const auto halves = std::bit_cast<std::array<uint64_t, 2>>(holds & LaneBits{1, 2, 4, 8});
  const uint64_t both = halves[0] | halves[1];
  return static_cast<uint32_t>(both | both >> 32);
}

inline Lanes lane_max(Lanes a, Lanes b) { return a > b ? a : b; }

struct FourBoxes {
  std::array<Lanes, 3> low, high;

  LaneBits hold(const Float3& point) const {
    const auto along = [&](int axis) { return (low[axis] <= point[axis]) & (high[axis] >= point[axis]); };
    return along(0) & along(1) & along(2);
  }
  Lanes distances_squared(const Float3& point) const {
    const auto along = [&](int axis) {
      const Lanes gap = lane_max(lane_max(low[axis] - point[axis], point[axis] - high[axis]), Lanes{});
      return gap * gap;
    };
    return along(0) + along(1) + along(2);
  }
  /// How far the nearest corner of each lies along a direction.
  Lanes least_along(const Float3& direction) const {
    const auto along = [&](int axis) { return (direction[axis] < 0 ? high : low)[axis] * direction[axis]; };
    return along(0) + along(1) + along(2);
  }
};

/// As BoundsTree, for many questions: it tests four boxes at a time, in single precision. Rounding to floats keeps
/// order, so a box holds every rounded point that it held before. Boxes should lie near the origin.
class WideTree {
 public:
  struct Node {
    FourBoxes boxes;
    std::array<uint32_t, 4> children;
    uint32_t branches, leaves;  ///< The lanes whose child is a node, and those whose child is an item.
  };

  WideTree() = default;
  explicit WideTree(std::span<const Bounds> boxes);

  /// The root is 0, and is there even if there are no items.
  const Node& operator[](uint32_t node) const { return nodes_[node]; }

  /// Calls `visit(item)` for each item whose box passes `wanted(four_boxes)`, in an order fixed by the input.
  template <class Wanted, class Visit>
  void search(const Wanted& wanted, const Visit& visit) const {
    std::array<uint32_t, 3 * kMostDepth + 4> stack;
    stack[0] = 0;
    for (size_t size = 1; size > 0;) {
      const Node& node = nodes_[stack[--size]];
      const uint32_t passed = lane_mask(wanted(node.boxes)), branches = passed & node.branches;
      // Which lanes pass cannot be predicted, so this has no branch.
      for (int lane = 0; lane < 4; ++lane) {
        stack[size] = node.children[lane];
        size += branches >> lane & 1U;
      }
      for (uint32_t leaves = passed & node.leaves; leaves != 0; leaves &= leaves - 1)
        visit(node.children[std::countr_zero(leaves)]);
    }
  }

 private:
  /// Each level uses up a bit of the keys.
  static constexpr size_t kMostDepth = 64;

  Bounds build(std::span<const uint64_t> keys, std::span<const Bounds> boxes);

  std::vector<Node> nodes_{Node{}};
};

}  // namespace rubble
