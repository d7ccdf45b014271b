#pragma once

#include <span>

#include "geometry/matrix.h"

namespace rubble {

/// Right, up and towards the viewer, for a viewer turned `yaw` degrees from +Z and raised by `pitch`.
Mat3 view_axes(double yaw, double pitch);

/// A long lens that frames points of the unit sphere.
class Camera {
 public:
  Camera(std::span<const Vec3> points, const Mat3& axes, double width, double height);

  /// The place on the picture from its top left, and the reciprocal of the depth, which is linear across a triangle.
  Vec3 project(const Vec3& point) const {
    const Vec3 seen = on_lens(point);
    return {centre_.x + seen.x * zoom_, centre_.y - seen.y * zoom_, seen.z};
  }

  /// The unit direction from the eye through a place on the picture.
  Vec3 ray(Vec2 place) const {
    return unit(axes_ * Vec3{(place.x - centre_.x) / zoom_, (centre_.y - place.y) / zoom_, -1});
  }

  Vec3 eye() const { return axes_.z * kDistance; }

 private:
  static constexpr double kDistance = 4.5;

  Vec3 on_lens(const Vec3& point) const {
    const double nearness = 1 / (kDistance - dot(point, axes_.z));
    return {dot(point, axes_.x) * nearness, dot(point, axes_.y) * nearness, nearness};
  }

  Mat3 axes_;
  Vec2 centre_{};
  double zoom_ = 1;
};

}  // namespace rubble
