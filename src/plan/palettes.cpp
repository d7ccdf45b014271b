#include "plan/palettes.h"

#include <set>

#include "colours/shades.h"
#include "colours/swatch.h"
#include "colours/texels.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

Float4 colour_of_hex(const std::string& hex) {
  const auto byte_at = [&](size_t at) { return static_cast<uint8_t>(std::stoi(hex.substr(at, 2), nullptr, 16)); };
  return linear_colour({byte_at(1), byte_at(3), byte_at(5), 255});
}

const std::string& nearest_surface(const Palette& palette, const Float4& colour) {
  std::vector<Float4> shades;
  for (const auto& [hex, surface] : palette) shades.push_back(colour_of_hex(hex));
  return std::next(palette.begin(), static_cast<ptrdiff_t>(nearest_shade(shades, colour)))->second;
}

/// Divides each submesh by the materials that its triangles now have, and keeps their order within each.
void regroup_triangles(Mesh& mesh, std::span<const uint32_t> material_of_triangle) {
  std::vector<Triangle> triangles;
  std::vector<Submesh> submeshes;
  for (const Submesh& run : mesh.submeshes) {
    std::map<uint32_t, std::vector<Triangle>> groups;
    for (uint32_t t = run.first; t < run.first + run.count; ++t)
      groups[material_of_triangle[t] == kNone ? run.material : material_of_triangle[t]].push_back(mesh.triangles[t]);
    for (const auto& [material, group] : groups) {
      submeshes.push_back({static_cast<uint32_t>(triangles.size()), static_cast<uint32_t>(group.size()), material});
      triangles.insert(triangles.end(), group.begin(), group.end());
    }
  }
  mesh.triangles = std::move(triangles);
  mesh.submeshes = std::move(submeshes);
}

}  // namespace

void divide_by_palettes(std::span<Mesh> meshes, Plan& plan, const TexelReader& read_texels, Diagnostics& diagnostics) {
  std::vector<bool> has_palette;
  std::vector<BaseColour> bases;
  for (const PlannedMaterial& material : plan.materials) {
    has_palette.push_back(material.rule.colours && !material.rule.colours->empty());
    bases.push_back(has_palette.back() ? read_base_colour(material.source.gltf) : BaseColour());
  }
  std::vector<std::vector<Swatch>> swatches_of_mesh(meshes.size());
  for_each_index(meshes.size(), [&](size_t i) { swatches_of_mesh[i] = swatches_of_shells(meshes[i], has_palette); });
  std::vector<Swatch> swatches;
  for (std::vector<Swatch>& own : swatches_of_mesh) std::ranges::move(own, std::back_inserter(swatches));
  const Paintwork paintwork{bases, plan.textures, plan.images};
  sample_swatches(swatches, paintwork, read_texels);

  std::map<std::pair<uint32_t, std::string>, uint32_t> copies;
  std::map<size_t, std::vector<uint32_t>> materials_by_mesh;
  std::set<uint32_t> unread;
  for (const Swatch& swatch : swatches) {
    if (swatch.lacks_texture) {
      unread.insert(swatch.material);
      continue;
    }
    const std::string surface =
        nearest_surface(*plan.materials[swatch.material].rule.colours, seen_colour(swatch, paintwork));
    const auto [copy, is_new] = copies.try_emplace({swatch.material, surface}, plan.materials.size());
    if (is_new) {
      plan.materials.push_back(plan.materials[swatch.material]);
      plan.materials.back().rule.surface = surface;
    }
    std::vector<uint32_t>& materials = materials_by_mesh[swatch.mesh - meshes.data()];
    materials.resize(swatch.mesh->triangles.size(), kNone);
    for (const uint32_t triangle : swatch.triangles) materials[triangle] = copy->second;
  }
  for (const auto& [mesh, materials] : materials_by_mesh) regroup_triangles(meshes[mesh], materials);
  for (const uint32_t material : unread) {
    diagnostics.warn("texture-unusable",
                     "the texture of \"" + plan.materials[material].source.name +
                         "\" cannot be decoded, so the rule's colours say nothing of it; save it as PNG or JPEG");
  }
}

}  // namespace rubble
