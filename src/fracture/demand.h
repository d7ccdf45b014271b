#pragma once

#include "geometry/roots.h"
#include "solid/body.h"

namespace rubble {

/// How many chunks of a given size a body makes, be it a block, a plate or a rod.
struct Demand {
  explicit Demand(const Body& body) : Demand({body.volume, body.area}, body.bounds) {}
  Demand(const Extent& extent, const Bounds& bounds)
      : volume(extent.volume), span(bounds.size()[bounds.longest_axis()]) {
    const double side_area = extent.area / 6;
    // 1 for a cube, where half the surface is three times its outline, and 0 for a sheet.
    const double bulk = std::min(1.0, volume * volume / (side_area * side_area * side_area));
    outline = extent.area / (2 + 4 * bulk);
  }

  double count_at(double size) const {
    return std::max({volume / (size * size * size), outline / (size * size), span / size});
  }
  double size_for(double count) const {
    return std::max({cube_root(volume / count), std::sqrt(outline / count), span / count});
  }
  /// As if the body were this many times as large.
  void magnify(double factor) {
    volume *= factor * factor * factor;
    outline *= factor * factor;
    span *= factor;
  }
  double thickness() const { return volume / outline; }

  double volume, span, outline;
};

/// The least size at which `count_at` gives no more than `total`.
template <class CountAt>
double size_giving(double total, const CountAt& count_at) {
  double small = 1e-30, large = 1e30;
  for (int step = 0; step < 48; ++step) {
    const double middle = std::sqrt(small * large);
    (count_at(middle) > total ? small : large) = middle;
  }
  return large;
}

}  // namespace rubble
