#include "import/assimp/space.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rubble::import {
namespace {

/// Blender's quarter turn of -90.0000093 degrees is 1.6e-7 off.
constexpr double kSineNoise = 4e-7;

Vec3 without_noise(Vec3 axis) {
  const double noise = kSineNoise * length(axis);
  for (int i = 0; i < 3; ++i) axis[i] = std::abs(axis[i]) < noise ? 0 : axis[i];
  return axis;
}

}  // namespace

Transform to_transform(const aiMatrix4x4& m) {
  return {{without_noise({m.a1, m.b1, m.c1}), without_noise({m.a2, m.b2, m.c2}), without_noise({m.a3, m.b3, m.c3})},
          {m.a4, m.b4, m.c4}};
}

bool states_up_axis(const std::string& extension) {
  constexpr std::array kStated{".3ds",  ".amf", ".ase", ".blend", ".dae", ".dxf", ".glb",
                               ".gltf", ".ifc", ".iqm", ".md2",   ".md3", ".x3d", ".zae"};
  return std::ranges::find(kStated, extension) != kStated.end();
}

}  // namespace rubble::import
