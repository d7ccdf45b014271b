#pragma once

#include <cstdint>
#include <functional>
#include <span>

// Decoding a row at a time, so that an image is never in memory as a whole. A lack of memory is std::bad_alloc.
namespace rubble {

/// An interlaced file gives a row several times, each with other pixels: those at `first`, `first + step` and so on.
struct PixelRow {
  uint32_t y = 0;
  std::span<const uint8_t> rgba;  ///< As wide as the image.
  uint32_t first = 0;
  uint32_t step = 1;
};

/// Returns whether it wants more rows.
using RowVisitor = std::function<bool(const PixelRow&)>;

// Both are false if the file is damaged before the last row that is wanted.
bool visit_png_rows(std::span<const uint8_t> file, const RowVisitor& visit);
bool visit_jpeg_rows(std::span<const uint8_t> file, const RowVisitor& visit);

/// The memory that visit_jpeg_rows() needs beyond a few rows. A progressive file has no row ready before its end.
uint64_t jpeg_buffer_bytes(std::span<const uint8_t> file);

}  // namespace rubble
