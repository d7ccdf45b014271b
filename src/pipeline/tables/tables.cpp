#include "pipeline/tables/tables.h"

#include "colours/gltf_material.h"
#include "geometry/floats.h"
#include "geometry/parallel.h"
#include "geometry/roots.h"
#include "pipeline/tables/chip_rows.h"
#include "pipeline/tables/collider_rows.h"
#include "pipeline/tables/hints.h"
#include "pipeline/tables/mass_row.h"
#include "pipeline/tables/material_rows.h"
#include "pipeline/tables/mesh_rows.h"
#include "traits/masses.h"

namespace rubble {
namespace {

/// The flags that a part and its chunks share.
uint32_t node_flags(const Node& node, bool bullet) {
  return (bullet ? RUBBLE_BULLET : 0) | (node.rule.movable.value_or(false) ? RUBBLE_MOVABLE : 0) |
         (node.action == PartAction::unbroken ? RUBBLE_UNBREAKABLE : 0);
}

rubble_chunk chunk_row(const ChunkTraits& chunk, double margin, double toughness) {
  const Node& node = *chunk.node;
  const double size = chunk.bounds.diagonal(), side = cube_root(chunk.mass.volume);
  rubble_chunk row{chunk.node->part, node_flags(node, chunk.bullet), chunk.group.value_or(RUBBLE_NONE)};
  row.flags |= (chunk.anchored ? RUBBLE_ANCHORED : 0) | (chunk.cosmetic ? RUBBLE_COSMETIC : 0) |
               (casts_shadow(size) ? 0 : RUBBLE_NO_SHADOW);
  row.health = toughness * side * side;
  row.body = mass_row(chunk.mass, node.path);
  row.hints = debris_hints(size, margin);
  if (node.action == PartAction::unbroken) row.hints.lifetime = 0;
  return row;
}

rubble_span chunks_of(const PlannedPart& part, const Fracture& fracture) {
  const uint32_t first = fracture.nodes[part.first_node].first_chunk;
  const FracturedNode& last = fracture.nodes[part.first_node + part.node_count - 1];
  return {first, last.first_chunk + last.chunk_count - first};
}

rubble_part part_row(BundleTables& tables, const PlannedPart& part, const MassProperties& mass) {
  const Node& node = part.node;
  rubble_part row{node.id, tables.add_string(node.name), tables.add_string(node.path), part.parent,
                  node_flags(node, node.tags.bullet)};
  if (node.action != PartAction::unbroken) row.flags |= RUBBLE_CONTINUOUS;
  row.group = node.tags.group.value_or(RUBBLE_NONE);
  row.tag_mass = node.tags.mass.value_or(kUntaggedMass);
  row.tags = {static_cast<uint32_t>(tables.tags.size()), static_cast<uint32_t>(node.tags.custom.size())};
  for (const auto& [letter, value] : node.tags.custom) tables.tags.push_back({static_cast<uint32_t>(letter), value});
  row.body = mass_row(mass, node.path);
  for (int column = 0; column < 4; ++column) {
    float* const values = row.transform + 4 * column;
    store(values, column < 3 ? node.transform.linear[column] : node.transform.translation);
  }
  row.transform[15] = 1;
  return row;
}

rubble_model model_row(const Plan& plan, std::span<const ChunkTraits> chunks) {
  Bounds bounds;
  for (const ChunkTraits& chunk : chunks) bounds.add(chunk.bounds);
  rubble_model row{{plan.origin.x, plan.origin.y, plan.origin.z}};
  store(row.bounds_min, bounds.low);
  store(row.bounds_max, bounds.high);
  return row;
}

bool hides_what_is_behind(const ChosenMaterial& material) {
  return read_base_colour(material.gltf).opaque && material.gltf.find("_transmission") == std::string::npos;
}

void add_contacts(BundleTables& tables, const Physics& physics) {
  tables.bonds.reserve(physics.bonds.size());
  for (const Bond& bond : physics.bonds) {
    rubble_bond row{{bond.chunks[0], bond.chunks[1]}, static_cast<float>(bond.area)};
    store(row.centre, bond.centre);
    store(row.normal, bond.normal);
    tables.bonds.push_back(row);
  }
  for (const auto& [first, second] : physics.overlaps) tables.overlaps.push_back({{first, second}});
}

}  // namespace

std::vector<DrawOrder> order_intact_meshes(const Plan& plan) {
  std::vector<DrawOrder> orders(plan.parts.size());
  for_each_index(orders.size(), [&](size_t i) { orders[i] = optimise_draw_order(plan.intact_mesh(plan.parts[i])); });
  return orders;
}

BundleTables build_tables(Plan& plan, std::vector<DrawOrder> intact_orders, Fracture& fracture, const Physics& physics,
                          std::span<const ChunkTraits> chunks, std::span<const ChosenMaterial> materials,
                          bool embed_images, const std::string& image_prefix) {
  BundleTables tables;
  tables.model = model_row(plan, chunks);
  SurfaceRows surfaces(plan.catalogue, tables);
  add_materials(tables, materials, plan, embed_images, image_prefix, surfaces);

  // Meshes are measured from the centres as rounded, so that they meet exactly when a game puts them there.
  std::vector<CentredMesh> meshes;
  const bool has_part_hulls =
      std::ranges::any_of(plan.parts, [](const PlannedPart& part) { return !part.hulls.empty(); });
  for (PlannedPart& part : plan.parts) {
    const rubble_span span = chunks_of(part, fracture);
    const MassProperties mass = combined_mass(chunks.subspan(span.first, span.count));
    const Collider hull = enclosing_hull(std::span(physics.node_hulls).subspan(part.first_node, part.node_count),
                                         mass.centre, plan.physics[part.first_node].hull_vertices);
    rubble_part& row = tables.parts.emplace_back(part_row(tables, part, mass));
    row.chunks = span;
    row.collider = add_colliders(tables, {&hull, 1}, mass.centre).first;
    if (has_part_hulls) tables.part_colliders.push_back(add_colliders(tables, part.hulls, mass.centre));
    row.mesh = meshes.size();
    meshes.push_back({&plan.intact_mesh(part), to_vec(row.body.centre), std::move(intact_orders[row.mesh])});
    surfaces.assign(row, part.node.main.surface);
  }
  for (size_t i = 0; i < chunks.size(); ++i) {
    const double toughness = plan.catalogue.surfaces[chunks[i].surface].values.toughness;
    rubble_chunk& row = tables.chunks.emplace_back(chunk_row(chunks[i], physics.chunks[i].margin, toughness));
    row.colliders = add_colliders(tables, physics.chunks[i].colliders, chunks[i].mass.centre);
    row.mesh = meshes.size();
    meshes.push_back(
        {&fracture.chunks[i].mesh, to_vec(row.body.centre), {}, &fracture.chunks[i], static_cast<uint32_t>(i)});
    surfaces.assign(row, chunks[i].surface);
    CutMapping& mapping = tables.cut_mappings.emplace_back();
    store(mapping.origin.v, fracture.chunks[i].caps.origin);
    store(mapping.grain.v, fracture.chunks[i].caps.grain);
  }
  for (size_t i = 0; i < chunks.size(); ++i)
    tables.standing_colliders.push_back(add_colliders(tables, physics.chunks[i].standing, chunks[i].mass.centre));
  add_chips(tables, fracture, physics.bonds);
  std::vector<bool> opaque(materials.size());
  for (size_t i = 0; i < materials.size(); ++i) opaque[i] = hides_what_is_behind(materials[i]);
  add_meshes(tables, meshes, opaque);
  if (std::ranges::any_of(chunks, [](const ChunkTraits& chunk) { return chunk.cluster != kNone; })) {
    for (const ChunkTraits& chunk : chunks) tables.chunk_clusters.push_back(chunk.cluster);
  }
  add_contacts(tables, physics);
  return tables;
}

}  // namespace rubble
