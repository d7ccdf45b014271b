#include "bundle/pack/polygons.h"

#include <bit>
#include <utility>

namespace rubble {
namespace {

/// Halfedges of one bucket that a search looks at. What it misses starts a face of its own.
constexpr uint32_t kMostHalfedges = 16;
/// Edges of an offer at which its mirror is looked for. One may be a cut to a hole, which the other side made
/// elsewhere.
constexpr size_t kMirrorTries = 3;

constexpr uint32_t after(uint32_t k) { return k == 2 ? 0 : k + 1; }

bool is_same_triangle(const uint32_t a[3], const uint32_t b[3]) {
  for (uint32_t k = 0; k < 3; ++k) {
    if (a[0] == b[k] && a[1] == b[after(k)] && a[2] == b[after(after(k))]) return true;
  }
  return false;
}

uint64_t edge_hash(uint32_t from, uint32_t to) {
  const uint64_t mixed = (uint64_t{from} << 32 | to) * 0x9e3779b97f4a7c15;
  return (mixed ^ mixed >> 32) * 0xbf58476d1ce4e5b9;
}

/// An edge cancels its opposite, so this depends on the outline alone, and changes its sign if that is turned over.
uint64_t outline_hash(std::span<const pk_corner> corners) {
  uint64_t sum = 0;
  uint32_t before = corners.back().point;
  for (const pk_corner& corner : corners) {
    sum += edge_hash(before, corner.point) - edge_hash(corner.point, before);
    before = corner.point;
  }
  return sum;
}

}  // namespace

PolygonMaker::PolygonMaker(const Packing& packing)
    : packing_(packing), vertex_at_(packing.points.size(), RUBBLE_NONE) {}

/// By both ends, since the hub of a fan may have thousands of edges.
uint32_t& PolygonMaker::first_in_bucket(uint32_t from, uint32_t to) {
  return buckets_[edge_hash(from, to) >> 32 & (buckets_.size() - 1)];
}

void PolygonMaker::start_chunk(uint32_t chunk) {
  const BundleTables& tables = packing_.tables;
  const std::span<const rubble_chip> chips = rows_in(tables.chips, packing_.chips_of(chunk));
  mesh_ = &packing_.mesh_of(chunk);
  placed_.clear();
  next_placed_ = 0;
  for (uint32_t range = 0, piece = 0; range < mesh_->ranges.count; ++range) {
    const rubble_range& row = tables.ranges[mesh_->ranges.first + range];
    for (uint32_t i = 0; i < row.count; ++i) {
      const uint32_t triangle = mesh_->triangles.first + row.first + i;
      if (!chips.empty()) piece = chip_with_vertex(chips, tables.triangles[triangle].corners[0], piece);
      placed_.push_back({piece, triangle, range});
    }
  }
  if (chips.size() > 1) std::ranges::stable_sort(placed_, {}, &Placed::piece);
}

bool PolygonMaker::has_same_normal(uint32_t vertex, uint32_t other) const {
  const float *a = packing_.tables.normals[vertex].v, *b = packing_.tables.normals[other].v;
  return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

uint32_t PolygonMaker::start_piece(uint32_t piece) {
  const BundleTables& tables = packing_.tables;
  triangles_.clear();
  next_seed_ = {};
  for (; next_placed_ < placed_.size() && placed_[next_placed_].piece == piece; ++next_placed_) {
    const uint32_t row = placed_[next_placed_].triangle;
    PieceTriangle& triangle = triangles_.emplace_back();
    for (uint32_t k = 0; k < 3; ++k) {
      triangle.vertices[k] = mesh_->vertices.first + tables.triangles[row].corners[k];
      triangle.points[k] = packing_.point_of_vertex[triangle.vertices[k]];
    }
    const auto& [a, b, c] = triangle.vertices;
    triangle.range = placed_[next_placed_].range;
    triangle.source = packing_.source_of_triangle[row];
    triangle.cover = {tables.triangle_neighbours[row], tables.chips.empty() ? RUBBLE_NONE : tables.triangle_chips[row]};
    triangle.is_flat = triangle.source == RUBBLE_NONE && has_same_normal(a, b) && has_same_normal(a, c);
  }
  buckets_.assign(std::bit_ceil(8 * triangles_.size()), RUBBLE_NONE);
  for (uint32_t number = 0; number < triangles_.size(); ++number) {
    PieceTriangle& triangle = triangles_[number];
    for (uint32_t k = 0; k < 3; ++k)
      triangle.next[k] = std::exchange(first_in_bucket(triangle.points[k], triangle.points[after(k)]), 4 * number + k);
  }
  return triangles_.size();
}

/// Of a triangle that is not taken.
template <class Accept>
[[gnu::always_inline]] inline uint32_t PolygonMaker::find_halfedge(uint32_t from, uint32_t to, const Accept& accept) {
  uint32_t halfedge = first_in_bucket(from, to);
  for (uint32_t tried = 0; halfedge != RUBBLE_NONE && tried < kMostHalfedges; ++tried) {
    const uint32_t k = halfedge % 4;
    const PieceTriangle& triangle = triangles_[halfedge / 4];
    const bool has_ends = triangle.points[k] == from && triangle.points[after(k)] == to;
    if (has_ends && !triangle.is_taken && accept(triangle, halfedge)) return halfedge;
    halfedge = triangle.next[k];
  }
  return RUBBLE_NONE;
}

/// Adds the corners after the start of this edge, up to its end.
void PolygonMaker::grow_past(uint32_t number, uint32_t k, PackedPolygon& polygon) {
  const PieceTriangle& own = triangles_[number];
  const auto is_alike = [&](const PieceTriangle& other, uint32_t halfedge) {
    if (other.source != own.source || other.range != own.range || pk_same_cover(other.cover, own.cover) == 0)
      return false;
    return own.source != RUBBLE_NONE || (other.is_flat && other.vertices[halfedge % 4] == own.vertices[after(k)] &&
                                         other.vertices[after(halfedge % 4)] == own.vertices[k]);
  };
  const bool can_grow = (own.is_flat || own.source != RUBBLE_NONE) && taken_.size() + 2 < PK_MOST_CORNERS;
  const uint32_t beyond = can_grow ? find_halfedge(own.points[after(k)], own.points[k], is_alike) : RUBBLE_NONE;
  if (beyond == RUBBLE_NONE) {
    polygon.corners.push_back({own.points[after(k)], 0});
    polygon.vertices.push_back(own.vertices[after(k)]);
    return;
  }
  triangles_[beyond / 4].is_taken = true;
  taken_.push_back(beyond / 4);
  grow_past(beyond / 4, after(beyond % 4), polygon);
  grow_past(beyond / 4, after(after(beyond % 4)), polygon);
  ++polygon.corners.back().ears;
}

/// The halfedge becomes the edge from the last corner to the first.
void PolygonMaker::grow_from(uint32_t halfedge, PackedPolygon& polygon) {
  PieceTriangle& own = triangles_[halfedge / 4];
  const uint32_t first = after(halfedge % 4);
  own.is_taken = true;
  polygon.range = own.range;
  polygon.source = own.source;
  polygon.cover = own.cover;
  polygon.is_flat = own.is_flat;
  polygon.corners.clear();
  polygon.vertices.clear();
  if (own.source != RUBBLE_NONE && is_same_triangle(own.points, packing_.sources[own.source].points)) return;
  taken_.assign(1, halfedge / 4);
  polygon.corners.push_back({own.points[first], 0});
  polygon.vertices.push_back(own.vertices[first]);
  grow_past(halfedge / 4, first, polygon);
  grow_past(halfedge / 4, after(first), polygon);
  ++polygon.corners.back().ears;
}

bool PolygonMaker::take_beyond(const pk_edge& gate, int kind, PackedPolygon& polygon) {
  const uint32_t halfedge = find_halfedge(gate.to, gate.from, [&](const PieceTriangle& triangle, uint32_t) {
    return (triangle.source != RUBBLE_NONE) == (kind == PK_SKIN);
  });
  if (halfedge != RUBBLE_NONE) grow_from(halfedge, polygon);
  return halfedge != RUBBLE_NONE;
}

bool PolygonMaker::take_any(int kind, PackedPolygon& polygon) {
  for (uint32_t& seed = next_seed_[kind]; seed < triangles_.size(); ++seed) {
    if (triangles_[seed].is_taken || (triangles_[seed].source != RUBBLE_NONE) != (kind == PK_SKIN)) continue;
    grow_from(4 * seed, polygon);
    return true;
  }
  return false;
}

bool PolygonMaker::adopt_corners(std::span<const pk_corner> corners, PackedPolygon& polygon) {
  if (polygon.corners.size() != corners.size() || outline_hash(corners) + outline_hash(polygon.corners) != 0)
    return false;
  for (size_t i = 0; i < corners.size(); ++i) vertex_at_[polygon.corners[i].point] = polygon.vertices[i];
  for (size_t i = 0; i < corners.size(); ++i) polygon.vertices[i] = vertex_at_[corners[i].point];
  for (const pk_corner& corner : polygon.corners) vertex_at_[corner.point] = RUBBLE_NONE;
  polygon.corners.assign(corners.begin(), corners.end());
  return std::ranges::count(polygon.vertices, RUBBLE_NONE) == 0;
}

bool PolygonMaker::take_mirror(std::span<const pk_corner> corners, pk_cover cover, PackedPolygon& polygon) {
  const auto is_mirror = [&](const PieceTriangle& triangle, uint32_t halfedge) {
    if (triangle.source != RUBBLE_NONE || pk_same_cover(triangle.cover, cover) == 0) return false;
    grow_from(halfedge, polygon);
    if (adopt_corners(corners, polygon)) return true;
    for (const uint32_t taken : taken_) triangles_[taken].is_taken = false;
    return false;
  };
  for (size_t i = 1; i <= std::min(kMirrorTries, corners.size() - 1); ++i) {
    if (find_halfedge(corners[i].point, corners[i - 1].point, is_mirror) != RUBBLE_NONE) return true;
  }
  return false;
}

}  // namespace rubble
