#include "colours/texels.h"

#include <algorithm>
#include <cmath>

#include "geometry/srgb.h"

namespace rubble {
namespace {

constexpr uint32_t kClampToEdge = 33071, kMirroredRepeat = 33648;

std::array<float, 256> make_linear_table() {
  std::array<float, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) table[byte] = from_srgb(static_cast<double>(byte) / 255);
  return table;
}

uint32_t wrapped_texel(double coordinate, uint32_t wrap, uint32_t size) {
  if (!std::isfinite(coordinate)) return 0;
  if (wrap == kMirroredRepeat) {
    coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  } else if (wrap != kClampToEdge) {
    coordinate -= std::floor(coordinate);
  }
  return static_cast<uint32_t>(std::clamp(coordinate * size, 0.0, size - 1.0));
}

}  // namespace

TexelPlace texel_under(Vec2 uv, const Texture& texture, const std::array<uint32_t, 2>& size) {
  return {wrapped_texel(uv.x, texture.wrap_s, size[0]), wrapped_texel(uv.y, texture.wrap_t, size[1])};
}

Float4 linear_colour(const Texel& texel) {
  static const std::array<float, 256> kLinear = make_linear_table();
  return {kLinear[texel[0]], kLinear[texel[1]], kLinear[texel[2]], static_cast<float>(texel[3]) / 255};
}

}  // namespace rubble
