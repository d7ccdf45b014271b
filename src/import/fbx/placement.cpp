// A node's transform is a chain of steps:
//   translation, rotation offset, rotation pivot, pre-rotation, rotation, post-rotation undone, rotation pivot undone,
//   scaling offset, scaling pivot, scaling, scaling pivot undone.
// Each step is made with Assimp's single-precision matrices, on whose rounding a bundle's bytes depend.
#include "import/fbx/placement.h"

#include <array>
#include <cfloat>

#include "import/assimp/space.h"
#include "import/reading/reading.h"

namespace rubble::import {
namespace {

/// A step that is nearer than this to doing nothing, in the file's units or degrees, is its writer's rounding.
constexpr float kStepNoise = 1e-4F;

enum class ScaleInheritance { along_own_axes, whole, none };

class FbxSteps {
 public:
  explicit FbxSteps(const FbxProperties& node) : node_(node) {}

  aiVector3D vector(const char* name, float neutral = 0) const {
    const auto [x, y, z] = node_.triple(name).value_or(Float3{neutral, neutral, neutral});
    const aiVector3D value(x, y, z);
    return (value - aiVector3D(neutral)).Length() <= kStepNoise ? aiVector3D(neutral) : value;
  }

  aiMatrix4x4 shift(const char* name, float sign = 1) const {
    aiMatrix4x4 matrix;
    return aiMatrix4x4::Translation(vector(name) * sign, matrix);
  }

  aiMatrix4x4 scaling(const char* name) const {
    aiMatrix4x4 matrix;
    return aiMatrix4x4::Scaling(vector(name, 1), matrix);
  }

  /// `order` has the axes as they are applied.
  aiMatrix4x4 turn(const char* name, std::string_view order = "xyz") const {
    const aiVector3D degrees = vector(name);
    const auto radians = [](float angle) { return std::abs(angle) <= FLT_EPSILON ? 0 : AI_DEG_TO_RAD(angle); };
    std::array<aiMatrix4x4, 3> about;
    aiMatrix4x4::RotationX(radians(degrees.x), about[0]);
    aiMatrix4x4::RotationY(radians(degrees.y), about[1]);
    aiMatrix4x4::RotationZ(radians(degrees.z), about[2]);
    return about[order[2] - 'x'] * about[order[1] - 'x'] * about[order[0] - 'x'];
  }

  /// The rotation order and the turns before and after it count only when they are switched on.
  bool has_rotation_space() const {
    return node_.number("rotationactive").value_or(1) != 0 &&
           node_.number("rotationspaceforlimitonly").value_or(0) == 0;
  }

  aiMatrix4x4 extra_turn(const char* name) const { return has_rotation_space() ? turn(name) : aiMatrix4x4(); }

  aiMatrix4x4 rotation() const {
    constexpr std::array kOrders{"xyz", "xzy", "yzx", "yxz", "zxy", "zyx"};
    const float order = has_rotation_space() ? node_.number("rotationorder").value_or(0) : 0;
    return turn("lcl rotation", kOrders[order >= 0 && order < kOrders.size() ? static_cast<size_t>(order) : 0]);
  }

  ScaleInheritance inheritance() const {
    const float type = node_.number("inherittype").value_or(1);
    return type == 0 ? ScaleInheritance::along_own_axes : type == 2 ? ScaleInheritance::none : ScaleInheritance::whole;
  }

  /// Whether it has only a translation, a rotation and a scaling.
  bool is_plain() const {
    for (const char* name : {"rotationoffset", "rotationpivot", "prerotation", "postrotation", "scalingoffset",
                             "scalingpivot", "geometrictranslation", "geometricrotation"}) {
      if (vector(name) != aiVector3D()) return false;
    }
    return vector("geometricscaling", 1) == aiVector3D(1);
  }

 private:
  const FbxProperties& node_;
};

Transform followed_by(Transform transform, std::initializer_list<aiMatrix4x4> steps) {
  for (const aiMatrix4x4& step : steps) transform = transform * to_transform(step);
  return transform;
}

}  // namespace

FbxPlacement place_fbx_scene(const FbxProperties& settings) {
  const auto axis = [&](const std::string& name, int usual) {
    const float index = settings.number(name + "axis").value_or(-1);
    Vec3 direction{};
    direction[index >= 0 && index <= 2 ? static_cast<int>(index) : usual] =
        settings.number(name + "axissign").value_or(1) < 0 ? -1 : 1;
    return direction;
  };
  const Mat3 axes = transposed({axis("coord", 0), axis("up", 1), axis("front", 2)});
  if (determinant(axes) == 0) refuse("the file is damaged: two of its axes are the same");
  const double centimetres = settings.number("unitscalefactor").value_or(1);
  if (!(centimetres > 0)) refuse("the file is damaged: its unit is not a positive length");
  const Mat3 space = axes * (centimetres / 100);
  return {.node = {space}, .unscaled = space};
}

FbxPlacement place_fbx_node(const FbxProperties& node, const FbxPlacement& parent) {
  const FbxSteps steps(node);
  const std::initializer_list<aiMatrix4x4> turns{steps.extra_turn("prerotation"), steps.rotation(),
                                                 steps.extra_turn("postrotation").Inverse()};
  FbxPlacement placed;
  if (steps.is_plain()) {
    placed.node =
        followed_by(parent.node, {steps.shift("lcl translation") * steps.rotation() * steps.scaling("lcl scaling")});
    placed.pivot = placed.node.translation;
  } else {
    const Transform at_pivot = followed_by(
        parent.node, {steps.shift("lcl translation"), steps.shift("rotationoffset"), steps.shift("rotationpivot")});
    placed.node =
        followed_by(followed_by(at_pivot, turns),
                    {steps.shift("rotationpivot", -1), steps.shift("scalingoffset"), steps.shift("scalingpivot"),
                     steps.scaling("lcl scaling"), steps.shift("scalingpivot", -1)});
    placed.pivot = at_pivot.translation;
  }

  const ScaleInheritance inheritance = steps.inheritance();
  const bool whole = inheritance == ScaleInheritance::whole;
  if (!whole) placed.inherited_scale = inheritance == ScaleInheritance::none ? parent.inherited_scale : parent.scale;
  const Vec3 inherited = placed.inherited_scale;
  const aiVector3D own = steps.vector("lcl scaling", 1);
  placed.scale = {inherited.x * own.x, inherited.y * own.y, inherited.z * own.z};
  placed.unscaled = followed_by({whole ? parent.node.linear : parent.unscaled}, turns).linear;
  // All of an even scale is the same along any axes.
  if (!whole && (inherited != parent.scale || inherited.x != inherited.y || inherited.x != inherited.z)) {
    for (int axis = 0; axis < 3; ++axis) placed.node.linear[axis] = placed.unscaled[axis] * placed.scale[axis];
  }
  placed.mesh = followed_by(placed.node, {steps.shift("geometrictranslation"), steps.turn("geometricrotation"),
                                          steps.scaling("geometricscaling")});
  return placed;
}

}  // namespace rubble::import
