// The shares here were chosen by eye, on kit houses, barrels and furniture.
#include "materials/inner_colour.h"

#include <algorithm>

#include "geometry/floats.h"

namespace rubble {
namespace {

Float4 with_alpha(const Vec3& rgb, float alpha) {
  Float4 colour{0, 0, 0, alpha};
  store(colour, rgb);
  return colour;
}

double luminance(const Vec3& rgb) { return dot(rgb, {0.2126, 0.7152, 0.0722}); }

}  // namespace

Float4 broken_colour(const Float4& outside, Substance substance) {
  constexpr Vec3 kBareTimber{0.66, 0.42, 0.19}, kDust{0.03, 0.03, 0.03};
  constexpr double kTimberShare = 0.5, kGreyShare = 0.35, kLightFrom = 0.36, kLighter = 1.7, kDarker = 0.58;
  Vec3 rgb = to_vec(outside);
  const double light = luminance(rgb);
  // Paint and weathering are skin deep, but fired clay and timber have their colour all through.
  if (substance != Substance::brick && substance != Substance::wood) rgb = lerp(rgb, {light, light, light}, kGreyShare);
  rgb = light < kLightFrom ? rgb * kLighter + kDust : rgb * kDarker;
  return with_alpha(substance == Substance::wood ? lerp(rgb, kBareTimber, kTimberShare) : rgb, outside[3]);
}

bool is_warm(const Float4& colour) { return colour[0] > 1.5F * colour[2]; }

Float4 lining_colour(const Float4& cut) {
  constexpr double kLiningShare = 0.45;
  return with_alpha(to_vec(cut) * kLiningShare, cut[3]);
}

Float4 factor_for_texture(const Float4& colour) {
  return with_alpha(to_vec(colour) / std::max({kMeanShade, colour[0], colour[1], colour[2]}), colour[3]);
}

}  // namespace rubble
