#pragma once

#include <cmath>

#include "geometry/roots.h"

namespace rubble {

/// Linear light. It reaches bundles, so the power of 2.4 is a square times a fifth root, which round alike everywhere.
inline double from_srgb(double encoded) {
  if (encoded <= 0.04045) return encoded / 12.92;
  const double base = (encoded + 0.055) / 1.055;
  return base * base * nth_root(base * base, 5);
}

/// From 0 to 1. Its last bit may differ between machines.
inline double to_srgb(double linear) {
  if (!(linear > 0)) return 0;
  if (linear >= 1) return 1;
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
}

}  // namespace rubble
