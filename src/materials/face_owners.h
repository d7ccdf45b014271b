#pragma once

#include "colours/gltf_material.h"
#include "materials/inner_faces.h"
#include "plan/plan.h"

namespace rubble {

/// The inner faces of each chunk, each with the solid and the source material whose look it takes. Faces that lie on
/// top of each other would flicker if they differed, so:
/// - a chunk's caps all go by its largest solid, unless they are textured and flat, and so can be raised apart;
/// - if it has chips and they are textured, each chip's go by that chip's largest solid;
/// - a node's lining goes by the solid that has most of it, and its see-through lining likewise.
std::vector<std::vector<InnerFace>> find_owned_faces(const Plan& plan, const Fracture& fracture,
                                                     const Settings& settings, std::span<const BaseColour> colours);

}  // namespace rubble
