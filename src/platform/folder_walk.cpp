#include "platform/folder_walk.h"

#include <algorithm>

namespace rubble {
namespace {

namespace fs = std::filesystem;

/// `avoided` holds the folders that are open above this one.
void walk_below(const fs::path& root, const fs::path& relative, std::vector<fs::path>& avoided,
                FolderContents& contents) {
  avoided.push_back(root / relative);
  std::error_code error, ignored;
  for (fs::directory_iterator entry(root / relative, error), end; !error && entry != end; entry.increment(error)) {
    const fs::path name = entry->path().filename();
    if (name.native().starts_with('.')) continue;
    const auto is_this = [&](const fs::path& folder) { return fs::equivalent(folder, entry->path(), ignored); };
    if (!entry->is_directory(ignored)) {
      contents.files.push_back(relative / name);
    } else if (std::ranges::none_of(avoided, is_this)) {
      walk_below(root, relative / name, avoided, contents);
    }
  }
  if (error) contents.unreadable.emplace_back(relative, error.message());
  avoided.pop_back();
}

}  // namespace

FolderContents walk_folder(const fs::path& folder, const fs::path& left_out) {
  FolderContents contents;
  std::vector<fs::path> avoided = {left_out};
  // A link to any folder above is a loop too, and would draw in all that lies beside this one.
  std::error_code ignored;
  for (fs::path above = fs::canonical(folder, ignored); above.has_relative_path();) {
    above = avoided.emplace_back(above.parent_path());
  }
  walk_below(folder, {}, avoided, contents);
  return contents;
}

}  // namespace rubble
