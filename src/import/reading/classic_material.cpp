#include "import/reading/classic_material.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "import/reading/packed_maps.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// Six decimals, so that a float's noise does not make one material differ between formats.
double rounded(double value) { return std::isfinite(value) ? std::round(value * 1e6) / 1e6 : 0; }
double fraction(double value) { return std::clamp(rounded(value), 0.0, 1.0); }

double roughness_of(const ClassicMaterial& material) {
  if (material.roughness) return *material.roughness;
  if (!material.shininess || !(*material.shininess >= 0)) return kUsualRoughness;
  // The inverse of what Blender does when it writes an exponent.
  return 1 - std::sqrt(*material.shininess / 1000);
}

std::optional<TextureUse> normal_map_of(const ClassicMaterial& material, Reading& reading) {
  if (!material.bump_map) return material.normal_map;
  if (is_normal_map(*material.bump_map, reading)) return material.bump_map;
  reading.diagnostics.note(
      "height-map-skipped",
      "material " + in_quotes(material.name) + " has a height map, which was left out; a normal map would be kept");
  return std::nullopt;
}

void note_left_out(const ClassicMaterial& material, const std::array<double, 3>& glow, Diagnostics& diagnostics) {
  std::string list = std::ranges::max(glow) > 1 ? "emission brighter than white" : "";
  for (const std::string& thing : material.left_out) list += (list.empty() ? "" : ", ") + thing;
  if (!list.empty()) diagnostics.note("material-simplified", "material " + in_quotes(material.name) + " lost " + list);
}

nlohmann::json texture_info(const TextureUse& use) {
  nlohmann::json info{{"index", use.texture}};
  if (use.uv_set != 0) info["texCoord"] = use.uv_set;
  if (use.offset != Vec2{0, 0} || use.scale != Vec2{1, 1}) {
    nlohmann::json& transform = info["extensions"]["KHR_texture_transform"];
    transform["offset"] = {rounded(use.offset.x), rounded(1 - use.scale.y - use.offset.y)};
    transform["scale"] = {rounded(use.scale.x), rounded(use.scale.y)};
  }
  return info;
}

}  // namespace

ReadMaterial to_gltf_material(const ClassicMaterial& material, Reading& reading) {
  ReadMaterial made;
  nlohmann::json gltf;
  const auto add_map = [&](nlohmann::json& holder, const char* key, const std::optional<TextureUse>& use) {
    if (!use) return;
    holder[key] = texture_info(*use);
    made.uv_sets = std::max(made.uv_sets, use->uv_set + 1);
  };
  // In the tools that write these formats a map replaces its colour, where glTF would multiply the two.
  const auto grey = [](double value) { return std::array{value, value, value}; };
  const auto [red, green, blue] = material.colour_map ? grey(material.colour_map_strength) : material.colour;
  const std::array<double, 3> glow = material.emission_map ? grey(material.emission_map_strength) : material.emission;
  const std::optional<TextureUse> roughness_map = material.roughness_map || !material.gloss_map
                                                      ? material.roughness_map
                                                      : roughness_from_gloss(*material.gloss_map, reading);
  // Exporters disagree on which end of the scale is clear, and nobody means a material that cannot be seen.
  const double opacity = fraction(material.opacity) > 0 ? fraction(material.opacity) : 1;

  nlohmann::json& pbr = gltf["pbrMetallicRoughness"];
  pbr["baseColorFactor"] = {fraction(red), fraction(green), fraction(blue), opacity};
  pbr["metallicFactor"] = material.metallic_map ? 1 : fraction(material.metallic);
  pbr["roughnessFactor"] = roughness_map ? 1 : fraction(roughness_of(material));
  const std::optional<TextureUse> cut_out =
      material.opacity_map ? pack_opacity(material.colour_map, *material.opacity_map, reading) : std::nullopt;
  add_map(pbr, "baseColorTexture", cut_out ? cut_out : material.colour_map);
  add_map(pbr, "metallicRoughnessTexture", pack_metallic_roughness(material.metallic_map, roughness_map, reading));
  add_map(gltf, "normalTexture", normal_map_of(material, reading));
  if (gltf.contains("normalTexture") && material.normal_map_strength != 1) {
    gltf["normalTexture"]["scale"] = rounded(material.normal_map_strength);
  }
  add_map(gltf, "occlusionTexture", material.occlusion_map);
  add_map(gltf, "emissiveTexture", material.emission_map);
  if (glow != std::array<double, 3>{})
    gltf["emissiveFactor"] = {fraction(glow[0]), fraction(glow[1]), fraction(glow[2])};
  if (opacity < 1 || cut_out) gltf["alphaMode"] = "BLEND";
  if (material.two_sided) gltf["doubleSided"] = true;
  note_left_out(material, glow, reading.diagnostics);
  made.material = {material.name, gltf.dump()};
  return made;
}

}  // namespace rubble::import
