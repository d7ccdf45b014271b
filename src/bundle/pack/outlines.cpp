#include "bundle/pack/outlines.h"

namespace rubble {
namespace {

/// Steps back along the rim that are cheaper than naming the point.
constexpr uint32_t kMostBackSteps = 8;
/// In steps of the grid: how far beside an edge a point may be, and still be told by its place along it.
constexpr int64_t kMostEdgeMiss = 4;

class OutlinePacker {
 public:
  OutlinePacker(Packing& packing, pk_face_odds& odds, uint32_t chunk, const pk_stock* stock)
      : packing_(packing),
        piece_(packing.piece),
        out_(packing.streams[PK_FACES]),
        odds_(odds),
        chunk_(chunk),
        stock_(stock) {}

  std::array<int64_t, 3> pack(std::span<const pk_corner> corners, bool has_gate) {
    const uint32_t last = corners.back().point;
    if (!has_gate) pack_corner(last);
    before_ = last_ = last;
    if (!has_gate) pack_corner(corners[0].point);
    before_ = corners[0].point;
    for (const pk_corner& corner : corners.subspan(1, corners.size() - 2)) {
      pack_corner(corner.point);
      pk_add_area(packing_.at(last), packing_.at(before_), packing_.at(corner.point), area_.data());
      before_ = corner.point;
    }
    tell(PK_CLOSE);
    pack_ears(corners);
    return area_;
  }

 private:
  int kind() const { return stock_ != nullptr ? PK_SKIN : PK_INNER; }

  void tell(uint32_t move) {
    out_.rank(*pk_move_odds(&odds_, &piece_, kind(), before_, last_, move_), move, PK_MOVES - 1);
    move_ = move;
  }

  /// By the cheapest move that reaches it.
  void pack_corner(uint32_t point) {
    if (!packing_.is_known(point)) {
      if (!pack_on_edge(point)) pack_in_plane(point);
      packing_.make_known(point);
    } else if (!pack_on_rim(point) && !pack_of_source(point)) {
      pack_by_number(point);
    }
    pk_use(&piece_, point);
  }

  bool pack_on_rim(uint32_t point) {
    if (before_ == RUBBLE_NONE || pk_is_used(&piece_, point) == 0) return false;
    if (const uint32_t rank = rank_to_follow(piece_, before_, point); rank != RUBBLE_NONE) {
      tell(PK_FOLLOW);
      out_.rank(odds_.follow, rank, PK_MOST_STEPS);
      return true;
    }
    for (uint32_t steps = 0, back = last_; steps < kMostBackSteps && back != RUBBLE_NONE; ++steps) {
      back = pk_back(&piece_, back);
      if (back != point) continue;
      tell(PK_BACK);
      out_.rank(odds_.back, steps, PK_MOST_STEPS);
      return true;
    }
    return false;
  }

  bool pack_of_source(uint32_t point) {
    for (uint32_t k = 0; k < 3 && stock_ != nullptr; ++k) {
      if (stock_->source->points[k] != point) continue;
      tell(PK_OF_SOURCE);
      out_.below(k, 3);
      return true;
    }
    return false;
  }

  void pack_by_number(uint32_t point) {
    const auto is_among = [&](uint32_t move, const uint32_t* points, uint32_t count) {
      const auto place = static_cast<uint32_t>(std::find(points, points + count, point) - points);
      if (place == count) return false;
      tell(move);
      out_.below(place, count);
      return true;
    };
    // The list of a large piece would take long to search, and save few bits.
    constexpr uint32_t kMostSearched = 4096;
    if (pk_is_used(&piece_, point) != 0) {
      if (piece_.used_count <= kMostSearched && is_among(PK_USED, piece_.used, piece_.used_count)) return;
    } else {
      const std::span<const uint32_t> of_hulls = rows_in(packing_.hull_points, packing_.chunk_points[chunk_]);
      uint32_t unused[PK_MOST_CANDIDATES];
      if (is_among(PK_OF_HULL, unused, pk_list_unused(&piece_, of_hulls.data(), of_hulls.size(), unused))) return;
    }
    tell(PK_KNOWN);
    out_.below(packing_.numbers[point], packing_.used.points);
  }

  bool pack_on_edge(uint32_t point) {
    const int32_t* at = packing_.at(point);
    const uint32_t edges = stock_ != nullptr ? pk_inner_spot(stock_, at).edges : 0;
    for (uint32_t edge = 0; edge < 3; ++edge) {
      if ((edges >> edge & 1) == 0) continue;
      const int32_t *from = stock_->corners[edge], *to = stock_->corners[(edge + 1) % 3];
      uint32_t major = 0;
      const uint32_t length = pk_edge_length(from, to, &major);
      const auto steps =
          static_cast<uint32_t>(to[major] < from[major] ? from[major] - at[major] : at[major] - from[major]);
      if (steps > length) continue;
      std::array<int64_t, 3> misses{};
      for (int axis = 0; axis < 3; ++axis) misses[axis] = at[axis] - pk_along_edge(from[axis], to[axis], steps, length);
      if (pk_abs(misses[0]) + pk_abs(misses[1]) + pk_abs(misses[2]) > kMostEdgeMiss) continue;
      tell(PK_ON_EDGE);
      out_.rank(odds_.edge, edge, 2);
      out_.below(steps, length + 1);
      for (uint32_t axis = 0; axis < 3; ++axis) {
        if (axis != major) out_.signed_number(odds_.beside_edge[from[axis] == to[axis] ? 1 : 0], misses[axis]);
      }
      return true;
    }
    return false;
  }

  void pack_in_plane(uint32_t point) {
    tell(PK_FRESH);
    const std::array<int32_t, 3> middle = packing_.middle_of(chunk_);
    out_.point(odds_.offset[kind()], packing_.at(point), before_ == RUBBLE_NONE ? middle.data() : packing_.at(before_),
               stock_ != nullptr ? stock_->normal : area_.data(), 0);
  }

  void pack_ears(std::span<const pk_corner> corners) {
    uint32_t depth = 2;
    for (size_t i = 2; i + 1 < corners.size(); ++i, ++depth) {
      for (uint32_t ears = 0;
           depth > 1 && out_.bit(odds_.ear[kind()][pk_ear_class(ears, depth)], ears < corners[i].ears); ++ears)
        --depth;
    }
  }

  Packing& packing_;
  pk_piece& piece_;
  StreamWriter& out_;
  pk_face_odds& odds_;
  uint32_t chunk_;
  const pk_stock* stock_;
  uint32_t before_ = RUBBLE_NONE, last_ = RUBBLE_NONE, move_ = PK_CLOSE;
  std::array<int64_t, 3> area_{};
};

}  // namespace

[[gnu::flatten]] std::array<int64_t, 3> pack_outline(Packing& packing, pk_face_odds& odds, uint32_t chunk,
                                                     std::span<const pk_corner> corners, bool has_gate,
                                                     const pk_stock* stock) {
  return OutlinePacker(packing, odds, chunk, stock).pack(corners, has_gate);
}

}  // namespace rubble
