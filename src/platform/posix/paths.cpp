#include "platform/paths.h"

#include <sys/stat.h>

#include "platform/reading.h"

namespace rubble {

namespace fs = std::filesystem;

std::string path_text(const fs::path& path) { return path.native(); }
std::string path_for_c(const fs::path& path) { return path.native(); }
fs::path path_from_text(std::string_view text) { return text; }
std::string path_key(const fs::path& path) { return path.native(); }

fs::path full_path(const fs::path& path) { return fs::absolute(path / ".").lexically_normal().parent_path(); }

fs::path absolute_path(const fs::path& path) { return path.empty() ? fs::current_path() : fs::absolute(path); }

fs::path real_path(const fs::path& path) {
  std::error_code error;
  const fs::path found = fs::weakly_canonical(fs::absolute("." / path), error);
  return full_path(error ? path : found);
}

std::optional<fs::path> way_to(const fs::path& target, const fs::path& folder) {
  return target.lexically_relative(folder);
}

bool is_link(const fs::path& path) {
  std::error_code ignored;
  return fs::is_symlink(path, ignored);
}

std::optional<fs::path> link_target(const fs::path& entry) {
  std::error_code error;
  const fs::path target = fs::read_symlink(entry, error);
  return error ? std::nullopt : std::optional(entry.parent_path() / target);
}

bool path_exists(const fs::path& path) {
  std::error_code ignored;
  return fs::exists(path, ignored);
}

bool is_folder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::optional<uint64_t> size_of_file(const fs::path& file) {
  std::error_code error;
  const uint64_t size = fs::file_size(file, error);
  return error ? std::nullopt : std::optional(size);
}

bool is_spelt_as_on_disk(const fs::path& /*folder*/, const fs::path& /*relative*/) { return true; }

std::vector<FolderEntry> list_folder(const fs::path& folder, std::error_code& error) {
  std::vector<FolderEntry> entries;
  std::error_code ignored;
  for (fs::directory_iterator entry(folder / ".", error), end; !error && entry != end; entry.increment(error)) {
    entries.push_back({entry->path().filename(), entry->is_directory(ignored)});
  }
  return entries;
}

std::optional<FileIdentity> identity_of(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{static_cast<uint64_t>(status.st_dev), status.st_ino};
}

std::string change_stamp(const fs::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  std::error_code ignored;
  const auto written = static_cast<int64_t>(fs::last_write_time(file, ignored).time_since_epoch().count());
  return std::to_string(status.st_ino) + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_ctime) +
         " " + std::to_string(written);
}

}  // namespace rubble
