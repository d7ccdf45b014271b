#include "import/reading/attributes.h"

#include <algorithm>
#include <cmath>

#include "geometry/srgb.h"
#include "import/reading/vertices.h"

namespace rubble::import {
namespace {

/// A vector whose squared length is this near to 1 is as good as floats allow, and keeps its bits.
constexpr double kUnitTolerance = 1e-6;

template <class Row>
Vec3 direction_of(const Row& row) {
  return {row[0], row[1], row[2]};
}

/// False, and zero in the row, if it has no direction.
template <class Row>
bool normalise(Row& row) {
  const double squared = length_squared(direction_of(row));
  if (std::abs(squared - 1) <= kUnitTolerance) return true;
  const bool usable = squared > 0 && std::isfinite(squared);
  std::ranges::copy(narrowed(usable ? unit(direction_of(row)) : Vec3{}), row.begin());
  return usable;
}

/// How many rows have no direction. If none has one, the array is emptied.
template <class Row>
size_t normalise_all(std::vector<Row>& rows) {
  size_t missing = 0;
  for (Row& row : rows) missing += normalise(row) ? 0 : 1;
  if (missing < rows.size()) return missing;
  rows.clear();
  return 0;
}

/// Where u and v grow on each vertex's faces.
std::vector<std::array<Vec3, 2>> uv_directions(const Mesh& mesh) {
  std::vector<std::array<Vec3, 2>> directions(mesh.positions.size());
  if (mesh.uvs.empty()) return directions;
  const auto uv = [&](uint32_t vertex) { return Vec2{mesh.uvs[0][vertex][0], mesh.uvs[0][vertex][1]}; };
  for (const auto& [a, b, c] : mesh.triangles) {
    const Vec3 first = mesh.positions[b] - mesh.positions[a];
    const Vec3 second = mesh.positions[c] - mesh.positions[a];
    const Vec2 s = uv(b) - uv(a);
    const Vec2 t = uv(c) - uv(a);
    const double sign = cross(s, t) < 0 ? -1 : 1;
    for (const uint32_t vertex : {a, b, c}) {
      directions[vertex][0] += (first * t.y - second * s.y) * sign;
      directions[vertex][1] += (second * s.x - first * t.x) * sign;
    }
  }
  return directions;
}

}  // namespace

void mend_normals(Mesh& mesh) {
  if (normalise_all(mesh.normals) == 0) return;
  for (Triangle& triangle : mesh.triangles) {
    const Vec3 area =
        area_vector(mesh.positions[triangle[0]], mesh.positions[triangle[1]], mesh.positions[triangle[2]]);
    for (uint32_t& corner : triangle) {
      if (mesh.normals[corner] != Float3{}) continue;
      corner = copy_vertex(mesh, corner);
      mesh.normals[corner] = narrowed(unit(area));
    }
  }
  share_identical_vertices(mesh);
}

void mend_tangents(Mesh& mesh) {
  if (mesh.normals.empty()) mesh.tangents.clear();
  const size_t missing = normalise_all(mesh.tangents);
  for (Float4& tangent : mesh.tangents) tangent[3] = tangent[3] < 0 ? -1 : 1;
  if (missing == 0) return;
  const std::vector<std::array<Vec3, 2>> directions = uv_directions(mesh);
  for (size_t vertex = 0; vertex < mesh.tangents.size(); ++vertex) {
    if (direction_of(mesh.tangents[vertex]) != Vec3{}) continue;
    const Vec3 normal = widened(mesh.normals[vertex]);
    const auto& [along_u, along_v] = directions[vertex];
    const Vec3 tangent = unit(along_u - normal * dot(normal, along_u), perpendicular(normal));
    // A normal map's green points up the image, which is against v.
    const float handedness = dot(cross(normal, tangent), along_v) > 0 ? -1 : 1;
    const auto [x, y, z] = narrowed(tangent);
    mesh.tangents[vertex] = {x, y, z, handedness};
  }
}

bool mend_uvs_and_colours(Mesh& mesh) {
  bool finite = true;
  const auto mended = [&](float value) {
    finite = finite && std::isfinite(value);
    return std::isfinite(value) ? value : 0.0F;
  };
  for (std::vector<Float2>& set : mesh.uvs) {
    for (Float2& uv : set) uv = {mended(uv[0]), mended(uv[1])};
  }
  for (std::vector<Float4>& set : mesh.colours) {
    for (Float4& colour : set) {
      for (float& channel : colour) channel = std::clamp(mended(channel), 0.0F, 1.0F);
    }
  }
  return finite;
}

Float4 linear_from_srgb(const Float4& colour) {
  Float4 linear = colour;
  for (int channel = 0; channel < 3; ++channel) {
    linear[channel] = static_cast<float>(from_srgb(std::min(colour[channel], 1.0F)));
  }
  return linear;
}

}  // namespace rubble::import
