#include "physics/bonds.h"

#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "physics/contact.h"
#include "physics/islands.h"
#include "physics/near_pairs.h"

namespace rubble {
namespace {

/// Fragments broken by hand may stand apart by the smaller of these shares of the model's diagonal and of their own.
constexpr double kGapShareOfModel = 0.005, kGapShareOfFragment = 0.1;

class ContactSearch {
 public:
  ContactSearch(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                std::span<const NodePhysicsOptions> nodes, double touching, double widest)
      : chunks_(chunks),
        bounds_(bounds),
        nodes_(nodes),
        touching_(touching),
        widest_(widest),
        surfaces_(chunks.size()) {}

  /// Bonds chunks of different islands that touch, unless both are `settled`. `bonds` end up in order.
  template <class Settled>
  void join(const BondedIslands& islands, const Settled& settled, std::vector<Bond>& bonds) {
    std::vector<IndexPair> pairs = candidates(islands, settled);
    index_chunks_of(pairs);
    add_bonds(pairs, firm_contact, bonds);
    // An edge or a corner makes a bond only where nothing else would hold the chunks together.
    const BondedIslands firm(chunks_.size(), bonds);
    std::erase_if(pairs, [&](const IndexPair& pair) { return firm.together(pair[0], pair[1]); });
    add_bonds(pairs, slight_contact, bonds);
    std::ranges::stable_sort(bonds, {}, &Bond::chunks);
    RUBBLE_ASSERT(std::ranges::adjacent_find(bonds, {}, &Bond::chunks) == bonds.end());
  }

 private:
  /// The pairs from different islands that may be bonded, and whose hulls come near enough.
  template <class Settled>
  std::vector<IndexPair> candidates(const BondedIslands& islands, const Settled& settled) const {
    std::vector<Bounds> reach;
    reach.reserve(chunks_.size());
    for (uint32_t chunk = 0; chunk < chunks_.size(); ++chunk)
      reach.push_back(bounds_[chunk].grown(gap(chunk, chunk) / 2));
    return near_pairs(reach, settled, [&](uint32_t a, uint32_t b) {
      if (islands.together(a, b)) return false;
      const bool one_object = chunks_[a].node == chunks_[b].node || in_one_assembly(a, b);
      if (!one_object && (options(a).movable || options(b).movable)) return false;
      return !plainly_apart(*chunks_[a].shape, *chunks_[b].shape, gap(a, b), bounds_[b].centre() - bounds_[a].centre());
    });
  }

  void index_chunks_of(std::span<const IndexPair> pairs) {
    std::vector<bool> needed(chunks_.size());
    for (const auto& [a, b] : pairs) needed[a] = needed[b] = true;
    for_each_index(chunks_.size(), [&](size_t chunk) {
      if (needed[chunk]) surfaces_[chunk].emplace(*chunks_[chunk].shape).build_tree();
    });
  }

  void add_bonds(std::span<const IndexPair> pairs, std::optional<Bond> (*contact)(const Neighbours&),
                 std::vector<Bond>& bonds) const {
    std::vector<std::optional<Bond>> found(pairs.size());
    for_each_index(pairs.size(), [&](size_t i) {
      const auto [a, b] = pairs[i];
      const std::optional<FaceIndex>&first = surfaces_[a], &second = surfaces_[b];
      if (first && second) found[i] = contact({*first, *second, gap(a, b)});
      // A timber frame or a row of bricks is mostly air, which the outline of a crossing spans too.
      if (std::optional<Bond>& bond = found[i]; bond && are_split_apart(chunks_[a], chunks_[b])) {
        const double shadow =
            std::min(shadow_area(*chunks_[a].shape, bond->normal), shadow_area(*chunks_[b].shape, bond->normal));
        bond->area = std::min(bond->area, std::max(shadow, gap(a, b) * gap(a, b)));
      }
    });
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (const std::optional<Bond>& bond = found[i])
        bonds.push_back({pairs[i], bond->area, bond->centre, bond->normal});
    }
  }

  const NodePhysicsOptions& options(uint32_t chunk) const { return nodes_[chunks_[chunk].node]; }

  bool in_one_assembly(uint32_t a, uint32_t b) const {
    return options(a).assembly != kNone && options(a).assembly == options(b).assembly;
  }

  double gap(uint32_t a, uint32_t b) const {
    if (!in_one_assembly(a, b)) return touching_;
    const double smaller = std::min(bounds_[a].diagonal(), bounds_[b].diagonal());
    return std::clamp(kGapShareOfFragment * smaller, touching_, widest_);
  }

  std::span<const ChunkGeometry> chunks_;
  std::span<const Bounds> bounds_;
  std::span<const NodePhysicsOptions> nodes_;
  double touching_;
  double widest_;  ///< Between fragments that were broken by hand.
  std::vector<std::optional<FaceIndex>> surfaces_;
};

}  // namespace

std::vector<Bond> complete_bonds(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                                 std::span<const NodePhysicsOptions> nodes, std::span<const Bond> cut_bonds,
                                 double diagonal) {
  std::vector<Bond> bonds(cut_bonds.begin(), cut_bonds.end());
  if (const BondedIslands cut(chunks.size(), cut_bonds); cut.count() > 1) {
    ContactSearch(chunks, bounds, nodes, kTouchingShare * diagonal, kGapShareOfModel * diagonal)
        .join(
            cut, [&](uint32_t chunk) { return cut.on_largest(chunk); }, bonds);
  }
  if (!std::ranges::is_sorted(bonds, {}, &Bond::chunks)) std::ranges::stable_sort(bonds, {}, &Bond::chunks);
  return bonds;
}

void bridge_gaps(std::span<const ChunkGeometry> chunks, std::span<const NodePhysicsOptions> nodes,
                 const std::vector<bool>& loose, double gap, std::vector<Bond>& bonds) {
  std::vector<Bounds> bounds(chunks.size());
  for_each_index(chunks.size(), [&](size_t i) { bounds[i] = bounds_of(chunks[i].shape->points); });
  ContactSearch(chunks, bounds, nodes, gap, gap)
      .join(
          BondedIslands(chunks.size(), bonds), [&](uint32_t chunk) { return !loose[chunk]; }, bonds);
}

}  // namespace rubble
