#include "materials/inner_faces.h"

#include "plan/areas.h"

namespace rubble {

std::vector<InnerFace> find_inner_faces(const Chunk& chunk) {
  const Mesh& mesh = chunk.mesh;
  const auto is_cap = [&](uint32_t vertex) { return vertex >= chunk.caps.first_vertex; };
  const auto on_one_face = [&](uint32_t a, uint32_t b) {
    return is_cap(a) == is_cap(b) && chunk.solid_of_vertex[a] == chunk.solid_of_vertex[b] &&
           chunk.neighbour_of_vertex[a] == chunk.neighbour_of_vertex[b] &&
           (chunk.chip_of_vertex.empty() || (chunk.chip_of_vertex[a] == chunk.chip_of_vertex[b] &&
                                             chunk.cover_of_vertex[a] == chunk.cover_of_vertex[b])) &&
           (mesh.normals[a] == mesh.normals[b] || (chunk.caps.rough && is_cap(a)));
  };
  std::vector<InnerFace> faces;
  for (const Submesh& submesh : mesh.submeshes) {
    if (!is_inner(submesh)) continue;
    for (uint32_t t = submesh.first; t < submesh.first + submesh.count; ++t) {
      const uint32_t vertex = mesh.triangles[t][0];
      if (t == submesh.first || !on_one_face(vertex, mesh.triangles[t - 1][0]))
        faces.push_back({{t, 0, submesh.material, submesh.role}, chunk.solid_of_vertex[vertex], is_cap(vertex)});
      ++faces.back().run.count;
      faces.back().area += area_of(mesh, mesh.triangles[t]);
    }
  }
  return faces;
}

}  // namespace rubble
