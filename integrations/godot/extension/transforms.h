// SPDX-License-Identifier: MIT
// Vectors and transforms, and between the runtime's poses and Godot's transforms.
#pragma once

#include <rubble/drawing.h>

#include <cmath>

#include "values.h"

namespace godot {

inline Vector3 operator+(const Vector3& a, const Vector3& b) {
  return {{a.v[0] + b.v[0], a.v[1] + b.v[1], a.v[2] + b.v[2]}};
}
inline Vector3 operator*(const Vector3& a, const Vector3& b) {
  return {{a.v[0] * b.v[0], a.v[1] * b.v[1], a.v[2] * b.v[2]}};
}
inline Vector3 operator*(const Vector3& a, float by) { return a * Vector3{{by, by, by}}; }
inline Vector3 operator-(const Vector3& a) { return a * -1; }
inline Vector3 operator-(const Vector3& a, const Vector3& b) { return a + -b; }
inline float dot(const Vector3& a, const Vector3& b) { return a.v[0] * b.v[0] + a.v[1] * b.v[1] + a.v[2] * b.v[2]; }
inline float length(const Vector3& a) { return std::sqrt(dot(a, a)); }

inline Vector3 cross(const Vector3& a, const Vector3& b) {
  return {{a.v[1] * b.v[2] - a.v[2] * b.v[1], a.v[2] * b.v[0] - a.v[0] * b.v[2], a.v[0] * b.v[1] - a.v[1] * b.v[0]}};
}

/// Zero stays zero.
inline Vector3 unit(const Vector3& a) {
  const float size = length(a);
  return size > 0 ? a * (1 / size) : a;
}

inline Transform3D scaling(const Vector3& by) { return {{{by.v[0], 0, 0}, {0, by.v[1], 0}, {0, 0, by.v[2]}}, {}}; }
inline Transform3D translation(const Vector3& by) { return {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}, by}; }

inline Vector3 column(const Transform3D& transform, int axis) {
  const auto& m = transform.basis_rows;
  return {{m[0][axis], m[1][axis], m[2][axis]}};
}

inline Vector3 turned(const Transform3D& transform, const Vector3& direction) {
  const auto& m = transform.basis_rows;
  return {{dot(for_script(m[0]), direction), dot(for_script(m[1]), direction), dot(for_script(m[2]), direction)}};
}

inline Vector3 operator*(const Transform3D& transform, const Vector3& point) {
  return turned(transform, point) + transform.origin;
}

inline Transform3D operator*(const Transform3D& outer, const Transform3D& inner) {
  Transform3D product{{}, outer * inner.origin};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) product.basis_rows[i][j] = dot(for_script(outer.basis_rows[i]), column(inner, j));
  return product;
}

/// Of a transform that only turns and moves.
inline Transform3D inverse(const Transform3D& transform) {
  Transform3D result{};
  for (int i = 0; i < 3; ++i)
    for (int j = 0; j < 3; ++j) result.basis_rows[i][j] = transform.basis_rows[j][i];
  result.origin = -turned(result, transform.origin);
  return result;
}

inline Transform3D transform_of(const float (&position)[3], const float (&rotation)[4]) {
  const auto [x, y, z, w] = rotation;
  return {{{1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)},
           {2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)},
           {2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)}},
          for_script(position)};
}

inline Transform3D transform_of(const rubble_matrix& matrix) {
  Transform3D transform;
  for (int i = 0; i < 3; ++i) {
    std::copy_n(matrix.rows[i], 3, transform.basis_rows[i]);
    transform.origin.v[i] = matrix.rows[i][3];
  }
  return transform;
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

/// For poses no further apart than a step takes a body.
inline rubble_pose between(const rubble_pose& from, const rubble_pose& to, float share) {
  rubble_pose pose{from.position + (to.position - from.position) * share, {}};
  float agreement = 0, squared_length = 0;
  for (int i = 0; i < 4; ++i) agreement += from.rotation.v[i] * to.rotation.v[i];
  for (int i = 0; i < 4; ++i) {
    pose.rotation.v[i] = std::lerp(agreement < 0 ? -from.rotation.v[i] : from.rotation.v[i], to.rotation.v[i], share);
    squared_length += pose.rotation.v[i] * pose.rotation.v[i];
  }
  for (float& component : pose.rotation.v) component /= std::sqrt(squared_length);
  return pose;
}

/// Empty at first.
struct Bounds {
  void add(const Vector3& centre, float radius = 0) {
    for (int axis = 0; axis < 3; ++axis) {
      low.v[axis] = std::min(low.v[axis], centre.v[axis] - radius);
      high.v[axis] = std::max(high.v[axis], centre.v[axis] + radius);
    }
  }
  void add(const Transform3D& place, const Vector3& from, const Vector3& to) {
    for (const float x : {from.v[0], to.v[0]})
      for (const float y : {from.v[1], to.v[1]})
        for (const float z : {from.v[2], to.v[2]}) add(place * Vector3{{x, y, z}});
  }
  bool reaches(const Vector3& centre, float radius) const {
    for (int axis = 0; axis < 3; ++axis)
      if (centre.v[axis] + radius < low.v[axis] || centre.v[axis] - radius > high.v[axis]) return false;
    return true;
  }
  bool is_empty() const { return low.v[0] > high.v[0]; }
  Aabb aabb() const { return is_empty() ? Aabb{} : Aabb{low, high - low}; }

  Vector3 low{{INFINITY, INFINITY, INFINITY}}, high = -low;
};

inline bool mirrors(const Transform3D& transform) {
  return dot(cross(column(transform, 0), column(transform, 1)), column(transform, 2)) < 0;
}

inline bool is_near(const Transform3D& a, const Transform3D& b, float tolerance) {
  return length(a.origin - b.origin) + length(column(a, 0) - column(b, 0)) + length(column(a, 1) - column(b, 1)) <=
         tolerance;
}

}  // namespace godot
