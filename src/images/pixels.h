#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "images/pixel_rows.h"

// A lack of memory is always std::bad_alloc here, and never passes for a damaged file.
namespace rubble {

/// A decoded image: rows from the top, four bytes a pixel (red, green, blue, alpha).
struct Pixels {
  uint32_t width = 0;
  uint32_t height = 0;
  std::vector<uint8_t> rgba;
};

/// The width and height from the header of a PNG, JPEG, TGA, BMP, GIF or PSD file. None if it is not one.
std::optional<std::array<uint32_t, 2>> image_size(std::span<const uint8_t> file);

/// Decodes the same formats. None if the file is damaged.
std::optional<Pixels> decode_image(std::span<const uint8_t> file);

/// The same a row at a time, in rows of the size that image_size() gives. False if the file is damaged before the last
/// row that is wanted. A row may come twice.
bool visit_pixel_rows(std::span<const uint8_t> file, const RowVisitor& visit);

/// Whether decode_image() would succeed.
bool is_decodable(std::span<const uint8_t> file);

/// The least memory that visit_pixel_rows() needs beyond a few rows.
uint64_t row_decoding_bytes(std::span<const uint8_t> file);

/// By image_size(), and 0 where that gives none.
uint64_t pixel_count(std::span<const uint8_t> file);

std::vector<uint8_t> encode_png(const Pixels& pixels);

/// Drops alpha. Above a quality of 90, colour keeps its full resolution.
std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality);

}  // namespace rubble
