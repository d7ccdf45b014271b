#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace rubble {

/// Paths count from the folder that was walked, and come in no set order.
struct FolderContents {
  std::vector<std::filesystem::path> files;
  std::vector<std::pair<std::filesystem::path, std::string>> unreadable;  ///< Folders, each with the cause.
};

/// Follows links, but not round a loop. Leaves out names that start with a dot, and the folder `left_out` below.
FolderContents walk_folder(const std::filesystem::path& folder, const std::filesystem::path& left_out = {});

}  // namespace rubble
