#include "preview/picture/shading.h"

#include "geometry/srgb.h"

namespace rubble {
namespace {

// The viewer's fragment shader has the same lights, so that a page and a picture look alike.
constexpr Vec3 kSunLight{1.05, 0.97, 0.85};
constexpr Vec3 kSkyLight{0.62, 0.66, 0.74};
constexpr Vec3 kGroundLight{0.34, 0.32, 0.30};
constexpr double kLampLight = 0.12;  // From the eye, so that no face in view is black.
/// Light bounces, so even a face that sees no sky gets this share of it.
constexpr double kBouncedShare = 0.2;
/// Clear glass still hides this share of what is behind it, or its shards would not show.
constexpr double kGlassSheen = 0.25;
/// Glass scatters less light than paint of its colour, and that light has crossed it twice.
constexpr double kGlassAlbedo = 0.35;
constexpr Vec3 kWhite{1, 1, 1};

Vec3 surroundings(const Vec3& direction) { return lerp(kGroundLight, kSkyLight, direction.y / 2 + 0.5); }

/// GGX, with Kelemen's visibility term, times pi.
double highlight(const Vec3& normal, const Vec3& to_eye, const Vec3& to_light, double roughness) {
  const Vec3 half = unit(to_eye + to_light);
  const double width = std::max(roughness * roughness, 0.04);
  const double aligned = std::max(dot(normal, half), 0.0), glancing = std::max(dot(to_light, half), 0.3);
  const double spread = width / (aligned * aligned * (width * width - 1) + 1);
  return spread * spread / (4 * glancing * glancing);
}

/// Leaves colours as they are up to a knee, and eases brighter ones towards white without changing their hue.
Vec3 displayed(Vec3 light) {
  constexpr double kKnee = 0.75;
  const double peak = std::max({light.x, light.y, light.z});
  if (peak > kKnee) light = light * ((1 - (1 - kKnee) * (1 - kKnee) / (peak + 1 - 2 * kKnee)) / peak);
  return {to_srgb(light.x), to_srgb(light.y), to_srgb(light.z)};
}

}  // namespace

Coat shade(const Finish& finish, const Lighting& lighting, const Vec3& point, const Vec3& face_normal,
           const Vec3& eye) {
  if (finish.alpha == 0 && !finish.glassy) return {};
  const Vec3 to_eye = unit(eye - point);
  const Vec3& normal = finish.normal;
  const double facing = std::clamp(dot(normal, to_eye), 0.0, 1.0);
  double sun = std::max(dot(normal, lighting.sun_direction()), 0.0);
  if (sun > 0) sun *= lighting.sun_reaches(point, face_normal);
  const double sky = kBouncedShare + (1 - kBouncedShare) * lighting.sky_reaches(point, face_normal);
  const Vec3 diffuse = kSunLight * sun + surroundings(normal) * sky + kWhite * (kLampLight * facing);

  const double gloss = 1 - finish.roughness, edge = (1 - facing) * (1 - facing);
  const Vec3 mirrored = surroundings(normal * (2 * facing) - to_eye) * sky +
                        kSunLight * (sun * highlight(normal, to_eye, lighting.sun_direction(), finish.roughness));
  const double fresnel = 0.04 + 0.96 * edge * edge * gloss * gloss;
  const Vec3 reflectance = lerp(kWhite * fresnel, finish.colour, finish.metallic);
  // A rough metal scatters nearly as a matt surface does.
  const Vec3 reflected = tinted(reflectance, lerp(mirrored, diffuse, finish.roughness * finish.metallic));
  const Vec3 albedo = finish.glassy ? tinted(finish.colour, finish.colour) * kGlassAlbedo : finish.colour;
  const Vec3 light = tinted(albedo, diffuse) * (1 - finish.metallic) + reflected + finish.emission;
  const double alpha = finish.glassy ? finish.alpha + (1 - finish.alpha) * (kGlassSheen + edge * 0.5) : finish.alpha;
  return {displayed(light), alpha};
}

Vec3 backdrop(double across, double down, double light) {
  constexpr Vec3 kMiddle{0.84, 0.86, 0.90}, kCorner{0.68, 0.72, 0.79};
  return lerp(kMiddle, kCorner, (across * across + down * down) / 2) * (0.45 + 0.55 * light);
}

}  // namespace rubble
