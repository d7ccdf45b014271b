#pragma once

#include <cstdint>
#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "import/folder_index.h"

namespace rubble {

/// Answers each question about a file once, since a whole kit shares one texture and one folder. It sees no later
/// change, so it serves one pass over the models. Safe to use from several threads.
class FileSurvey {
 public:
  /// As file_hash().
  std::optional<uint64_t> hash(const std::filesystem::path& file);

  /// What the import would find in place of a missing file: the same path in other letter case.
  std::optional<std::filesystem::path> in_any_case(const std::filesystem::path& file);

  FolderIndex& folders() { return folders_; }

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, std::optional<uint64_t>> hashes_;
  FolderIndex folders_;
};

}  // namespace rubble
