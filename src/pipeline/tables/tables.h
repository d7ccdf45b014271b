#pragma once

#include <string>

#include "bundle/writer.h"
#include "fracture/fracture.h"
#include "materials/materials.h"
#include "physics/physics.h"
#include "pipeline/tables/draw_order.h"
#include "plan/plan.h"
#include "traits/traits.h"

namespace rubble {

/// For each part. It needs only the plan, so it can run while the parts are being cut.
std::vector<DrawOrder> order_intact_meshes(const Plan& plan);

/// Every row of the bundle. It uses up the meshes of `plan` and `fracture`. Paths of images that are not embedded
/// start with `image_prefix`. Runs on the current task arena. Throws Error.
BundleTables build_tables(Plan& plan, std::vector<DrawOrder> intact_orders, Fracture& fracture, const Physics& physics,
                          std::span<const ChunkTraits> chunks, std::span<const ChosenMaterial> materials,
                          bool embed_images, const std::string& image_prefix);

}  // namespace rubble
