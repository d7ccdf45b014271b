#include "fracture/allocate.h"

#include <numeric>

namespace rubble {
namespace {

/// Bodies that ask for chunks together, within limits.
struct Claim {
  std::span<const Demand> bodies;
  double least = 1;
  double most = kMostChunks;
  double pane_area = 0;  ///< Of the bodies that are thin plates.

  double count_at(double size) const {
    double count = 0;
    for (const Demand& body : bodies) count += std::max(1.0, body.count_at(size));
    // A window as large as one chunk of its wall should still come down in shards.
    constexpr double kShardsPerChunk = 9, kEnoughShards = 16;
    count = std::max(count, std::min(kEnoughShards, kShardsPerChunk * pane_area / (size * size)));
    return std::max(std::clamp(count, std::min(least, most), most), static_cast<double>(bodies.size()));
  }
};

/// Finds the chunk size at which the claims add up to `total`, and rounds by largest remainder.
std::vector<uint32_t> share_out(uint32_t total, std::span<const Claim> claims) {
  const auto sum_at = [&](double size) {
    double sum = 0;
    for (const Claim& claim : claims) sum += claim.count_at(size);
    return sum;
  };
  double small = 1e-30, large = 1e30;
  for (int step = 0; step < 48; ++step) {
    const double middle = std::sqrt(small * large);
    (sum_at(middle) > total ? small : large) = middle;
  }
  std::vector<uint32_t> counts;
  std::vector<std::pair<double, uint32_t>> remainders;
  uint64_t given = 0;
  for (const Claim& claim : claims) {
    const double exact = claim.count_at(large);
    given += counts.emplace_back(static_cast<uint32_t>(exact));
    if (counts.back() + 1 <= claim.most) remainders.emplace_back(counts.back() - exact, counts.size() - 1);
  }
  std::sort(remainders.begin(), remainders.end());
  for (size_t i = 0; i < remainders.size() && given < total; ++i, ++given) ++counts[remainders[i].second];
  return counts;
}

double pane_area(std::span<const Demand> bodies) {
  constexpr double kMostThicknessShare = 0.1;
  double area = 0;
  for (const Demand& body : bodies) {
    const double thickness = body.volume / body.outline, width = body.outline / body.span;
    if (thickness < kMostThicknessShare * width) area += body.outline;
  }
  return area;
}

}  // namespace

std::vector<uint32_t> share_among(uint32_t total, std::span<const Demand> regions, const std::vector<bool>& is_glass) {
  if (regions.size() == 1) return {total};
  std::vector<Claim> claims;
  for (size_t i = 0; i < regions.size(); ++i)
    claims.push_back({.bodies = regions.subspan(i, 1), .pane_area = is_glass[i] ? regions[i].outline : 0});
  return share_out(total, claims);
}

Allocation allocate_chunks(const Recipe& recipe, std::span<const RepairedNode> nodes) {
  std::vector<std::vector<Demand>> demands(nodes.size());
  std::vector<uint32_t> totals(nodes.size());
  std::vector<Claim> claims;
  std::vector<size_t> claimants;
  bool any_cut = false;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    for (const Body& body : nodes[i].bodies) demands[i].emplace_back(body);
    const Claim claim{demands[i], static_cast<double>(node.least_chunks), node.whole ? 1.0 : node.most_chunks};
    if (node.whole || (!node.chunks && !node.chunk_size && node.pattern != Pattern::shards)) {
      claims.emplace_back(claim).pane_area = pane_area(demands[i]);
      claimants.push_back(i);
      any_cut = any_cut || !node.whole;
    } else {
      totals[i] = node.chunks.value_or(std::lround(claim.count_at(node.chunk_size.value_or(Bounds::kFar))));
    }
  }

  Allocation allocation;
  size_t bodies = 0;
  for (const Claim& claim : claims) bodies += claim.bodies.size();
  const size_t total =
      recipe.exact_count || bodies == 0 ? recipe.chunks : std::min<size_t>(recipe.chunks + bodies - 1, kMostChunks);
  const std::vector<uint32_t> shares = share_out(total, claims);
  for (size_t i = 0; i < shares.size(); ++i) totals[claimants[i]] = shares[i];
  if (any_cut && recipe.exact_count && recipe.sites.empty())
    allocation.shared = std::accumulate(shares.begin(), shares.end(), 0U);
  for (size_t i = 0; i < nodes.size(); ++i)
    allocation.counts.push_back(share_among(totals[i], demands[i], std::vector<bool>(demands[i].size())));
  return allocation;
}

}  // namespace rubble
