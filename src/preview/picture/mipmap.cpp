#include "preview/picture/mipmap.h"

namespace rubble {
namespace {

constexpr uint32_t kNearestFilter = 9728, kClampToEdge = 33071, kMirroredRepeat = 33648;

const uint8_t* pixel_at(const Pixels& image, size_t x, size_t y) { return &image.rgba[4 * (y * image.width + x)]; }

Pixels halved(const Pixels& image) {
  Pixels half{(image.width + 1) / 2, (image.height + 1) / 2, {}};
  half.rgba.resize(size_t{4} * half.width * half.height);
  uint8_t* out = half.rgba.data();
  for (uint32_t y = 0; y < image.height; y += 2) {
    for (uint32_t x = 0; x < image.width; x += 2) {
      const uint32_t right = std::min(x + 1, image.width - 1), below = std::min(y + 1, image.height - 1);
      const uint8_t *a = pixel_at(image, x, y), *b = pixel_at(image, right, y);
      const uint8_t *c = pixel_at(image, x, below), *d = pixel_at(image, right, below);
      for (int channel = 0; channel < 4; ++channel) {
        *out++ = static_cast<uint8_t>((a[channel] + b[channel] + c[channel] + d[channel] + 2) / 4);
      }
    }
  }
  return half;
}

size_t wrapped(double place, int64_t size, uint32_t mode) {
  const int64_t texel = std::abs(place) < 1e15 ? static_cast<int64_t>(place) : 0;
  if (texel >= 0 && texel < size) return texel;
  if (mode == kClampToEdge) return std::clamp<int64_t>(texel, 0, size - 1);
  const int64_t period = mode == kMirroredRepeat ? 2 * size : size;
  const int64_t within = (texel % period + period) % period;
  return within < size ? within : period - 1 - within;
}

Texel mixed(const Texel& a, const Texel& b, double share) {
  return {lerp(a.colour, b.colour, share), a.alpha + (b.alpha - a.alpha) * share};
}

Texel texel_at(const Pixels& image, const rubble_texture& sampler, double x, double y) {
  const uint8_t* p = pixel_at(image, wrapped(x, image.width, sampler.wrap_s), wrapped(y, image.height, sampler.wrap_t));
  constexpr double kStep = 1 / 255.0;
  return {{p[0] * kStep, p[1] * kStep, p[2] * kStep}, p[3] * kStep};
}

Texel bilinear(const Pixels& image, const rubble_texture& sampler, Vec2 uv) {
  const double x = uv.x * image.width - 0.5, y = uv.y * image.height - 0.5;
  const double left = std::floor(x), top = std::floor(y);
  const auto along = [&](double line) {
    return mixed(texel_at(image, sampler, left, line), texel_at(image, sampler, left + 1, line), x - left);
  };
  return mixed(along(top), along(top + 1), y - top);
}

}  // namespace

Mipmap::Mipmap(Pixels image) {
  levels_.push_back(std::move(image));
  while (levels_.back().width > 1 || levels_.back().height > 1) levels_.push_back(halved(levels_.back()));
}

Texel Mipmap::sample(const rubble_texture& sampler, Vec2 uv, double footprint) const {
  const Pixels& full = levels_[0];
  const double texels = footprint * full.width * full.height;
  if (!(texels > 1)) {
    if (sampler.mag_filter != kNearestFilter) return bilinear(full, sampler, uv);
    return texel_at(full, sampler, std::floor(uv.x * full.width), std::floor(uv.y * full.height));
  }
  const double level = std::min(std::log2(texels) / 2, static_cast<double>(levels_.size() - 1));
  const auto finer = static_cast<size_t>(level);
  const size_t coarser = std::min(finer + 1, levels_.size() - 1);
  return mixed(bilinear(levels_[finer], sampler, uv), bilinear(levels_[coarser], sampler, uv),
               level - std::floor(level));
}

}  // namespace rubble
