#include "batch/survey.h"

#include "platform/reading.h"
#include "text/text.h"

namespace rubble {

std::optional<uint64_t> FileSurvey::hash(const std::filesystem::path& file) {
  std::unique_lock lock(mutex_);
  if (const auto known = hashes_.find(file.native()); known != hashes_.end()) return known->second;
  lock.unlock();
  const std::optional<uint64_t> hash = file_hash(file);
  lock.lock();
  return hashes_[file.native()] = hash;
}

std::optional<std::filesystem::path> FileSurvey::in_any_case(const std::filesystem::path& file) {
  if (std::error_code ignored; !file.has_relative_path() || std::filesystem::exists(file, ignored)) return file;
  const std::optional<std::filesystem::path> folder = in_any_case(file.parent_path());
  const std::optional<std::string> name = folder ? entry_like(*folder, file.filename().string()) : std::nullopt;
  return folder && name ? std::optional(*folder / *name) : std::nullopt;
}

std::optional<std::string> FileSurvey::entry_like(const std::filesystem::path& folder, const std::string& name) {
  const std::lock_guard lock(mutex_);
  const auto [listing, is_new] = listings_.try_emplace(folder.native());
  if (is_new) {
    std::error_code error;
    for (std::filesystem::directory_iterator entry(folder / ".", error), end; !error && entry != end;
         entry.increment(error)) {
      const std::string found = entry->path().filename().string();
      std::string& first = listing->second[lower_case(found)];
      if (first.empty() || found < first) first = found;
    }
  }
  const auto found = listing->second.find(lower_case(name));
  return found == listing->second.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace rubble
