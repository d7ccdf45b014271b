// A kit house has more shells than it can have chunks, so regions are made by joining. Each solid starts as a draft.
// Splitting by surfaces first joins all that touch and are made of the same. Then the least draft joins a neighbour,
// one of its own kind if it has any, for as long as it is a mere nail or the count cannot afford every draft.
//
// Invariant: drafts join only where two of their solids are in contact, so every region hangs together.

#include "fracture/regions.h"

#include <queue>

#include "diagnostics/invariant.h"
#include "fracture/allocate.h"
#include "fracture/cells/snug_box.h"
#include "fracture/demand.h"
#include "geometry/buckets.h"
#include "geometry/contact.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

/// Of the area of a usual chunk's side. A draft with less outline is a nail, a handle or a brick that only decorates.
constexpr double kNailShare = 0.06;
/// When splitting by surfaces, a piece of timber with less outline than this joins the next.
constexpr double kTimberShare = 0.4;
/// The drafts are afforded if the count lets them all have chunks at most this many times the usual size.
constexpr double kCoarsest = 1.45;
/// A pane, or anything tagged, counts as this many times its size before it is joined to another kind.
constexpr double kDistinctWeight = 100;
/// A count that is not exact may grow by this many, to keep shells apart.
constexpr uint32_t kMostGrowth = 60;

bool is_distinct(const MaterialRecipe& material) { return material.is_tagged || material.pattern == Pattern::glass; }

struct RegionDraft {
  Extent extent;
  Bounds bounds;
  uint32_t lead = 0;                                ///< The solid that it takes its material and grain from.
  std::vector<std::array<uint32_t, 2>> near_pairs;  ///< One of its solids, and a solid whose bounds come near that.
  uint32_t version = 0;

  Demand demand() const { return {extent, bounds}; }
};

class Splitter {
 public:
  Splitter(const Body& body, const NodeRecipe& node, uint32_t count, double reach)
      : body_(body), node_(node), reach_(reach), size_(Demand(body).size_for(count)), sets_(body.solids.size()) {
    solids_.reserve(body.solids.size());
    for (const Solid& solid : body.solids) {
      const Bounds bounds = solids_.emplace_back(body.points, body.triangles_of(solid)).bounds();
      drafts_.push_back({solid.extent, bounds, static_cast<uint32_t>(drafts_.size())});
    }
    for_each_near_pair(solids_, reach, [&](uint32_t a, uint32_t b) {
      drafts_[a].near_pairs.push_back({a, b});
      drafts_[b].near_pairs.push_back({b, a});
    });
    for (const RegionDraft& draft : drafts_) needed_ += least_count(draft);
  }

  /// Timber is left in beams and planks, since each has a grain of its own.
  void join_same_surfaces() {
    for_each_near_pair(solids_, reach_, [&](uint32_t a, uint32_t b) {
      if (made_of(a).kind != made_of(b).kind || made_of(a).pattern == Pattern::wood) return;
      if (sets_.root(a) != sets_.root(b) && touch(a, b)) join(sets_.root(a), sets_.root(b));
    });
  }

  void join_least(uint32_t affordable) {
    using Entry = std::tuple<double, uint32_t, uint32_t, bool>;  // Rank, root, version, and whether any kind will do.
    std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
    const auto enqueue = [&](uint32_t root, bool any_kind) {
      queue.emplace(rank(root, any_kind), root, drafts_[root].version, any_kind);
    };
    for (uint32_t i = 0; i < drafts_.size(); ++i) {
      if (sets_.root(i) == i) enqueue(i, false);
    }
    while (!queue.empty() && (std::get<0>(queue.top()) < 1 || needed_ > affordable)) {
      const auto [queued_rank, root, version, any_kind] = queue.top();
      queue.pop();
      if (sets_.root(root) != root || drafts_[root].version != version) continue;
      if (const uint32_t other = best_neighbour(root, any_kind); other != kNone) {
        enqueue(join(root, other), false);
      } else if (!any_kind) {
        enqueue(root, true);
      }
    }
  }

  std::vector<Region> regions() {
    std::vector<uint32_t> region_of;
    std::vector<Region> regions(sets_.label(region_of));
    const Buckets<uint32_t> members = members_by_label(region_of, regions.size());
    BodyBuilder builder(body_.points);
    for (size_t i = 0; i < regions.size(); ++i) {
      const uint32_t lead = drafts_[members[i][0]].lead;
      regions[i].material = body_.solids[lead].material;
      builder.add(body_, lead);
      regions[i].grain = snug_box(builder.finish()).axes.x;
      for (const uint32_t solid : members[i]) builder.add(body_, solid);
      regions[i].body = builder.finish();
      RUBBLE_ASSERT(hangs_together(regions[i].body));
    }
    return regions;
  }

 private:
  bool hangs_together(const Body& region) const { return separate_bodies(region, reach_).size() == 1; }
  const MaterialRecipe& made_of(uint32_t solid) const { return node_.made_of(body_.solids[solid].material); }
  bool touch(uint32_t a, uint32_t b) { return in_contact(solids_[a], solids_[b], reach_); }
  double least_count(const RegionDraft& draft) const {
    return std::max(1.0, std::floor(draft.demand().count_at(kCoarsest * size_)));
  }

  /// Under 1 for a draft that joins a neighbour whatever the count.
  double rank(uint32_t root, bool any_kind) const {
    const MaterialRecipe& material = made_of(drafts_[root].lead);
    const double share = drafts_[root].demand().outline / (size_ * size_);
    if (!any_kind) return share / (node_.split == Split::surfaces ? kTimberShare : kNailShare);
    return share / kNailShare * (is_distinct(material) ? kDistinctWeight : 1);
  }

  /// The draft that overlaps this one most for its size, so that a nail takes its plank and none snowballs.
  uint32_t best_neighbour(uint32_t root, bool any_kind) {
    RegionDraft& draft = drafts_[root];
    std::erase_if(draft.near_pairs, [&](const auto& pair) { return sets_.root(pair[1]) == root; });
    std::vector<std::pair<double, size_t>> candidates;
    for (size_t i = 0; i < draft.near_pairs.size(); ++i) {
      const auto [own, other] = draft.near_pairs[i];
      const RegionDraft& next = drafts_[sets_.root(other)];
      const MaterialRecipe& theirs = made_of(next.lead);
      if (!any_kind && theirs.kind != made_of(draft.lead).kind) continue;
      const Bounds a = solids_[own].bounds().grown(reach_), b = solids_[other].bounds().grown(reach_);
      const Vec3 shared = min(a.high, b.high) - max(a.low, b.low);
      const double overlap = shared.x * shared.y + shared.y * shared.z + shared.z * shared.x;
      // A window bar belongs to its frame, however much of it lies in the pane.
      const double dislike = any_kind && is_distinct(theirs) ? kDistinctWeight : 1;
      candidates.emplace_back(-overlap / (dislike * std::sqrt(next.extent.area)), i);
    }
    std::ranges::sort(candidates);
    for (const auto& [score, i] : candidates) {
      if (touch(draft.near_pairs[i][0], draft.near_pairs[i][1])) return sets_.root(draft.near_pairs[i][1]);
    }
    return kNone;
  }

  /// Returns the new root. The larger of the two decides what both are made of.
  uint32_t join(uint32_t a, uint32_t b) {
    sets_.join(a, b);
    RegionDraft &into = drafts_[std::min(a, b)], &from = drafts_[std::max(a, b)];
    needed_ -= least_count(into) + least_count(from);
    const bool are_alike = made_of(into.lead).kind == made_of(from.lead).kind;
    const auto weight = [&](const RegionDraft& draft) {
      return (are_alike ? body_.solids[draft.lead].extent : draft.extent).area;
    };
    if (weight(from) > weight(into)) into.lead = from.lead;
    into.extent = {into.extent.volume + from.extent.volume, into.extent.area + from.extent.area};
    into.bounds.add(from.bounds);
    if (into.near_pairs.size() < from.near_pairs.size()) into.near_pairs.swap(from.near_pairs);
    into.near_pairs.insert(into.near_pairs.end(), from.near_pairs.begin(), from.near_pairs.end());
    from.near_pairs = {};
    ++into.version;
    needed_ += least_count(into);
    return std::min(a, b);
  }

  const Body& body_;
  const NodeRecipe& node_;
  double reach_;
  double size_;        ///< Of a usual chunk.
  double needed_ = 0;  ///< The fewest chunks that would do for the drafts.
  std::vector<TriangleSet> solids_;
  std::vector<RegionDraft> drafts_;  ///< Only those of the roots are up to date.
  DisjointSets sets_;
};

}  // namespace

std::vector<Region> split_body(const Body& body, const NodeRecipe& node, uint32_t count, double reach,
                               double most_for_panes) {
  Splitter splitter(body, node, count, reach);
  if (node.split == Split::surfaces) splitter.join_same_surfaces();
  splitter.join_least(node.exact_count ? count : count + kMostGrowth);
  std::vector<Region> regions = splitter.regions();
  RUBBLE_ASSERT(!node.exact_count || regions.size() <= count);

  std::vector<Demand> demands;
  std::vector<bool> is_glass;
  // Among many planks the usual chunk is a plank, and the box behind them should not come out in a few huge ones.
  const double size = Demand(body).size_for(std::max<double>(count, 1.5 * regions.size()));
  uint32_t wanted = 0;
  for (const Region& region : regions) {
    wanted += static_cast<uint32_t>(std::max(1.0, demands.emplace_back(region.body).count_at(size)));
    is_glass.push_back(node.made_of(region.material).pattern == Pattern::glass);
  }
  const std::vector<uint32_t> counts =
      share_among(node.exact_count ? count : std::max(count, wanted), demands, is_glass, most_for_panes);
  for (size_t i = 0; i < regions.size(); ++i) regions[i].count = counts[i];
  return regions;
}

}  // namespace rubble
