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
                std::span<const NodePhysicsOptions> nodes, double diagonal)
      : chunks_(chunks), bounds_(bounds), nodes_(nodes), diagonal_(diagonal), surfaces_(chunks.size()) {}

  /// The pairs from different islands that may be bonded, and whose hulls come near enough.
  std::vector<IndexPair> candidates(const BondedIslands& islands) const {
    std::vector<Bounds> reach;
    reach.reserve(chunks_.size());
    for (uint32_t chunk = 0; chunk < chunks_.size(); ++chunk)
      reach.push_back(bounds_[chunk].grown(gap(chunk, chunk) / 2));
    const auto on_largest_island = [&](uint32_t chunk) { return islands.on_largest(chunk); };
    return near_pairs(reach, on_largest_island, [&](uint32_t a, uint32_t b) {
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

 private:
  const NodePhysicsOptions& options(uint32_t chunk) const { return nodes_[chunks_[chunk].node]; }

  bool in_one_assembly(uint32_t a, uint32_t b) const {
    return options(a).assembly != kNone && options(a).assembly == options(b).assembly;
  }

  double gap(uint32_t a, uint32_t b) const {
    const double touching = kTouchingShare * diagonal_;
    if (!in_one_assembly(a, b)) return touching;
    const double smaller = std::min(bounds_[a].diagonal(), bounds_[b].diagonal());
    return std::clamp(kGapShareOfFragment * smaller, touching, kGapShareOfModel * diagonal_);
  }

  std::span<const ChunkGeometry> chunks_;
  std::span<const Bounds> bounds_;
  std::span<const NodePhysicsOptions> nodes_;
  double diagonal_;
  std::vector<std::optional<FaceIndex>> surfaces_;
};

}  // namespace

std::vector<Bond> complete_bonds(std::span<const ChunkGeometry> chunks, std::span<const Bounds> bounds,
                                 std::span<const NodePhysicsOptions> nodes, std::span<const Bond> cut_bonds,
                                 double diagonal) {
  std::vector<Bond> bonds(cut_bonds.begin(), cut_bonds.end());
  if (const BondedIslands cut(chunks.size(), cut_bonds); cut.count() > 1) {
    ContactSearch search(chunks, bounds, nodes, diagonal);
    std::vector<IndexPair> pairs = search.candidates(cut);
    search.index_chunks_of(pairs);
    search.add_bonds(pairs, firm_contact, bonds);
    // An edge or a corner makes a bond only where nothing else would hold the chunks together.
    const BondedIslands firm(chunks.size(), bonds);
    std::erase_if(pairs, [&](const IndexPair& pair) { return firm.together(pair[0], pair[1]); });
    search.add_bonds(pairs, slight_contact, bonds);
  }
  if (!std::ranges::is_sorted(bonds, {}, &Bond::chunks)) std::ranges::stable_sort(bonds, {}, &Bond::chunks);
  RUBBLE_ASSERT(std::ranges::adjacent_find(bonds, {}, &Bond::chunks) == bonds.end());
  return bonds;
}

}  // namespace rubble
