#include "preview/picture/camera.h"

#include <numbers>

#include "geometry/bounds.h"

namespace rubble {
namespace {

constexpr double kShareOfFrame = 0.88;

}  // namespace

Mat3 view_axes(double yaw, double pitch) {
  const double turn = yaw * std::numbers::pi / 180, rise = pitch * std::numbers::pi / 180;
  const Vec3 back{std::sin(turn) * std::cos(rise), std::sin(rise), std::cos(turn) * std::cos(rise)};
  const Vec3 right{std::cos(turn), 0, -std::sin(turn)};
  return {right, cross(back, right), back};
}

Camera::Camera(std::span<const Vec3> points, const Mat3& axes, double width, double height) : axes_(axes) {
  Bounds seen;
  for (const Vec3& point : points) seen.add(on_lens(point));
  if (seen.empty()) seen.add(Vec3{0, 0, 0});
  zoom_ = kShareOfFrame / std::max({seen.size().x / width, seen.size().y / height, 1e-12});
  centre_ = {width / 2 - seen.centre().x * zoom_, height / 2 + seen.centre().y * zoom_};
}

}  // namespace rubble
