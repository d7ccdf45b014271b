// Regions are put in one order, and each chunk gives up what lies inside the chunks of earlier regions. Any point then
// belongs to exactly one chunk, however many hold it.
#include "physics/shared_space.h"

#include <map>

#include "geometry/bounds_tree.h"
#include "geometry/parallel.h"
#include "physics/ray_grid.h"

namespace rubble {
namespace {

/// A chunk that is wholly buried still needs a mass that an engine can simulate.
constexpr double kLeastOwnShare = 0.02;
/// Rays for the whole model and for the least of its chunks. The errors of chunks cancel in the model's sum.
constexpr size_t kSharingRaysOfModel = 40'000, kLeastSharingRays = 200;

struct Bulk {
  double volume = 0, area = 0;
};

Bulk bulk_of(const Shape& shape) {
  Bulk bulk;
  for (const auto& [a, b, c] : shape.triangles) {
    const Vec3 area = area_vector(shape.points[a], shape.points[b], shape.points[c]);
    bulk.volume += dot(shape.points[a] - shape.points[0], area) / 3;
    bulk.area += length(area);
  }
  return bulk;
}

/// For each chunk, the thickness of its region before it was cut, and the region's number to settle a tie.
std::vector<std::pair<double, uint32_t>> rank_regions(std::span<const ChunkGeometry> chunks,
                                                      std::span<const Bond> cut_bonds) {
  std::vector<Bulk> bulks(chunks.size());
  for_each_index(chunks.size(), [&](size_t i) { bulks[i] = bulk_of(*chunks[i].shape); });
  std::map<uint32_t, Bulk> regions;
  for (size_t i = 0; i < chunks.size(); ++i) {
    regions[chunks[i].region].volume += bulks[i].volume;
    regions[chunks[i].region].area += bulks[i].area;
  }
  for (const Bond& bond : cut_bonds) regions[chunks[bond.chunks[0]].region].area -= 2 * bond.area;
  std::vector<std::pair<double, uint32_t>> ranks;
  ranks.reserve(chunks.size());
  for (const ChunkGeometry& chunk : chunks) {
    const auto [volume, area] = regions[chunk.region];
    ranks.emplace_back(area > 0 ? 2 * volume / area : 0, chunk.region);
  }
  return ranks;
}

}  // namespace

std::vector<double> own_shares(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                               std::span<const Bond> cut_bonds) {
  std::vector<double> shares(chunks.size(), 1);
  if (std::ranges::adjacent_find(chunks, are_split_apart) == chunks.end()) return shares;

  const auto ranks = rank_regions(chunks, cut_bonds);
  const BoundsTree tree(bounds);
  const auto rays = static_cast<uint32_t>(std::max(kLeastSharingRays, kSharingRaysOfModel / chunks.size()));
  for_each_index(chunks.size(), [&](size_t i) {
    std::vector<const Shape*> earlier;
    tree.for_each_overlap(bounds[i], [&](uint32_t other) {
      if (are_split_apart(chunks[i], chunks[other]) && ranks[other] < ranks[i]) earlier.push_back(chunks[other].shape);
    });
    if (!earlier.empty()) shares[i] = std::max(kLeastOwnShare, share_outside(*chunks[i].shape, earlier, rays));
  });
  return shares;
}

}  // namespace rubble
