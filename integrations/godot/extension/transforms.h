// SPDX-License-Identifier: MIT
// Between the runtime's poses and Godot's transforms.
#pragma once

#include <rubble/runtime.h>

#include <cmath>

#include "values.h"

namespace godot {

inline Transform3D transform_of(const float (&position)[3], const float (&rotation)[4]) {
  const auto [x, y, z, w] = rotation;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
           {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
           {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}},
          for_script(position)};
}

inline Transform3D transform_of(const rubble_pose& pose) { return transform_of(pose.position.v, pose.rotation.v); }

/// The basis is a rotation. Each row below is the quaternion times four times one of its components, and the row of the
/// largest component loses least to rounding.
inline rubble_pose pose_of(const Transform3D& transform) {
  const auto& m = transform.basis_rows;
  const float rows[4][4] = {{1 + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0], m[2][1] - m[1][2]},
                            {m[0][1] + m[1][0], 1 - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1], m[0][2] - m[2][0]},
                            {m[0][2] + m[2][0], m[1][2] + m[2][1], 1 - m[0][0] - m[1][1] + m[2][2], m[1][0] - m[0][1]},
                            {m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1], 1 + m[0][0] + m[1][1] + m[2][2]}};
  int best = 0;
  for (int i = 1; i < 4; ++i)
    if (rows[i][i] > rows[best][best]) best = i;
  const float by = 0.5F / std::sqrt(rows[best][best]);
  return {transform.origin, {{rows[best][0] * by, rows[best][1] * by, rows[best][2] * by, rows[best][3] * by}}};
}

}  // namespace godot
