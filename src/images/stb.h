#pragma once

#include "images/pixels.h"

// TGA, BMP, GIF and PSD, for accept_image() alone, which holds the limits.
namespace rubble {

/// By the header. None if it is not one of these.
std::optional<ImageSize> size_by_stb(std::span<const uint8_t> file);

/// None if the file is damaged or cut short.
std::optional<Pixels> decode_with_stb(std::span<const uint8_t> file);

}  // namespace rubble
