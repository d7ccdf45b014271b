#include "import/folder_index.h"

#include "platform/paths.h"
#include "platform/text.h"

namespace rubble {

std::optional<std::string> FolderIndex::entry_like(const std::filesystem::path& folder, const std::string& name) {
  const std::lock_guard lock(mutex_);
  auto known = listings_.find(path_text(folder));
  if (known == listings_.end()) {
    Listing listing;
    std::error_code error;
    for (const FolderEntry& entry : list_folder(folder, error)) {
      const std::string found = entry.name.string();
      std::string& first = listing[lower_case(found)];
      if (first.empty() || found < first) first = found;
    }
    if (error == std::errc::not_enough_memory) throw std::bad_alloc();
    known = listings_.emplace(path_text(folder), std::move(listing)).first;
  }
  const auto found = known->second.find(lower_case(name));
  return found == known->second.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace rubble
