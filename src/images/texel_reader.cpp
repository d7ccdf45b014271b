#include "images/texel_reader.h"

#include <algorithm>

#include "images/pixels.h"

namespace rubble {

std::optional<std::vector<Texel>> read_texels(const Image& image, std::span<const TexelPlace> places) {
  const auto [width, height] = image_size(image.bytes).value_or(std::array<uint32_t, 2>{});
  std::vector<std::vector<uint32_t>> wanted_of_row(height);
  for (uint32_t i = 0; i < places.size(); ++i) {
    if (places[i].x >= width || places[i].y >= height) return std::nullopt;
    wanted_of_row[places[i].y].push_back(i);
  }
  std::vector<Texel> texels(places.size());
  size_t left = places.size();
  visit_pixel_rows(image.bytes, [&](const PixelRow& row) {
    left -= std::erase_if(wanted_of_row[row.y], [&](uint32_t i) {
      if (places[i].x % row.step != row.first) return false;
      std::copy_n(&row.rgba[size_t{4} * places[i].x], 4, texels[i].begin());
      return true;
    });
    return left > 0;
  });
  return left == 0 ? std::optional(std::move(texels)) : std::nullopt;
}

}  // namespace rubble
