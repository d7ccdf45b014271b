#include "fracture/fracture.h"

#include <map>
#include <numeric>

#include "diagnostics/invariant.h"
#include "fracture/chip_budget.h"
#include "fracture/chunks/assemble.h"
#include "fracture/ground.h"
#include "fracture/messages.h"
#include "fracture/regions.h"
#include "fracture/structures.h"
#include "geometry/bounds_tree.h"
#include "geometry/parallel.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

/// A body that is one chunk, and smaller across than this share of the model, is there for looks only.
constexpr double kCosmeticShare = 0.01;

/// Runs `work(index)` in parallel. If several throw, the first by index is passed on, whatever the threads did.
template <class Task>
void for_each_in_order_of_errors(size_t count, const Task& work) {
  std::vector<std::optional<Error>> errors(count);
  for_each_index(count, [&](size_t index) {
    try {
      work(index);
    } catch (const Error& error) {
      errors[index] = error;
    }
  });
  for (const std::optional<Error>& error : errors) {
    if (error) throw Error(*error);
  }
}

/// Sites that only rounding tells apart are one.
std::vector<Vec3> distinct_sites(std::span<const Vec3> sites, double model_size) {
  constexpr double kSameSiteShare = 1e-5;
  std::vector<Bounds> boxes;
  boxes.reserve(sites.size());
  for (const Vec3& site : sites) boxes.push_back({site, site});
  const BoundsTree tree(boxes);
  std::vector<bool> repeated(sites.size());
  std::vector<Vec3> distinct;
  for (size_t i = 0; i < sites.size(); ++i) {
    if (repeated[i]) continue;
    distinct.push_back(sites[i]);
    tree.for_each_overlap(boxes[i].grown(kSameSiteShare * model_size), [&](uint32_t other) { repeated[other] = true; });
  }
  return distinct;
}

void refuse_too_many(const Allocation& allocation) {
  uint64_t total = 0;
  for (const std::vector<uint32_t>& counts : allocation.counts)
    total = std::accumulate(counts.begin(), counts.end(), total);
  if (total < kMostChunks || (total == kMostChunks && allocation.shared == total)) return;
  throw Error(Fault::input, "it would have more than the limit of " + std::to_string(kMostChunks) +
                                " chunks; raise --chunk-size, or split the model");
}

/// One body of a node, and the regions that it is cut in. With none, it is cut as one.
struct Stock {
  uint32_t node;
  uint32_t number;  ///< Counted within its node.
  const Body& body;
  uint32_t count;
  double reach;
  std::vector<Region> regions;
};

std::vector<Stock> split_bodies(const Recipe& recipe, std::span<const RepairedNode> solids,
                                const Allocation& allocation) {
  std::vector<Stock> stocks;
  for (uint32_t node = 0; node < solids.size(); ++node) {
    for (uint32_t b = 0; b < solids[node].bodies.size(); ++b)
      stocks.push_back({node, b, solids[node].bodies[b], allocation.counts[node][b], solids[node].reach});
  }
  for_each_index(stocks.size(), [&](size_t i) {
    Stock& stock = stocks[i];
    const NodeRecipe& node = recipe.nodes[stock.node];
    if (node.split != Split::none)
      stock.regions = split_body(stock.body, node, stock.count, stock.reach, recipe.most_for_panes);
  });
  return stocks;
}

/// One region, or one body that is not split, on its way through the cutter.
struct Work {
  const Stock& stock;
  const Region* region;
  BodyChunks made;
  NodeOutcome outcome;
};

BodyJob job_of(const Work& work, const Recipe& recipe, std::span<const Vec3> sites) {
  const Stock& stock = work.stock;
  const Region* region = work.region;
  const NodeRecipe& node = recipe.nodes[stock.node];
  const uint64_t stream = uint64_t{node.id} << 32 | stock.number;
  return {region ? region->body : stock.body,
          node,
          region ? region->count : stock.count,
          region ? node.made_of(region->material).pattern : node.pattern,
          {},
          sites,
          Random(recipe.seed, stream).bits() + (region ? region - stock.regions.data() : 0),
          stock.reach};
}

/// Tells each job where its building stands.
void find_feet(std::span<const RepairedNode> solids, std::span<const Work> works, std::span<BodyJob> jobs) {
  std::map<std::array<uint32_t, 2>, double> feet;
  for (const Structure& structure : find_structures(solids)) {
    for (const std::array<uint32_t, 2>& body : structure.bodies) feet[body] = structure.bounds.low.y;
  }
  for (size_t i = 0; i < jobs.size(); ++i) {
    const Stock& stock = works[i].stock;
    jobs[i].foot = stock.body.is_ground ? stock.body.bounds.high.y : feet[{stock.node, stock.number}];
  }
}

void break_work(Work& work, BodyJob& job) {
  const Region* region = work.region;
  if (job.pattern == Pattern::wood)
    job.grain = unit(job.node.grain ? *job.node.grain : region ? region->grain : snug_box(job.body).axes.x);
  Breakage breakage = break_body(job);
  const uint32_t count = breakage.grouping.chunk_count;
  work.outcome = {job.sites.empty() && job.pattern != Pattern::shards ? job.count : count, count,
                  breakage.pattern_replaced, job.pattern == Pattern::glass || job.pattern == Pattern::brick};
  work.made = assemble_chunks(job, std::move(breakage));
}

void append_chunks(Work& work, uint32_t region, double cosmetic_size, Fracture& result) {
  const auto first = static_cast<uint32_t>(result.chunks.size());
  const bool is_alone = work.made.chunks.size() == 1 && work.stock.regions.size() <= 1;
  for (Chunk& chunk : work.made.chunks) {
    chunk.node = work.stock.node;
    chunk.region = region;
    chunk.material = work.region ? work.region->material : kNone;
    chunk.cosmetic = is_alone && work.stock.body.bounds.diagonal() < cosmetic_size;
    for (uint32_t& neighbour : chunk.neighbour_of_vertex) neighbour += neighbour == kNone ? 0 : first;
    chunk.first_chip += result.chip_count;
    for (uint32_t& cover : chunk.cover_of_vertex) cover += cover == kNone ? 0 : result.chip_count;
    result.chunks.push_back(std::move(chunk));
  }
  for (const auto& [a, b] : work.made.chip_links)
    result.chip_links.push_back({result.chip_count + a, result.chip_count + b});
  result.chip_count += work.made.chip_count;
  for (const Bond& bond : work.made.bonds)
    result.bonds.emplace_back(bond).chunks = {first + bond.chunks[0], first + bond.chunks[1]};
}

double cosmetic_size(std::span<const Stock> stocks, double model_size) {
  // In a level of a thousand like nodes, none is a mere detail.
  double largest = 0;
  for (const Stock& stock : stocks) largest = std::max(largest, stock.body.bounds.diagonal());
  return std::min(kCosmeticShare * model_size, 0.1 * largest);
}

/// In a node that holds a whole level, solids were gathered across gaps that are wide for any one thing in it.
void tighten_bodies(RepairedNode& node, double reach) {
  if (node.reach <= reach) return;
  node.reach = reach;
  for (Body& body : std::exchange(node.bodies, {})) {
    if (body.is_ground) {
      node.bodies.push_back(std::move(body));
    } else {
      std::ranges::move(separate_bodies(std::move(body), reach), std::back_inserter(node.bodies));
    }
  }
}

}  // namespace

std::vector<RepairedNode> repair(const Recipe& recipe) {
  std::vector<SolidRequest> requests;
  requests.reserve(recipe.nodes.size());
  for (const NodeRecipe& node : recipe.nodes) {
    const double reach = node.whole ? Bounds::kFar : reach_at(bounds_of(node.mesh.positions).diagonal());
    requests.push_back({&node.mesh, node.sheet_thickness, reach});
  }
  std::vector<RepairedNode> solids = make_solids(requests);
  for (size_t i = 0; i < solids.size(); ++i) refuse_unusable(recipe.nodes[i], solids[i]);
  set_ground_apart(recipe, solids);
  const double scale = scale_of(solids);
  for (size_t i = 0; i < solids.size(); ++i) {
    if (!recipe.nodes[i].whole && scale >= kSmallestLevel) tighten_bodies(solids[i], reach_at(scale));
  }
  return solids;
}

Fracture fracture(const Recipe& recipe, std::vector<RepairedNode> solids, Diagnostics& diagnostics) {
  const Bounds model = model_bounds(recipe);
  const Allocation allocation = allocate_chunks(recipe, solids);
  refuse_too_many(allocation);
  const std::vector<Vec3> sites = distinct_sites(recipe.sites, model.diagonal());
  const std::vector<Stock> stocks = split_bodies(recipe, solids, allocation);
  std::vector<Work> works;
  for (const Stock& stock : stocks) {
    if (stock.regions.empty()) works.push_back({stock, nullptr});
    for (const Region& region : stock.regions) works.push_back({stock, &region});
  }
  std::vector<BodyJob> jobs;
  jobs.reserve(works.size());
  for (const Work& work : works)
    jobs.emplace_back(job_of(work, recipe, sites)).numbers_by_place = recipe.numbers_by_place;
  const auto has_chips = [&](const NodeRecipe& node) { return node.chips.value_or(recipe.chips) != ChipCount{}; };
  if (std::ranges::any_of(recipe.nodes, has_chips)) {
    find_feet(solids, works, jobs);
    allocate_chips(recipe, jobs);
  }
  for_each_in_order_of_errors(works.size(), [&](size_t i) { break_work(works[i], jobs[i]); });

  Fracture result{.scale = scale_of(solids)};
  report_allocation(recipe, solids, allocation, diagnostics);
  const double smallest_that_matters = cosmetic_size(stocks, result.scale);
  auto work = works.begin();
  for (uint32_t node = 0, regions = 0; node < solids.size(); ++node) {
    const auto first = static_cast<uint32_t>(result.chunks.size());
    NodeOutcome sum;
    for (const auto start = work; work != works.end() && work->stock.node == node; ++work) {
      // A node that is not split is one region however many bodies it has, and its ground is another.
      if (work == start || work->region != nullptr || work->stock.body.is_ground != (work - 1)->stock.body.is_ground)
        ++regions;
      append_chunks(*work, regions - 1, smallest_that_matters, result);
      sum = {sum.asked + work->outcome.asked, sum.made + work->outcome.made,
             sum.pattern_replaced || work->outcome.pattern_replaced, sum.has_lattice || work->outcome.has_lattice};
    }
    report_repairs(recipe.nodes[node], solids[node], diagnostics);
    report_outcome(recipe.nodes[node], sum, diagnostics);
    RUBBLE_ASSERT(sum.made > 0 && first + sum.made == result.chunks.size());
    result.nodes.push_back({first, sum.made, solids[node].repairs, std::move(solids[node].solid_of_triangle),
                            std::move(solids[node].solid_volumes)});
  }
  return result;
}

}  // namespace rubble
