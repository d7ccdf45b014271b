#pragma once

#include "materials/materials.h"
#include "pipeline/tables/surface_rows.h"
#include "platform/writing.h"

namespace rubble {

/// Fills the material table, and the texture and image tables with what it uses of the plan's. An image that has a file
/// is named by `image_prefix` and its path, unless `embed` is set.
void add_materials(BundleTables& tables, std::span<const ChosenMaterial> materials, const Plan& plan, bool embed,
                   const std::string& image_prefix, SurfaceRows& surfaces);

/// Takes the embedded images out of the tables, which then name each by `image_prefix` and its content. The files'
/// paths are those names.
std::vector<OutputFile> share_images(BundleTables& tables, const std::string& image_prefix);

}  // namespace rubble
