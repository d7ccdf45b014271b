#include "materials/materials.h"

#include <algorithm>

#include "geometry/parallel.h"
#include "materials/interiors.h"

namespace rubble {
namespace {

constexpr Float4 kNoTint{1, 1, 1, 1};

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

const Interior& interior_behind(std::span<const Interior> interiors, uint32_t node, uint32_t material) {
  return *std::ranges::lower_bound(interiors, std::pair(node, material), {}, [](const Interior& interior) {
    return std::pair(interior.faces.node, interior.faces.material);
  });
}

Float4 solid_tint(const Interior& interior, uint32_t solid) {
  if (!interior.tint_level || interior.faces.solids.empty()) return kNoTint;
  const std::vector<SolidColour>& solids = interior.faces.solids;
  const auto found = std::ranges::lower_bound(solids, solid, {}, &SolidColour::solid);
  return found != solids.end() && found->solid == solid ? tint_for(found->colour, *interior.tint_level) : kNoTint;
}

void dress_cut_faces(Chunk& chunk, const Submesh& submesh, const Interior& interior) {
  Mesh& mesh = chunk.mesh;
  if (interior.tint_level && mesh.colours.empty()) mesh.colours.emplace_back(mesh.positions.size(), kNoTint);
  if (mesh.colours.empty() && interior.uv_scale == 1) return;
  std::vector<bool> done(mesh.positions.size());
  uint32_t solid = kNone;
  Float4 tint = kNoTint;
  for (const Triangle& triangle : std::span(mesh.triangles).subspan(submesh.first, submesh.count)) {
    for (const uint32_t vertex : triangle) {
      if (done[vertex]) continue;
      done[vertex] = true;
      for (float& coordinate : mesh.uvs[0][vertex]) coordinate *= interior.uv_scale;
      if (mesh.colours.empty()) continue;
      if (solid != chunk.solid_of_vertex[vertex]) tint = solid_tint(interior, solid = chunk.solid_of_vertex[vertex]);
      mesh.colours[0][vertex] = tint;
    }
  }
}

void dress_chunk(Chunk& chunk, std::span<const Interior> interiors) {
  for (const Submesh& submesh : chunk.mesh.submeshes) {
    if (submesh.role == FaceRole::cut || submesh.role == FaceRole::lining)
      dress_cut_faces(chunk, submesh, interior_behind(interiors, chunk.node, submesh.material));
  }
}

void name_rows(Mesh& mesh, const Node& node, std::span<const Interior> interiors, uint32_t node_index,
               MaterialList& rows) {
  for (Submesh& submesh : mesh.submeshes) {
    uint32_t& material = submesh.material;
    const uint32_t surface = node.surface_of(material);
    switch (submesh.role) {
      case FaceRole::outer:
        material = rows.outer(material, surface);
        break;
      case FaceRole::back:
        material = rows.back(material, surface);
        break;
      case FaceRole::lining:
      case FaceRole::cut:
        material = interior_behind(interiors, node_index, material).row;
        break;
    }
  }
}

}  // namespace

std::vector<ChosenMaterial> choose_materials(Plan& plan, Fracture& fracture, const Settings& settings,
                                             Diagnostics& diagnostics) {
  MaterialList rows(plan, diagnostics);
  add_outer_rows(plan, rows);
  const std::vector<Interior> interiors = design_interiors(plan, fracture, settings, rows);

  for_each_index(fracture.chunks.size(), [&](size_t i) { dress_chunk(fracture.chunks[i], interiors); });
  for (Chunk& chunk : fracture.chunks) name_rows(chunk.mesh, plan.nodes[chunk.node], interiors, chunk.node, rows);
  for (PlannedPart& part : plan.parts) name_rows(plan.intact_mesh(part), part.node, {}, kNone, rows);
  return rows.finish();
}

}  // namespace rubble
