#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

namespace rubble {

struct OutputFile {
  std::filesystem::path path;
  std::vector<uint8_t> bytes;
};

// All of these throw Error, and none writes to disk.

/// Whether it is a device, a pipe or a name for one of this process's streams. These are written in place.
bool is_stream(const std::filesystem::path& file);

/// Writes each file beside its target, and only once all are whole renames them into place, the first one last.
/// Makes folders as needed and follows links. Throws Error.
void write_files(std::span<const OutputFile> files);

/// The same for one text. `-` is standard output.
void write_text(const std::filesystem::path& file, std::string_view text);

/// Dates the file now, if it can.
void touch(const std::filesystem::path& file);

/// Throws Error if `output` is the same file as `input`.
void refuse_to_replace(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace rubble
