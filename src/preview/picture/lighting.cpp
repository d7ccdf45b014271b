#include "preview/picture/lighting.h"

#include <tbb/parallel_for.h>

#include "preview/picture/camera.h"
#include "preview/picture/raster.h"

namespace rubble {
namespace {

constexpr int kSunTexels = 1536, kSkyTexels = 256, kSkyLights = 40;
constexpr int kSunBlur = 3;
constexpr int kFloorTexels = 256;
constexpr double kFloorReach = 2.5;  // In radii of the stage.
constexpr float kNothingMet = -100;

/// Even steps in height and golden steps round, from the zenith to a little under the horizon.
Vec3 sky_direction(int light) {
  const double height = 1 - 1.5 * (light + 0.5) / kSkyLights, turn = light * 2.399963;
  const double across = std::sqrt(1 - height * height);
  return {across * std::cos(turn), height, across * std::sin(turn)};
}

/// Averages each texel with those beside it, and swaps rows for columns, so that the next call blurs the other way.
std::vector<double> blurred_and_turned(const std::vector<double>& texels) {
  constexpr int kRadius = 2;
  std::vector<double> result(texels.size());
  for (int y = 0; y < kFloorTexels; ++y) {
    for (int x = 0; x < kFloorTexels; ++x) {
      double sum = 0;
      for (int k = x - kRadius; k <= x + kRadius; ++k)
        sum += texels[y * kFloorTexels + std::clamp(k, 0, kFloorTexels - 1)];
      result[x * kFloorTexels + y] = sum / (2 * kRadius + 1);
    }
  }
  return result;
}

}  // namespace

ShadowMap::ShadowMap(const Stage& stage, const std::vector<bool>& material_casts, const Vec3& towards_light, int size)
    : size_(size), heights_(static_cast<size_t>(size) * size, kNothingMet) {
  const Vec3 across = perpendicular(towards_light);
  axes_ = {across, cross(towards_light, across), towards_light};
  std::vector<Vec3> points;
  points.reserve(stage.points.size());
  for (const Vec3& point : stage.points) points.push_back(project(point));
  for (const StageFace& face : stage.faces) {
    const Vec3 &a = points[face.points[0]], &b = points[face.points[1]], &c = points[face.points[2]];
    if (cross(b - a, c - a).z <= 0 || !(face.is_section || material_casts[face.material])) continue;
    rasterise(a, b, c, {0, 0, size, size}, [&](int x, int y, float height) {
      float& held = heights_[y * size + x];
      held = std::max(held, height);
    });
  }
}

Vec3 ShadowMap::project(const Vec3& point) const {
  return {(dot(point, axes_.x) + 1) * size_ / 2, (dot(point, axes_.y) + 1) * size_ / 2, dot(point, axes_.z)};
}

template <int Blur>
double ShadowMap::reaches(const Vec3& point, const Vec3& face_normal) const {
  // Lifted off its face by the reach of the blur, or the face would shade itself.
  const Vec3 at = project(point + face_normal * ((Blur + 1.0) * 1.3 / size_));
  const double left = at.x - Blur / 2.0, top = at.y - Blur / 2.0;
  if (!(left >= 0 && top >= 0 && left < size_ - Blur && top < size_ - Blur)) return 1;
  const int x0 = static_cast<int>(left), y0 = static_cast<int>(top);
  const auto weight = [](int tap, double part) { return tap == 0 ? 1 - part : tap == Blur ? part : 1; };
  double sum = 0;
  for (int y = 0; y <= Blur; ++y) {
    for (int x = 0; x <= Blur; ++x) {
      const bool lit = heights_[(y0 + y) * size_ + x0 + x] <= at.z;
      sum += static_cast<double>(lit) * weight(x, left - x0) * weight(y, top - y0);
    }
  }
  return sum / (Blur * Blur);
}

Lighting::Lighting(const Stage& stage, const std::vector<bool>& material_casts, double yaw, double pitch)
    : sky_(kSkyLights) {
  const Vec3 sun = view_axes(yaw - 48, pitch < 0 ? pitch / 2 : 48).z;
  tbb::parallel_for(0, kSkyLights + 1, [&](int light) {
    if (light == kSkyLights) {
      sun_ = ShadowMap(stage, material_casts, sun, kSunTexels);
    } else {
      sky_[light] = ShadowMap(stage, material_casts, sky_direction(light), kSkyTexels);
    }
  });
  light_floor(stage.floor);
}

double Lighting::sun_reaches(const Vec3& point, const Vec3& face_normal) const {
  return sun_.reaches<kSunBlur>(point, face_normal);
}

double Lighting::sky_reaches(const Vec3& point, const Vec3& face_normal) const {
  double reached = 0, whole = 0;
  for (const ShadowMap& light : sky_) {
    const double facing = dot(face_normal, light.direction());
    if (facing <= 0) continue;
    reached += facing * light.reaches<1>(point, face_normal);
    whole += facing;
  }
  return whole > 0 ? reached / whole : 1;
}

void Lighting::light_floor(double height) {
  floor_.resize(static_cast<size_t>(kFloorTexels) * kFloorTexels);
  const auto place = [](int texel) { return (2.0 * texel / (kFloorTexels - 1) - 1) * kFloorReach; };
  tbb::parallel_for(0, kFloorTexels, [&](int z) {
    for (int x = 0; x < kFloorTexels; ++x) {
      const Vec3 point{place(x), height, place(z)}, up{0, 1, 0};
      const double shade = 1 - 0.7 * sky_reaches(point, up) - 0.3 * sun_reaches(point, up);
      const double from_edge = std::clamp(kFloorReach - std::hypot(point.x, point.z), 0.0, 1.0);
      floor_[z * kFloorTexels + x] = 1 - shade * from_edge;
    }
  });
  for (int pass = 0; pass < 4; ++pass) floor_ = blurred_and_turned(floor_);
}

double Lighting::floor_light(double x, double z) const {
  if (!(std::abs(x) < kFloorReach && std::abs(z) < kFloorReach)) return 1;
  const double u = (x / kFloorReach + 1) / 2 * (kFloorTexels - 1), v = (z / kFloorReach + 1) / 2 * (kFloorTexels - 1);
  const int column = std::min(static_cast<int>(u), kFloorTexels - 2),
            line = std::min(static_cast<int>(v), kFloorTexels - 2);
  const double* texel = &floor_[line * kFloorTexels + column];
  const auto along = [&](const double* pair) { return pair[0] + (pair[1] - pair[0]) * (u - column); };
  return along(texel) + (along(texel + kFloorTexels) - along(texel)) * (v - line);
}

}  // namespace rubble
