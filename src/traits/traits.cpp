#include "traits/traits.h"

#include "geometry/parallel.h"
#include "plan/areas.h"
#include "traits/chunk_tags.h"
#include "traits/clusters.h"
#include "traits/masses.h"

namespace rubble {

std::vector<ChunkTraits> decide_traits(const Plan& plan, const Fracture& fracture, const Physics& physics,
                                       const Settings& settings, Diagnostics& diagnostics) {
  std::vector<ChunkTraits> traits(fracture.chunks.size());
  for_each_index(traits.size(), [&](size_t i) {
    const Chunk& chunk = fracture.chunks[i];
    const PlannedNode& node = plan.nodes[chunk.node];
    // The lining has one material for a whole body, which says nothing of this chunk.
    const auto material_of = [](const Submesh& submesh) {
      return submesh.role == FaceRole::lining ? kNone : submesh.material;
    };
    const auto surface_of = [&](const Submesh& submesh) {
      return submesh.role == FaceRole::lining ? kNone : node.surface_of(submesh.material);
    };
    const bool is_split = chunk.material != kNone;
    uint32_t material = is_split ? chunk.material : key_with_most_area(chunk.mesh, material_of);
    if (material == kNone) material = node.main.material;
    const uint32_t surface = is_split ? kNone : key_with_most_area(chunk.mesh, surface_of);
    traits[i] = {&node,
                 chunk.cosmetic,
                 chunk.region,
                 material,
                 surface != kNone ? surface : node.surface_of(material),
                 bounds_of(chunk.shape.points),
                 physics.chunks[i].mass};
  });
  tag_chunks(traits, physics.bonds, plan, settings);
  weigh_chunks(traits, plan, fracture, settings, diagnostics);
  choose_clusters(traits, physics.bonds, settings, diagnostics);
  return traits;
}

}  // namespace rubble
