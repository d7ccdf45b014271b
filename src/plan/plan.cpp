#include "plan/plan.h"

#include "geometry/parallel.h"
#include "plan/origin.h"
#include "plan/originals.h"
#include "plan/palettes.h"
#include "plan/placement.h"
#include "plan/recipes.h"
#include "plan/rules.h"
#include "plan/selection.h"
#include "plan/skipped_faces.h"
#include "plan/surface_choice.h"
#include "plan/vertex_colours.h"

namespace rubble {
namespace {

/// Fragments that were broken by hand and name no original are taken to come from one object.
constexpr uint32_t kLooseAssembly = 0;

/// A mesh is copied only for its further instances.
std::vector<Mesh> take_placed_meshes(Scene& scene, std::span<const Node> nodes) {
  std::vector<size_t> last_user(scene.meshes.size());
  for (size_t i = 0; i < nodes.size(); ++i) last_user[scene.parts[nodes[i].source].mesh] = i;
  std::vector<Mesh> meshes(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) {
    const uint32_t mesh = scene.parts[nodes[i].source].mesh;
    meshes[i] = last_user[mesh] == i ? std::move(scene.meshes[mesh]) : Mesh(scene.meshes[mesh]);
    std::erase_if(meshes[i].submeshes, [](const Submesh& submesh) { return submesh.count == 0; });
  }
  for_each_index(nodes.size(), [&](size_t i) { place_mesh(meshes[i], nodes[i].transform); });
  return meshes;
}

NodePhysicsOptions physics_for(const PlannedNode& node, bool has_original, const Settings& settings) {
  const PartRule& rule = node.rule;
  NodePhysicsOptions options;
  options.collider = rule.collider.value_or(settings.collider);
  options.box_below = rule.box_below.value_or(settings.box_below);
  options.hull_vertices = rule.hull_vertices.value_or(settings.hull_vertices);
  options.movable = rule.movable.value_or(false);
  if (node.action == PartAction::keep && !options.movable) options.assembly = kLooseAssembly;
  if (has_original) options.assembly = kLooseAssembly + 1 + node.part;
  return options;
}

void add_parts(Plan& plan, std::span<const Node> nodes, std::span<Mesh> meshes, std::span<const uint32_t> original_of,
               const Settings& settings) {
  std::vector<std::vector<uint32_t>> nodes_of(nodes.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (original_of[i] != kNone) nodes_of[original_of[i]].push_back(i);
  }
  plan.parts.reserve(nodes.size());
  plan.nodes.reserve(nodes.size());
  plan.recipe.nodes.reserve(nodes.size());
  for (uint32_t i = 0; i < nodes.size(); ++i) {
    if (original_of[i] != kNone) continue;
    PlannedPart part{nodes[i]};
    if (nodes_of[i].empty()) {
      nodes_of[i].push_back(i);
    } else {
      part.original = std::move(meshes[i]);
    }
    part.first_node = plan.nodes.size();
    part.node_count = nodes_of[i].size();
    for (const uint32_t member : nodes_of[i]) {
      plan.nodes.push_back({nodes[member], static_cast<uint32_t>(plan.parts.size())});
      plan.recipe.nodes.push_back(recipe_for(nodes[member], std::move(meshes[member]), plan, settings));
      plan.physics.push_back(physics_for(plan.nodes.back(), part.original.has_value(), settings));
    }
    plan.parts.push_back(std::move(part));
  }
}

/// A part's parent is its nearest ancestor that is in the bundle.
void link_parents(std::span<PlannedPart> parts, const Scene& scene) {
  std::vector<uint32_t> part_of(scene.parts.size(), kNone);
  for (uint32_t i = 0; i < parts.size(); ++i) {
    part_of[parts[i].node.source] = i;
    uint32_t above = scene.parts[parts[i].node.source].parent;
    while (above != kNone && part_of[above] == kNone) above = scene.parts[above].parent;
    if (above != kNone) parts[i].parent = part_of[above];
  }
}

}  // namespace

InteriorLook interior_look(const Settings& settings, const Node& node, const PlannedMaterial& material) {
  return overlaid(overlaid(settings.interior, material.rule.interior), node.rule.interior);
}

Plan make_plan(Scene scene, const Settings& settings, const std::string& model_name, Diagnostics& diagnostics,
               const TexelReader& read_texels) {
  Plan plan;
  plan.recipe = {{}, settings.chunks, settings.seed, settings.sites};
  plan.catalogue = make_surface_catalogue(settings);
  plan.textures = std::move(scene.textures);
  plan.images = std::move(scene.images);

  RuleBook rules(settings);
  for (Material& material : scene.materials) {
    MaterialRule rule = rules.for_material(material.name);
    plan.materials.push_back({std::move(material), std::move(rule)});
  }
  drop_skipped_faces(scene.meshes, plan.materials, diagnostics);
  std::vector<Node> nodes = select_nodes(scene, settings, rules, diagnostics, model_name);
  rules.report_unmatched(diagnostics);

  const std::vector<uint32_t> original_of = join_fragments_to_originals(nodes);
  std::vector<Mesh> meshes = take_placed_meshes(scene, nodes);
  settle_vertex_colours(meshes, nodes, settings, diagnostics);
  divide_by_palettes(meshes, plan, read_texels, diagnostics);
  choose_surfaces(nodes, meshes, scene, plan, settings, model_name, diagnostics);
  plan.origin = choose_origin(meshes);
  add_parts(plan, nodes, meshes, original_of, settings);
  measure_from_origin(plan);
  choose_count(plan.recipe, settings);
  link_parents(plan.parts, scene);
  return plan;
}

}  // namespace rubble
