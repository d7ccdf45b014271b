#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "import/reading/classic_material.h"

namespace rubble::import {

/// A material's lines by their keyword in lower case, and the folder that its paths start from.
struct MtlEntry {
  std::filesystem::path folder;
  std::map<std::string, std::string> lines;
  std::string heading;  ///< The library's first comment, in lower case, where its writer signs.

  std::string_view line(std::initializer_list<const char*> keywords) const {
    for (const char* keyword : keywords) {
      if (const auto found = lines.find(keyword); found != lines.end()) return found->second;
    }
    return {};
  }
};

ClassicMaterial from_mtl(const std::string& name, const MtlEntry& entry, Reading& reading);

}  // namespace rubble::import
