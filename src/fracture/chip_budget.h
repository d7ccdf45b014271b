#pragma once

#include <span>

#include "fracture/breakage.h"

namespace rubble {

/// Sets the `chips` of each job, so that they are about the same size wherever a player comes near.
void allocate_chips(const Recipe& recipe, std::span<BodyJob> jobs);

}  // namespace rubble
