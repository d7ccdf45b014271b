#include "batch/survey.h"

#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble {

std::optional<uint64_t> FileSurvey::hash(const std::filesystem::path& file) {
  std::unique_lock lock(mutex_);
  if (const auto known = hashes_.find(path_text(file)); known != hashes_.end()) return known->second;
  lock.unlock();
  const std::optional<uint64_t> hash = file_hash(file);
  lock.lock();
  return hashes_[path_text(file)] = hash;
}

std::optional<std::filesystem::path> FileSurvey::in_any_case(const std::filesystem::path& file) {
  if (!file.has_relative_path() || path_exists(file)) return file;
  const std::optional<std::filesystem::path> folder = in_any_case(file.parent_path());
  const std::optional<std::string> name =
      folder ? folders_.entry_like(*folder, file.filename().string()) : std::nullopt;
  return folder && name ? std::optional(*folder / *name) : std::nullopt;
}

}  // namespace rubble
