#include "import/folder_index.h"

#include "text/text.h"

namespace rubble {

std::optional<std::string> FolderIndex::entry_like(const std::filesystem::path& folder, const std::string& name) {
  const std::lock_guard lock(mutex_);
  auto known = listings_.find(folder.string());
  if (known == listings_.end()) {
    Listing listing;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder / ".", error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string found = entry->path().filename().string();
      std::string& first = listing[lower_case(found)];
      if (first.empty() || found < first) first = found;
    }
    if (error == std::errc::not_enough_memory) throw std::bad_alloc();
    known = listings_.emplace(folder.string(), std::move(listing)).first;
  }
  const auto found = known->second.find(lower_case(name));
  return found == known->second.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace rubble
