#include "materials/solid_colours.h"

#include "colours/swatch.h"

namespace rubble {

void find_solid_colours(CutSurfaces& surfaces, std::span<const BaseColour> colours, const Plan& plan,
                        const Fracture& fracture, const TexelReader& read_texels, Diagnostics& diagnostics) {
  std::vector<Swatch> swatches;
  std::vector<CutSolid*> owners;
  for (auto& [use, solids] : surfaces) {
    const auto [node, material] = use;
    const Mesh& mesh = plan.recipe.nodes[node].mesh;
    if (colours[material].texture == kNone && mesh.colours.empty()) {
      // Another node may give this material vertex colours, and then this one's white must count against them.
      for (auto& [number, solid] : solids) solid.colour = {1, 1, 1, 1};
      continue;
    }
    std::map<uint32_t, std::vector<uint32_t>> triangles_of_solid;
    for (const Submesh& submesh : mesh.submeshes) {
      if (submesh.material != material) continue;
      for (uint32_t t = submesh.first; t < submesh.first + submesh.count; ++t)
        triangles_of_solid[fracture.nodes[node].solid_of_triangle[t]].push_back(t);
    }
    for (auto& [number, triangles] : triangles_of_solid) {
      if (!solids.contains(number)) continue;
      swatches.push_back({&mesh, material, std::move(triangles)});
      owners.push_back(&solids[number]);
    }
  }
  for (const uint32_t image : sample_swatches(swatches, {colours, plan.textures, plan.images}, read_texels)) {
    diagnostics.warn("texture-unusable",
                     "the texture \"" + plan.images[image].name +
                         "\" cannot be decoded, so cut faces go without its colours; save it again");
  }
  for (size_t i = 0; i < swatches.size(); ++i) owners[i]->colour = swatches[i].colour;
}

}  // namespace rubble
