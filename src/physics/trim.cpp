// Colliders that overlap are cut back to a plane between them, in rounds. Each round chooses all its planes before it
// cuts, so the result does not depend on the order of threads.
//
// Invariants: a cut only takes away, so a pair that is apart stays apart and is never looked at again; and no cut takes
// a collider below its `least_volume`. Fitting a box anew can add space, so that comes first and finds the pairs again.
#include "physics/trim.h"

#include <bit>

#include "diagnostics/invariant.h"
#include "geometry/parallel.h"
#include "geometry/random.h"
#include "physics/box.h"
#include "physics/dividing_plane.h"
#include "physics/islands.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// A round may fail for a pair because one side spent its volume on another. The next round knows that.
constexpr int kTrimRounds = 3;
/// A box that is fitted anew may turn into a neighbour that it was clear of.
constexpr int kRefitRounds = 2;
/// Of the hull that stands in for a box's chunk. It only chooses planes, so a coarse one will do.
constexpr uint32_t kGuideVertices = 16;

/// For each chunk, a number that it shares only with the chunks of its cell, or kNone if it has no cell.
std::vector<uint32_t> number_cells(std::span<const FittedChunk> chunks) {
  std::vector<std::pair<uint64_t, uint32_t>> keys;
  for (uint32_t chunk = 0; chunk < chunks.size(); ++chunk) {
    // Two cells with one key are only compared without need.
    uint64_t key = 0;
    for (const Plane& plane : chunks[chunk].geometry->cell) {
      key += scramble(std::bit_cast<uint64_t>(plane.offset + plane.normal.x + 3 * plane.normal.y + 7 * plane.normal.z));
    }
    if (!chunks[chunk].geometry->cell.empty()) keys.emplace_back(key, chunk);
  }
  std::ranges::sort(keys);
  std::vector<uint32_t> cells(chunks.size(), kNone);
  for (size_t i = 0; i < keys.size(); ++i) {
    cells[keys[i].second] = i > 0 && keys[i].first == keys[i - 1].first ? cells[keys[i - 1].second] : keys[i].second;
  }
  return cells;
}

class Trimmer {
 public:
  Trimmer(std::span<FittedChunk> chunks, std::span<const Bond> cut_bonds)
      : chunks_(chunks), islands_(chunks.size(), cut_bonds) {
    const std::vector<uint32_t> cells = number_cells(chunks);
    for (uint32_t chunk = 0; chunk < chunks.size(); ++chunk) {
      for (Convex& convex : chunks[chunk].colliders) {
        const uint32_t cell = convex.within_cell ? cells[chunk] : kNone;
        items_.push_back({&convex, chunk, cell, islands_.on_largest(chunk) && cell == chunk});
      }
    }
    find_pairs();
  }

  /// A box is no guide to where its chunk ends. It is fitted again, behind planes that separate the chunks' own hulls.
  void refit_boxes() {
    std::vector<IndexPair> pairs = pairs_;
    std::erase_if(pairs, [&](const IndexPair& pair) { return !is_box(pair[0]) && !is_box(pair[1]); });
    if (pairs.empty()) return;
    std::vector<bool> involved(items_.size());
    for (const auto& [a, b] : pairs) involved[a] = involved[b] = true;
    for_each_item([&](Item& item, size_t index) {
      if (!involved[index] || !is_box(index) || !item.hull.empty()) return;
      const FittedChunk& chunk = chunks_[item.chunk];
      const std::vector<Vec3>& points = chunk.geometry->shape->points;
      item.hull = hull_colliders(
          {convex_hull(points, chunk.mass.centre, kGuideVertices, shrinking_for(chunk.diagonal))}, chunk.mass);
    });
    choose_planes(pairs, [&](uint32_t item) -> const Convex& {
      // A box that already passes its walls to reach its least volume stays as it is, and its neighbours make way.
      return is_box(item) && items_[item].convex->within_cell ? items_[item].hull[0] : *items_[item].convex;
    });
    for_each_item([&](Item& item, size_t index) {
      if (is_box(index) && item.convex->within_cell && !item.cuts.empty()) refit(item);
      item.cuts.clear();
    });
    find_pairs();
  }

  void trim() {
    if (pairs_.empty()) return;
    choose_planes(pairs_, [&](uint32_t item) -> const Convex& { return *items_[item].convex; });
    for_each_item([&](Item& item, size_t) {
      item.changed = false;
      for (const Plane& plane : item.cuts) item.changed |= cut(item, set_back(plane, *item.convex));
      item.cuts.clear();
    });
    std::vector<uint8_t> separated(pairs_.size());
    for_each_index(pairs_.size(), [&](size_t i) {
      const Item &a = items_[pairs_[i][0]], &b = items_[pairs_[i][1]];
      separated[i] = (a.changed || b.changed) && !collide(*a.convex, *b.convex);
    });
    std::vector<IndexPair> left;
    for (size_t i = 0; i < pairs_.size(); ++i) {
      const auto [a, b] = pairs_[i];
      if (separated[i] == 0) (items_[a].changed || items_[b].changed ? left : stuck_).push_back(pairs_[i]);
    }
    pairs_ = std::move(left);
  }

  std::vector<IndexPair> overlapping_chunks() const {
    std::vector<IndexPair> pairs;
    for (const std::vector<IndexPair>* list : {&pairs_, &stuck_}) {
      for (const auto& [a, b] : *list) {
        if (collide(*items_[a].convex, *items_[b].convex)) pairs.push_back({items_[a].chunk, items_[b].chunk});
      }
    }
    std::ranges::sort(pairs);
    pairs.erase(std::unique(pairs.begin(), pairs.end()), pairs.end());
    return pairs;
  }

 private:
  struct Item {
    Convex* convex;
    uint32_t chunk;
    uint32_t cell;  ///< That it lies in, or kNone.
    bool settled;   ///< Its cell keeps it from all others that are settled.
    bool changed = false;
    std::vector<Plane> cuts;   ///< Of this round.
    std::vector<Convex> hull;  ///< Of a box's chunk, once it is needed.
  };

  bool is_box(size_t item) const { return items_[item].convex->collider.is_box; }

  template <class Work>
  void for_each_item(const Work& work) {
    for_each_index(items_.size(), [&](size_t index) { work(items_[index], index); });
  }

  /// Only the cells of one island are known to be of one pattern. Those of another may cross them.
  bool separated_by_cells(const Item& a, const Item& b) const {
    return a.cell != kNone && b.cell != kNone && a.cell != b.cell && islands_.together(a.chunk, b.chunk);
  }

  void find_pairs() {
    if (std::ranges::all_of(items_, &Item::settled)) return;
    std::vector<Bounds> boxes;
    boxes.reserve(items_.size());
    for (const Item& item : items_) boxes.push_back(bounds_of(item.convex->collider.points).grown(item.convex->skin()));
    pairs_ = near_pairs(
        boxes, [&](uint32_t item) { return items_[item].settled; },
        [&](uint32_t first, uint32_t second) {
          const Item &a = items_[first], &b = items_[second];
          return a.chunk != b.chunk && !separated_by_cells(a, b) && collide(*a.convex, *b.convex);
        });
  }

  template <class ShapeOf>
  void choose_planes(std::span<const IndexPair> pairs, const ShapeOf& shape_of) {
    std::vector<Division> divisions(pairs.size());
    for_each_index(pairs.size(),
                   [&](size_t i) { divisions[i] = dividing_plane(shape_of(pairs[i][0]), shape_of(pairs[i][1])); });
    for (size_t i = 0; i < pairs.size(); ++i) {
      if (!divisions[i].affordable) continue;
      items_[pairs[i][0]].cuts.push_back(divisions[i].plane);
      items_[pairs[i][1]].cuts.push_back(divisions[i].plane.flipped());
    }
  }

  void refit(Item& item) const {
    FittedChunk& chunk = chunks_[item.chunk];
    const size_t known = chunk.walls.size();
    for (const Plane& plane : item.cuts) {
      const Plane wall = set_back(plane, *item.convex);
      if (wall.distance(chunk.mass.centre) < 0) chunk.walls.push_back(wall);
    }
    Convex box = fit_box(*chunk.geometry->shape, chunk.mass, chunk.walls, *chunk.node_bounds);
    if (box.within_cell) {
      *item.convex = std::move(box);
    } else {
      chunk.walls.resize(known);
    }
  }

  bool cut(Item& item, const Plane& plane) const {
    constexpr double kSlackShare = 0.01;  // Of the margin: more than rounding, and less than the clearance.
    Convex& convex = *item.convex;
    if (plane.distance(support(convex.collider.points, plane.normal)) < kSlackShare * convex.margin) return false;
    const FittedChunk& chunk = chunks_[item.chunk];
    if (convex.collider.is_box) {
      const OrientedBox box = box_behind(convex.box(), plane);
      if (box.volume() < convex.least_volume || with_thickness(box).half_extents != box.half_extents) return false;
      if (!meets_chunk(box, *chunk.geometry->shape, chunk.mass.centre)) return false;
      convex.set(box);
      return true;
    }
    std::optional<Hull> hull = hull_behind(convex, plane, chunk.mass.centre, chunk.options->hull_vertices);
    if (!hull || hull->volume < convex.least_volume) return false;
    RUBBLE_ASSERT(hull->points.size() <= std::max(chunk.options->hull_vertices, kLeastHullVertices));
    convex.set(std::move(*hull));
    return true;
  }

  std::span<FittedChunk> chunks_;
  BondedIslands islands_;
  std::vector<Item> items_;
  std::vector<IndexPair> pairs_;  ///< Of items that overlap.
  std::vector<IndexPair> stuck_;  ///< Of items that a round could do nothing for.
};

}  // namespace

std::vector<IndexPair> trim_colliders(std::span<FittedChunk> chunks, std::span<const Bond> cut_bonds) {
  Trimmer trimmer(chunks, cut_bonds);
  for (int round = 0; round < kRefitRounds; ++round) trimmer.refit_boxes();
  for (int round = 0; round < kTrimRounds; ++round) trimmer.trim();
  return trimmer.overlapping_chunks();
}

}  // namespace rubble
