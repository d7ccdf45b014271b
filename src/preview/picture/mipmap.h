#pragma once

#include <rubble/bundle.h>

#include <vector>

#include "geometry/vec.h"
#include "images/pixels.h"

namespace rubble {

/// Each from 0 to 1, as the image stores them.
struct Texel {
  Vec3 colour{1, 1, 1};
  double alpha = 1;
};

/// An image at full size and at each half size.
class Mipmap {
 public:
  Mipmap() = default;
  explicit Mipmap(Pixels image);

  bool empty() const { return levels_.empty(); }

  /// `footprint` is the share of the image's area that the pixel covers.
  Texel sample(const rubble_texture& sampler, Vec2 uv, double footprint) const;

 private:
  std::vector<Pixels> levels_;
};

}  // namespace rubble
