// SPDX-License-Identifier: MIT
#pragma once

#include "opened_bundle.h"

namespace rubble_godot {

/// What a mesh draws with one material. Each table of vertices is empty, or as long as `positions`.
struct Surface {
  struct Level {
    float edge_length;
    std::vector<int32_t> corners;
  };

  /// As ImporterMesh takes them, to find levels of detail.
  Array arrays() const;
  /// In the form in which an ArrayMesh stores a surface. Godot would pack arrays on the main thread, and slowly.
  Dictionary packed() const;
  /// The same triangles, with one vertex for each position.
  Surface shadow() const;

  uint32_t material = 0;
  std::vector<int32_t> corners;  ///< Clockwise.
  std::vector<Level> levels;
  std::vector<Vector3> positions, normals;
  std::vector<Color> tangents, colours;  ///< There are tangents if there are normals.
  std::array<std::vector<Vector2>, 2> uvs;
  std::vector<uint16_t> bones;
};

}  // namespace rubble_godot
