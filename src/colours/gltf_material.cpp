#include "colours/gltf_material.h"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace rubble {
namespace {

using Json = nlohmann::json;

constexpr double kBrokenRoughness = 0.9;

/// Null where there is no such member, so that look-ups can be chained.
const Json& member(const Json& object, const char* key) {
  static const Json kMissing;
  const auto found = object.find(key);
  return found == object.end() ? kMissing : *found;
}

double number_or(const Json& value, double fallback) { return value.is_number() ? value.get<double>() : fallback; }

double element_or(const Json& array, size_t index, double fallback) {
  return array.is_array() && index < array.size() ? number_or(array[index], fallback) : fallback;
}

uint32_t index_or(const Json& value, uint32_t fallback) {
  return value.is_number_unsigned() ? value.get<uint32_t>() : fallback;
}

Json parse_material(const std::string& gltf) {
  Json material = Json::parse(gltf, nullptr, false);
  return material.is_object() ? material : Json::object();
}

const Json& specular_glossiness(const Json& material) {
  return member(member(material, "extensions"), "KHR_materials_pbrSpecularGlossiness");
}

/// Calls `visit` for each of glTF's textureInfo objects, also those of extensions that are not known here.
template <class Visit>
void for_each_texture_info(Json& object, const Visit& visit) {
  for (auto at = object.begin(); at != object.end(); ++at) {
    if (!at->is_object() || at.key() == "extras") continue;
    if (at.key().ends_with("Texture") && member(*at, "index").is_number_unsigned()) {
      visit(*at);
    } else {
      for_each_texture_info(*at, visit);
    }
  }
}

std::array<Vec2, 3> read_uv_transform(const Json& transform) {
  const double angle = number_or(member(transform, "rotation"), 0);
  // Rounding to float hides the last bit, in which maths libraries differ.
  const Vec2 turn{static_cast<float>(std::cos(angle)), static_cast<float>(std::sin(angle))};
  const Json &scale = member(transform, "scale"), &offset = member(transform, "offset");
  return {Vec2{turn.x, -turn.y} * element_or(scale, 0, 1), Vec2{turn.y, turn.x} * element_or(scale, 1, 1),
          Vec2{element_or(offset, 0, 0), element_or(offset, 1, 0)}};
}

void keep_substance_extensions(const Json& outer, Json& inner) {
  for (const char* name : {"KHR_materials_transmission", "KHR_materials_volume", "KHR_materials_ior",
                           "KHR_materials_dispersion", "KHR_materials_unlit"}) {
    Json extension = member(member(outer, "extensions"), name);
    // A map of what lets light through says that only some of the object does.
    if (!extension.is_object() || extension.contains("transmissionTexture")) continue;
    extension.erase("thicknessTexture");
    inner["extensions"][name] = std::move(extension);
  }
  if (inner.contains("extensions") && !inner["extensions"].contains("KHR_materials_transmission")) {
    inner["extensions"].erase("KHR_materials_volume");
    inner["extensions"].erase("KHR_materials_dispersion");
    if (inner["extensions"].empty()) inner.erase("extensions");
  }
}

/// Four decimals are finer than 8-bit sRGB, even near black.
double tidy_channel(float channel) { return std::round(std::clamp<double>(channel, 0, 1) * 1e4) / 1e4; }

}  // namespace

BaseColour read_base_colour(const std::string& gltf) {
  const Json material = parse_material(gltf);
  const Json &pbr = member(material, "pbrMetallicRoughness"), &older = specular_glossiness(material);
  const Json& factor = older.is_object() ? member(older, "diffuseFactor") : member(pbr, "baseColorFactor");
  const Json& texture = older.is_object() ? member(older, "diffuseTexture") : member(pbr, "baseColorTexture");
  const Json& transform = member(member(texture, "extensions"), "KHR_texture_transform");
  BaseColour colour;
  for (size_t channel = 0; channel < 4; ++channel) colour.factor[channel] = element_or(factor, channel, 1);
  colour.texture = index_or(member(texture, "index"), kNone);
  colour.uv_set = index_or(member(transform, "texCoord"), index_or(member(texture, "texCoord"), 0));
  colour.uv_transform = read_uv_transform(transform);
  colour.blends = member(material, "alphaMode") == "BLEND";
  colour.opaque = !colour.blends && member(material, "alphaMode") != "MASK";
  colour.normal_map = index_or(member(member(material, "normalTexture"), "index"), kNone);
  return colour;
}

bool is_marked_interior(const std::string& gltf) {
  if (gltf.find("interior") == std::string::npos) return false;
  const Json material = parse_material(gltf);
  return member(member(material, "extras"), "interior") == true;
}

std::string cut_material(const std::string& outer_gltf, const CutLook& look) {
  const Json outer = parse_material(outer_gltf);
  const Json& outer_pbr = member(outer, "pbrMetallicRoughness");
  const bool mapped = outer_pbr.contains("metallicRoughnessTexture") || specular_glossiness(outer).is_object();
  const double roughness = mapped ? 0.1 : number_or(member(outer_pbr, "roughnessFactor"), 1);

  Json inner = Json::object();
  Json& pbr = inner["pbrMetallicRoughness"];
  for (const float channel : look.colour) pbr["baseColorFactor"].push_back(tidy_channel(channel));
  if (look.texture != kNone) pbr["baseColorTexture"]["index"] = look.texture;
  if (look.normal_map != kNone) inner["normalTexture"]["index"] = look.normal_map;
  pbr["metallicFactor"] = mapped ? (look.metal ? 1 : 0) : number_or(member(outer_pbr, "metallicFactor"), 1);
  pbr["roughnessFactor"] = look.glossy ? roughness : std::max(roughness, kBrokenRoughness);
  if (tidy_channel(look.colour[3]) < 1) inner["alphaMode"] = "BLEND";
  if (outer.contains("emissiveFactor") && !outer.contains("emissiveTexture"))
    inner["emissiveFactor"] = outer["emissiveFactor"];
  keep_substance_extensions(outer, inner);
  return inner.dump();
}

std::string on_first_uv_set(const std::string& gltf) {
  Json material = parse_material(gltf);
  for_each_texture_info(material, [](Json& info) {
    info.erase("texCoord");
    if (member(member(info, "extensions"), "KHR_texture_transform").is_object()) {
      info["extensions"]["KHR_texture_transform"].erase("texCoord");
    }
  });
  return material.dump();
}

std::string with_textures_renumbered(const std::string& gltf, const std::function<uint32_t(uint32_t)>& new_index) {
  if (gltf.find("Texture") == std::string::npos) return gltf;
  Json material = parse_material(gltf);
  for_each_texture_info(material, [&](Json& info) { info["index"] = new_index(info["index"].get<uint32_t>()); });
  return material.dump();
}

}  // namespace rubble
