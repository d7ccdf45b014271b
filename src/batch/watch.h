#pragma once

#include "batch/request.h"
#include "settings/configuration.h"

namespace rubble {

/// Bakes, and then bakes each model again whenever a file that it read or looked for changes, until a signal ends it.
[[noreturn]] void watch(Request request, Configuration& configuration);

}  // namespace rubble
