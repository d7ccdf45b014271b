// SPDX-License-Identifier: MIT
// The rows of the runtime's table of poses: chunks, then intact parts, then chips.
#pragma once

#include "opened_bundle.h"

namespace rubble_godot {

inline uint32_t first_chip_pose(const rubble_bundle& bundle) { return bundle.chunks.count + bundle.parts.count; }
inline uint32_t count_poses(const rubble_bundle& bundle) { return first_chip_pose(bundle) + bundle.chips.count; }

/// RUBBLE_NONE for an intact part.
inline uint32_t chunk_of_pose(const rubble_bundle& bundle, uint32_t pose) {
  if (pose >= first_chip_pose(bundle)) return row<rubble_chip>(bundle.chips, pose - first_chip_pose(bundle)).chunk;
  return pose < bundle.chunks.count ? pose : RUBBLE_NONE;
}

inline const rubble_mesh& mesh_of_pose(const rubble_bundle& bundle, uint32_t pose) {
  const uint32_t chunk = chunk_of_pose(bundle, pose);
  return row<rubble_mesh>(bundle.meshes, chunk != RUBBLE_NONE
                                             ? row<rubble_chunk>(bundle.chunks, chunk).mesh
                                             : row<rubble_part>(bundle.parts, pose - bundle.chunks.count).mesh);
}

/// Where its mesh is measured from, in model space.
inline Vector3 origin_of_pose(const rubble_bundle& bundle, uint32_t pose) {
  const uint32_t chunk = chunk_of_pose(bundle, pose);
  return for_script(chunk != RUBBLE_NONE ? row<rubble_chunk>(bundle.chunks, chunk).body.centre
                                         : row<rubble_part>(bundle.parts, pose - bundle.chunks.count).body.centre);
}

/// Gives `visit` the material of each triangle, and its corners as rows of the vertex tables.
void for_each_triangle(const rubble_bundle& bundle, const rubble_mesh& mesh, const auto& visit) {
  for (uint32_t i = 0; i < mesh.ranges.count; ++i) {
    const auto& range = row<rubble_range>(bundle.ranges, mesh.ranges.first + i);
    for (uint32_t triangle = range.first; triangle < range.first + range.count; ++triangle) {
      const auto [a, b, c] = row<rubble_triangle>(bundle.triangles, mesh.triangles.first + triangle).corners;
      visit(range.material, std::array{mesh.vertices.first + a, mesh.vertices.first + b, mesh.vertices.first + c});
    }
  }
}

inline bool is_interior(const rubble_bundle& bundle, uint32_t material) {
  return (row<rubble_material>(bundle.materials, material).flags & RUBBLE_MATERIAL_INTERIOR) != 0;
}

}  // namespace rubble_godot
