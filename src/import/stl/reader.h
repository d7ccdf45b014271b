#pragma once

#include <string>

#include "import/reading/reading.h"

namespace rubble::import {

/// Binary or text. Its normals are left out: they only repeat the winding, and would keep triangles from sharing
/// vertices.
void read_stl(std::string bytes, Reading& reading);

}  // namespace rubble::import
