#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/matrix.h"
#include "geometry/mesh.h"

namespace rubble::import {

inline constexpr Float4 kWhite{1, 1, 1, 1};

/// Adds `primitive` to `mesh` as one submesh. An attribute that only one of them has is white or zero in the other.
void append_submesh(Mesh& mesh, Mesh primitive, uint32_t material);

/// Appends a strip's triangles, less those with a repeated corner, which only join one strip to the next.
void append_strip(std::span<const uint32_t> corners, std::vector<Triangle>& triangles);

/// Numbers the vertices that the triangles use from 0, in their order, and returns their old numbers.
/// Refuses a corner of `vertex_count` or more.
std::vector<uint32_t> compact_corners(std::vector<Triangle>& triangles, size_t vertex_count);

/// A number for each position, the same for those with the same bits.
std::vector<uint32_t> identical_positions(std::vector<Vec3> positions);

/// Moves a vertex, and turns its normal and tangent with it.
void transform_vertex(Mesh& mesh, size_t vertex, const Transform& transform);

/// Returns the index of the copy.
uint32_t copy_vertex(Mesh& mesh, uint32_t vertex);

/// The rest keep their order.
void drop_unused_vertices(Mesh& mesh);

/// Makes one vertex of those whose every attribute has the same bits.
void share_identical_vertices(Mesh& mesh);

}  // namespace rubble::import
