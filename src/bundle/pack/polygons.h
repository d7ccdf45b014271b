#pragma once

#include "bundle/pack/packing.h"

namespace rubble {

/// Triangles that are alike, joined along a tree of their edges. So n of them have n + 2 corners, and a face with a
/// hole or an inner point passes some points twice.
struct PackedPolygon {
  std::vector<pk_corner> corners;  ///< Empty if it is the whole of its source.
  std::vector<uint32_t> vertices;  ///< For each corner, a row of the plain tables.
  uint32_t range = 0;              ///< Of its mesh.
  uint32_t source = RUBBLE_NONE;
  pk_cover cover{};
  bool is_flat = false;  ///< It is no skin, and all its vertices have one normal.
};

/// Hands out the triangles of a piece as polygons, each once.
class PolygonMaker {
 public:
  explicit PolygonMaker(const Packing& packing);

  /// Sorts a chunk's triangles by chip.
  void start_chunk(uint32_t chunk);
  /// Of that chunk: 0 if it has no chips. Gives its count of triangles.
  uint32_t start_piece(uint32_t piece);

  /// Each gives false if there is no such polygon left. Beyond a gate, it runs from `gate.from` round to `gate.to`.
  bool take_beyond(const pk_edge& gate, int kind, PackedPolygon& polygon);
  bool take_any(int kind, PackedPolygon& polygon);
  /// The one that has the outline and the points of `corners` turned over, and this cover. It is given those corners.
  bool take_mirror(std::span<const pk_corner> corners, pk_cover cover, PackedPolygon& polygon);

 private:
  struct PieceTriangle {
    uint32_t points[3], vertices[3];
    uint32_t next[3];  ///< The next halfedge in the bucket of each. A halfedge is four times its triangle, plus 0 to 2.
    uint32_t range, source;
    pk_cover cover;
    bool is_flat, is_taken;
  };
  struct Placed {
    uint32_t piece, triangle, range;
  };

  uint32_t& first_in_bucket(uint32_t from, uint32_t to);
  template <class Accept>
  uint32_t find_halfedge(uint32_t from, uint32_t to, const Accept& accept);
  void grow_from(uint32_t halfedge, PackedPolygon& polygon);
  void grow_past(uint32_t number, uint32_t k, PackedPolygon& polygon);
  bool has_same_normal(uint32_t vertex, uint32_t other) const;
  bool adopt_corners(std::span<const pk_corner> corners, PackedPolygon& polygon);

  const Packing& packing_;
  const rubble_mesh* mesh_ = nullptr;
  std::vector<Placed> placed_;
  size_t next_placed_ = 0;
  std::vector<PieceTriangle> triangles_;
  std::vector<uint32_t> buckets_;
  std::vector<uint32_t> vertex_at_;  ///< For each point. RUBBLE_NONE outside the polygon.
  std::vector<uint32_t> taken_;      ///< The triangles of the latest polygon.
  std::array<uint32_t, 2> next_seed_{};
};

}  // namespace rubble
