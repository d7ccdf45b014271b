#include "materials/texels.h"

#include <algorithm>
#include <cmath>

#include "geometry/roots.h"

namespace rubble {
namespace {

constexpr uint32_t kClampToEdge = 33071, kMirroredRepeat = 33648;

std::array<float, 256> make_linear_table() {
  std::array<float, 256> table{};
  for (size_t byte = 0; byte < table.size(); ++byte) {
    const double encoded = static_cast<double>(byte) / 255, base = (encoded + 0.055) / 1.055;
    table[byte] = encoded <= 0.04045 ? encoded / 12.92 : base * base * nth_root(base * base, 5);
  }
  return table;
}

size_t wrapped_texel(double coordinate, uint32_t wrap, uint32_t size) {
  if (!std::isfinite(coordinate)) return 0;
  if (wrap == kMirroredRepeat) {
    coordinate = std::abs(coordinate - 2 * std::round(coordinate / 2));
  } else if (wrap != kClampToEdge) {
    coordinate -= std::floor(coordinate);
  }
  return static_cast<size_t>(std::clamp(coordinate * size, 0.0, size - 1.0));
}

}  // namespace

Float4 texel_at(const Pixels& pixels, const Texture& texture, Vec2 uv) {
  static const std::array<float, 256> kLinear = make_linear_table();
  const size_t x = wrapped_texel(uv.x, texture.wrap_s, pixels.width),
               y = wrapped_texel(uv.y, texture.wrap_t, pixels.height);
  const uint8_t* texel = &pixels.rgba[(y * pixels.width + x) * 4];
  return {kLinear[texel[0]], kLinear[texel[1]], kLinear[texel[2]], static_cast<float>(texel[3]) / 255};
}

}  // namespace rubble
