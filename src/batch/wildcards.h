#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace rubble {

/// The paths on a command line. Where the shell does not, this expands `*` and `?`, in any case and in folders' names
/// too. As in a shell, matches are sorted, hidden names need their dot, and a word that matches nothing is kept.
std::vector<std::filesystem::path> expand_wildcards(const std::vector<std::string>& words);

}  // namespace rubble
