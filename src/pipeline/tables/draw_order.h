#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rubble {

struct DrawOrder {
  std::vector<Triangle> triangles;  ///< On the new vertex numbers.
  std::vector<uint32_t> vertices;   ///< For each new number, the old one.
};

/// Orders the triangles of each submesh for the GPU's vertex cache, and then numbers the vertices by first use.
DrawOrder optimise_draw_order(const Mesh& mesh);

/// Keeps the triangles as they are, and numbers the vertices by chip, and within a chip by first use.
DrawOrder order_by_chip(const Mesh& mesh, std::span<const uint32_t> chip_of_vertex, size_t chips);

}  // namespace rubble
