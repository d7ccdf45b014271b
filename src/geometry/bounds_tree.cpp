#include "geometry/bounds_tree.h"

#include "geometry/morton.h"

namespace rubble {

BoundsTree::BoundsTree(std::span<const Bounds> boxes) {
  const std::vector<uint64_t> keys = morton_keys(boxes);
  if (keys.empty()) return;
  nodes_.reserve(2 * keys.size());
  build(keys, boxes);
}

void BoundsTree::build(std::span<const uint64_t> keys, std::span<const Bounds> boxes) {
  const auto self = static_cast<uint32_t>(nodes_.size());
  if (keys.size() == 1) {
    const uint32_t item = item_of_key(keys[0]);
    nodes_.push_back({boxes[item], self + 1, item});
    return;
  }
  nodes_.push_back({{}, 0, kBranch});
  const size_t middle = morton_split(keys);
  build(keys.first(middle), boxes);
  const size_t second = nodes_.size();
  build(keys.subspan(middle), boxes);
  nodes_[self].box = nodes_[self + 1].box;
  nodes_[self].box.add(nodes_[second].box);
  nodes_[self].after = static_cast<uint32_t>(nodes_.size());
}

}  // namespace rubble
