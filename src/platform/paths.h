#pragma once

// On Windows, std::filesystem as MinGW has it stops at 260 characters, follows no link and takes \\server for a folder.
// So whatever asks the file system, or makes a path absolute, goes through here.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <vector>

namespace rubble {

#ifdef _WIN32
inline constexpr bool kShellExpandsWildcards = false;
#else
inline constexpr bool kShellExpandsWildcards = true;
#endif

/// As many as Linux follows.
inline constexpr int kMostLinksInAPath = 40;

/// With `/` between the names on every system, and on Windows in UTF-8.
std::string path_text(const std::filesystem::path& path);

/// For a library that calls fopen().
std::string path_for_c(const std::filesystem::path& path);

/// For a name out of a file, which need not be UTF-8.
std::filesystem::path path_from_text(std::string_view text);

/// Equal for two paths that differ only in a way that the system ignores, as Windows does case.
std::string path_key(const std::filesystem::path& path);

/// Absolute, with no `.`, `..` or final `/`. Links are not followed.
std::filesystem::path full_path(const std::filesystem::path& path);

/// Absolute, and otherwise changed only as the system would before it looks at any disk.
std::filesystem::path absolute_path(const std::filesystem::path& path);

/// As full_path() once every link is followed, as far as the path is there.
std::filesystem::path real_path(const std::filesystem::path& path);

/// The way from one full path to another. `.` if they are the same, and none if they are on different drives.
std::optional<std::filesystem::path> way_to(const std::filesystem::path& target, const std::filesystem::path& folder);

/// Follows no link in the last name.
bool is_link(const std::filesystem::path& path);

/// The absolute path that an entry of a real folder stands for, if it is a link or another alias. Opens nothing there.
std::optional<std::filesystem::path> link_target(const std::filesystem::path& entry);

// These follow links.
bool path_exists(const std::filesystem::path& path);
bool is_folder(const std::filesystem::path& path);
/// None unless it is a regular file.
std::optional<uint64_t> size_of_file(const std::filesystem::path& file);

/// False where the system would find `folder / relative` under a name that is spelt otherwise on disk.
bool is_spelt_as_on_disk(const std::filesystem::path& folder, const std::filesystem::path& relative);

struct FolderEntry {
  std::filesystem::path name;
  bool is_folder = false;
};

/// In no set order. After an error, those that came before it.
std::vector<FolderEntry> list_folder(const std::filesystem::path& folder, std::error_code& error);

}  // namespace rubble
