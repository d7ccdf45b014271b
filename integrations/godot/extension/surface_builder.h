// SPDX-License-Identifier: MIT
#pragma once

#include <rubble/drawing.h>

#include <vector>

#include "values.h"

namespace rubble_godot {

using namespace godot;

/// Turns the runtime's vertex buffer and index lists into Godot's surfaces, each of which has vertices of its own.
/// Arrays are as ArrayMesh.add_surface_from_arrays takes them. One builder serves all instances of a bundle.
class SurfaceBuilder {
 public:
  explicit SurfaceBuilder(const rubble_bundle& bundle) : bundle_(bundle) {}

  /// All that a material can ever draw, in model space stretched along its axes. A vertex's bone is its chunk, or for
  /// an intact part the first chunk of that, and chunks.count if it has none.
  Array skinned_arrays(uint32_t material, const Vector3& stretch);

  /// Returns the materials that have something to draw. The two calls below are for this instance and one of those.
  PackedInt32Array list_faces(const rubble_instance* instance);

  /// The faces that can be seen, as an index buffer for the vertices of skinned_arrays.
  PackedByteArray index_buffer(uint32_t material, size_t index_bytes);

  /// The faces that can be seen, where they are now. A `grid` above 0 rounds their corners, so that chunks share them.
  Array still_arrays(uint32_t material, const Transform3D& from_world, float grid);

 private:
  /// Of a surface: rows of the bundle's vertex tables, and clockwise triangles of places in that list.
  struct Faces {
    std::vector<uint32_t> vertices;
    std::vector<int32_t> corners;
  };

  bool find_pose_indices();
  Faces renumber(std::span<const uint32_t> indices);
  std::span<const uint32_t> list_of(uint32_t material) const;
  const rubble_mesh& mesh_of(uint32_t vertex) const;
  std::vector<Color> tangents(const Faces& faces) const;
  std::vector<Color> colours(const Faces& faces) const;
  Array arrays(const Faces& faces, std::span<const Transform3D> poses, float grid) const;

  const rubble_bundle& bundle_;
  std::vector<uint32_t> pose_indices_, indices_;
  std::vector<rubble_span> lists_;
  std::vector<rubble_matrix> poses_;
  std::vector<std::vector<uint32_t>> skinned_vertices_;  ///< For each material.
  std::vector<int32_t> places_;                          ///< Scratch, for each vertex.
};

}  // namespace rubble_godot
