#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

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

std::vector<uint8_t> encode_png(const Pixels& pixels);

/// Drops alpha. Above a quality of 90, colour keeps its full resolution.
std::vector<uint8_t> encode_jpeg(const Pixels& pixels, int quality);

}  // namespace rubble
