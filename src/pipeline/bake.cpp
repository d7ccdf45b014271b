#include "pipeline/bake.h"

#include "bundle/weak_necks.h"
#include "fracture/hollow/hollow.h"
#include "geometry/parallel.h"
#include "physics/bonds.h"
#include "pipeline/tables/material_rows.h"
#include "pipeline/tables/part_hulls.h"
#include "pipeline/tables/tables.h"
#include "traits/anchors.h"

namespace rubble {
namespace {

std::vector<ChunkGeometry> geometry_of(const Fracture& broken) {
  std::vector<ChunkGeometry> chunks;
  chunks.reserve(broken.chunks.size());
  for (const Chunk& chunk : broken.chunks)
    chunks.push_back(
        {chunk.node, &chunk.mesh, &chunk.shape, chunk.cell, chunk.region, chunk.jagged, chunk.skin_triangles});
  return chunks;
}

Baked tally_bake(const Plan& plan, const Fracture& broken, const BundleTables& tables) {
  Baked baked;
  for (size_t i = 0; i < plan.nodes.size(); ++i) {
    const Node& node = plan.nodes[i];
    const FracturedNode& part = broken.nodes[i];
    baked.parts.push_back({node.path, plan.catalogue.surfaces[node.main.surface].name, part.chunk_count, part.repairs});
  }
  for (int axis = 0; axis < 3; ++axis) baked.size[axis] = tables.model.bounds_max[axis] - tables.model.bounds_min[axis];
  baked.chunks = tables.chunks.size();
  baked.chips = tables.chips.size();
  for (const rubble_chunk& chunk : tables.chunks) {
    const bool is_box = tables.colliders[chunk.colliders.first].type == RUBBLE_COLLIDER_BOX;
    (is_box ? baked.boxes : baked.hulls) += chunk.colliders.count;
    baked.triangles += tables.meshes[chunk.mesh].triangles.count;
    baked.mass += chunk.body.mass;
  }
  return baked;
}

}  // namespace

Baked bake(Scene scene, const Settings& settings, const BakeContext& context, Diagnostics& diagnostics,
           StageTimer& timer) {
  Plan plan = make_plan(std::move(scene), settings, context.model_name, diagnostics, context.read_texels);
  timer.finish("plan");

  // Ordering one large mesh is a single long job, which fills the gaps where the repair has work for only one thread.
  std::vector<RepairedNode> repaired;
  std::vector<DrawOrder> intact_orders;
  side_by_side([&] { repaired = repair(plan.recipe); }, [&] { intact_orders = order_intact_meshes(plan); });
  fit_part_hulls(plan, repaired, settings);
  timer.finish("repair");

  hollow(plan.recipe, repaired, diagnostics);
  Fracture broken = fracture(plan.recipe, std::move(repaired), diagnostics);
  timer.finish("fracture");

  const std::vector<ChunkGeometry> geometry = geometry_of(broken);
  Physics physics = build_physics(geometry, plan.physics, broken.bonds, broken.scale);
  std::vector<ChunkTraits> traits = decide_traits(plan, broken, physics, settings, diagnostics);
  const auto bridge = [&](const std::vector<bool>& loose, double gap_share) {
    bridge_gaps(geometry, plan.physics, loose, gap_share * broken.scale, physics.bonds);
  };
  choose_anchors(traits, physics.bonds, bridge, settings, diagnostics);
  timer.finish("physics");

  const std::vector<ChosenMaterial> materials =
      choose_materials(plan, broken, settings, context.read_texels, diagnostics);
  context.after_last_texels();
  BundleTables tables = build_tables(plan, std::move(intact_orders), broken, physics, traits, materials,
                                     settings.textures != TextureMode::reference, context.image_prefix);
  plan.images.clear();
  tables.model.name = tables.add_string(context.model_name);
  report_weak_neck(tables, diagnostics);
  Baked baked = tally_bake(plan, broken, tables);
  if (settings.textures == TextureMode::shared) baked.shared_images = share_images(tables, context.image_prefix);
  timer.finish("tables");

  baked.bundle = write_bundle(std::move(tables), settings.pack ? BundleForm::packed : BundleForm::plain);
  if (settings.pack && form_of(baked.bundle) == BundleForm::plain) {
    diagnostics.note("not-packed",
                     "the bundle is plain, and many times larger, since packing would lose detail: a UV or colour is "
                     "beyond 65,536, or some piece is far too thin for the model's size");
  }
  timer.finish("bundle");
  return baked;
}

}  // namespace rubble
