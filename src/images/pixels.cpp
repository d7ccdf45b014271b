#include "images/pixels.h"

#include <algorithm>

namespace rubble {
namespace {

constexpr int kChannels = 4;

}  // namespace

bool may_hold_pixels(uint64_t count, std::span<const uint8_t> file) {
  return count <= uint64_t{8192} * 8192 || count <= uint64_t{64} * file.size();
}

std::optional<ImageSize> image_size(std::span<const uint8_t> file) {
  const std::optional<ImageSize> size = is_png(file) ? png_size(file) : is_jpeg(file) ? jpeg_size(file) : std::nullopt;
  return size && std::ranges::max(*size) <= kLongestImageSide ? size : std::nullopt;
}

uint64_t pixel_count(std::span<const uint8_t> file) {
  const auto size = image_size(file);
  return size ? uint64_t{(*size)[0]} * (*size)[1] : 0;
}

bool visit_pixel_rows(std::span<const uint8_t> file, const RowVisitor& visit) {
  const uint64_t count = pixel_count(file);
  if (count == 0) return false;
  if (is_png(file)) return visit_png_rows(file, visit);
  return (jpeg_buffer_bytes(file) == 0 || may_hold_pixels(count, file)) && visit_jpeg_rows(file, visit);
}

bool is_decodable(std::span<const uint8_t> file) {
  return visit_pixel_rows(file, [](const PixelRow&) { return true; });
}

uint64_t row_decoding_bytes(std::span<const uint8_t> file) { return is_jpeg(file) ? jpeg_buffer_bytes(file) : 0; }

std::optional<Pixels> decode_image(std::span<const uint8_t> file) {
  const auto size = image_size(file);
  if (!size || !may_hold_pixels(pixel_count(file), file)) return std::nullopt;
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

}  // namespace rubble
