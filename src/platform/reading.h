#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace rubble {

/// A device and an inode. Two paths with the same identity name one file, through whatever links.
using FileIdentity = std::pair<uint64_t, uint64_t>;

/// None unless the path leads to a regular file.
std::optional<FileIdentity> identity_of(const std::filesystem::path& file);

/// Changes whenever the file is written, replaced, made or removed.
std::string change_stamp(const std::filesystem::path& file);

/// `Bytes` is std::string or std::vector<uint8_t>. The limit is there because a device might never end; no bundle
/// passes the default. Throws Error, whose message leaves out the file's name.
template <class Bytes>
Bytes read_whole_file(const std::filesystem::path& file, uint64_t most_bytes = uint64_t{1} << 32);

inline std::span<const uint8_t> bytes_of(std::string_view text) {
  return {reinterpret_cast<const uint8_t*>(text.data()), text.size()};
}

/// XXH3, 64 bits, as in FileRead.
uint64_t content_hash(std::span<const uint8_t> bytes);

/// The content_hash() of a file, in little memory. None unless it is a regular file that can be read.
std::optional<uint64_t> file_hash(const std::filesystem::path& file);

/// The way from `folder` to `target`, as the file system would follow it. `.` if they are the same, and the
/// full path if they are on different drives.
std::filesystem::path path_between(const std::filesystem::path& folder, const std::filesystem::path& target);

}  // namespace rubble
