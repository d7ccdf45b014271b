#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "images/pixel_rows.h"

// PNG and JPEG, which accept_image() makes of every other format that can be decoded.
// A lack of memory is always std::bad_alloc here, and never passes for a damaged file.
namespace rubble {

/// A decoded image: rows from the top, four bytes a pixel (red, green, blue, alpha).
struct Pixels {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba;
};

// docs/limits.md states the same numbers.
inline constexpr uint32_t kLongestImageSide = 16'384;
inline constexpr const char* kBeyondHeldPixels =
    "it passes the limit of 8192 x 8192 pixels for an image that must be decoded whole and has under a byte for 64 "
    "pixels; scale it down";

/// Whether all the pixels of a file may be in memory at once. A few bytes of one colour can stand for gigabytes.
bool may_hold_pixels(uint64_t count, std::span<const uint8_t> file);

/// By the header. None if it has none, or a side is over the limit.
std::optional<ImageSize> image_size(std::span<const uint8_t> file);

/// None if the file is damaged, or its pixels may not be held.
std::optional<Pixels> decode_image(std::span<const uint8_t> file);

/// The same a row at a time, in rows of the size that image_size() gives. False if the file is damaged before the last
/// row that is wanted. A row may come twice.
bool visit_pixel_rows(std::span<const uint8_t> file, const RowVisitor& visit);

/// Whether visit_pixel_rows() would reach the end.
bool is_decodable(std::span<const uint8_t> file);

/// The least memory that visit_pixel_rows() needs beyond a few rows.
uint64_t row_decoding_bytes(std::span<const uint8_t> file);

/// By image_size(), and 0 where that gives none.
uint64_t pixel_count(std::span<const uint8_t> file);

std::vector<uint8_t> encode_png(const Pixels& pixels);

/// Drops alpha. Above a quality of 90, colour keeps its full resolution.
std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality);

}  // namespace rubble
