// Ward's method on the graph of bonds: each chunk starts as a cluster, and the two neighbours whose union spreads least
// are joined until few enough are left. That gives compact clusters of like size. Joining unlike ones costs more, so a
// roof and a wall stay apart, while a small window still goes with the wall round it.
//
// Invariant: clusters join only along bonds, so each is connected.

#include "traits/clusters.h"

#include <queue>

#include "diagnostics/invariant.h"
#include "geometry/disjoint_sets.h"

namespace rubble {
namespace {

/// A preset's slab is about three chunks by four.
constexpr uint32_t kChunksInASlab = 12;
/// What a join costs over one within a region. The spread grows as the square of the area, so a cluster reaches some
/// five times its usual size before it takes in another surface.
constexpr double kOtherRegionCost = 2, kOtherSurfaceCost = 30;

struct Slab {
  double weight = 0;
  Vec3 centre{};
  uint32_t lead = 0;  ///< A chunk of its heavier half, which it takes its surface and region from.
  std::vector<uint32_t> neighbours;
  uint32_t version = 0;
};

double cost_of_joining(const Slab& a, const Slab& b, std::span<const ChunkTraits> chunks) {
  const ChunkTraits &first = chunks[a.lead], &second = chunks[b.lead];
  const bool are_alike = first.surface == second.surface && first.group == second.group;
  const double unlike = !are_alike ? kOtherSurfaceCost : first.region != second.region ? kOtherRegionCost : 1;
  return unlike * a.weight * b.weight / (a.weight + b.weight) * length_squared(a.centre - b.centre);
}

/// Chunks that share one count of clusters.
struct Pool {
  uint32_t wanted = 0;
  uint32_t left = 0;
  std::string subject;
};

/// Pool 0 is the model's. Returns each chunk's pool, or kNone.
std::vector<uint32_t> make_pools(std::span<const ChunkTraits> chunks, const Settings& settings,
                                 std::vector<Pool>& pools) {
  pools = {{settings.clusters.value_or(0), 0, "the model"}};
  const bool has_own = settings.clusters_suit_count || pools[0].wanted > 0;
  std::vector<uint32_t> pool_of(chunks.size(), kNone);
  for (size_t i = 0; i < chunks.size(); ++i) {
    const Node& node = *chunks[i].node;
    if (node.action == PartAction::unbroken || (node.rule.clusters ? *node.rule.clusters == 0 : !has_own)) continue;
    if (node.rule.clusters && (i == 0 || chunks[i - 1].node != chunks[i].node))
      pools.push_back({*node.rule.clusters, 0, "part \"" + node.path + "\""});
    pool_of[i] = node.rule.clusters ? static_cast<uint32_t>(pools.size() - 1) : 0;
    ++pools[pool_of[i]].left;
  }
  if (settings.clusters_suit_count)
    pools[0].wanted = std::min(pools[0].left, std::max(2U, pools[0].left / kChunksInASlab));
  return pool_of;
}

void report_missed(std::span<const Pool> pools, const Settings& settings, Diagnostics& diagnostics) {
  for (const Pool& pool : pools.subspan(settings.clusters_suit_count ? 1 : 0)) {
    if (pool.left == pool.wanted || pool.left == 0) continue;
    diagnostics.warn("clusters-missed",
                     pool.subject + " has " + std::to_string(pool.left) + " clusters in place of " +
                         std::to_string(pool.wanted) +
                         (pool.left < pool.wanted ? ", because it has no more chunks than that"
                                                  : ", because what does not touch cannot be in one"));
  }
}

}  // namespace

void choose_clusters(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Settings& settings,
                     Diagnostics& diagnostics) {
  std::vector<Pool> pools;
  const std::vector<uint32_t> pool_of = make_pools(chunks, settings, pools);
  if (std::ranges::all_of(pools, [](const Pool& pool) { return pool.left == 0; })) return;

  std::vector<Slab> slabs;
  slabs.reserve(chunks.size());
  for (uint32_t i = 0; i < chunks.size(); ++i)
    slabs.push_back({length_squared(chunks[i].bounds.size()), chunks[i].mass.centre, i});
  using Entry = std::tuple<double, uint32_t, uint32_t, uint32_t>;  // Cost, two roots, and the sum of their versions.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  const auto enqueue = [&](uint32_t a, uint32_t b) {
    queue.emplace(cost_of_joining(slabs[a], slabs[b], chunks), a, b, slabs[a].version + slabs[b].version);
  };
  for (const Bond& bond : bonds) {
    const auto [a, b] = bond.chunks;
    if (pool_of[a] == kNone || pool_of[a] != pool_of[b]) continue;
    slabs[a].neighbours.push_back(b);
    slabs[b].neighbours.push_back(a);
    enqueue(a, b);
  }

  DisjointSets sets(chunks.size());
  while (!queue.empty()) {
    const auto [cost, a, b, versions] = queue.top();
    queue.pop();
    Pool& pool = pools[pool_of[a]];
    if (pool.left <= pool.wanted || slabs[a].version + slabs[b].version != versions) continue;
    RUBBLE_ASSERT(a < b && sets.root(a) == a && sets.root(b) == b);
    sets.join(a, b);
    --pool.left;
    Slab &into = slabs[a], &from = slabs[b];
    ++into.version;
    ++from.version;
    if (from.weight > into.weight) into.lead = from.lead;
    into.weight += from.weight;
    into.centre = lerp(into.centre, from.centre, from.weight / into.weight);
    into.neighbours.insert(into.neighbours.end(), from.neighbours.begin(), from.neighbours.end());
    for (uint32_t& neighbour : into.neighbours) neighbour = sets.root(neighbour);
    std::erase(into.neighbours, a);
    std::ranges::sort(into.neighbours);
    into.neighbours.erase(std::unique(into.neighbours.begin(), into.neighbours.end()), into.neighbours.end());
    for (const uint32_t neighbour : into.neighbours) enqueue(std::min(a, neighbour), std::max(a, neighbour));
  }

  for (uint32_t i = 0, count = 0; i < chunks.size(); ++i) {
    if (pool_of[i] != kNone) chunks[i].cluster = sets.root(i) == i ? count++ : chunks[sets.root(i)].cluster;
  }
  report_missed(pools, settings, diagnostics);
}

}  // namespace rubble
