#include "fracture/chip_budget.h"

#include <map>

#include "diagnostics/diagnostics.h"
#include "fracture/cells/skin_sites.h"
#include "fracture/demand.h"

namespace rubble {
namespace {

/// In metres: the size that `auto` aims at. A bullet's hole in a thin wall is smaller than its pock in a thick one.
constexpr double kFinestChip = 0.085, kCoarsestChip = 0.16, kChipOverHalfThickness = 0.03;
/// How much larger the chips of the ground are.
constexpr double kGroundCoarseness = 3;
/// `auto` gives each chunk this many or more, so that it has a jagged outline and outlasts a few bullets.
constexpr double kFewestForEachChunk = 6;
/// `auto` gives a model up to this many for each chunk, within the two totals.
constexpr double kMostForEachChunk = 16, kAlwaysAffordable = 2000, kMostForAuto = 100'000;

struct ChipClaim {
  explicit ChipClaim(BodyJob& of) : job(&of), demand(of.body) {
    const bool is_fine = of.pattern == Pattern::glass || of.pattern == Pattern::wood;
    size = std::clamp(kChipOverHalfThickness + demand.thickness() / 2, kFinestChip, kCoarsestChip);
    if (is_fine) size = (size + kFinestChip) / 2;
    if (of.body.is_ground) size *= kGroundCoarseness;
    constexpr int kHeights = 8;
    for (int i = 0; i < kHeights; ++i) {
      const double y = of.body.bounds.low.y + of.body.bounds.size().y * (i + 0.5) / kHeights;
      const double coarseness = coarseness_at_height(y - of.foot);
      in_sight += 1 / (kHeights * coarseness * coarseness);
    }
  }

  /// A thin wall has one layer of chips, and a thick one a layer on each side, a backing and a core.
  double count_at(double scale, double for_each_chunk) const {
    constexpr double kCoreCoarseness = 3;
    const double side = size * scale, core_side = kCoreCoarseness * side;
    const double layers = std::clamp(demand.thickness() / (2.4 * side), 0.5, 1.3);
    const double count =
        in_sight * layers * job->body.area / (side * side) + demand.volume / (core_side * core_side * core_side);
    // A body that is smaller than a few chips stays one.
    const double fewest = job->count > 1 ? for_each_chunk * job->count : 1;
    return std::max(count, fewest);
  }

  BodyJob* job;
  Demand demand;
  double size = 0;      ///< Of a chip in plain sight, before the pool's scale.
  double in_sight = 0;  ///< What is left of the count once the upper storeys are coarser.
};

void share_chips(const ChipCount& asked, std::span<const ChipClaim> claims) {
  double chunks = 0;
  for (const ChipClaim& claim : claims) chunks += claim.job->count;
  const double most =
      asked.is_word ? std::clamp(kMostForEachChunk * chunks, kAlwaysAffordable, kMostForAuto) : asked.number;
  const double for_each_chunk = std::clamp(most / chunks, 1.0, kFewestForEachChunk);
  const auto total_at = [&](double scale) {
    double total = 0;
    for (const ChipClaim& claim : claims) total += claim.count_at(scale, for_each_chunk);
    return total;
  };
  const double scale = std::max(size_giving(most, total_at), asked.is_word ? 1.0 : 0.0);
  for (const ChipClaim& claim : claims)
    claim.job->chips = static_cast<uint32_t>(std::lround(claim.count_at(scale, for_each_chunk)));
}

}  // namespace

void allocate_chips(const Recipe& recipe, std::span<BodyJob> jobs) {
  // The model's pool comes first, and then one for each node that has a count.
  std::map<size_t, std::vector<ChipClaim>> pools;
  for (BodyJob& job : jobs) {
    if (job.node.whole || job.node.chips.value_or(recipe.chips) == ChipCount{}) continue;
    pools[job.node.chips ? 1 + (&job.node - recipe.nodes.data()) : 0].emplace_back(job);
  }
  uint64_t total = 0;
  for (const auto& [number, claims] : pools) {
    const ChipCount asked = claims[0].job->node.chips.value_or(recipe.chips);
    share_chips(asked, claims);
    for (const ChipClaim& claim : claims) total += asked.is_word ? claim.job->chips : 0;
    total += asked.number;
  }
  if (total > kMostChips) {
    throw Error(Fault::input, "it would have more than the limit of " + std::to_string(kMostChips) +
                                  " chips; lower the `chips` of its parts");
  }
}

}  // namespace rubble
