#pragma once

#include <rubble/bundle.h>

#include <cstdint>

#include "export/rows.h"

namespace rubble {

/// Rows of the bundle's chips. Empty for a chunk that has none.
inline rubble_span chips_of(const rubble_bundle& bundle, uint32_t chunk) {
  return bundle.chunk_chips.count > 0 ? row<rubble_span>(bundle.chunk_chips, chunk) : rubble_span{};
}

/// The chip that holds a vertex of a chunk's mesh, or RUBBLE_NONE if the chunk has no chips.
uint32_t chip_of_vertex(const rubble_bundle& bundle, uint32_t chunk, uint32_t vertex);

/// The same for a row of the bundle's triangles.
inline uint32_t chip_of_triangle(const rubble_bundle& bundle, uint32_t chunk, uint32_t triangle) {
  return chip_of_vertex(bundle, chunk, row<rubble_triangle>(bundle.triangles, triangle).corners[0]);
}

/// The chip whose presence hides a row of the bundle's triangles, or RUBBLE_NONE.
inline uint32_t chip_across(const rubble_bundle& bundle, uint32_t triangle) {
  return bundle.triangle_chips.count > 0 ? row<uint32_t>(bundle.triangle_chips, triangle) : RUBBLE_NONE;
}

/// The first thing that must come apart for a face to show.
enum class FaceCover : uint8_t {
  none,
  chunks,  ///< It lies against another chunk.
  chips,   ///< It lies against another chip of its chunk, or inside one.
  buried,  ///< It never shows.
};

/// Of a row of the bundle's triangles in the mesh of `chunk`.
FaceCover cover_of(const rubble_bundle& bundle, uint32_t chunk, uint32_t triangle);

}  // namespace rubble
