#include "tables/chunk_facts.h"

#include "geometry/parallel.h"
#include "plan/areas.h"

namespace rubble {

std::vector<ChunkFacts> gather_chunk_facts(const Plan& plan, const Fracture& fracture) {
  std::vector<ChunkFacts> facts(fracture.chunks.size());
  for_each_index(facts.size(), [&](size_t i) {
    const Chunk& chunk = fracture.chunks[i];
    const PlannedNode& node = plan.nodes[chunk.node];
    const auto surface_of = [&](const Submesh& submesh) { return node.surface_of(submesh.material); };
    facts[i] = {&node, chunk.cosmetic, key_with_most_area(chunk.mesh, surface_of), bounds_of(chunk.shape.points)};
  });
  return facts;
}

}  // namespace rubble
