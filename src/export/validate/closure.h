#pragma once

#include <span>

#include "geometry/mesh.h"

namespace rubble {

/// How many directed edges have no opposite. None, for a closed surface.
size_t count_open_edges(const Shape& shape);

double enclosed_volume(const Shape& shape);

/// How many of these triangles of a closed shape have open space in front of them. Where a shell crosses itself, space
/// that it winds round backwards is not open.
size_t count_exposed(const Shape& shape, std::span<const uint32_t> triangles);

}  // namespace rubble
