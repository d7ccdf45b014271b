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

}  // namespace rubble
