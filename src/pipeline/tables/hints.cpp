#include "pipeline/tables/hints.h"

#include <algorithm>

namespace rubble {
namespace {

/// In m/s: well above what PhysX and Jolt use, so that a pile comes to rest soon.
constexpr double kSleepSpeed = 0.25;
/// In metres. A smaller chunk covers only a few texels of a shadow map.
constexpr double kLeastShadowSize = 0.2;
constexpr double kSecondsPerMetre = 40;

}  // namespace

rubble_hints debris_hints(double size, double margin) {
  rubble_hints hints{};
  hints.margin = margin;
  hints.sleep_speed = kSleepSpeed;
  // The spin at which its rim moves at the sleep speed.
  hints.sleep_spin = std::clamp(2 * kSleepSpeed / size, 0.25, 5.0);
  // Air slows a body by its area and momentum goes by its volume, so small chunks stop sooner.
  hints.linear_drag = std::clamp(0.02 / size, 0.02, 0.3);
  hints.angular_drag = std::clamp(0.06 / size, 0.1, 0.6);
  hints.lifetime = std::clamp(kSecondsPerMetre * size, 4.0, 60.0);
  return hints;
}

bool casts_shadow(double size) { return size >= kLeastShadowSize; }

}  // namespace rubble
