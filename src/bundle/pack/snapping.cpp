// Each mesh has its own copy of a point that it shares, measured from its own centre and so rounded in its own way.
// Copies that lie astride the middle between two points of the grid would snap apart, and leave a crack. So a point
// near such a middle is remembered, and later ones at the same place go where it went.
//
// Invariant: equal positions get the same point, so what was closed stays closed.
#include <bit>
#include <tuple>

#include "bundle/pack/packing.h"

namespace rubble {
namespace {

using GridCell = std::array<int32_t, 3>;

/// Open addressing, over entries that are kept elsewhere.
class CellIndex {
 public:
  explicit CellIndex(size_t expected) : slots_(std::bit_ceil(2 * expected + 2), RUBBLE_NONE) {}

  static uint32_t hash_of(const int32_t* cell) {
    const auto word = [&](int axis) { return uint64_t{static_cast<uint32_t>(cell[axis])}; };
    const uint64_t sum = word(0) * 0x9e3779b97f4a7c15 + word(1) * 0xc2b2ae3d27d4eb4f + word(2) * 0x165667b19e3779f9;
    return (sum ^ sum >> 29) * 0xbf58476d1ce4e5b9 >> 32;
  }

  void prefetch(uint32_t hash) const { __builtin_prefetch(&slots_[hash & (slots_.size() - 1)]); }

  /// Visits entries that may be of this cell until one is accepted. Gives that slot, or the empty one after them.
  template <class Accept>
  uint32_t& find(uint32_t hash, const Accept& accept) {
    const size_t mask = slots_.size() - 1;
    size_t slot = hash & mask;
    while (slots_[slot] != RUBBLE_NONE && !accept(slots_[slot])) slot = (slot + 1) & mask;
    return slots_[slot];
  }

  /// Adds the last of `count` entries.
  template <class CellOf>
  void add(uint32_t count, const CellOf& cell_of) {
    uint32_t entry = count - 1;
    if (2 * size_t{count} > slots_.size()) {
      slots_.assign(4 * slots_.size(), RUBBLE_NONE);
      entry = 0;
    }
    for (; entry < count; ++entry) find(hash_of(cell_of(entry)), [](uint32_t) { return false; }) = entry;
  }

 private:
  std::vector<uint32_t> slots_;
};

class Snapper {
 public:
  explicit Snapper(Packing& packing)
      : points_(packing.points),
        grid_(packing.grid),
        // Two roundings of a float as large as the model.
        slack_(std::clamp(packing.extent / grid_.step * 0x1p-23, 1.0 / 128, 0.2)),
        point_index_(packing.tables.positions.size() / 3),
        tie_index_(packing.tables.positions.size() / 24) {
    points_.reserve(packing.tables.positions.size() / 2);
  }

  void snap(std::span<const rubble_float3> positions, const rubble_body& body, uint32_t* points) {
    const double per_metre = 1 / grid_.step;
    const Vec3 centre = vec_at(body.centre) * per_metre - Vec3{grid_.base[0], grid_.base[1], grid_.base[2]};
    const auto exact_at = [&](size_t i) { return vec_at(positions[i].v) * per_metre + centre; };
    // Looking up cannot be predicted, and would wait for the rounding each time if the two shared a loop.
    rounded_.resize(std::max(rounded_.size(), positions.size()));
    for (size_t i = 0; i < positions.size(); ++i) {
      const Vec3 exact = exact_at(i);
      const GridCell cell{nearest_whole(exact.x), nearest_whole(exact.y), nearest_whole(exact.z)};
      const double farthest =
          std::max({std::abs(exact.x - cell[0]), std::abs(exact.y - cell[1]), std::abs(exact.z - cell[2])});
      rounded_[i] = {cell, CellIndex::hash_of(cell.data()), farthest >= 0.5 - 2 * slack_};
      point_index_.prefetch(rounded_[i].hash);
    }
    for (size_t i = 0; i < positions.size(); ++i) {
      const auto& [cell, hash, is_tie] = rounded_[i];
      points[i] = is_tie ? settle_tie(exact_at(i), cell) : point_at(cell, hash);
    }
  }

 private:
  struct Rounded {
    GridCell cell;
    uint32_t hash;
    bool is_tie;
  };
  struct Tie {
    Vec3 exact;
    GridCell cell;
    uint32_t point;
  };

  [[gnu::always_inline]] uint32_t point_at(const GridCell& cell, uint32_t hash) {
    const uint32_t known = point_index_.find(hash, [&](uint32_t point) {
      const int32_t* at = points_[point].at;
      return ((at[0] ^ cell[0]) | (at[1] ^ cell[1]) | (at[2] ^ cell[2])) == 0;
    });
    if (known != RUBBLE_NONE) return known;
    require_packable(std::ranges::all_of(cell, [](int32_t at) { return std::abs(at) <= PK_GRID_REACH; }));
    points_.push_back({{cell[0], cell[1], cell[2]}});
    point_index_.add(points_.size(), [&](uint32_t point) { return points_[point].at; });
    return points_.size() - 1;
  }

  uint32_t settle_tie(const Vec3& exact, const GridCell& cell) {
    GridCell low, high;
    for (int axis = 0; axis < 3; ++axis) {
      low[axis] = nearest_whole(exact[axis] - slack_);
      high[axis] = nearest_whole(exact[axis] + slack_);
    }
    uint32_t point = RUBBLE_NONE;
    double nearest = 3 * slack_ * slack_;
    const auto is_here = [&](uint32_t tie) {
      const double distance = length_squared(ties_[tie].exact - exact);
      if (distance < nearest) std::tie(nearest, point) = std::pair(distance, ties_[tie].point);
      return distance == 0;
    };
    for (GridCell at = low; at[0] <= high[0]; ++at[0]) {
      for (at[1] = low[1]; at[1] <= high[1]; ++at[1]) {
        for (at[2] = low[2]; at[2] <= high[2]; ++at[2]) {
          if (tie_index_.find(CellIndex::hash_of(at.data()), is_here) != RUBBLE_NONE) return point;
        }
      }
    }
    ties_.push_back({exact, cell, point == RUBBLE_NONE ? point_at(cell, CellIndex::hash_of(cell.data())) : point});
    tie_index_.add(ties_.size(), [&](uint32_t tie) { return ties_[tie].cell.data(); });
    return ties_.back().point;
  }

  std::vector<pk_point>& points_;
  const pk_grid& grid_;
  double slack_;  ///< In steps: how far apart copies of a point may be.
  std::vector<Rounded> rounded_;
  std::vector<Tie> ties_;
  CellIndex point_index_, tie_index_;
};

}  // namespace

void snap_points(Packing& packing) {
  const BundleTables& tables = packing.tables;
  packing.points.clear();
  Snapper snapper(packing);
  packing.point_of_vertex.resize(tables.positions.size());
  const auto snap_mesh = [&](const auto& owner) {
    const rubble_span vertices = tables.meshes[owner.mesh].vertices;
    snapper.snap(rows_in(tables.positions, vertices), owner.body, packing.point_of_vertex.data() + vertices.first);
  };
  std::ranges::for_each(tables.parts, snap_mesh);
  packing.intact_points = packing.points.size();
  std::ranges::for_each(tables.chunks, snap_mesh);

  packing.point_of_hull_point.resize(tables.hull_points.size());
  const auto snap_hull = [&](const rubble_collider& hull, uint32_t chunk) {
    snapper.snap(rows_in(tables.hull_points, hull.points), tables.chunks[chunk].body,
                 packing.point_of_hull_point.data() + hull.points.first);
  };
  for (uint32_t chunk = 0; chunk < tables.chunks.size(); ++chunk) {
    for (const rubble_collider& hull : rows_in(tables.colliders, tables.standing_colliders[chunk]))
      snap_hull(hull, chunk);
  }
  for (const rubble_chip& chip : tables.chips) snap_hull(tables.colliders[chip.collider], chip.chunk);
}

}  // namespace rubble
