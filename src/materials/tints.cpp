#include "materials/tints.h"

#include <algorithm>
#include <vector>

#include "materials/main_colour.h"

namespace rubble {
namespace {

/// A smaller difference between insides is not worth 16 bytes a vertex.
constexpr double kVisibleDifference = 0.05;
/// A solid with less of the volume than this has no say in whether there are tints.
constexpr double kNegligibleVolumeShare = 0.005;

/// A shader that ignores vertex colours shows the level on every cut face, so it stays near the colour of the bulk.
/// This share of the volume gets its exact colour, and nearly all the rest at least half its brightness.
constexpr double kExactVolumeShare = 0.85;
constexpr float kLeastBrightness = 0.5F;

/// The value of a channel that `volume` of the solids do not exceed.
float channel_quantile(std::vector<SolidColour>& solids, int channel, double volume) {
  std::ranges::stable_sort(solids, {}, [&](const SolidColour& solid) { return solid.colour[channel]; });
  for (const SolidColour& solid : solids) {
    volume -= solid.volume;
    if (volume <= 0) return solid.colour[channel];
  }
  return solids.back().colour[channel];
}

}  // namespace

TintLevel choose_tint_level(std::span<const SolidColour> solids) {
  if (solids.empty()) return {};
  double volume = 0;
  for (const SolidColour& solid : solids) volume += solid.volume;
  std::vector<SolidColour> sorted(solids.begin(), solids.end());
  TintLevel result;
  for (int channel = 0; channel < 4; ++channel) result.level[channel] = channel_quantile(sorted, channel, volume / 2);

  double unlike = 0;
  for (const SolidColour& solid : solids) {
    if (colour_difference(solid.colour, result.level) > kVisibleDifference) unlike += solid.volume;
  }
  result.varies = unlike > kNegligibleVolumeShare * volume;
  for (int channel = 0; channel < 3 && result.varies; ++channel) {
    const float bulk = channel_quantile(sorted, channel, kExactVolumeShare * volume);
    const float brightest = channel_quantile(sorted, channel, (1 - kNegligibleVolumeShare) * volume);
    result.level[channel] = std::max(bulk, kLeastBrightness * brightest);
  }
  return result;
}

Float4 tint_for(const Float4& colour, const Float4& level) {
  constexpr float kNearBlack = 1e-3F;
  Float4 tint{1, 1, 1, 1};
  for (int channel = 0; channel < 3; ++channel)
    tint[channel] = std::max(colour[channel], kNearBlack) / std::max(level[channel], kNearBlack);
  const float excess = std::max({1.0F, tint[0], tint[1], tint[2]});
  for (int channel = 0; channel < 3; ++channel) tint[channel] /= excess;
  return tint;
}

}  // namespace rubble
