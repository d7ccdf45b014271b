#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "import/gltf/accessor.h"

namespace rubble::import {

struct DracoMesh {
  std::vector<uint32_t> corners;
  std::map<uint64_t, Accessor> attributes;  ///< By Draco's unique id.
};

DracoMesh decode_draco(std::string_view bytes, Unpacking& unpacking);

std::string draco_version();

}  // namespace rubble::import
