// A cell may hold several clumps, or only a crumb, so cells are not yet chunks. Each clump starts as a draft of a
// chunk. The least draft joins a neighbour until no crumb is left and the count is met.
//
// Invariant: drafts join only along links, so every chunk hangs together.

#include "fracture/chunks/joining.h"

#include <queue>

#include "diagnostics/invariant.h"
#include "geometry/disjoint_sets.h"

namespace rubble {
namespace {

struct Draft {
  Extent extent;
  Bounds bounds;
  bool kept = false;
  std::vector<std::pair<uint32_t, double>> contacts;  ///< A piece of another draft, and the area shared with it.

  void take(const Extent& more, const Bounds& box) {
    extent.volume += more.volume;
    extent.area += more.area;
    bounds.add(box);
  }
};

/// The median diagonal of the cells' largest drafts. Marks those drafts as kept if the rule asks.
double usual_size(const Cut& cut, const JoinRule& rule, DisjointSets& sets, std::vector<Draft>& drafts) {
  std::vector<double> sizes;
  for (size_t cell = 0; cell + 1 < cut.cell_starts.size(); ++cell) {
    Draft* largest = nullptr;
    for (uint32_t piece = cut.cell_starts[cell]; piece < cut.cell_starts[cell + 1]; ++piece) {
      Draft& draft = drafts[sets.root(piece)];
      if (largest == nullptr || draft.extent.area > largest->extent.area) largest = &draft;
    }
    if (largest == nullptr) continue;
    largest->kept = rule.keep_every_cell;
    sizes.push_back(largest->bounds.diagonal());
  }
  if (sizes.empty()) return 0;
  std::nth_element(sizes.begin(), sizes.begin() + sizes.size() / 2, sizes.end());
  return sizes[sizes.size() / 2];
}

/// The root of the draft to join, or kNone. A small neighbour is favoured, so that no draft snowballs.
uint32_t best_neighbour(uint32_t root, DisjointSets& sets, std::vector<Draft>& drafts) {
  auto& contacts = drafts[root].contacts;
  for (auto& contact : contacts) contact.first = sets.root(contact.first);
  std::erase_if(contacts, [&](const auto& contact) { return contact.first == root; });
  std::sort(contacts.begin(), contacts.end());
  uint32_t best = kNone;
  double best_score = -1, shared = 0;
  for (size_t i = 0; i < contacts.size(); ++i) {
    const uint32_t other = contacts[i].first;
    shared += contacts[i].second;
    if (i + 1 < contacts.size() && contacts[i + 1].first == other) continue;
    const double score = shared / std::sqrt(drafts[other].extent.area);
    shared = 0;
    if (score <= best_score) continue;
    best_score = score;
    best = other;
  }
  return best;
}

bool chunks_hang_together(const Cut& cut, std::span<const Link> links, const Grouping& grouping) {
  DisjointSets held(cut.pieces.size());
  for (uint32_t i = 0; i < cut.pieces.size(); ++i) held.join(i, cut.clumps[i]);
  for (const Link& link : links) {
    const auto [a, b] = link.pieces;
    if (grouping.chunk_of_piece[a] == grouping.chunk_of_piece[b]) held.join(a, b);
  }
  std::vector<uint32_t> labels;
  held.label(labels);
  return labels == grouping.chunk_of_piece;
}

}  // namespace

Grouping join_pieces(const Cut& cut, std::span<const Link> links, const JoinRule& rule, double tolerance) {
  const auto count = static_cast<uint32_t>(cut.pieces.size());
  DisjointSets sets(count);
  for (uint32_t i = 0; i < count; ++i) sets.join(i, cut.clumps[i]);
  for (const Link& link : rule.groups.empty() ? std::span<const Link>() : links) {
    const auto [a, b] = link.pieces;
    if (rule.groups[a] == rule.groups[b]) sets.join(a, b);
  }
  std::vector<Draft> drafts(count);
  for (uint32_t i = 0; i < count; ++i) drafts[sets.root(i)].take(cut.pieces[i].extent, cut.pieces[i].bounds);
  for (const Link& link : links) {
    if (sets.root(link.pieces[0]) == sets.root(link.pieces[1])) continue;
    for (int side = 0; side < 2; ++side)
      drafts[sets.root(link.pieces[side])].contacts.emplace_back(link.pieces[1 - side], link.area);
  }

  const double crumb_size = rule.crumb_share * usual_size(cut, rule, sets, drafts);
  // Crumbs have a negative rank, and so come first.
  const auto rank = [&](const Draft& draft) {
    // A few tolerances thick: what is left where a cell only grazes a face.
    const bool is_flat = draft.extent.volume < 3 * tolerance * draft.extent.area;
    return is_flat || (!draft.kept && draft.bounds.diagonal() < crumb_size) ? -1 / draft.extent.area
                                                                            : draft.extent.area;
  };
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue;
  for (uint32_t i = 0; i < count; ++i) {
    if (sets.root(i) == i) queue.emplace(rank(drafts[i]), i);
  }
  for (size_t chunks = queue.size(); !queue.empty() && (chunks > rule.most_chunks || queue.top().first < 0);) {
    const auto [queued_rank, root] = queue.top();
    queue.pop();
    if (sets.root(root) != root || queued_rank != rank(drafts[root])) continue;
    const uint32_t other = best_neighbour(root, sets, drafts);
    if (other == kNone) continue;
    sets.join(root, other);
    Draft &into = drafts[std::min(root, other)], &from = drafts[std::max(root, other)];
    into.take(from.extent, from.bounds);
    into.kept = into.kept || from.kept;
    into.contacts.insert(into.contacts.end(), from.contacts.begin(), from.contacts.end());
    queue.emplace(rank(into), std::min(root, other));
    --chunks;
  }
  Grouping grouping;
  grouping.chunk_count = sets.label(grouping.chunk_of_piece);
  RUBBLE_ASSERT(chunks_hang_together(cut, links, grouping));
  return grouping;
}

std::vector<Vec3> middles_of(const Cut& cut, const Grouping& grouping) {
  std::vector<Bounds> boxes(grouping.chunk_count);
  for (size_t i = 0; i < cut.pieces.size(); ++i) boxes[grouping.chunk_of_piece[i]].add(cut.pieces[i].bounds);
  std::vector<Vec3> middles(boxes.size());
  std::ranges::transform(boxes, middles.begin(), &Bounds::centre);
  return middles;
}

}  // namespace rubble
