#include "geometry/morton.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace rubble {
namespace {

constexpr int kBitsOfAnAxis = 10;

/// Puts two zero bits between each of the ten lowest.
uint64_t spread_bits(uint32_t bits) {
  bits = (bits | bits << 16) & 0x030000ffU;
  bits = (bits | bits << 8) & 0x0300f00fU;
  bits = (bits | bits << 4) & 0x030c30c3U;
  return (bits | bits << 2) & 0x09249249U;
}

/// The keys come in order of item, so a stable sort by code is enough.
void sort_keys(std::vector<uint64_t>& keys) {
  constexpr size_t kFewKeys = 128, kDigits = 1 << kBitsOfAnAxis;
  if (keys.size() <= kFewKeys) return std::sort(keys.begin(), keys.end());
  std::vector<uint64_t> sorted(keys.size());
  for (int shift = 32; shift < 32 + 3 * kBitsOfAnAxis; shift += kBitsOfAnAxis) {
    std::array<uint32_t, kDigits + 1> starts{};
    for (const uint64_t key : keys) ++starts[(key >> shift) % kDigits + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (const uint64_t key : keys) sorted[starts[(key >> shift) % kDigits]++] = key;
    keys.swap(sorted);
  }
}

}  // namespace

std::vector<uint64_t> morton_keys(std::span<const Bounds> boxes) {
  Bounds centres;
  for (const Bounds& box : boxes) {
    if (!box.empty()) centres.add(box.centre());
  }
  if (centres.empty()) return {};
  const double extent = centres.size()[centres.longest_axis()];
  const double scale = extent > 0 ? ((1 << kBitsOfAnAxis) - 1) / extent : 0;

  std::vector<uint64_t> keys;
  keys.reserve(boxes.size());
  for (uint32_t item = 0; item < boxes.size(); ++item) {
    if (boxes[item].empty()) continue;
    const Vec3 at = (boxes[item].centre() - centres.low) * scale;
    const uint64_t code = spread_bits(static_cast<uint32_t>(at.x)) << 2 |
                          spread_bits(static_cast<uint32_t>(at.y)) << 1 | spread_bits(static_cast<uint32_t>(at.z));
    keys.push_back(code << 32 | item);
  }
  sort_keys(keys);
  return keys;
}

size_t morton_split(std::span<const uint64_t> keys) {
  const uint64_t top_difference = std::bit_floor(keys.front() ^ keys.back());
  return std::partition_point(keys.begin(), keys.end(), [&](uint64_t key) { return (key & top_difference) == 0; }) -
         keys.begin();
}

}  // namespace rubble
