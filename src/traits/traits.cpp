#include "traits/traits.h"

#include "geometry/parallel.h"
#include "plan/areas.h"
#include "traits/anchors.h"
#include "traits/masses.h"

namespace rubble {

std::vector<ChunkTraits> decide_traits(const Plan& plan, const Fracture& fracture, const Physics& physics,
                                       const Settings& settings, Diagnostics& diagnostics) {
  std::vector<ChunkTraits> traits(fracture.chunks.size());
  for_each_index(traits.size(), [&](size_t i) {
    const Chunk& chunk = fracture.chunks[i];
    const PlannedNode& node = plan.nodes[chunk.node];
    const auto surface_of = [&](const Submesh& submesh) { return node.surface_of(submesh.material); };
    traits[i] = {&node, chunk.cosmetic, key_with_most_area(chunk.mesh, surface_of), bounds_of(chunk.shape.points),
                 physics.chunks[i].mass};
  });
  weigh_chunks(traits, plan, settings, diagnostics);
  choose_anchors(traits, physics.bonds, settings, diagnostics);
  return traits;
}

}  // namespace rubble
