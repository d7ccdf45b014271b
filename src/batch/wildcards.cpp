#include "batch/wildcards.h"

#include <algorithm>

#include "platform/paths.h"
#include "settings/glob.h"

namespace rubble {
namespace {

namespace fs = std::filesystem;

bool has_wildcard(const std::string& text) { return text.find_first_of("*?") != std::string::npos; }

/// Adds the paths that fit `pattern`, which has `/` between its names.
void add_matches(const std::string& pattern, std::vector<fs::path>& matches) {
  // The question mark of the prefix for long paths is none.
  const size_t wildcard = pattern.find_first_of("*?", pattern.starts_with("//?/") ? 4 : 0);
  if (wildcard == std::string::npos) {
    if (path_exists(pattern)) matches.emplace_back(pattern);
    return;
  }
  const size_t start = pattern.find_last_of("/:", wildcard) + 1;
  const size_t end = std::min(pattern.find('/', wildcard), pattern.size());
  const std::string folder = pattern.substr(0, start);
  // A bracket is an ordinary letter here.
  std::string wanted;
  for (const char letter : path_key(pattern.substr(start, end - start)))
    wanted += letter == '[' ? "[[]" : std::string(1, letter);

  std::error_code ignored;
  for (const FolderEntry& entry : list_folder(folder, ignored)) {
    const std::string name = path_text(entry.name);
    if (has_wildcard(name) || (name.starts_with('.') && !wanted.starts_with('.'))) continue;
    if (glob_matches(wanted, path_key(entry.name)))
      add_matches(std::string(folder).append(name).append(pattern, end), matches);
  }
}

}  // namespace

std::vector<fs::path> expand_wildcards(const std::vector<std::string>& words) {
  std::vector<fs::path> paths;
  for (const std::string& word : words) {
    std::vector<fs::path> matches;
    if (!kShellExpandsWildcards && has_wildcard(word)) add_matches(path_text(word), matches);
    if (matches.empty()) matches.emplace_back(word);
    std::ranges::sort(matches);
    paths.insert(paths.end(), matches.begin(), matches.end());
  }
  return paths;
}

}  // namespace rubble
