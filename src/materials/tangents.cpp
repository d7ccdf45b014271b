#include "materials/tangents.h"

#include "geometry/floats.h"

namespace rubble {

void set_tangents(Mesh& mesh, std::span<const Triangle> triangles) {
  struct Directions {
    Vec3 right{}, up{};
    bool used = false;
  };
  std::vector<Directions> sums(mesh.positions.size());
  const std::vector<Float2>& uvs = mesh.uvs[0];
  for (const auto& [a, b, c] : triangles) {
    const Vec3 ab = mesh.positions[b] - mesh.positions[a], ac = mesh.positions[c] - mesh.positions[a];
    const Vec2 s{uvs[b][0] - uvs[a][0], uvs[b][1] - uvs[a][1]}, t{uvs[c][0] - uvs[a][0], uvs[c][1] - uvs[a][1]};
    // Not dividing by the area in UV space lets large triangles outweigh slivers.
    const double side = cross(s, t) < 0 ? -1 : 1;
    const Vec3 right = (ab * t.y - ac * s.y) * side, up = (ab * t.x - ac * s.x) * side;
    for (const uint32_t vertex : {a, b, c}) sums[vertex] = {sums[vertex].right + right, sums[vertex].up + up, true};
  }
  for (size_t vertex = 0; vertex < sums.size(); ++vertex) {
    const auto& [right, up, used] = sums[vertex];
    if (!used) continue;
    constexpr double kLeastSineSquared = 1e-6;  // Nearer to the normal than this, what is left is rounding.
    const Vec3 normal = to_vec(mesh.normals[vertex]), flat = right - normal * dot(right, normal);
    const Vec3 tangent =
        length_squared(flat) > kLeastSineSquared * length_squared(right) ? unit(flat) : perpendicular(normal);
    store(mesh.tangents[vertex], tangent);
    mesh.tangents[vertex][3] = dot(cross(normal, tangent), up) < 0 ? -1 : 1;
  }
}

}  // namespace rubble
