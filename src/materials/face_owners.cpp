#include "materials/face_owners.h"

#include <map>

#include "geometry/parallel.h"
#include "plan/areas.h"

namespace rubble {
namespace {

void unify_lining(std::span<std::vector<InnerFace>> faces_of_node, std::span<const BaseColour> colours, bool blends) {
  std::vector<InnerFace*> lining;
  std::map<std::pair<uint32_t, uint32_t>, double> areas;
  for (std::vector<InnerFace>& faces : faces_of_node) {
    for (InnerFace& face : faces) {
      if (face.run.role != FaceRole::lining || colours[face.run.material].blends != blends) continue;
      lining.push_back(&face);
      areas[{face.run.material, face.solid}] += face.area;
    }
  }
  const auto largest = std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; });
  for (InnerFace* face : lining) std::tie(face->run.material, face->solid) = largest->first;
}

}  // namespace

std::vector<std::vector<InnerFace>> find_owned_faces(const Plan& plan, const Fracture& fracture,
                                                     const Settings& settings, std::span<const BaseColour> colours) {
  std::vector<std::vector<InnerFace>> faces(fracture.chunks.size());
  for_each_index(fracture.nodes.size(), [&](size_t index) {
    const FracturedNode& node = fracture.nodes[index];
    const bool textured = std::ranges::any_of(plan.nodes[index].uses, [&](const MaterialUse& use) {
      return interior_look(settings, plan.nodes[index], plan.materials[use.material]).textured.value_or(false);
    });
    std::vector<uint32_t> materials;
    if (textured) {
      materials = keys_with_most_area(plan.recipe.nodes[index].mesh, node.solid_of_triangle, node.solid_volumes.size(),
                                      [](const Submesh& submesh) { return submesh.material; });
    }

    const std::span own = std::span(faces).subspan(node.first_chunk, node.chunk_count);
    for_each_index(own.size(), [&](size_t i) {
      const Chunk& chunk = fracture.chunks[node.first_chunk + i];
      own[i] = find_inner_faces(chunk);
      for (InnerFace& face : own[i]) {
        const bool of_chip = face.is_cap && !chunk.solid_of_chip.empty();
        if (of_chip) face.solid = chunk.solid_of_chip[chunk.chip_of_vertex[chunk.mesh.triangles[face.run.first][0]]];
        if (!face.is_cap || face.solid == chunk.caps.largest_solid) continue;
        if (textured && (of_chip || !chunk.caps.rough)) {
          face.run.material = materials[face.solid];
        } else {
          face.solid = chunk.caps.largest_solid;
        }
      }
    });
    for (const bool blends : {false, true}) unify_lining(own, colours, blends);
  });
  return faces;
}

}  // namespace rubble
