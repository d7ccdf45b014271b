#include "physics/mass.h"

#include <optional>

#include "geometry/oriented_box.h"
#include "physics/moments.h"
#include "physics/ray_grid.h"

namespace rubble {
namespace {

/// Of the cube of a chunk's size. Less volume than this is rounding error.
constexpr double kLeastVolumeShare = 1e-14;

/// Thin sheets and spars slip between rays. They are weighed again, with this many times the rays each time.
constexpr uint32_t kRefinement = 4;
constexpr int kMostRefinements = 4;
constexpr uint32_t kAmpleRays = 100'000;
/// Many layers on top of each other make each ray costly, and are not what slips between rays.
constexpr size_t kAmpleCrossingsPerRay = 64;
/// Of the volume and of the inertia. No player feels it, and it keeps nearly every chunk within 2%.
constexpr double kMostLikelyError = 0.005;
/// The error from n rays that hit is about this much divided by n, even where the known error happens to be less.
constexpr double kErrorOfOneRay = 1.5;

/// A number of each of two triangles, which one instruction works on.
using Twins = double __attribute__((vector_size(16)));

struct TwinPoints {
  Twins x, y, z;
};

/// Counts each point of space as often as the surface winds around it.
Moments wound_moments(std::span<const Vec3> points, std::span<const Triangle> triangles, const Vec3& origin) {
  Twins volume{}, x{}, y{}, z{}, xx{}, yy{}, zz{}, xy{}, yz{}, zx{};
  for (size_t i = 0; i < triangles.size(); i += 2) {
    const bool has_twin = i + 1 < triangles.size();
    const auto corner = [&](int k) {
      const Vec3 &p = points[triangles[i][k]], &q = points[triangles[has_twin ? i + 1 : i][k]];
      return TwinPoints{Twins{p.x, q.x} - origin.x, Twins{p.y, q.y} - origin.y, Twins{p.z, q.z} - origin.z};
    };
    const TwinPoints a = corner(0), b = corner(1), c = corner(2);
    Twins weight = a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) + a.z * (b.x * c.y - b.y * c.x);
    if (!has_twin) weight[1] = 0;
    // The squares of these add up to those of a, b, c and their sum.
    const TwinPoints u{a.x + b.x, a.y + b.y, a.z + b.z}, v{b.x + c.x, b.y + c.y, b.z + c.z},
        w{c.x + a.x, c.y + a.y, c.z + a.z};
    volume += weight;
    x += (u.x + c.x) * weight;
    y += (u.y + c.y) * weight;
    z += (u.z + c.z) * weight;
    xx += (u.x * u.x + v.x * v.x + w.x * w.x) * weight;
    yy += (u.y * u.y + v.y * v.y + w.y * w.y) * weight;
    zz += (u.z * u.z + v.z * v.z + w.z * w.z) * weight;
    xy += (u.x * u.y + v.x * v.y + w.x * w.y) * weight;
    yz += (u.y * u.z + v.y * v.z + w.y * w.z) * weight;
    zx += (u.z * u.x + v.z * v.x + w.z * w.x) * weight;
  }
  const auto sums = [](Twins a, Twins b, Twins c) { return Vec3{a[0] + a[1], b[0] + b[1], c[0] + c[1]}; };
  const Mat3 second{sums(xx, xy, zx), sums(xy, yy, yz), sums(zx, yz, zz)};
  return {(volume[0] + volume[1]) / 6, sums(x, y, z) / 24, second * (1.0 / 120)};
}

/// Nothing if no real solid has these moments.
std::optional<MassProperties> mass_with(const Moments& moments, const Vec3& origin) {
  if (!(moments.volume > 0)) return std::nullopt;
  const Mat3 s = moments.spread();
  if (!(s.x.x > 0 && s.x.x * s.y.y > s.x.y * s.x.y && determinant(s) > 0)) return std::nullopt;
  const double trace = s.x.x + s.y.y + s.z.z;
  const double radius_squared = trace / moments.volume;
  if (moments.volume < kLeastVolumeShare * radius_squared * std::sqrt(radius_squared)) return std::nullopt;
  return MassProperties{moments.volume, origin + moments.centre(), Mat3{} * trace + s * -1};
}

/// The inertia of the points' bounding box, with `volume` if that is usable and that of a thin plate otherwise.
MassProperties stand_in_mass(std::span<const Vec3> points, double volume) {
  const OrientedBox box = with_thickness(bounding_box(points, spread_axes(points)));
  const Vec3& h = box.half_extents;
  const double longest = std::max({h.x, h.y, h.z});
  if (volume < kLeastVolumeShare * longest * longest * longest) volume = box.volume() * kLeastThicknessShare;
  const Mat3 along{box.axes.x * (h.y * h.y + h.z * h.z), box.axes.y * (h.z * h.z + h.x * h.x),
                   box.axes.z * (h.x * h.x + h.y * h.y)};
  return {volume, box.centre, along * transposed(box.axes) * (volume / 3)};
}

MassProperties mass_of_either_winding(const Moments& wound, std::span<const Vec3> points) {
  const std::optional<MassProperties> mass = mass_with(wound * (wound.volume < 0 ? -1 : 1), points[0]);
  return mass ? *mass : stand_in_mass(points, std::abs(wound.volume));
}

/// The rays' error on the wound moments is known. The more space is shared, the more of that reaches the result.
double likely_error(const RaySamples& samples, const Moments& wound) {
  if (!(wound.volume > 0 && samples.wound.volume > 0 && samples.solid.volume > 0)) return 1;
  const auto spread = [](const Moments& moments) {
    const Mat3 s = moments.spread();
    return s.x.x + s.y.y + s.z.z;
  };
  const double error =
      std::max(std::abs(samples.wound.volume / wound.volume - 1), std::abs(spread(samples.wound) / spread(wound) - 1));
  constexpr double kUnseenShare = 0.01;  // Rays that met no shared space may have missed this much.
  const double shared = std::max(1 - samples.solid.volume / samples.unsigned_volume, kUnseenShare);
  return std::max(error, kErrorOfOneRay / static_cast<double>(samples.hits)) * std::sqrt(shared);
}

}  // namespace

MassProperties exact_mass(std::span<const Vec3> points, std::span<const Triangle> triangles) {
  return mass_of_either_winding(wound_moments(points, triangles, points[0]), points);
}

MassProperties union_mass(std::span<const Vec3> points, std::span<const Triangle> triangles, uint32_t rays) {
  const Vec3& origin = points[0];
  const Moments wound = wound_moments(points, triangles, origin);
  RaySamples samples = sample_along_rays(points, triangles, origin, rays);
  const size_t ample_crossings = kAmpleCrossingsPerRay * rays;
  for (int round = 0; round < kMostRefinements && rays < kAmpleRays && samples.crossings < ample_crossings &&
                      likely_error(samples, wound) > kMostLikelyError;
       ++round) {
    rays *= kRefinement;
    samples = sample_along_rays(points, triangles, origin, rays);
  }
  if (!samples.met_overlap || !(samples.solid.volume > 0)) return mass_of_either_winding(wound, points);

  // The rays' error on the wound moments is known exactly, and their error on the solid is nearly in proportion.
  const Moments error = samples.wound + wound * -1;
  const Moments corrected = samples.solid + error * (-samples.solid.volume / samples.unsigned_volume);
  if (const auto mass = mass_with(corrected, origin)) return *mass;
  if (const auto mass = mass_with(samples.solid, origin)) return *mass;
  return stand_in_mass(points, samples.solid.volume);
}

}  // namespace rubble
