#pragma once

#include <vector>

#include "geometry/matrix.h"
#include "preview/picture/stage.h"

namespace rubble {

/// What one distant light sees of the stage.
class ShadowMap {
 public:
  ShadowMap() = default;
  ShadowMap(const Stage& stage, const std::vector<bool>& material_casts, const Vec3& towards_light, int size);

  const Vec3& direction() const { return axes_.z; }

  /// The share of the light that reaches a point on a face, averaged over a square `Blur` texels wide.
  template <int Blur>
  double reaches(const Vec3& point, const Vec3& face_normal) const;

 private:
  Vec3 project(const Vec3& point) const;

  Mat3 axes_;
  int size_ = 0;
  std::vector<float> heights_;  ///< Towards the light, of the first face that it meets.
};

/// A sun over the viewer's shoulder, and a sky of many weak lights whose shadows add up to ambient occlusion.
class Lighting {
 public:
  Lighting(const Stage& stage, const std::vector<bool>& material_casts, double yaw, double pitch);

  const Vec3& sun_direction() const { return sun_.direction(); }
  double sun_reaches(const Vec3& point, const Vec3& face_normal) const;
  double sky_reaches(const Vec3& point, const Vec3& face_normal) const;

  /// The share of its light that the floor keeps under the stage.
  double floor_light(double x, double z) const;

 private:
  void light_floor(double height);

  ShadowMap sun_;
  std::vector<ShadowMap> sky_;
  std::vector<double> floor_;
};

}  // namespace rubble
