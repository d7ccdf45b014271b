#pragma once

// What reading.cpp and writing.cpp need from each system. After a call fails, last_error() tells why.

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <system_error>

namespace rubble {

std::error_code last_error();

class OpenFile {
 public:
  enum class Mode {
    read,
    read_if_writable,
    append,
    create,          ///< Fails if there is such a file.
    create_unnamed,  ///< In the folder at this path. Not every system can.
  };

  OpenFile(const std::filesystem::path& path, Mode mode);
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() { close(); }

  explicit operator bool() const { return handle_ != -1; }

  /// 0 for a pipe or a device.
  uint64_t size() const;
  /// How many bytes it read, which is 0 at the end.
  std::optional<size_t> read(std::span<uint8_t> block) const;
  /// Claims the space for so many bytes at once, if it can.
  void reserve(uint64_t bytes) const;
  bool write(std::span<const uint8_t> bytes) const;
  /// Waits for the disk, if the file system has a way to.
  bool flush() const;
  /// For one that was made unnamed. Fails if there is such a file.
  bool give_name(const std::filesystem::path& name) const;
  /// A network file system may tell of a full disk only here.
  bool close();

 private:
  intptr_t handle_ = -1;
};

bool write_to_stdout(std::span<const uint8_t> bytes);

/// Where a write to `file` would land, which need not be there yet.
std::filesystem::path end_of_links(std::filesystem::path file, std::error_code& error);
std::error_code make_folders(const std::filesystem::path& folder);
/// In one step, so that a reader finds either file whole.
bool replace_file(const std::filesystem::path& target, const std::filesystem::path& replacement);
void remove_file(const std::filesystem::path& file);
uint64_t process_number();

}  // namespace rubble
