#pragma once

#include "batch/request.h"
#include "command.h"

namespace rubble::cli {

/// What `bake` and `fracture` share, but for -o.
void add_bake_options(Command& command);

/// Throws Error.
Request read_bake_options(const Command& command);

}  // namespace rubble::cli
