#pragma once

#include <filesystem>
#include <optional>

#include "platform/read_scope.h"

namespace rubble {

/// Where the paths of a bundle's linked images start, and where they may lead.
struct BundleFolder {
  bool may_read(const std::filesystem::path& image) const { return !scope || scope->allows(image, FileUse::image); }

  std::filesystem::path path;
  std::optional<ReadScope> scope;  ///< None for a bundle that this process made, whose paths have been judged.
};

}  // namespace rubble
