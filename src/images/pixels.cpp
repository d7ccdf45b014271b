#include "images/pixels.h"

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>
#include <new>
#include <string_view>

namespace rubble {
namespace {

/// Given null, stb would call the file damaged, or abort. What it holds at that moment is lost.
[[maybe_unused]] void* resized_or_throw(void* block, size_t size) {
  void* resized = std::realloc(block, std::max<size_t>(size, 1));
  if (resized == nullptr) throw std::bad_alloc();
  return resized;
}

}  // namespace
}  // namespace rubble

#define STBI_MALLOC(size) rubble::resized_or_throw(nullptr, size)
#define STBI_REALLOC rubble::resized_or_throw
#define STBI_FREE std::free
#define STBIW_MALLOC STBI_MALLOC
#define STBIW_REALLOC STBI_REALLOC
#define STBIW_FREE STBI_FREE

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
/// Up to here stb may decode a PNG or a JPEG, which it does all at once. libjpeg rounds differently, so a lower number
/// would change the colour of cut faces that users have baked.
constexpr uint64_t kMostPixelsAtOnce = 4096 * 4096;

bool has_signature(std::span<const uint8_t> file, std::string_view signature) {
  return std::string_view(reinterpret_cast<const char*>(file.data()), file.size()).starts_with(signature);
}

bool is_png(std::span<const uint8_t> file) { return has_signature(file, "\x89PNG"); }

bool is_large_jpeg(std::span<const uint8_t> file) {
  return has_signature(file, "\xff\xd8") && pixel_count(file) > kMostPixelsAtOnce;
}

bool visit_rows_with_stb(std::span<const uint8_t> file, const RowVisitor& visit) {
  int width = 0;
  int height = 0;
  const std::unique_ptr<uint8_t, void (*)(void*)> data(
      stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, nullptr, kChannels),
      stbi_image_free);
  const size_t row_bytes = static_cast<size_t>(width) * kChannels;
  for (int y = 0; data && y < height; ++y) {
    if (!visit({static_cast<uint32_t>(y), {data.get() + y * row_bytes, row_bytes}})) break;
  }
  return data != nullptr;
}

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

uint64_t pixel_count(std::span<const uint8_t> file) {
  const auto size = image_size(file);
  return size ? uint64_t{(*size)[0]} * (*size)[1] : 0;
}

bool visit_pixel_rows(std::span<const uint8_t> file, const RowVisitor& visit) {
  const auto size = image_size(file);
  if (!size) return false;
  // Two libraries may read two sizes from a damaged header.
  bool fits = true;
  const RowVisitor checked = [&](const PixelRow& row) {
    fits = row.rgba.size() == size_t{kChannels} * (*size)[0] && row.y < (*size)[1];
    return fits && visit(row);
  };
  if (is_large_jpeg(file)) return visit_jpeg_rows(file, checked) && fits;
  if (is_png(file)) {
    if (visit_png_rows(file, checked)) return fits;
    // stb also reads Apple's variant, and forgives more.
    if (pixel_count(file) > kMostPixelsAtOnce) return false;
  }
  return visit_rows_with_stb(file, checked) && fits;
}

bool is_decodable(std::span<const uint8_t> file) {
  return visit_pixel_rows(file, [](const PixelRow&) { return true; });
}

uint64_t row_decoding_bytes(std::span<const uint8_t> file) {
  return is_png(file) ? 0 : is_large_jpeg(file) ? jpeg_buffer_bytes(file) : kChannels * pixel_count(file);
}

std::optional<Pixels> decode_image(std::span<const uint8_t> file) {
  const auto size = image_size(file);
  if (!size) return std::nullopt;
  Pixels pixels{(*size)[0], (*size)[1]};
  const bool is_whole = visit_pixel_rows(file, [&](const PixelRow& row) {
    // Memory is filled only as rows arrive, since a header may promise any number.
    const size_t start = row.y * row.rgba.size();
    pixels.rgba.reserve(pixels.height * row.rgba.size());
    pixels.rgba.resize(std::max(pixels.rgba.size(), start + row.rgba.size()));
    for (size_t x = row.first; x < pixels.width; x += row.step)
      std::copy_n(&row.rgba[kChannels * x], kChannels, &pixels.rgba[start + kChannels * x]);
    return true;
  });
  const bool has_every_row = pixels.rgba.size() == size_t{kChannels} * pixels.width * pixels.height;
  return is_whole && has_every_row ? std::optional(std::move(pixels)) : std::nullopt;
}

std::vector<uint8_t> encode_png(const Pixels& pixels) {
  std::vector<uint8_t> file;
  stbi_write_png_to_func(append, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), kChannels,
                         pixels.rgba.data(), 0);
  return file;
}

std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality) {
  std::vector<uint8_t> file;
  stbi_write_jpg_to_func(append, &file, static_cast<int>(pixels.width), static_cast<int>(pixels.height), kChannels,
                         pixels.rgba.data(), quality);
  return file;
}

}  // namespace rubble
