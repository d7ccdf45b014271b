#include "geometry/wide_tree.h"

#include "geometry/morton.h"

namespace rubble {

WideTree::WideTree(std::span<const Bounds> boxes) {
  const std::vector<uint64_t> keys = morton_keys(boxes);
  if (keys.empty()) return;
  nodes_.clear();
  nodes_.reserve(keys.size() / 2 + 1);
  build(keys, boxes);
}

Bounds WideTree::build(std::span<const uint64_t> keys, std::span<const Bounds> boxes) {
  std::array<std::span<const uint64_t>, 4> shares{keys};
  const size_t count = std::min(keys.size(), shares.size());
  for (size_t lane = 1; lane < count; ++lane) {
    auto& largest = *std::ranges::max_element(shares, {}, [](const auto& share) { return share.size(); });
    const size_t middle = keys.size() == count ? 1 : morton_split(largest);
    shares[lane] = largest.subspan(middle);
    largest = largest.first(middle);
  }
  const size_t self = nodes_.size();
  nodes_.emplace_back();
  Bounds all;
  for (size_t lane = 0; lane < count; ++lane) {
    const bool is_leaf = shares[lane].size() == 1;
    const uint32_t child = is_leaf ? item_of_key(shares[lane][0]) : static_cast<uint32_t>(nodes_.size());
    const Bounds box = is_leaf ? boxes[child] : build(shares[lane], boxes);
    Node& node = nodes_[self];
    node.children[lane] = child;
    (is_leaf ? node.leaves : node.branches) |= 1U << lane;
    for (int axis = 0; axis < 3; ++axis) {
      node.boxes.low[axis][lane] = static_cast<float>(box.low[axis]);
      node.boxes.high[axis][lane] = static_cast<float>(box.high[axis]);
    }
    all.add(box);
  }
  return all;
}

}  // namespace rubble
