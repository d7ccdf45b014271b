#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>

// Decoding a row at a time, so that an image is never in memory as a whole. A lack of memory is std::bad_alloc.
namespace rubble {

/// Width and height.
using ImageSize = std::array<uint32_t, 2>;

/// An interlaced file gives a row several times, each with other pixels: those at `first`, `first + step` and so on.
struct PixelRow {
  uint32_t y = 0;
  std::span<const uint8_t> rgba;  ///< As wide as the image.
  uint32_t first = 0;
  uint32_t step = 1;
};

/// Returns whether it wants more rows.
using RowVisitor = std::function<bool(const PixelRow&)>;

// By the signature.
bool is_png(std::span<const uint8_t> file);
bool is_jpeg(std::span<const uint8_t> file);

// None if the header is damaged.
std::optional<ImageSize> png_size(std::span<const uint8_t> file);
std::optional<ImageSize> jpeg_size(std::span<const uint8_t> file);

// Also none if the mark that ends the file is missing.
std::optional<ImageSize> size_of_whole_png(std::span<const uint8_t> file);
std::optional<ImageSize> size_of_whole_jpeg(std::span<const uint8_t> file);

// Both are false if the file is damaged before the last row that is wanted.
bool visit_png_rows(std::span<const uint8_t> file, const RowVisitor& visit);
bool visit_jpeg_rows(std::span<const uint8_t> file, const RowVisitor& visit);

/// The memory that visit_jpeg_rows() needs beyond a few rows. A progressive file has no row ready before its end.
uint64_t jpeg_buffer_bytes(std::span<const uint8_t> file);

}  // namespace rubble
