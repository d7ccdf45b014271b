#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "geometry/vec.h"

namespace rubble {

inline constexpr uint32_t kNone = UINT32_MAX;

/// Vertex indices, anticlockwise seen from outside.
using Triangle = std::array<uint32_t, 3>;
using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

inline bool is_collapsed(const Triangle& t) { return t[0] == t[1] || t[1] == t[2] || t[2] == t[0]; }

enum class FaceRole : uint8_t {
  outer,   ///< A face of the source.
  cut,     ///< A cap or a patch, with planar UVs.
  back,    ///< The back or rim of a thickened sheet, with the UVs of its front.
  lining,  ///< The inner face of a hollow body's wall, with planar UVs.
};

/// A run of triangles that are drawn alike.
struct Submesh {
  uint32_t first = 0;
  uint32_t count = 0;
  uint32_t material = 0;  ///< The source's material. With `role`, it decides the one in the bundle.
  FaceRole role = FaceRole::outer;
};

/// Triangles to draw. Each attribute array is empty or has a row for every position.
struct Mesh {
  std::vector<Vec3> positions;
  std::vector<Float3> normals;
  std::vector<Float4> tangents;              ///< w is the handedness, as in glTF.
  std::vector<std::vector<Float2>> uvs;      ///< One array a set, with v pointing down, as in glTF.
  std::vector<std::vector<Float4>> colours;  ///< One array a set, linear RGBA.
  std::vector<Triangle> triangles;
  std::vector<Submesh> submeshes;  ///< In order, covering `triangles` with no gap.
};

/// A closed surface without attributes: every directed edge has an opposite. It need not be a manifold.
struct Shape {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  bool overlaps = false;  ///< Its shells may cross each other or themselves, so that some space is enclosed twice.

  void append(const std::vector<Vec3>& more_points, const std::vector<Triangle>& their_triangles) {
    const auto first = static_cast<uint32_t>(points.size());
    points.insert(points.end(), more_points.begin(), more_points.end());
    for (const auto& [a, b, c] : their_triangles) triangles.push_back({first + a, first + b, first + c});
  }
};

}  // namespace rubble
