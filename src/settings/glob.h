#pragma once

#include <string_view>
#include <vector>

namespace rubble {

/// `*` is any run without a `/`, `**` any run, `?` one character, `[a-z]` one of a set and `[!a-z]` one outside it.
/// `**/` also stands for no folder at all, and any text fits itself, brackets and all. Letter case counts.
bool glob_matches(std::string_view pattern, std::string_view text);

/// The stretches between a pattern's wildcards. A text that fits the pattern holds each of them.
std::vector<std::string_view> plain_runs(std::string_view pattern);

/// Whether a pattern picks a file, as in `.gitignore`: it may fit a folder above the file, and one without a `/` fits a
/// name at any depth. The extension may be in either letter case. `path` is relative, with `/`.
bool path_matches(std::string_view pattern, std::string_view path);

}  // namespace rubble
