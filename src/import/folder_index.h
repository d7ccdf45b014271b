#pragma once

#include <filesystem>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

namespace rubble {

/// Lists each folder once, and sees no later change. Safe to use from several threads.
class FolderIndex {
 public:
  /// The entry of `folder` that has this name in any letter case. Of several, the first in byte order.
  std::optional<std::string> entry_like(const std::filesystem::path& folder, const std::string& name);

 private:
  using Listing = std::unordered_map<std::string, std::string>;  ///< Names by their lower case.

  std::mutex mutex_;
  std::unordered_map<std::string, Listing> listings_;
};

}  // namespace rubble
