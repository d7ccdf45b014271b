#include "export/chips.h"

namespace rubble {

uint32_t chip_of_vertex(const rubble_bundle& bundle, uint32_t chunk, uint32_t vertex) {
  const rubble_span chips = chips_of(bundle, chunk);
  if (chips.count == 0) return RUBBLE_NONE;
  uint32_t low = chips.first, high = chips.first + chips.count;
  while (high - low > 1) {
    const uint32_t middle = low + (high - low) / 2;
    (row<rubble_chip>(bundle.chips, middle).vertices.first <= vertex ? low : high) = middle;
  }
  return low;
}

FaceCover cover_of(const rubble_bundle& bundle, uint32_t chunk, uint32_t triangle) {
  if (const uint32_t across = chip_across(bundle, triangle); across != RUBBLE_NONE) {
    if (row<rubble_chip>(bundle.chips, across).chunk != chunk) return FaceCover::chunks;
    return across == chip_of_triangle(bundle, chunk, triangle) ? FaceCover::buried : FaceCover::chips;
  }
  const uint32_t neighbour = row<uint32_t>(bundle.triangle_neighbours, triangle);
  return neighbour == RUBBLE_NONE ? FaceCover::none : neighbour == chunk ? FaceCover::buried : FaceCover::chunks;
}

}  // namespace rubble
