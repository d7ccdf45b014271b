#include "platform/reading.h"

#include <xxhash.h>

#include <algorithm>
#include <array>
#include <memory>
#include <new>
#include <system_error>

#include "diagnostics/diagnostics.h"
#include "platform/open_file.h"
#include "platform/paths.h"

namespace rubble {
namespace {

/// Hands each block to `take`. False if the file cannot be read to its end.
template <class Take>
bool read_blocks(const OpenFile& file, const Take& take) {
  std::array<uint8_t, 65536> block;
  for (;;) {
    const std::optional<size_t> count = file.read(block);
    if (!count || *count == 0) return count.has_value();
    take(std::span<const uint8_t>(block.data(), *count));
  }
}

}  // namespace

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
  const OpenFile stream(file, OpenFile::Mode::read);
  if (stream) {
    const uint64_t size = stream.size();
    check_size(size);
    bytes.reserve(size);
    if (read_blocks(stream, append)) return bytes;
  }
  const std::error_code error = last_error();
  if (error == std::errc::not_enough_memory) throw std::bad_alloc();
  throw Error(Fault::input, "cannot be read: " + error.message());
}
template std::string read_whole_file(const std::filesystem::path&, uint64_t);
template std::vector<uint8_t> read_whole_file(const std::filesystem::path&, uint64_t);

uint64_t content_hash(std::span<const uint8_t> bytes) { return XXH3_64bits(bytes.data(), bytes.size()); }

std::optional<uint64_t> file_hash(const std::filesystem::path& file) {
  if (!identity_of(file)) return std::nullopt;
  const OpenFile stream(file, OpenFile::Mode::read);
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(), XXH3_freeState);
  if (!state) throw std::bad_alloc();
  if (!stream) return std::nullopt;
  XXH3_64bits_reset(state.get());
  const auto add = [&](std::span<const uint8_t> block) { XXH3_64bits_update(state.get(), block.data(), block.size()); };
  return read_blocks(stream, add) ? std::optional<uint64_t>(XXH3_64bits_digest(state.get())) : std::nullopt;
}

std::filesystem::path path_between(const std::filesystem::path& folder, const std::filesystem::path& target) {
  const std::filesystem::path real_target = real_path(target);
  return way_to(real_target, real_path(folder)).value_or(real_target);
}

}  // namespace rubble
