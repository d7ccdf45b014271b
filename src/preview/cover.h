#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <vector>

namespace rubble {

/// For each row of the bundle's triangles, the chunk that hides it while both are in place, or RUBBLE_NONE.
/// Where the bundle does not say, a flat cut face is found by the bond that lies in it.
std::vector<uint32_t> covering_chunks(const rubble_bundle& bundle);

}  // namespace rubble
