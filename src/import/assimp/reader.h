#pragma once

#include <string>

#include "import/reading/reading.h"

namespace rubble::import {

/// Reads COLLADA and the other formats that Rubble has no reader for. `extension` is in lower case, with its dot.
void read_with_assimp(std::string bytes, const std::string& extension, Reading& reading);

std::string assimp_version();

}  // namespace rubble::import
