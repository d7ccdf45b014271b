// Each island of chunks has a base of its own, and is anchored there if that is near the ground or under it. The file
// rarely holds the ground, so its height is taken from where the bulk of the model stands.

#include "traits/anchors.h"

#include "geometry/bounds_tree.h"
#include "geometry/disjoint_sets.h"
#include "geometry/from_above.h"
#include "plan/name_list.h"

namespace rubble {
namespace {

/// The gaps that are bridged, narrowest first, so that a loose part hangs on what is nearest.
constexpr std::array kBridgedGapShares{0.005, 0.012, 0.03};
/// Of the model's volume. If less than this stands lower, it is sunk, and does not say where the ground is.
constexpr double kSunkShare = 0.2;

Anchor anchor_of(const Node& node, const Settings& settings) {
  return node.rule.anchor.value_or(node.rule.movable.value_or(false) ? Anchor::none : settings.anchor);
}

/// The chunks of one island that may be anchored.
struct Footing {
  std::vector<ChunkTraits*> chunks;  ///< The lowest first.
  Bounds bounds;
  double volume = 0;
  Vec3 moment{};
  double base = 0;

  /// Bottoms that differ by less are level. A wide ground does not make that more.
  double tolerance() const {
    return kTouchingShare * std::min(bounds.diagonal(), std::max(kSmallestLevel, 4 * bounds.size().y));
  }
};

/// The lowest point, unless that is only a post or a stone that goes deeper than a broad, level bottom. Legs look much
/// the same, so the post may go deep only if it could not carry the rest, or if that bottom is at the height of zero.
double base_of(const Footing& footing) {
  constexpr double kMostSunkVolume = 0.05, kLeastWidening = 4;
  constexpr std::array kDeepestShares{0.05, 0.5, 1.0};
  const std::vector<ChunkTraits*>& chunks = footing.chunks;
  const double tolerance = footing.tolerance(), lowest = footing.bounds.low.y;
  const Vec3 centre = footing.moment / footing.volume;
  Bounds sunk;
  double sunk_volume = 0, sunk_area = 0, level_area = 0;
  for (size_t first = 0, end = 0; first < chunks.size() && sunk_volume <= kMostSunkVolume * footing.volume; ++first) {
    const Bounds& box = chunks[first]->bounds;
    for (; end < chunks.size() && chunks[end]->bounds.low.y <= box.low.y + tolerance; ++end)
      level_area += footprint(chunks[end]->bounds);
    if (box.low.y > lowest + tolerance && level_area > kLeastWidening * sunk_area) {
      const int signs = static_cast<int>(!from_above(sunk).contains(Vec3{centre.x, 0, centre.z})) +
                        static_cast<int>(std::abs(box.low.y) <= tolerance);
      if (box.low.y - lowest <= kDeepestShares[signs] * footing.bounds.size().y) return box.low.y;
    }
    sunk.add(box);
    sunk_volume += chunks[first]->mass.volume;
    sunk_area += footprint(box);
    level_area -= footprint(box);
  }
  return lowest;
}

DisjointSets islands_of(size_t count, std::span<const Bond> bonds) {
  DisjointSets islands(count);
  for (const Bond& bond : bonds) islands.join(bond.chunks[0], bond.chunks[1]);
  return islands;
}

/// In order of their bases.
std::vector<Footing> find_footings(std::span<ChunkTraits> chunks, std::span<const Bond> bonds,
                                   const Settings& settings) {
  std::vector<uint32_t> island_of;
  std::vector<Footing> footings(islands_of(chunks.size(), bonds).label(island_of));
  for (size_t i = 0; i < chunks.size(); ++i) {
    ChunkTraits& chunk = chunks[i];
    if (anchor_of(*chunk.node, settings) == Anchor::none) continue;
    Footing& footing = footings[island_of[i]];
    footing.chunks.push_back(&chunk);
    footing.bounds.add(chunk.bounds);
    footing.volume += chunk.mass.volume;
    footing.moment += chunk.mass.centre * chunk.mass.volume;
  }
  std::erase_if(footings, [](const Footing& footing) { return footing.chunks.empty(); });
  for (Footing& footing : footings) {
    std::ranges::stable_sort(footing.chunks, {}, [](const ChunkTraits* chunk) { return chunk->bounds.low.y; });
    footing.base = base_of(footing);
  }
  std::ranges::stable_sort(footings, {}, &Footing::base);
  return footings;
}

/// Artists stand things at the height of zero, so whatever is under one that does is sunk too.
double ground_height(std::span<const Footing> footings) {
  double volume = 0, lower = 0, height = 0;
  for (const Footing& footing : footings) volume += footing.volume;
  for (const Footing& footing : footings) {
    if (lower < kSunkShare * volume || std::abs(footing.base) <= footing.tolerance()) height = footing.base;
    lower += footing.volume;
  }
  return height;
}

/// Ground is uneven, and things are placed on it by eye.
bool is_near_ground(const Footing& footing, double ground, const Bounds& model) {
  constexpr double kShareOfOwnHeight = 0.25, kShareOfModelHeight = 0.15, kShareOfModel = 0.02;
  const double by_size = std::max(footing.bounds.diagonal(), kShareOfModel * model.diagonal());
  return footing.base - ground <=
         std::max({kShareOfOwnHeight * footing.bounds.size().y, std::min(kShareOfModelHeight * model.size().y, by_size),
                   std::min(kShareOfModel * model.diagonal(), footing.bounds.diagonal())});
}

/// Whether it lies within the outline of something far larger, as a low pane or a step does.
bool is_detail(const Footing& footing, std::span<const Footing> footings, const BoundsTree& outlines) {
  constexpr double kLeastVolumeRatio = 20;
  const Vec3 middle = from_above(footing.bounds).centre();
  return !outlines.search([&](const Bounds& box) { return box.contains(middle); },
                          [&](uint32_t other) {
                            return footings[other].volume < kLeastVolumeRatio * footing.volume ||
                                   footings[other].base + footings[other].tolerance() >= footing.base;
                          });
}

void stand_on_base(const Footing& footing, const Settings& settings) {
  for (ChunkTraits* chunk : footing.chunks) {
    if (anchor_of(*chunk->node, settings) == Anchor::base)
      chunk->anchored = chunk->bounds.low.y <= footing.base + footing.tolerance();
  }
}

/// For each chunk, whether it should have a path to an anchor and has none.
std::vector<bool> find_loose(std::span<const ChunkTraits> chunks, std::span<const Bond> bonds,
                             const Settings& settings) {
  const uint32_t world = chunks.size();
  DisjointSets islands = islands_of(chunks.size() + 1, bonds);
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (chunks[i].anchored) islands.join(i, world);
  }
  std::vector<bool> loose(chunks.size());
  for (uint32_t i = 0; i < chunks.size(); ++i)
    loose[i] = anchor_of(*chunks[i].node, settings) != Anchor::none && islands.root(i) != islands.root(world);
  return loose;
}

void report_loose(std::span<const ChunkTraits> chunks, const std::vector<bool>& loose, Diagnostics& diagnostics) {
  size_t count = 0;
  std::vector<std::string> paths;
  for (uint32_t i = 0; i < chunks.size(); ++i) {
    if (!loose[i]) continue;
    ++count;
    if (paths.empty() || paths.back() != chunks[i].node->path) paths.push_back(chunks[i].node->path);
  }
  if (count == 0) return;
  diagnostics.warn("no-anchor-path", std::to_string(count) + (count == 1 ? " chunk of " : " chunks of ") +
                                         name_list(paths) + (count == 1 ? " floats" : " float") +
                                         " with no path to an anchor, and will fall; set the part's \"anchor\" or "
                                         "\"movable\" in the configuration, or pass --anchor none for a prop");
}

}  // namespace

void choose_anchors(std::span<ChunkTraits> chunks, const std::vector<Bond>& bonds, const GapBridge& bridge,
                    const Settings& settings, Diagnostics& diagnostics) {
  for (ChunkTraits& chunk : chunks) chunk.anchored = anchor_of(*chunk.node, settings) == Anchor::all;
  const std::vector<Footing> footings = find_footings(chunks, bonds, settings);
  const double ground = ground_height(footings);
  Bounds model;
  std::vector<Bounds> outlines;
  for (const Footing& footing : footings) {
    model.add(footing.bounds);
    outlines.push_back(from_above(footing.bounds));
  }
  const BoundsTree outline_tree(outlines);

  // A detail should fall with what it belongs to, so it is anchored only if no bond can hold it.
  std::vector<const Footing*> details;
  for (const Footing& footing : footings) {
    if (!is_near_ground(footing, ground, model)) continue;
    if (is_detail(footing, footings, outline_tree)) {
      details.push_back(&footing);
    } else {
      stand_on_base(footing, settings);
    }
  }
  std::vector<bool> loose = find_loose(chunks, bonds, settings);
  for (const double gap_share : kBridgedGapShares) {
    if (std::ranges::find(loose, true) == loose.end()) return;
    bridge(loose, gap_share);
    loose = find_loose(chunks, bonds, settings);
  }
  for (const Footing* detail : details) {
    if (loose[detail->chunks[0] - chunks.data()]) stand_on_base(*detail, settings);
  }
  report_loose(chunks, find_loose(chunks, bonds, settings), diagnostics);
}

}  // namespace rubble
