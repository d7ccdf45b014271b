// The encoder's state, and its steps. Each writes what its namesake in runtime/unpack reads, and keeps the same lists
// with the same code. It knows a point by its place in `points`, and the decoder by its entry in `numbers`.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <span>

#include "bundle/pack/stream_writer.h"
#include "bundle/writer.h"
#include "geometry/vec.h"
#include "runtime/unpack/shading.h"

namespace rubble {

/// Thrown when the tables must stay plain.
struct Unpackable {};

inline void require_packable(bool holds) {
  if (!holds) throw Unpackable();
}

/// From a half, up.
inline int32_t nearest_whole(double value) {
  require_packable(std::abs(value) < 0x1p30);
  return static_cast<int32_t>(static_cast<int64_t>(value + (0x1p31 + 0.5)) - (int64_t{1} << 31));
}

inline Vec3 vec_at(const float* v) { return {v[0], v[1], v[2]}; }

template <class Row>
std::span<const Row> rows_in(const std::vector<Row>& table, rubble_span span) {
  return std::span(table).subspan(span.first, span.count);
}

/// Which of a chunk's chips has this vertex of its mesh. It is most likely `guess`.
inline uint32_t chip_with_vertex(std::span<const rubble_chip> chips, uint32_t vertex, uint32_t guess) {
  if (vertex - chips[guess].vertices.first < chips[guess].vertices.count) return guess;
  const auto after =
      std::ranges::upper_bound(chips, vertex, {}, [](const rubble_chip& chip) { return chip.vertices.first; });
  require_packable(after != chips.begin());
  return static_cast<uint32_t>(after - chips.begin()) - 1;
}

/// Of a hull, measured from its body's centre.
struct HullShape {
  Vec3 centre{};        ///< Of its volume.
  double inradius = 0;  ///< From there to its nearest face.
  double extent = 0;    ///< The longest side of its bounds.
  double reach = 0;     ///< The largest coordinate of a point.
};

struct Packing {
  const BundleTables& tables;
  std::span<const uint32_t> chunk_bonds;
  pk_shades shades{};  ///< The plain tables.
  pk_header header{};
  pk_grid grid{};
  double extent = 0;  ///< The longest side of the model's bounds.
  pk_counts used{};
  std::array<StreamWriter, PK_STREAMS> streams;

  std::vector<HullShape> hull_shapes;  ///< For each plain collider.
  std::vector<pk_point> points;        ///< Those of the intact meshes come first.
  uint32_t intact_points = 0;
  std::vector<uint32_t> point_of_vertex;
  std::vector<uint32_t> point_of_hull_point;  ///< For those of standing hulls and of chips.
  std::vector<uint32_t> numbers;              ///< RUBBLE_NONE for a point that the decoder does not have yet.
  std::vector<uint32_t> known;                ///< The other way round.

  pk_piece piece{};
  std::unique_ptr<pk_edge[]> piece_edges;
  std::unique_ptr<pk_vertex[]> piece_vertices;
  std::unique_ptr<uint32_t[]> piece_points;
  pk_last_tangent last_tangent = pk_first_tangent();

  std::vector<pk_source> sources;            ///< With the decoder's vertices.
  std::vector<uint32_t> intact_vertices;     ///< For each of those, the plain one.
  std::vector<rubble_span> part_vertices;    ///< Of those, for each part.
  std::vector<uint32_t> source_of_triangle;  ///< RUBBLE_NONE for one that is no skin of a chunk.
  std::vector<pk_bond_plane> bond_planes;
  std::vector<uint32_t> hull_points;      ///< That the standing hulls share.
  std::vector<rubble_span> chunk_points;  ///< Of those.
  std::vector<uint32_t> mailboxes;        ///< For each piece, the latest offer to it.
  std::vector<uint8_t> is_shared;         ///< For each plain collider: it is a standing hull on the grid.

  const int32_t* at(uint32_t point) const { return points[point].at; }
  bool is_known(uint32_t point) const { return numbers[point] != RUBBLE_NONE; }
  void make_known(uint32_t point) {
    numbers[point] = used.points++;
    known.push_back(point);
  }
  const rubble_mesh& mesh_of(uint32_t chunk) const { return tables.meshes[tables.chunks[chunk].mesh]; }
  rubble_span chips_of(uint32_t chunk) const {
    return tables.chips.empty() ? rubble_span{} : tables.chunk_chips[chunk];
  }
  std::array<int32_t, 3> middle_of(uint32_t chunk) const {
    std::array<int32_t, 3> middle{};
    require_packable(pk_point_near(&grid, tables.chunks[chunk].body.centre, middle.data()) != 0);
    return middle;
  }
};

/// precision.cpp: sets `hull_shapes`, `extent` and the grid, and snaps the points to that.
void choose_grid(Packing& packing);

/// snapping.cpp: sets `points`, and which of them each vertex and hull point is.
void snap_points(Packing& packing);

/// sources.cpp: sets `source_of_triangle`, once the intact meshes are written. It reads only the places of `points`.
void find_sources(Packing& packing);

// rows.cpp
void pack_chunks(Packing& packing);
void pack_bonds(Packing& packing);

// meshes.cpp
void pack_layout(Packing& packing, StreamWriter& out, pk_layout_odds& odds, const rubble_mesh& like,
                 const rubble_mesh& mesh);
/// `kin` and `vertex` are rows of the plain tables.
void pack_channels(const pk_shades& shades, StreamWriter& out, pk_vertex_odds& odds, const rubble_mesh& mesh,
                   const pk_kin& kin, uint32_t vertex);
void pack_tangent(Packing& packing, StreamWriter& out, pk_vertex_odds& odds, const rubble_mesh& mesh, uint32_t vertex);
/// One more than the rank among the piece's vertices at `point` of the one that stands for a plain vertex, or 0.
uint32_t rank_of_vertex(const pk_piece& piece, uint32_t point, const uint32_t* plain_vertices, uint32_t plain);

/// The rank at which pk_follow leads from one point to another, or RUBBLE_NONE.
inline uint32_t rank_to_follow(const pk_piece& piece, uint32_t from, uint32_t to) {
  uint32_t edge = piece.points[from].into;
  for (uint32_t rank = 0; rank < PK_MOST_STEPS && edge != RUBBLE_NONE; ++rank, edge = piece.edges[edge].earlier) {
    if (piece.edges[edge].from == to) return rank;
  }
  return RUBBLE_NONE;
}

/// Room for one vertex that the decoder works out, to be held against the plain one.
class TrialVertex {
 public:
  TrialVertex();
  TrialVertex(const TrialVertex&) = delete;
  TrialVertex& operator=(const TrialVertex&) = delete;

  const pk_shades* shades() const { return &shades_; }
  bool has_normal_of(const pk_shades& plain, size_t vertex) const;
  bool has_tangent_of(const pk_shades& plain, size_t vertex) const;
  bool has_channels_of(const pk_shades& plain, const rubble_mesh& mesh, size_t vertex, uint32_t set, float slack) const;

 private:
  float normal_[3]{}, tangent_[4]{}, uvs_[RUBBLE_MAX_SETS][2]{}, colours_[RUBBLE_MAX_SETS][4]{};
  pk_shades shades_{};
};

// intact.cpp
void pack_intact(Packing& packing);

// colliders.cpp
/// `part_colliders` are plain rows, in the order that they will have.
void pack_standing(Packing& packing, std::span<const uint32_t> part_colliders);
void pack_debris(Packing& packing);
/// Its kind, and then a box or a free hull. With `stays_inside` it reaches nowhere that the plain one does not.
void pack_free_collider(Packing& packing, StreamWriter& out, pk_collider_odds& odds, uint32_t collider,
                        bool stays_inside);

// regions.cpp
void pack_regions(Packing& packing);

// faces.cpp
class LenderFinder;
class PolygonMaker;
void pack_faces(Packing& packing, PolygonMaker& polygons, LenderFinder& lenders, rubble_span chunks);

// chips.cpp
void pack_chip(Packing& packing, pk_chip_odds& odds, uint32_t chip, const pk_covers& covers);

}  // namespace rubble
