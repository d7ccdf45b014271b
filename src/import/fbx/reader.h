#pragma once

#include <string>

#include "import/reading/reading.h"

namespace rubble::import {

/// Reads FBX 6 and 7, as text or binary.
void read_fbx(std::string bytes, Reading& reading);

}  // namespace rubble::import
