// SPDX-License-Identifier: MIT
#include "surface_builder.h"

#include <cmath>
#include <cstring>

#include "opened_bundle.h"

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

float dot(const float* a, const float* b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

/// The directions in which u and v grow, summed over the triangles at a vertex.
struct UvDirections {
  float u[3], v[3];
};

Color tangent_from(const UvDirections& directions, const float* n) {
  Color tangent{};
  float* t = tangent.v;
  for (int axis = 0; axis < 3; ++axis) t[axis] = directions.u[axis] - n[axis] * dot(directions.u, n);
  const float length = std::sqrt(dot(t, t));
  if (!(length > 0)) return {{1, 0, 0, 1}};
  for (int axis = 0; axis < 3; ++axis) t[axis] /= length;
  const float bitangent[3] = {n[1] * t[2] - n[2] * t[1], n[2] * t[0] - n[0] * t[2], n[0] * t[1] - n[1] * t[0]};
  t[3] = dot(bitangent, directions.v) > 0 ? -1 : 1;  // v points down the picture, and the bitangent up.
  return tangent;
}

Vector3 turned(const rubble_matrix& pose, const float* direction) {
  Vector3 result{{dot(pose.rows[0], direction), dot(pose.rows[1], direction), dot(pose.rows[2], direction)}};
  const float length = std::sqrt(dot(result.v, result.v));
  for (float& coordinate : result.v) coordinate /= length > 0 ? length : 1;
  return result;
}

Vector3 placed(const rubble_matrix& pose, const Vector3& point, float grid) {
  Vector3 result;
  for (int axis = 0; axis < 3; ++axis) {
    const float exact = dot(pose.rows[axis], point.v) + pose.rows[axis][3];
    result.v[axis] = grid > 0 ? std::round(exact / grid) * grid : exact;
  }
  return result;
}

rubble_matrix operator*(const Transform3D& outer, const rubble_matrix& inner) {
  rubble_matrix product{};
  for (int i = 0; i < 3; ++i) {
    product.rows[i][3] = outer.origin.v[i];
    for (int j = 0; j < 4; ++j)
      for (int k = 0; k < 3; ++k) product.rows[i][j] += outer.basis_rows[i][k] * inner.rows[k][j];
  }
  return product;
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
        directions[corners[k]].u[axis] += sign * (first * v2 - second * v1);
        directions[corners[k]].v[axis] += sign * (second * u1 - first * u2);
      }
    }
  }
  std::vector<Color> result(faces.vertices.size());
  for (size_t i = 0; i < result.size(); ++i) {
    const uint32_t vertex = faces.vertices[i];
    result[i] = mesh_of(vertex).has_tangents ? row<Color>(bundle_.tangents, vertex)
                                             : tangent_from(directions[i], row<Vector3>(bundle_.normals, vertex).v);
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

Array SurfaceBuilder::arrays(const Faces& faces, std::span<const rubble_matrix> poses, float grid) const {
  Array slots(kSlots);
  slots.set(kIndex, PackedInt32Array(faces.corners));
  std::vector<Vector3> positions = gather<Vector3>(bundle_.positions, faces.vertices);
  std::vector<Vector3> normals = gather<Vector3>(bundle_.normals, faces.vertices);
  const std::vector<Color> mesh_tangents = bundle_.uvs[0].count > 0 ? tangents(faces) : std::vector<Color>();
  std::vector<float> posed_tangents;
  for (size_t i = 0; i < positions.size(); ++i) {
    const rubble_matrix& pose = poses[pose_indices_[faces.vertices[i]]];
    positions[i] = placed(pose, positions[i], grid);
    normals[i] = turned(pose, normals[i].v);
    if (mesh_tangents.empty()) continue;
    const auto [x, y, z] = turned(pose, mesh_tangents[i].v).v;
    posed_tangents.insert(posed_tangents.end(), {x, y, z, mesh_tangents[i].v[3]});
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

Array SurfaceBuilder::skinned_arrays(uint32_t material) {
  if (material >= bundle_.materials.count || !find_pose_indices()) return Array();
  std::vector<uint32_t> indices;
  std::vector<rubble_matrix> poses;
  std::vector<int32_t> bone_of_pose;
  const auto add_mesh = [&](uint32_t mesh_row, const float* centre, uint32_t bone) {
    poses.push_back({{{1, 0, 0, centre[0]}, {0, 1, 0, centre[1]}, {0, 0, 1, centre[2]}}});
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
  if (!find_pose_indices() ||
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

Array SurfaceBuilder::still_arrays(const rubble_instance* instance, uint32_t material, const Transform3D& from_world,
                                   float grid) {
  std::vector<rubble_matrix> poses(bundle_.chunks.count + bundle_.parts.count);
  if (list_of(material).empty() || rubble_write_poses(instance, poses.data(), poses.size()) != RUBBLE_OK)
    return Array();
  for (rubble_matrix& pose : poses) pose = from_world * pose;
  return arrays(renumber(list_of(material)), poses, grid);
}

}  // namespace rubble_godot
