#pragma once

#include <rubble/bundle.h>

namespace rubble {

/// For a chunk as debris. `size` is the diagonal of its bounds, in metres.
rubble_hints debris_hints(double size, double margin);

bool casts_shadow(double size);

}  // namespace rubble
