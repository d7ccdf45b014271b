// A node's transform is a chain of steps:
//   translation, rotation offset, rotation pivot, pre-rotation, rotation, post-rotation undone, rotation pivot undone,
//   scaling offset, scaling pivot, scaling, scaling pivot undone.
#include "import/fbx/placement.h"

#include <array>
#include <cmath>

#include "geometry/turn.h"
#include "import/reading/reading.h"

namespace rubble::import {
namespace {

/// Blender writes a quarter turn as -90.0000093 degrees, and walls should stay upright.
constexpr double kDegreesOfNoise = 1e-4;

enum class ScaleInheritance { along_own_axes, whole, none };

Mat3 turn_about(int axis, double degrees) {
  Vec2 direction = direction_at(degrees / 360);
  if (std::abs(std::remainder(degrees, 90)) <= kDegreesOfNoise) {
    direction = {std::round(direction.x), std::round(direction.y)};
  }
  const int first = (axis + 1) % 3;
  const int second = (axis + 2) % 3;
  Mat3 turn;
  turn[first][first] = turn[second][second] = direction.x;
  turn[first][second] = direction.y;
  turn[second][first] = -direction.y;
  return turn;
}

Mat3 scaled_axes(const Mat3& axes, const Vec3& scale) { return {axes.x * scale.x, axes.y * scale.y, axes.z * scale.z}; }

class FbxSteps {
 public:
  explicit FbxSteps(const FbxProperties& node) : node_(node) {}

  Vec3 shift(const char* name) const { return node_.triple(name).value_or(Vec3{}); }
  Vec3 scale(const char* name) const { return node_.triple(name).value_or(Vec3{1, 1, 1}); }

  /// `order` has the axes as they are applied.
  Mat3 turn(const char* name, std::string_view order = "xyz") const {
    const Vec3 degrees = node_.triple(name).value_or(Vec3{});
    Mat3 whole;
    for (const char axis : order) whole = turn_about(axis - 'x', degrees[axis - 'x']) * whole;
    return whole;
  }

  /// The rotation order and the turns before and after it count only when they are switched on.
  bool has_rotation_space() const {
    return node_.number("rotationactive").value_or(1) != 0 &&
           node_.number("rotationspaceforlimitonly").value_or(0) == 0;
  }

  Mat3 rotation() const {
    if (!has_rotation_space()) return turn("lcl rotation");
    constexpr std::array kOrders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const double number = node_.number("rotationorder").value_or(0);
    const char* order = kOrders[number >= 0 && number < kOrders.size() ? static_cast<size_t>(number) : 0];
    return turn("prerotation") * turn("lcl rotation", order) * transposed(turn("postrotation"));
  }

  ScaleInheritance inheritance() const {
    const double type = node_.number("inherittype").value_or(1);
    return type == 0 ? ScaleInheritance::along_own_axes : type == 2 ? ScaleInheritance::none : ScaleInheritance::whole;
  }

 private:
  const FbxProperties& node_;
};

}  // namespace

std::optional<Transform> inverse_of(const Transform& transform) {
  const double volume = determinant(transform.linear);
  if (volume == 0) return std::nullopt;
  const Mat3 linear = transposed(cofactors(transform.linear)) * (1 / volume);
  return Transform{linear, -(linear * transform.translation)};
}

Mat3 fbx_axes(const FbxProperties& settings) {
  const auto axis = [&](const std::string& name, int usual) {
    const double index = settings.number(name + "axis").value_or(-1);
    Vec3 direction{};
    direction[index >= 0 && index <= 2 ? static_cast<int>(index) : usual] =
        settings.number(name + "axissign").value_or(1) < 0 ? -1 : 1;
    return direction;
  };
  const Mat3 axes = transposed({axis("coord", 0), axis("up", 1), axis("front", 2)});
  if (determinant(axes) == 0) refuse("the file is damaged: two of its axes are the same");
  return axes;
}

FbxPlacement place_fbx_scene(const FbxProperties& settings) {
  const double centimetres = settings.number("unitscalefactor").value_or(1);
  if (!(centimetres > 0)) refuse("the file is damaged: its unit is not a positive length");
  const Mat3 space = fbx_axes(settings) * (centimetres / 100);
  return {.node = {space}, .unscaled = space};
}

FbxPlacement place_fbx_node(const FbxProperties& node, const FbxPlacement& parent) {
  const FbxSteps steps(node);
  const Mat3 rotation = steps.rotation();
  const Vec3 own = steps.scale("lcl scaling");
  const Vec3 rotation_pivot = steps.shift("rotationpivot");
  const Vec3 scaling_pivot = steps.shift("scalingpivot");
  const Transform turned = parent.node * Transform{rotation, steps.shift("lcl translation") +
                                                                 steps.shift("rotationoffset") + rotation_pivot};
  const Mat3 scaling = scaled_axes({}, own);
  FbxPlacement placed;
  placed.pivot = turned.translation;
  placed.node = turned * Transform{scaling, steps.shift("scalingoffset") + (scaling_pivot - rotation_pivot) -
                                                scaling * scaling_pivot};

  const ScaleInheritance inheritance = steps.inheritance();
  const bool whole = inheritance == ScaleInheritance::whole;
  if (!whole) placed.inherited_scale = inheritance == ScaleInheritance::none ? parent.inherited_scale : parent.scale;
  const Vec3 inherited = placed.inherited_scale;
  placed.scale = {inherited.x * own.x, inherited.y * own.y, inherited.z * own.z};
  placed.unscaled = (whole ? parent.node.linear : parent.unscaled) * rotation;
  if (!whole) placed.node.linear = scaled_axes(placed.unscaled, placed.scale);
  placed.geometric = {scaled_axes(steps.turn("geometricrotation"), steps.scale("geometricscaling")),
                      steps.shift("geometrictranslation")};
  placed.mesh = placed.node * placed.geometric;
  return placed;
}

}  // namespace rubble::import
