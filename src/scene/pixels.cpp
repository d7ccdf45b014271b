#include "scene/pixels.h"

#include <climits>
#include <memory>
#include <new>

// stb is compiled here because only some distributions ship it as a library. The analyser need not read it.
#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_HDR
#define STBI_NO_PIC
#define STBI_NO_PNM
#define STBI_WRITE_NO_STDIO
#include <stb_image.h>
#include <stb_image_write.h>

namespace rubble {
namespace {

constexpr int kChannels = 4;

void append(void* file, void* data, int size) {
  auto& bytes = *static_cast<std::vector<uint8_t>*>(file);
  bytes.insert(bytes.end(), static_cast<uint8_t*>(data), static_cast<uint8_t*>(data) + size);
}

}  // namespace

std::optional<std::array<uint32_t, 2>> image_size(std::span<const uint8_t> file) {
  int width = 0;
  int height = 0;
  if (file.size() > INT_MAX) return std::nullopt;
  if (!stbi_info_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr)) return std::nullopt;
  // A BMP file that is stored from the top gives a negative height.
  if (width <= 0 || height == 0 || height == INT_MIN) return std::nullopt;
  return std::array{static_cast<uint32_t>(width), static_cast<uint32_t>(height < 0 ? -height : height)};
}

std::optional<Pixels> decode_image(std::span<const uint8_t> file) {
  int width = 0;
  int height = 0;
  if (file.size() > INT_MAX) return std::nullopt;
  const std::unique_ptr<uint8_t, void (*)(void*)> data(
      stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr, kChannels),
      stbi_image_free);
  if (!data || width <= 0 || height <= 0) return std::nullopt;
  const size_t size = static_cast<size_t>(width) * height * kChannels;
  return Pixels{static_cast<uint32_t>(width), static_cast<uint32_t>(height), {data.get(), data.get() + size}};
}

std::vector<uint8_t> encode_png(const Pixels& pixels) {
  std::vector<uint8_t> file;
  if (!stbi_write_png_to_func(append, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), kChannels,
                              pixels.rgba.data(), 0)) {
    throw std::bad_alloc();
  }
  return file;
}

std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality) {
  std::vector<uint8_t> file;
  stbi_write_jpg_to_func(append, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), kChannels,
                         pixels.rgba.data(), quality);
  return file;
}

}  // namespace rubble
