#include "fracture/fracture.h"

#include <numeric>

#include "fracture/chunks/assemble.h"
#include "fracture/messages.h"
#include "geometry/bounds_tree.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// A body that is one chunk, and smaller across than this share of the model, is there for looks only.
constexpr double kCosmeticShare = 0.01;

/// Runs `work(index)` in parallel. If several throw, the first by index is passed on, whatever the threads did.
template <class Work>
void for_each_in_order_of_errors(size_t count, const Work& work) {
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

Bounds model_bounds(const Recipe& recipe) {
  Bounds model;
  for (const NodeRecipe& node : recipe.nodes) model.add(bounds_of(node.mesh.positions));
  return model;
}

/// A hair less than kTouchingShare, so that what touches here still does after rounding to floats.
double reach_in(const Bounds& model) { return 0.995 * kTouchingShare * model.diagonal(); }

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

void append_body(BodyChunks& body, uint32_t node, Fracture& result) {
  const auto first = static_cast<uint32_t>(result.chunks.size());
  for (Chunk& chunk : body.chunks) {
    chunk.node = chunk.region = node;
    result.chunks.push_back(std::move(chunk));
  }
  for (const Bond& bond : body.bonds)
    result.bonds.emplace_back(bond).chunks = {first + bond.chunks[0], first + bond.chunks[1]};
}

void mark_cosmetic(std::span<const BodyJob> jobs, double model_size, std::vector<BodyChunks>& bodies) {
  // In a level of a thousand like nodes, none is a mere detail.
  double largest = 0;
  for (const BodyJob& job : jobs) largest = std::max(largest, job.body.bounds.diagonal());
  const double limit = std::min(kCosmeticShare * model_size, 0.1 * largest);
  for (size_t i = 0; i < jobs.size(); ++i) {
    if (bodies[i].chunks.size() == 1) bodies[i].chunks[0].cosmetic = jobs[i].body.bounds.diagonal() < limit;
  }
}

}  // namespace

std::vector<RepairedNode> repair(const Recipe& recipe) {
  const double reach = reach_in(model_bounds(recipe));
  std::vector<SolidRequest> requests;
  requests.reserve(recipe.nodes.size());
  for (const NodeRecipe& node : recipe.nodes)
    requests.push_back({&node.mesh, node.sheet_thickness, node.whole ? Bounds::kFar : reach});
  std::vector<RepairedNode> solids = make_solids(requests);
  for (size_t i = 0; i < solids.size(); ++i) refuse_unusable(recipe.nodes[i], solids[i]);
  return solids;
}

Fracture fracture(const Recipe& recipe, std::vector<RepairedNode> solids, Diagnostics& diagnostics) {
  const Bounds model = model_bounds(recipe);
  const double reach = reach_in(model);
  const Allocation allocation = allocate_chunks(recipe, solids);
  refuse_too_many(allocation);
  const std::vector<Vec3> sites = distinct_sites(recipe.sites, model.diagonal());
  std::vector<BodyJob> jobs;
  for (size_t p = 0; p < solids.size(); ++p) {
    for (size_t b = 0; b < solids[p].bodies.size(); ++b) {
      const uint64_t seed = Random(recipe.seed, uint64_t{recipe.nodes[p].id} << 32 | b).bits();
      jobs.push_back({solids[p].bodies[b], recipe.nodes[p], allocation.counts[p][b], sites, seed, reach});
    }
  }
  std::vector<BodyChunks> bodies(jobs.size());
  std::vector<NodeOutcome> outcomes(jobs.size());
  for_each_in_order_of_errors(jobs.size(), [&](size_t i) {
    Breakage breakage = break_body(jobs[i]);
    const uint32_t made = breakage.grouping.chunk_count;
    outcomes[i] = {sites.empty() ? jobs[i].count : made, made, breakage.pattern_replaced};
    bodies[i] = assemble_chunks(jobs[i], std::move(breakage));
  });
  mark_cosmetic(jobs, model.diagonal(), bodies);

  Fracture result;
  report_allocation(recipe, solids, allocation, diagnostics);
  for (uint32_t p = 0, job = 0; p < solids.size(); ++p) {
    const auto first = static_cast<uint32_t>(result.chunks.size());
    NodeOutcome sum;
    for (const size_t end = job + solids[p].bodies.size(); job < end; ++job) {
      append_body(bodies[job], p, result);
      sum = {sum.asked + outcomes[job].asked, sum.made + outcomes[job].made,
             sum.pattern_replaced || outcomes[job].pattern_replaced};
    }
    report_repairs(recipe.nodes[p], solids[p], diagnostics);
    report_outcome(recipe.nodes[p], sum, diagnostics);
    result.nodes.push_back({first, sum.made, solids[p].repairs, std::move(solids[p].solid_of_triangle),
                            std::move(solids[p].solid_volumes)});
  }
  return result;
}

}  // namespace rubble
