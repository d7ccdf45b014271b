// Each chip goes to the pattern's site that is nearest to its middle, so chunks keep the pattern's shapes and get the
// chips' jagged outline. Joining then brings the count down, and halving the largest chunks brings it up.
//
// Invariant: no chip is divided, and the chips of a chunk are connected by links.
#include "fracture/chunks/gather.h"

#include <queue>

#include "fracture/cells/site_tree.h"
#include "geometry/buckets.h"

namespace rubble {
namespace {

/// `middles` are after the pattern's map.
std::vector<uint32_t> nearest_groups(std::span<const Vec3> middles, const Layout& layout) {
  std::vector<uint32_t> groups(middles.size());
  if (layout.sites.empty()) return groups;
  std::vector<Vec3> sites(layout.sites.size());
  std::ranges::transform(layout.sites, sites.begin(), [&](const Vec3& site) { return layout.metric * site; });
  const SiteTree tree(sites);
  for (size_t i = 0; i < middles.size(); ++i) {
    std::pair<double, uint32_t> nearest{Bounds::kFar, 0};
    tree.search(
        middles[i], [&](const Bounds& box) { return distance_squared(middles[i], box) <= nearest.first; },
        [&](uint32_t site) {
          nearest = std::min(nearest, {length_squared(sites[site] - middles[i]), site});
        });
    groups[i] = layout.groups.empty() ? nearest.second : layout.groups[nearest.second];
  }
  return groups;
}

/// Two chips that lie far apart grow through the links until they meet. The second one's share becomes chunk `added`.
void halve(std::span<const uint32_t> members, uint32_t added, std::span<const Vec3> middles,
           const Buckets<uint32_t>& neighbours, std::vector<uint32_t>& chunk_of_chip) {
  const auto farthest_from = [&](uint32_t from) {
    return std::ranges::max(
        members, {}, [&](uint32_t chip) { return chip == from ? -1 : length_squared(middles[chip] - middles[from]); });
  };
  const uint32_t first = farthest_from(members[0]), second = farthest_from(first), kept = chunk_of_chip[first];
  for (const uint32_t chip : members) chunk_of_chip[chip] = kNone;

  using Entry = std::tuple<double, uint32_t, uint32_t>;  // The distance, a chip, and the seed that reached it.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (const uint32_t seed : {first, second}) queue.emplace(-1, seed, seed);
  while (!queue.empty()) {
    const auto [distance, chip, seed] = queue.top();
    queue.pop();
    if (chunk_of_chip[chip] != kNone) continue;
    chunk_of_chip[chip] = seed == first ? kept : added;
    for (const uint32_t next : neighbours[chip]) {
      if (chunk_of_chip[next] == kNone) queue.emplace(length_squared(middles[next] - middles[seed]), next, seed);
    }
  }
}

void make_up_count(uint32_t count, std::span<const Link> links, const Grouping& chips, std::span<const Vec3> middles,
                   Grouping& chunks) {
  const std::vector<uint32_t>& chip_of = chips.chunk_of_piece;
  const Buckets<uint32_t> neighbours(chips.chunk_count, [&](const auto& put) {
    for (const Link& link : links) {
      for (int side = 0; side < 2; ++side) put(chip_of[link.pieces[side]], chip_of[link.pieces[1 - side]]);
    }
  });
  std::vector<uint32_t> chunk_of_chip(chips.chunk_count);
  for (size_t piece = 0; piece < chip_of.size(); ++piece) chunk_of_chip[chip_of[piece]] = chunks.chunk_of_piece[piece];
  std::vector<std::vector<uint32_t>> members(count);
  for (uint32_t chip = 0; chip < chips.chunk_count; ++chip) members[chunk_of_chip[chip]].push_back(chip);

  std::priority_queue<std::pair<size_t, uint32_t>> largest;
  for (uint32_t chunk = 0; chunk < chunks.chunk_count; ++chunk) largest.emplace(members[chunk].size(), chunk);
  while (chunks.chunk_count < count && largest.top().first > 1) {
    const uint32_t chunk = largest.top().second, added = chunks.chunk_count++;
    largest.pop();
    halve(members[chunk], added, middles, neighbours, chunk_of_chip);
    for (const uint32_t chip : std::exchange(members[chunk], {})) members[chunk_of_chip[chip]].push_back(chip);
    for (const uint32_t half : {chunk, added}) largest.emplace(members[half].size(), half);
  }
  for (size_t piece = 0; piece < chip_of.size(); ++piece) chunks.chunk_of_piece[piece] = chunk_of_chip[chip_of[piece]];
}

}  // namespace

Grouping gather_chips(const Cut& cut, std::span<const Link> links, const Grouping& chips, const Layout& layout,
                      JoinRule rule, double tolerance) {
  std::vector<Vec3> middles = middles_of(cut, chips);
  for (Vec3& middle : middles) middle = layout.metric * middle;
  const std::vector<uint32_t> group_of_chip = nearest_groups(middles, layout);
  std::vector<uint32_t> groups(cut.pieces.size());
  std::ranges::transform(chips.chunk_of_piece, groups.begin(), [&](uint32_t chip) { return group_of_chip[chip]; });
  rule.groups = groups;
  Grouping chunks = join_pieces(cut, links, rule, tolerance);
  if (chunks.chunk_count < rule.most_chunks) make_up_count(rule.most_chunks, links, chips, middles, chunks);
  return chunks;
}

}  // namespace rubble
