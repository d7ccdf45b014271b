#pragma once

#include <map>
#include <string>
#include <string_view>

#include "import/reading/source_files.h"

namespace rubble::import {

/// What Assimp does not read from an AMF file.
struct AmfFile {
  double metres = 0;                         ///< In one of its units.
  std::map<std::string, std::string> names;  ///< Each object's, by its id, which Assimp gives its node as a name.
};

AmfFile read_amf_file(std::string_view bytes, SourceFiles& files);

}  // namespace rubble::import
