#pragma once

#include <span>

#include "traits/traits.h"

namespace rubble {

/// Gives each chunk its tags: those of its part's name, then its material's rules, then its part's rules.
void tag_chunks(std::span<ChunkTraits> chunks, std::span<const Bond> bonds, const Plan& plan, const Settings& settings);

}  // namespace rubble
