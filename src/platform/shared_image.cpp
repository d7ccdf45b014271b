#include "platform/shared_image.h"

#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble {
namespace {

/// It keeps our files apart from an artist's own in the same folder.
constexpr std::string_view kSharedPrefix = "rubble_";
constexpr std::string_view kHashDigits = "0123456789abcdef";
constexpr size_t kHashLength = 16;

}  // namespace

std::string shared_image_name(std::span<const uint8_t> bytes, std::string_view extension) {
  const uint64_t hash = content_hash(bytes);
  std::string name(kSharedPrefix);
  for (size_t digit = kHashLength; digit-- > 0;) name += kHashDigits[hash >> 4 * digit & 15];
  return name.append(extension);
}

std::optional<uint64_t> shared_image_hash(const std::filesystem::path& file) {
  const std::string stem = path_text(file.stem());
  if (path_key(file.parent_path().filename()) != path_key(kSharedImageFolder) || !stem.starts_with(kSharedPrefix) ||
      stem.size() != kSharedPrefix.size() + kHashLength) {
    return std::nullopt;
  }
  uint64_t hash = 0;
  for (const char letter : stem.substr(kSharedPrefix.size())) {
    const size_t digit = kHashDigits.find(letter);
    if (digit == std::string_view::npos) return std::nullopt;
    hash = hash << 4 | digit;
  }
  return hash;
}

bool is_intact_shared_image(const std::filesystem::path& file) {
  const std::optional<uint64_t> promised = shared_image_hash(file);
  return promised && file_hash(file) == promised;
}

}  // namespace rubble
