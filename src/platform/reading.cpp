#include "platform/reading.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <new>
#include <system_error>

#include "diagnostics/diagnostics.h"
#include "platform/descriptor.h"

namespace rubble {
namespace {

/// Hands each block to `take`. False, with errno set, if the file cannot be read to its end.
template <class Take>
bool read_blocks(const Descriptor& file, const Take& take) {
  std::array<uint8_t, 65536> block;
  for (;;) {
    const ssize_t count = read(file.number(), block.data(), block.size());
    if (count > 0) take(std::span<const uint8_t>(block.data(), count));
    if (count == 0 || (count < 0 && errno != EINTR)) return count == 0;
  }
}

}  // namespace

std::optional<FileIdentity> identity_of(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) return std::nullopt;
  return FileIdentity{static_cast<uint64_t>(status.st_dev), status.st_ino};
}

std::string change_stamp(const std::filesystem::path& file) {
  struct stat status {};
  if (stat(file.c_str(), &status) != 0) return {};
  std::error_code ignored;
  return std::to_string(status.st_ino) + " " + std::to_string(status.st_size) + " " + std::to_string(status.st_ctime) +
         " " + std::to_string(std::filesystem::last_write_time(file, ignored).time_since_epoch().count());
}

template <class Bytes>
Bytes read_whole_file(const std::filesystem::path& file, uint64_t most_bytes) {
  const auto check_size = [&](uint64_t size) {
    if (size <= most_bytes) return;
    const std::string limit =
        most_bytes >> 30 > 0 ? std::to_string(most_bytes >> 30) + " GiB" : std::to_string(most_bytes >> 20) + " MiB";
    throw Error(Fault::input, "is larger than the limit of " + limit);
  };
  Bytes bytes;
  const auto append = [&](std::span<const uint8_t> block) {
    check_size(bytes.size() + block.size());
    const auto* first = reinterpret_cast<const typename Bytes::value_type*>(block.data());
    bytes.insert(bytes.end(), first, first + block.size());
  };
  const Descriptor stream(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  if (struct stat status{}; stream && fstat(stream.number(), &status) == 0) {
    check_size(status.st_size);
    bytes.reserve(status.st_size);
    if (read_blocks(stream, append)) return bytes;
  }
  if (errno == ENOMEM) throw std::bad_alloc();
  throw Error(Fault::input, "cannot be read: " + std::generic_category().message(errno));
}
template std::string read_whole_file(const std::filesystem::path&, uint64_t);
template std::vector<uint8_t> read_whole_file(const std::filesystem::path&, uint64_t);

uint64_t content_hash(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::optional<uint64_t> file_hash(const std::filesystem::path& file) {
  if (!identity_of(file)) return std::nullopt;
  const Descriptor stream(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  if (!stream) return std::nullopt;
  XXH3_64bits_reset(state.get());
  const auto add = [&](std::span<const uint8_t> block) { XXH3_64bits_update(state.get(), block.data(), block.size()); };
  return read_blocks(stream, add) ? std::optional<uint64_t>(XXH3_64bits_digest(state.get())) : std::nullopt;
}

bool lies_within(const std::filesystem::path& target, const std::filesystem::path& folder) {
  std::error_code ignored;
  const std::filesystem::path inner = std::filesystem::canonical("." / target, ignored);
  const std::filesystem::path outer = std::filesystem::canonical("." / folder, ignored);
  return !outer.empty() && std::ranges::mismatch(outer, inner).in1 == outer.end();
}

std::filesystem::path path_between(const std::filesystem::path& folder, const std::filesystem::path& target) {
  const auto real = [](const std::filesystem::path& path) {
    std::error_code error;
    const std::filesystem::path full = std::filesystem::absolute(path / ".");
    const std::filesystem::path found = std::filesystem::weakly_canonical(full, error);
    return ((error ? full : found) / ".").lexically_normal().parent_path();
  };
  return real(target).lexically_relative(real(folder));
}

}  // namespace rubble
