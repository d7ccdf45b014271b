#pragma once

#include "fracture/fracture.h"
#include "pipeline/tables/draw_order.h"

namespace rubble {

/// The triangles of `order` that lie wholly inside another solid of their chunk, or of their chip if it has chips.
/// A solid hides nothing unless all its materials are `opaque`. `model_size` is the diagonal of the whole model.
std::vector<uint32_t> buried_faces(const Chunk& chunk, const DrawOrder& order, const std::vector<bool>& opaque,
                                   double model_size);

}  // namespace rubble
