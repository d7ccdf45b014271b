#pragma once

#include <rubble/bundle.h>

#include <string>
#include <vector>

namespace rubble {

/// One line for each thing that is wrong with a chunk's chips. `subject` names the chunk. The numbers must be finite.
std::vector<std::string> find_chip_faults(const rubble_bundle& bundle, uint32_t chunk, const std::string& subject);

}  // namespace rubble
