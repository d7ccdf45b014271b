#pragma once

#include "bundle/pack/packing.h"

namespace rubble {

/// Writes the corners and ears of a face of this chunk, and gives its area as the decoder finds it. `stock` is null
/// unless it is skin.
std::array<int64_t, 3> pack_outline(Packing& packing, pk_face_odds& odds, uint32_t chunk,
                                    std::span<const pk_corner> corners, bool has_gate, const pk_stock* stock);

}  // namespace rubble
