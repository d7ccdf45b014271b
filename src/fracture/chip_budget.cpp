#include "fracture/chip_budget.h"

#include <map>

#include "diagnostics/diagnostics.h"
#include "fracture/cells/skin_sites.h"
#include "fracture/demand.h"

namespace rubble {
namespace {

/// In metres: the size that `auto` aims at. A bullet's hole in a thin wall is smaller than its pock in a thick one.
constexpr double kFinestChip = 0.09, kCoarsestChip = 0.16, kChipOverHalfThickness = 0.03;
/// This gives bricks of about their real size.
constexpr double kBrickChip = 0.13;
/// Where the count allows only coarser chips than that, these are still finer or coarser than the rest.
constexpr double kGlassCoarseness = 0.5, kGroundCoarseness = 3;
/// A chunk gets a few chips whatever their size, so that it has a jagged outline and outlasts a bullet. That is one for
/// each of this many metres across it, within the two counts.
constexpr double kMetresForAChip = 0.06, kFewestInASmallChunk = 3, kFewestInALargeChunk = 6;
/// Likewise, the most that a chunk adds to what `auto` may spend. That total has limits too.
constexpr double kMetresToAffordAChip = 0.045, kMostInASmallChunk = 6, kMostInALargeChunk = 16;
constexpr double kAlwaysAffordable = 1800, kMostForAuto = 50'000;

double ideal_size(Pattern pattern, const Demand& demand) {
  if (pattern == Pattern::brick) return kBrickChip;
  return std::clamp(kChipOverHalfThickness + demand.thickness() / 2, kFinestChip, kCoarsestChip);
}

class ChipClaim {
 public:
  explicit ChipClaim(BodyJob& job)
      : job_(&job),
        demand_(job.body),
        ideal_(ideal_size(job.pattern, demand_)),
        coarseness_(job.body.is_ground              ? kGroundCoarseness
                    : job.pattern == Pattern::glass ? kGlassCoarseness
                                                    : 1),
        fewest_(std::clamp(demand_.size_for(job.count) / kMetresForAChip, kFewestInASmallChunk, kFewestInALargeChunk)) {
    constexpr int kHeights = 8;
    for (int i = 0; i < kHeights; ++i) {
      const double y = job.body.bounds.low.y + job.body.bounds.size().y * (i + 0.5) / kHeights;
      const double coarseness = coarseness_at_height(y - job.foot);
      in_sight_ += 1 / (kHeights * coarseness * coarseness);
    }
  }

  BodyJob& job() const { return *job_; }

  double allowance() const {
    return job_->count *
           std::clamp(demand_.size_for(job_->count) / kMetresToAffordAChip, kMostInASmallChunk, kMostInALargeChunk);
  }

  /// `finest` is the size of the finest chips of all bodies, and `affordable` the most that each chunk can be promised.
  double count_at(double finest, double affordable) const {
    constexpr double kCoreCoarseness = 3;
    const double side = std::max(ideal_ * std::min(1.0, finest / kFinestChip), finest * coarseness_);
    const double core_side = kCoreCoarseness * side;
    // A thin wall has one layer of chips for its two faces, and a thick one a layer for each and a backing.
    const double layers = std::clamp(demand_.thickness() / (2.4 * side), 0.5, 1.3);
    const double count =
        in_sight_ * layers * job_->body.area / (side * side) + demand_.volume / (core_side * core_side * core_side);
    return std::max(count, job_->count > 1 ? std::min(fewest_, affordable) * job_->count : 1);
  }

 private:
  BodyJob* job_;
  Demand demand_;
  double ideal_, coarseness_, fewest_;
  double in_sight_ = 0;  ///< What is left of the count once the upper storeys are coarser.
};

/// Returns how many that makes, as far as the limit is concerned.
double share_chips(const ChipCount& asked, std::span<const ChipClaim> claims) {
  double chunks = 0, allowance = 0;
  for (const ChipClaim& claim : claims) {
    chunks += claim.job().count;
    allowance += claim.allowance();
  }
  const double most = asked.is_word ? std::clamp(allowance, kAlwaysAffordable, kMostForAuto) : asked.number;
  const double affordable = std::max(1.0, most / chunks);
  const auto total_at = [&](double finest) {
    double total = 0;
    for (const ChipClaim& claim : claims) total += claim.count_at(finest, affordable);
    return total;
  };
  const double finest = std::max(size_giving(most, total_at), asked.is_word ? kFinestChip : 0);
  for (const ChipClaim& claim : claims)
    claim.job().chips = static_cast<uint32_t>(std::lround(claim.count_at(finest, affordable)));
  return std::min(most, total_at(finest));
}

}  // namespace

void allocate_chips(const Recipe& recipe, std::span<BodyJob> jobs) {
  // The model's pool comes first, and then one for each node that has a count.
  std::map<size_t, std::vector<ChipClaim>> pools;
  for (BodyJob& job : jobs) {
    if (job.node.whole || job.node.chips.value_or(recipe.chips) == ChipCount{}) continue;
    pools[job.node.chips ? 1 + (&job.node - recipe.nodes.data()) : 0].emplace_back(job);
  }
  double total = 0;
  for (const auto& [number, claims] : pools)
    total += share_chips(claims[0].job().node.chips.value_or(recipe.chips), claims);
  if (total > kMostChips) {
    throw Error(Fault::input, "it would have more than the limit of " + std::to_string(kMostChips) +
                                  " chips; lower the `chips` of its parts");
  }
}

}  // namespace rubble
