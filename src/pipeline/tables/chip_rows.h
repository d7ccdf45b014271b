#pragma once

#include "bundle/writer.h"
#include "fracture/fracture.h"
#include "physics/physics.h"

namespace rubble {

/// Fills the tables of chips and their links, once the chunks have their rows, and while they still have their meshes.
/// Runs on the current task arena.
void add_chips(BundleTables& tables, const Fracture& fracture, std::span<const Bond> bonds);

}  // namespace rubble
