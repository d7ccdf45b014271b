#pragma once

#include <rubble/runtime.h>

#include <vector>

namespace rubble {

/// Each bond of the whole model, as the runtime works it out with its default settings. All zero if it refuses the
/// bundle.
std::vector<rubble_bond_state> bond_states(const rubble_bundle& bundle);

}  // namespace rubble
