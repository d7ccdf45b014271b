#include "materials/materials.h"

#include <algorithm>

#include "geometry/bounds.h"
#include "geometry/parallel.h"
#include "materials/dressing.h"
#include "materials/face_owners.h"

namespace rubble {
namespace {

/// Source materials come first in the table, in the source's order.
void add_outer_rows(const Plan& plan, MaterialList& rows) {
  std::set<std::pair<uint32_t, uint32_t>> uses;
  const auto note_uses = [&](const Node& node) {
    for (const MaterialUse& use : node.uses) uses.emplace(use.material, use.surface);
  };
  for (const PlannedPart& part : plan.parts) note_uses(part.node);
  for (const PlannedNode& node : plan.nodes) note_uses(node);
  for (const auto& [material, surface] : uses) rows.outer(material, surface);
}

void name_source_rows(Mesh& mesh, const Node& node, MaterialList& rows) {
  for (Submesh& submesh : mesh.submeshes) {
    if (is_inner(submesh)) continue;
    const uint32_t material = submesh.material, surface = node.surface_of(material);
    submesh.material = submesh.role == FaceRole::back ? rows.back(material, surface) : rows.outer(material, surface);
  }
}

}  // namespace

std::vector<ChosenMaterial> choose_materials(Plan& plan, Fracture& fracture, const Settings& settings,
                                             const TexelReader& read_texels, Diagnostics& diagnostics) {
  MaterialList rows(plan, diagnostics);
  add_outer_rows(plan, rows);

  std::vector<BaseColour> colours;
  colours.reserve(plan.materials.size());
  for (const PlannedMaterial& material : plan.materials) colours.push_back(read_base_colour(material.source.gltf));
  Bounds model;
  for (const NodeRecipe& node : plan.recipe.nodes) model.add(bounds_of(node.mesh.positions));
  std::vector<std::vector<InnerFace>> faces = find_owned_faces(plan, fracture, settings, colours);
  const std::vector<Interior> interiors =
      design_interiors({plan, settings, rows, colours, model.diagonal(), read_texels, diagnostics}, fracture, faces);

  for (Chunk& chunk : fracture.chunks) name_source_rows(chunk.mesh, plan.nodes[chunk.node], rows);
  for (PlannedPart& part : plan.parts) name_source_rows(plan.intact_mesh(part), part.node, rows);
  for_each_index(faces.size(),
                 [&](size_t i) { dress_chunk(fracture.chunks[i], faces[i], interiors, model.diagonal()); });
  return rows.finish();
}

}  // namespace rubble
