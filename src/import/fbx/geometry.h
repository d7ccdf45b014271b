#pragma once

#include <string>
#include <vector>

#include "import/fbx/document.h"
#include "import/reading/reading.h"

namespace rubble::import {

struct FbxGeometry {
  std::vector<std::pair<int32_t, Mesh>> primitives;  ///< The faces of each material slot, in order of first use.
  std::vector<std::string> uv_names;
  std::vector<std::string> damaged;  ///< The layers that do not fit the mesh, in words.
};

/// A geometry of the type "Mesh", in its default pose.
FbxGeometry read_fbx_geometry(const FbxObject& geometry, Reading& reading);

}  // namespace rubble::import
