#pragma once

#include <array>
#include <cstdint>

#include "geometry/vec.h"

namespace rubble {

/// Bodies nearer to each other than this share of the model's scale count as touching.
inline constexpr double kTouchingShare = 0.002;
/// In metres. A model's scale is its diagonal. Past this it may be a level, whose spread says nothing of its joints.
inline constexpr double kSmallestLevel = 20;

/// Where two chunks touch.
struct Bond {
  std::array<uint32_t, 2> chunks{};  ///< The lower index first.
  double area = 0;
  Vec3 centre{};
  Vec3 normal{};  ///< A unit vector from the first chunk towards the second.
};

}  // namespace rubble
