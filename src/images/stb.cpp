#include "images/stb.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>
#include <new>

namespace rubble {
namespace {

/// Given null, stb would call the file damaged, or abort. What it holds at that moment is lost.
[[maybe_unused]] void* block_or_throw(void* block) {
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

}  // namespace
}  // namespace rubble

// Zeroed, so that no pixel that stb fails to write can show what the memory held.
#define STBI_MALLOC(size) rubble::block_or_throw(std::calloc(std::max<size_t>(size, 1), 1))
#define STBI_REALLOC(block, size) rubble::block_or_throw(std::realloc(block, std::max<size_t>(size, 1)))
#define STBI_FREE std::free
#define STBIW_MALLOC(size) STBI_REALLOC(nullptr, size)
#define STBIW_REALLOC STBI_REALLOC
#define STBIW_FREE STBI_FREE

// stb is compiled here because only some distributions ship it as a library. The analyser need not read it.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_BMP
#define STBI_ONLY_GIF
#define STBI_ONLY_PSD
#define STBI_ONLY_TGA
#define STBI_WRITE_NO_STDIO
#include <stb_image.h>
#include <stb_image_write.h>

namespace rubble {
namespace {

constexpr int kStbChannels = 4;

/// stb makes up whatever lies past the end of a file, and says nothing. Only its source can tell that it went there.
struct StbSource {
  std::span<const uint8_t> unread;
  const char* look_ahead = nullptr;  ///< stb's own buffer, which it fills first, and need not fill to the end.
  bool is_cut_short = false;

  static int read(void* user, char* bytes, int wanted) {
    auto& source = *static_cast<StbSource*>(user);
    if (source.look_ahead == nullptr) source.look_ahead = bytes;
    const int count = static_cast<int>(std::min<size_t>(wanted, source.unread.size()));
    if (count < (bytes == source.look_ahead ? 1 : wanted)) source.is_cut_short = true;
    std::copy_n(source.unread.begin(), count, bytes);
    skip(user, count);
    return count;
  }
  static void skip(void* user, int count) {
    std::span<const uint8_t>& unread = static_cast<StbSource*>(user)->unread;
    unread = unread.subspan(std::min<size_t>(count, unread.size()));
  }
  static int is_at_end(void* user) { return static_cast<StbSource*>(user)->unread.empty(); }
};

void append_to_file(void* file, void* data, int size) {
  auto& bytes = *static_cast<std::vector<uint8_t>*>(file);
  bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
}

}  // namespace

std::optional<ImageSize> size_by_stb(std::span<const uint8_t> file) {
  int width = 0;
  int height = 0;
  if (file.size() > INT_MAX) return std::nullopt;
  if (!stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr)) return std::nullopt;
  // A BMP file that is stored from the top gives a negative height.
  if (width <= 0 || height == 0 || height == INT_MIN) return std::nullopt;
  return ImageSize{static_cast<uint32_t>(width), static_cast<uint32_t>(height < 0 ? -height : height)};
}

std::optional<Pixels> decode_with_stb(std::span<const uint8_t> file) {
  const stbi_io_callbacks callbacks{StbSource::read, StbSource::skip, StbSource::is_at_end};
  StbSource source{file};
  int width = 0;
  int height = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> data(
      stbi_load_from_callbacks(&callbacks, &source, &width, &height, nullptr, kStbChannels), stbi_image_free);
  const ImageSize size{static_cast<uint32_t>(width), static_cast<uint32_t>(height)};
  if (!data || source.is_cut_short || size != size_by_stb(file)) return std::nullopt;
  return Pixels{size[0], size[1], {data.get(), data.get() + size_t{kStbChannels} * size[0] * size[1]}};
}

std::vector<uint8_t> encode_png(const Pixels& pixels) {
  std::vector<uint8_t> file;
  stbi_write_png_to_func(append_to_file, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height),
                         kStbChannels, pixels.rgba.data(), 0);
  return file;
}

std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality) {
  std::vector<uint8_t> file;
  stbi_write_jpg_to_func(append_to_file, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height),
                         kStbChannels, pixels.rgba.data(), quality);
  return file;
}

}  // namespace rubble
