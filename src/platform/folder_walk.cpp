#include "platform/folder_walk.h"

#include <algorithm>

#include "platform/paths.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

/// `avoided` holds the real paths of the folders that are open above this one.
void walk_below(const fs::path& root, const fs::path& relative, std::vector<fs::path>& avoided,
                FolderContents& contents) {
  std::error_code error;
  for (const FolderEntry& entry : list_folder(root / relative, error)) {
    if (entry.name.native().starts_with('.')) continue;
    if (!entry.is_folder) {
      contents.files.push_back(relative / entry.name);
      continue;
    }
    const fs::path real = real_path(root / relative / entry.name);
    if (std::ranges::count(avoided, real) > 0) continue;
    avoided.push_back(real);
    walk_below(root, relative / entry.name, avoided, contents);
    avoided.pop_back();
  }
  if (error) contents.unreadable.emplace_back(relative, error.message());
}

}  // namespace

FolderContents walk_folder(const fs::path& folder, const fs::path& left_out) {
  FolderContents contents;
  // A link to any folder above is a loop too, and would draw in all that lies beside this one.
  std::vector<fs::path> avoided = {real_path(folder)};
  while (avoided.back().has_relative_path()) avoided.push_back(avoided.back().parent_path());
  if (!left_out.empty()) avoided.push_back(real_path(left_out));
  walk_below(folder, {}, avoided, contents);
  return contents;
}

}  // namespace rubble
