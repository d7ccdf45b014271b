// SPDX-License-Identifier: MIT
#include "surface_builder.h"

#include <cmath>
#include <cstring>

#include "opened_bundle.h"
#include "transforms.h"

namespace rubble_godot {
namespace {

/// Mesh.ArrayType
enum Slot { kVertex = 0, kNormal = 1, kTangent = 2, kColour = 3, kUv = 4, kBones = 10, kWeights, kIndex, kSlots };
constexpr int kUvSets = 2, kBonesPerVertex = 4;

template <class Element>
std::vector<Element> gather(const rubble_table& table, const std::vector<uint32_t>& rows) {
  std::vector<Element> elements(rows.size());
  for (size_t i = 0; i < rows.size(); ++i) elements[i] = *RUBBLE_ROW(Element, table, rows[i]);
  return elements;
}

float to_srgb(float linear) {
  return linear <= 0.0031308F ? 12.92F * linear : 1.055F * std::pow(linear, 1 / 2.4F) - 0.055F;
}

/// The directions in which u and v grow, summed over the triangles at a vertex.
struct UvDirections {
  Vector3 u, v;
};

Color tangent_from(const UvDirections& directions, const Vector3& normal) {
  const Vector3 tangent = unit(directions.u - normal * dot(directions.u, normal));
  if (!(length(tangent) > 0)) return {{1, 0, 0, 1}};
  // v points down the picture, and the bitangent up.
  return {{tangent.v[0], tangent.v[1], tangent.v[2], dot(cross(normal, tangent), directions.v) > 0 ? -1.0F : 1.0F}};
}

/// By the cofactors, which keep it upright on a stretched face. The pose does not mirror.
Vector3 posed_normal(const Transform3D& pose, const Vector3& normal) {
  const Vector3 x = column(pose, 0), y = column(pose, 1), z = column(pose, 2);
  return unit(cross(y, z) * normal.v[0] + cross(z, x) * normal.v[1] + cross(x, y) * normal.v[2]);
}

Vector3 on_grid(Vector3 point, float grid) {
  if (grid > 0)
    for (float& coordinate : point.v) coordinate = std::round(coordinate / grid) * grid;
  return point;
}

Transform3D from_matrix(const rubble_matrix& matrix) {
  Transform3D transform;
  for (int i = 0; i < 3; ++i) {
    std::copy_n(matrix.rows[i], 3, transform.basis_rows[i]);
    transform.origin.v[i] = matrix.rows[i][3];
  }
  return transform;
}

}  // namespace

bool SurfaceBuilder::find_pose_indices() {
  if (!pose_indices_.empty()) return true;
  // Spare elements, here and below, keep the pointers from being null.
  pose_indices_.resize(bundle_.positions.count + 1);
  if (rubble_write_pose_indices(&bundle_, pose_indices_.data(), pose_indices_.size()) != RUBBLE_OK) pose_indices_ = {};
  skinned_vertices_.resize(bundle_.materials.count);
  return !pose_indices_.empty();
}

const rubble_mesh& SurfaceBuilder::mesh_of(uint32_t vertex) const {
  const uint32_t pose = pose_indices_[vertex], chunks = bundle_.chunks.count;
  return row<rubble_mesh>(bundle_.meshes, pose < chunks ? row<rubble_chunk>(bundle_.chunks, pose).mesh
                                                        : row<rubble_part>(bundle_.parts, pose - chunks).mesh);
}

std::span<const uint32_t> SurfaceBuilder::list_of(uint32_t material) const {
  if (material >= lists_.size()) return {};
  return {indices_.data() + lists_[material].first, lists_[material].count};
}

SurfaceBuilder::Faces SurfaceBuilder::renumber(std::span<const uint32_t> indices) {
  Faces faces;
  places_.assign(bundle_.positions.count, -1);
  for (const uint32_t vertex : indices) {
    if (places_[vertex] < 0) {
      places_[vertex] = faces.vertices.size();
      faces.vertices.push_back(vertex);
    }
    faces.corners.push_back(places_[vertex]);
  }
  for (size_t i = 0; i < indices.size(); i += 3) std::swap(faces.corners[i + 1], faces.corners[i + 2]);
  return faces;
}

/// The model's own, or else from its UVs. Godot's generator is too slow to run while a game plays.
std::vector<Color> SurfaceBuilder::tangents(const Faces& faces) const {
  std::vector<UvDirections> directions(faces.vertices.size());
  for (size_t i = 0; i < faces.corners.size(); i += 3) {
    const int32_t* corners = &faces.corners[i];
    const float *p[3], *uv[3];
    for (int k = 0; k < 3; ++k) {
      p[k] = row<Vector3>(bundle_.positions, faces.vertices[corners[k]]).v;
      uv[k] = row<Vector2>(bundle_.uvs[0], faces.vertices[corners[k]]).v;
    }
    const float u1 = uv[1][0] - uv[0][0], u2 = uv[2][0] - uv[0][0], v1 = uv[1][1] - uv[0][1], v2 = uv[2][1] - uv[0][1];
    const float sign = u1 * v2 < u2 * v1 ? -1 : 1;
    for (int k = 0; k < 3; ++k) {
      for (int axis = 0; axis < 3; ++axis) {
        const float first = p[1][axis] - p[0][axis], second = p[2][axis] - p[0][axis];
        directions[corners[k]].u.v[axis] += sign * (first * v2 - second * v1);
        directions[corners[k]].v.v[axis] += sign * (second * u1 - first * u2);
      }
    }
  }
  std::vector<Color> result(faces.vertices.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const uint32_t vertex = faces.vertices[i];
    result[i] = mesh_of(vertex).has_tangents ? row<Color>(bundle_.tangents, vertex)
                                             : tangent_from(directions[i], row<Vector3>(bundle_.normals, vertex));
  }
  return result;
}

/// In sRGB, which is the only form that all of Godot's renderers agree on.
std::vector<Color> SurfaceBuilder::colours(const Faces& faces) const {
  constexpr Color kWhite{{1, 1, 1, 1}};
  std::vector<Color> result(faces.vertices.size());
  Color linear = kWhite, encoded = kWhite;
  for (size_t i = 0; i < result.size(); ++i) {
    const uint32_t vertex = faces.vertices[i];
    const Color& next = mesh_of(vertex).colour_sets > 0 ? row<Color>(bundle_.colours[0], vertex) : kWhite;
    if (!std::ranges::equal(next.v, linear.v)) {
      linear = next;
      encoded = {{to_srgb(next.v[0]), to_srgb(next.v[1]), to_srgb(next.v[2]), next.v[3]}};
    }
    result[i] = encoded;
  }
  return result;
}

Array SurfaceBuilder::arrays(const Faces& faces, std::span<const Transform3D> poses, float grid) const {
  Array slots(kSlots);
  slots.set(kIndex, PackedInt32Array(faces.corners));
  std::vector<Vector3> positions = gather<Vector3>(bundle_.positions, faces.vertices);
  std::vector<Vector3> normals = gather<Vector3>(bundle_.normals, faces.vertices);
  const std::vector<Color> mesh_tangents = bundle_.uvs[0].count > 0 ? tangents(faces) : std::vector<Color>();
  std::vector<float> posed_tangents;
  for (size_t i = 0; i < positions.size(); ++i) {
    const Transform3D& pose = poses[pose_indices_[faces.vertices[i]]];
    positions[i] = on_grid(pose * positions[i], grid);
    normals[i] = posed_normal(pose, normals[i]);
    if (mesh_tangents.empty()) continue;
    const auto [x, y, z, side] = mesh_tangents[i].v;
    const Vector3 tangent = unit(turned(pose, {{x, y, z}}));
    posed_tangents.insert(posed_tangents.end(), {tangent.v[0], tangent.v[1], tangent.v[2], side});
  }
  slots.set(kVertex, PackedVector3Array(positions));
  slots.set(kNormal, PackedVector3Array(normals));
  if (!posed_tangents.empty()) slots.set(kTangent, PackedFloat32Array(posed_tangents));
  if (bundle_.colours[0].count > 0) slots.set(kColour, PackedColorArray(colours(faces)));
  for (int set = 0; set < kUvSets; ++set)
    if (bundle_.uvs[set].count > 0)
      slots.set(kUv + set, PackedVector2Array(gather<Vector2>(bundle_.uvs[set], faces.vertices)));
  return slots;
}

Array SurfaceBuilder::skinned_arrays(uint32_t material, const Vector3& stretch) {
  if (material >= bundle_.materials.count || !find_pose_indices()) return Array();
  std::vector<uint32_t> indices;
  std::vector<Transform3D> poses;
  std::vector<int32_t> bone_of_pose;
  const auto add_mesh = [&](uint32_t mesh_row, const float(&centre)[3], uint32_t bone) {
    poses.push_back(scaling(stretch) * translation(for_script(centre)));
    bone_of_pose.push_back(bone);
    const auto& mesh = row<rubble_mesh>(bundle_.meshes, mesh_row);
    for (uint32_t i = 0; i < mesh.ranges.count; ++i) {
      const auto& range = row<rubble_range>(bundle_.ranges, mesh.ranges.first + i);
      if (range.material != material && row<rubble_material>(bundle_.materials, range.material).cracked != material)
        continue;
      for (uint32_t triangle = range.first; triangle < range.first + range.count; ++triangle)
        for (const uint32_t corner : row<rubble_triangle>(bundle_.triangles, mesh.triangles.first + triangle).corners)
          indices.push_back(mesh.vertices.first + corner);
    }
  };
  for (uint32_t i = 0; i < bundle_.chunks.count; ++i) {
    const auto& chunk = row<rubble_chunk>(bundle_.chunks, i);
    add_mesh(chunk.mesh, chunk.body.centre, i);
  }
  for (uint32_t i = 0; i < bundle_.parts.count; ++i) {
    const auto& part = row<rubble_part>(bundle_.parts, i);
    add_mesh(part.mesh, part.body.centre, part.chunks.count > 0 ? part.chunks.first : bundle_.chunks.count);
  }
  if (indices.empty()) return Array();

  const Faces faces = renumber(indices);
  skinned_vertices_[material] = faces.vertices;
  std::vector<int32_t> bones(kBonesPerVertex * faces.vertices.size());
  std::vector<float> weights(bones.size());
  for (size_t i = 0; i < faces.vertices.size(); ++i) {
    bones[kBonesPerVertex * i] = bone_of_pose[pose_indices_[faces.vertices[i]]];
    weights[kBonesPerVertex * i] = 1;
  }
  Array slots = arrays(faces, poses, 0);
  slots.set(kBones, PackedInt32Array(bones));
  slots.set(kWeights, PackedFloat32Array(weights));
  return slots;
}

PackedInt32Array SurfaceBuilder::list_faces(const rubble_instance* instance) {
  indices_.resize(3 * size_t{bundle_.triangles.count} + 1);
  lists_.assign(bundle_.materials.count + 1, {});
  poses_.resize(bundle_.chunks.count + bundle_.parts.count + 1);
  if (!find_pose_indices() || rubble_write_poses(instance, poses_.data(), poses_.size()) != RUBBLE_OK ||
      rubble_write_indices(instance, indices_.data(), indices_.size(), lists_.data(), lists_.size()) != RUBBLE_OK)
    lists_.clear();
  std::vector<int32_t> materials;
  for (uint32_t material = 0; material < lists_.size(); ++material)
    if (lists_[material].count > 0) materials.push_back(material);
  return PackedInt32Array(materials);
}

PackedByteArray SurfaceBuilder::index_buffer(uint32_t material, size_t index_bytes) {
  const std::span<const uint32_t> indices = list_of(material);
  if (indices.empty() || index_bytes > sizeof(int32_t)) return {};
  places_.resize(bundle_.positions.count);
  const std::vector<uint32_t>& vertices = skinned_vertices_[material];
  for (size_t i = 0; i < vertices.size(); ++i) places_[vertices[i]] = i;
  // Indices are little-endian, so a short one is the start of a long one, and the next overwrites the rest.
  std::vector<uint8_t> bytes(indices.size() * index_bytes + sizeof(int32_t));
  uint8_t* end = bytes.data();
  for (size_t i = 0; i < indices.size(); i += 3) {
    for (const int corner : {0, 2, 1}) {
      std::memcpy(end, &places_[indices[i + corner]], sizeof(int32_t));
      end += index_bytes;
    }
  }
  return PackedByteArray({bytes.data(), end});
}

Array SurfaceBuilder::still_arrays(uint32_t material, const Transform3D& from_world, float grid) {
  if (list_of(material).empty()) return Array();
  std::vector<Transform3D> poses(poses_.size());
  for (size_t i = 0; i < poses.size(); ++i) poses[i] = from_world * from_matrix(poses_[i]);
  return arrays(renumber(list_of(material)), poses, grid);
}

}  // namespace rubble_godot
