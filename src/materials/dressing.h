#pragma once

#include "materials/interiors.h"

namespace rubble {

/// Gives a chunk's inner faces their UVs and tangents, and a submesh for each material, which names its row.
/// `diagonal` is the model's.
void dress_chunk(Chunk& chunk, std::span<InnerFace> faces, std::span<const Interior> interiors, double diagonal);

}  // namespace rubble
