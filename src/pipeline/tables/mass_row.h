#pragma once

#include <rubble/bundle.h>

#include <string>

#include "physics/physics.h"

namespace rubble {

/// Throws Error, naming the part, if a value does not fit single precision.
rubble_body mass_row(const MassProperties& properties, const std::string& part_path);

}  // namespace rubble
