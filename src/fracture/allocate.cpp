#include "fracture/allocate.h"

#include <numeric>

#include "diagnostics/invariant.h"
#include "fracture/structures.h"

namespace rubble {
namespace {

/// Bodies that ask for chunks together, within limits.
struct Claim {
  std::span<const Demand> bodies;
  double least = 1;
  double most = kMostChunks;
  double pane_area = 0;  ///< Of the bodies that are thin plates.
  double enough_shards = 0;

  double count_at(double size) const {
    double count = 0;
    for (const Demand& body : bodies) count += std::max(1.0, body.count_at(size));
    // A window as large as one chunk of its wall should still come down in shards.
    constexpr double kShardsPerChunk = 9;
    count = std::max(count, std::min(enough_shards, kShardsPerChunk * pane_area / (size * size)));
    return std::max(std::clamp(count, std::min(least, most), most), static_cast<double>(bodies.size()));
  }
};

/// Finds the chunk size at which the claims add up to `total`, and rounds by largest remainder.
std::vector<uint32_t> share_out(uint32_t total, std::span<Claim> claims, double most_for_panes) {
  constexpr double kEnoughShards = 16;
  const auto panes = std::ranges::count_if(claims, [](const Claim& claim) { return claim.pane_area > 0; });
  for (Claim& claim : claims) {
    claim.enough_shards = kEnoughShards;
    if (most_for_panes < 1 && panes > 0)
      claim.enough_shards = std::min(kEnoughShards, most_for_panes * total / static_cast<double>(panes));
  }
  const double size = size_giving(total, [&](double tried) {
    double sum = 0;
    for (const Claim& claim : claims) sum += claim.count_at(tried);
    return sum;
  });
  std::vector<uint32_t> counts;
  std::vector<std::pair<double, uint32_t>> remainders;
  uint64_t given = 0;
  for (const Claim& claim : claims) {
    const double exact = claim.count_at(size);
    given += counts.emplace_back(static_cast<uint32_t>(exact));
    if (counts.back() + 1 <= claim.most) remainders.emplace_back(counts.back() - exact, counts.size() - 1);
  }
  std::sort(remainders.begin(), remainders.end());
  for (size_t i = 0; i < remainders.size() && given < total; ++i, ++given) ++counts[remainders[i].second];
  RUBBLE_ASSERT(std::ranges::equal(counts, claims, [](uint32_t n, const Claim& c) { return n >= c.bodies.size(); }));
  return counts;
}

/// The area of the plates that are far thinner than what is round them. It fades out, so that like parts fare alike.
double pane_area(std::span<const Demand> bodies, double usual_thickness) {
  // A plate counts in full at half of these shares of its width and of the usual thickness, and not at all above them.
  constexpr double kShareOfWidth = 0.14, kShareOfUsual = 0.3;
  double area = 0;
  for (const Demand& body : bodies) {
    const double most = std::min(kShareOfWidth * body.outline / body.span, kShareOfUsual * usual_thickness);
    area += body.outline * std::clamp(2 - 2 * body.thickness() / most, 0.0, 1.0);
  }
  return area;
}

/// Bodies whose chunks have one size.
struct BodyPool {
  std::vector<Demand*> bodies;

  double count_at(double size) const {
    double count = 0;
    for (const Demand* body : bodies) count += std::max(1.0, body->count_at(size));
    return count;
  }
  double size_for(double count) const {
    return size_giving(count, [&](double size) { return count_at(size); });
  }
  /// The count for chunks that a person could just lift or hide behind, but no more than `most`.
  double count_by_size(double most) const {
    constexpr double kChunkMetres = 0.62, kFewest = 24;
    return std::min(most, std::max(kFewest, std::round(count_at(kChunkMetres))));
  }

  /// The size if a body needed no chunk of its own.
  double size_by_bulk(double count) const {
    double volume = 0, outline = 0;
    for (const Demand* body : bodies) {
      volume += body->volume;
      outline += body->outline;
    }
    return std::max(cube_root(volume / count), std::sqrt(outline / count));
  }
  /// The least size at which this share of the bodies is not cut.
  double size_leaving_whole(double share) const {
    if (bodies.empty()) return 0;
    std::vector<double> sizes(bodies.size());
    std::ranges::transform(bodies, sizes.begin(), [](const Demand* body) { return body->size_for(1); });
    const auto nth = sizes.begin() + std::lround(share * static_cast<double>(sizes.size() - 1));
    std::ranges::nth_element(sizes, nth);
    return *nth;
  }
  /// Of the bodies that hold most of the volume.
  double usual_thickness() const {
    double volume = 0, weighted = 0;
    for (const Demand* body : bodies) {
      volume += body->volume;
      weighted += body->volume * body->thickness();
    }
    return volume > 0 ? weighted / volume : 0;
  }
  /// Makes chunks of `size` count like those of `common` in other pools, and returns how many there are.
  double rescale(double size, double common) const {
    const double count = count_at(size);
    for (Demand* body : bodies) body->magnify(common / size);
    return count;
  }
};

/// Buildings that touch.
struct Block {
  BodyPool pool;
  uint32_t buildings;
  bool goes_by_size;
};

/// A wall or a floor of a kit may have a building's size, and has no room in it.
bool is_mere_wall(const Bounds& box) {
  constexpr double kThickestMetres = 1.5, kThickestWall = 0.3, kThickestFloor = 0.15;
  const Vec3 size = box.size();
  const double length = std::max(size.x, size.z), width = std::min(size.x, size.z);
  return width < std::min(kThickestMetres, kThickestWall * length) ||
         size.y < std::min(kThickestMetres, kThickestFloor * width);
}

/// Decides the total for the bodies that share the model's count. Where some are to have larger chunks than others,
/// their demands are made smaller to match, so that one chunk size then shares out the total.
class Budget {
 public:
  Budget(const Recipe& recipe, std::span<const RepairedNode> nodes, std::span<std::vector<Demand>> demands,
         const std::vector<bool>& shares)
      : recipe_(recipe) {
    const auto is_cut = [&](size_t node) { return shares[node] && !recipe.nodes[node].whole; };
    for (size_t i = 0; i < nodes.size(); ++i) {
      whole_ += static_cast<uint32_t>(recipe.nodes[i].whole);
      for (size_t b = 0; is_cut(i) && b < demands[i].size(); ++b)
        (nodes[i].bodies[b].is_ground ? ground_ : standing_).bodies.push_back(&demands[i][b]);
    }
    if (!recipe.count_each_building) return;
    for (const Structure& structure : find_structures(nodes)) {
      BodyPool pool;
      for (const auto& [node, body] : structure.bodies) {
        if (is_cut(node)) pool.bodies.push_back(&demands[node][body]);
      }
      if (structure.buildings == 0 || pool.bodies.empty()) {
        props_.bodies.insert(props_.bodies.end(), pool.bodies.begin(), pool.bodies.end());
      } else {
        blocks_.push_back({std::move(pool), structure.buildings, goes_by_size(structure.bounds)});
      }
    }
  }

  uint32_t settle() const {
    const double total = whole_ + (blocks_.empty() ? settle_one_count() : settle_each_building());
    return static_cast<uint32_t>(std::min<double>(std::round(total), kMostChunks));
  }
  double usual_thickness() const { return standing_.usual_thickness(); }

 private:
  /// Of the count: what the ground gets while anything on it could use more.
  static constexpr double kGroundShare = 0.2;

  bool goes_by_size(const Bounds& box) const {
    return recipe_.all_go_by_size || (recipe_.walls_go_by_size && is_mere_wall(box));
  }

  double count_for(size_t bodies, double count) const {
    return recipe_.exact_count || bodies == 0 ? count : count + static_cast<double>(bodies - 1);
  }
  /// A crowd of small bodies stays whole, and leaves the few large ones half of the count.
  static double size_in_crowd(const BodyPool& pool, double count) {
    constexpr double kCrowdShare = 0.95;
    return std::min(pool.size_for(count), std::max(pool.size_by_bulk(count / 2), pool.size_leaving_whole(kCrowdShare)));
  }

  double settle_one_count() const {
    // In metres. The ground gives up no chunk only to cut a pebble finer than this.
    constexpr double kFineEnough = 0.25;
    BodyPool all = standing_;
    all.bodies.insert(all.bodies.end(), ground_.bodies.begin(), ground_.bodies.end());
    double total = count_for(all.bodies.size() + whole_, recipe_.chunks) - whole_;
    if (recipe_.count_each_building && goes_by_size(model_bounds(recipe_))) total = all.count_by_size(total);
    const bool is_crowded = recipe_.count_is_default && static_cast<double>(all.bodies.size()) >= total;
    if (is_crowded) total = recipe_.chunks;
    if (ground_.bodies.empty() || standing_.bodies.empty())
      return is_crowded ? all.count_at(size_in_crowd(all, total)) : total;

    const double most = std::max(kGroundShare * total, total - standing_.count_at(kFineEnough));
    const double ground_size = std::max(all.size_for(total), ground_.size_for(most));
    const double for_ground = ground_.count_at(ground_size);
    const double size = is_crowded ? size_in_crowd(standing_, total) : standing_.size_for(total - for_ground);
    // A pool whose bodies get one chunk each has no size, and any that is large enough will do.
    ground_.rescale(std::min(ground_size, ground_.size_leaving_whole(1)),
                    std::min(size, standing_.size_leaving_whole(1)));
    return is_crowded ? for_ground + standing_.count_at(size) : total;
  }

  double settle_each_building() const {
    // A town shares this many, which a game can still load.
    constexpr double kMostForAll = 20'000;
    double buildings = 0, total = 0, coarsest = 0;
    for (const Block& block : blocks_) buildings += block.buildings;
    const double each = std::min<double>(recipe_.chunks, kMostForAll / buildings);
    for (const auto& [pool, count, by_size] : blocks_) {
      const double most = count_for(pool.bodies.size(), each * count);
      const double size =
          std::min(size_in_crowd(pool, by_size ? pool.count_by_size(most) : most), pool.size_leaving_whole(1));
      coarsest = std::max(coarsest, size);
      total += pool.rescale(size, 1);
    }
    total += props_.rescale(std::max(coarsest, props_.size_by_bulk(each * buildings)), 1);
    const double ground_size = std::min(ground_.size_for(kGroundShare * recipe_.chunks), ground_.size_leaving_whole(1));
    return total + ground_.rescale(std::max(coarsest, ground_size), 1);
  }

  const Recipe& recipe_;
  uint32_t whole_ = 0;  ///< The nodes that are one chunk each, and in no pool.
  BodyPool ground_, standing_;
  BodyPool props_;  ///< What stands and is of no building.
  std::vector<Block> blocks_;
};

}  // namespace

std::vector<uint32_t> share_among(uint32_t total, std::span<const Demand> regions, const std::vector<bool>& is_glass,
                                  double most_for_panes) {
  if (regions.size() == 1) return {total};
  std::vector<Claim> claims;
  for (size_t i = 0; i < regions.size(); ++i)
    claims.push_back({.bodies = regions.subspan(i, 1), .pane_area = is_glass[i] ? regions[i].outline : 0});
  return share_out(total, claims, most_for_panes);
}

Allocation allocate_chunks(const Recipe& recipe, std::span<const RepairedNode> nodes) {
  std::vector<std::vector<Demand>> demands(nodes.size());
  std::vector<bool> shares_count(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    for (const Body& body : nodes[i].bodies) demands[i].emplace_back(body);
    shares_count[i] = node.whole || (!node.chunks && !node.chunk_size && node.pattern != Pattern::shards);
  }
  const Budget budget(recipe, nodes, demands, shares_count);
  Allocation allocation{.wanted = budget.settle()};
  const double usual_thickness = budget.usual_thickness();

  std::vector<uint32_t> totals(nodes.size());
  std::vector<Claim> claims;
  std::vector<size_t> claimants;
  bool any_cut = false;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    const Claim claim{demands[i], static_cast<double>(node.least_chunks), node.whole ? 1.0 : node.most_chunks};
    if (shares_count[i]) {
      claims.emplace_back(claim).pane_area = nodes[i].bodies[0].is_ground ? 0 : pane_area(demands[i], usual_thickness);
      claimants.push_back(i);
      any_cut = any_cut || !node.whole;
    } else {
      totals[i] = node.chunks.value_or(std::lround(claim.count_at(node.chunk_size.value_or(Bounds::kFar))));
    }
  }
  const std::vector<uint32_t> shares = share_out(allocation.wanted, claims, recipe.most_for_panes);
  for (size_t i = 0; i < shares.size(); ++i) totals[claimants[i]] = shares[i];
  if (any_cut && recipe.exact_count && recipe.sites.empty())
    allocation.shared = std::accumulate(shares.begin(), shares.end(), 0U);
  for (size_t i = 0; i < nodes.size(); ++i)
    allocation.counts.push_back(share_among(totals[i], demands[i], std::vector<bool>(demands[i].size())));
  return allocation;
}

}  // namespace rubble
