#pragma once

#include <rubble/bundle.h>

#include <vector>

namespace rubble {

/// The kilograms that each chunk carries while the model is whole, its own included, as the runtime works them out.
std::vector<double> carried_masses(const rubble_bundle& bundle);

}  // namespace rubble
