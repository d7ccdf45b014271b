#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "geometry/scene.h"

namespace rubble {

/// From the top left.
struct TexelPlace {
  uint32_t x = 0;
  uint32_t y = 0;
};

/// Red, green, blue and alpha, as the file has them.
using Texel = std::array<uint8_t, 4>;

/// The texel at each place, without keeping the rest. None if the image is damaged, or a place is outside it.
std::optional<std::vector<Texel>> read_texels(const Image& image, std::span<const TexelPlace> places);

/// read_texels(), perhaps in another process.
using TexelReader = std::function<std::optional<std::vector<Texel>>(const Image&, std::span<const TexelPlace>)>;

}  // namespace rubble
