#pragma once

#include "batch/request.h"

namespace rubble {

/// Does all that `bake` or `fracture` asks, on the threads of the current task arena, and gives the exit status.
/// Throws Error for a fault that is no one model's. With `watch` it does not return.
int run_batch(const Request& request);

}  // namespace rubble
