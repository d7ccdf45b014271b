#pragma once

#include <cstdint>

namespace rubble {

/// What it took to make one node solid.
struct Repairs {
  uint32_t shells = 0;
  uint32_t welded_vertices = 0;  ///< Near misses only, not corners at the very same place.
  uint32_t degenerate_faces = 0;
  uint32_t duplicate_faces = 0;
  uint32_t t_junctions = 0;
  uint32_t flipped_faces = 0;
  uint32_t patched_holes = 0;
  uint32_t thickened_sheets = 0;
  uint32_t cavities = 0;
};

}  // namespace rubble
