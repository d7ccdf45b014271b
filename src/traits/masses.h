#pragma once

#include <span>

#include "traits/traits.h"

namespace rubble {

/// Kilograms for each chunk of a part that has no `_M` tag.
inline constexpr double kUntaggedMass = 100;

/// Takes each chunk from density 1 to the mass that its mode gives it. Warns of masses that no engine will like.
void weigh_chunks(std::span<ChunkTraits> chunks, const Plan& plan, const Fracture& fracture, const Settings& settings,
                  Diagnostics& diagnostics);

/// Of the chunks as one rigid whole.
MassProperties combined_mass(std::span<const ChunkTraits> chunks);

}  // namespace rubble
