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

/// When a file must be on the disk before it gets its name. Without that wait, a power cut can leave it full of zeros.
enum class Flush {
  always,
  if_replacing,  ///< For a file whose reader can tell that it is damaged.
  never,         ///< For one that it can also do without.
};

/// Whether it is a device, a pipe or a name for one of this process's streams. These are written in place.
bool is_stream(const std::filesystem::path& file);

/// Writes each file beside its target, and only once all are whole renames them into place, the first one last.
/// A file that has these bytes already is only dated. Makes folders as needed and follows links. Throws Error.
void write_files(std::span<const OutputFile> files, Flush flush = Flush::always);

/// The same for one text. `-` is standard output.
void write_text(const std::filesystem::path& file, std::string_view text, Flush flush = Flush::always);

/// Makes a symbolic link, and its folder. True if that link is then there.
bool make_link(const std::filesystem::path& link, const std::filesystem::path& target);

/// Dates the file now, if it can.
void touch(const std::filesystem::path& file);

/// Throws Error if `output` is the same file as `input`.
void refuse_to_replace(const std::filesystem::path& output, const std::filesystem::path& input);

}  // namespace rubble
