#include "colours/main_colour.h"

#include <algorithm>
#include <vector>

namespace rubble {
namespace {

constexpr double kShadeWeight = 0.5;
constexpr double kClusterRadius = 0.14;
constexpr size_t kMostClusterSeeds = 12;

/// A place in a space where distance is about what the eye sees.
Vec3 appearance(const Float4& colour) {
  const auto encoded = [&](int channel) { return std::sqrt(std::max(colour[channel], 0.0F)); };
  const double red = encoded(0), green = encoded(1), blue = encoded(2);
  return {kShadeWeight * (red + green + blue) / 3, red - green, (red + green) / 2 - blue};
}

bool in_cluster(const Vec3& point, const Vec3& middle) {
  return length_squared(point - middle) <= kClusterRadius * kClusterRadius;
}

/// Fully clear samples still count for a little, so that there is always a result.
double sample_weight(const Float4& sample) { return std::max(sample[3], 1e-4F); }

}  // namespace

double colour_difference(const Float4& a, const Float4& b) { return length(appearance(a) - appearance(b)); }

Float4 main_colour(std::span<const Float4> samples) {
  std::vector<Vec3> points(samples.size());
  std::ranges::transform(samples, points.begin(), appearance);
  size_t best = 0;
  double most = 0;
  for (size_t seed = 0; seed < points.size(); seed += points.size() / kMostClusterSeeds + 1) {
    double weight = 0;
    for (size_t i = 0; i < points.size(); ++i)
      weight += in_cluster(points[i], points[seed]) ? sample_weight(samples[i]) : 0;
    if (weight <= most) continue;
    most = weight;
    best = seed;
  }
  std::array<double, 4> sum{};
  for (size_t i = 0; i < points.size(); ++i) {
    if (!in_cluster(points[i], points[best])) continue;
    for (int channel = 0; channel < 4; ++channel) sum[channel] += samples[i][channel] * sample_weight(samples[i]);
  }
  Float4 mean{1, 1, 1, 1};
  for (int channel = 0; channel < 4 && most > 0; ++channel) mean[channel] = sum[channel] / most;
  return mean;
}

}  // namespace rubble
