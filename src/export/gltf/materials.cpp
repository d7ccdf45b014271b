#include <nlohmann/json.hpp>

#include "export/gltf/document.h"
#include "export/images.h"
#include "export/rows.h"
#include "images/gpu_image.h"
#include "images/pixels.h"

namespace rubble {
namespace {

std::string percent_encoded(std::string_view path) {
  constexpr std::string_view kKept = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
  std::string uri;
  for (const char c : path) {
    const auto byte = static_cast<uint8_t>(c);
    if (kKept.find(c) != std::string_view::npos) {
      uri += c;
    } else {
      uri += {'%', "0123456789ABCDEF"[byte >> 4], "0123456789ABCDEF"[byte & 15]};
    }
  }
  return uri;
}

uint32_t use_image(GltfDocument& document, uint32_t index) {
  if (const auto known = document.images.find(index); known != document.images.end()) return known->second;
  const rubble_bundle& bundle = document.bundle;
  const auto& image = row<rubble_image>(bundle.images, index);
  std::vector<uint8_t> file = embedded_image(bundle, image);
  ExportJson json;
  if (image.name != 0) json["name"] = rubble_text(&bundle, image.name);
  if (file.empty()) {
    json["uri"] = percent_encoded(image_path_from(document.output, bundle, image, document.options.bundle_folder));
  } else {
    json["mimeType"] = rubble_text(&bundle, image.mime_type);
    json["bufferView"] = document.buffer.add_file(std::move(file));
  }
  return document.images[index] = append_item(document.root["images"], std::move(json));
}

uint32_t use_sampler(GltfDocument& document, const rubble_texture& texture) {
  ExportJson sampler;
  if (texture.mag_filter != 0) sampler["magFilter"] = texture.mag_filter;
  if (texture.min_filter != 0) sampler["minFilter"] = texture.min_filter;
  sampler["wrapS"] = texture.wrap_s;
  sampler["wrapT"] = texture.wrap_t;
  ExportJson& samplers = document.root["samplers"];
  for (uint32_t index = 0; index < samplers.size(); ++index) {
    if (samplers[index] == sampler) return index;
  }
  return append_item(samplers, std::move(sampler));
}

/// One pixel that changes nothing. Without it, an engine that lacks the texture's extension must refuse the whole file.
uint32_t use_stand_in(GltfDocument& document, bool is_normal_map) {
  if (const auto known = document.stand_ins.find(is_normal_map); known != document.stand_ins.end())
    return known->second;
  const uint8_t red_and_green = is_normal_map ? 128 : 255;
  ExportJson json;
  json["name"] = is_normal_map ? "rubble_flat" : "rubble_white";
  json["mimeType"] = "image/png";
  json["bufferView"] = document.buffer.add_file(encode_png({1, 1, {red_and_green, red_and_green, 255, 255}}));
  json["extras"]["stand_in"] = true;
  return document.stand_ins[is_normal_map] = append_item(document.root["images"], std::move(json));
}

uint32_t use_texture(GltfDocument& document, uint32_t index, bool is_normal_map) {
  const rubble_bundle& bundle = document.bundle;
  const auto& texture = row<rubble_texture>(bundle.textures, index);
  const GpuFormat* format =
      gpu_format_of(rubble_text(&bundle, row<rubble_image>(bundle.images, texture.image).mime_type));
  const std::pair use(index, format != nullptr && is_normal_map);
  if (const auto known = document.textures.find(use); known != document.textures.end()) return known->second;
  ExportJson json;
  json["sampler"] = use_sampler(document, texture);
  if (format == nullptr) {
    json["source"] = use_image(document, texture.image);
  } else {
    const std::string& extension = *document.extensions_used.emplace(format->gltf_extension).first;
    json["source"] = use_stand_in(document, is_normal_map);
    json["extensions"][extension]["source"] = use_image(document, texture.image);
  }
  return document.textures[use] = append_item(document.root["textures"], std::move(json));
}

/// Points each texture at its row of the file, and notes the extensions and UV sets that are used. This goes by shape
/// and not by a list of names, so that it serves extensions that are newer than Rubble.
void adopt_references(GltfDocument& document, ExportJson& json, GltfMaterial& material, bool is_normal_map = false) {
  if (json.is_array()) {
    for (ExportJson& item : json) adopt_references(document, item, material);
  }
  if (!json.is_object()) return;
  for (const auto& [key, value] : json.items()) {
    if (key == "extras") continue;
    if (key == "extensions" && value.is_object()) {
      for (const auto& extension : value.items()) document.extensions_used.insert(extension.key());
    } else if (key == "texCoord" && value.is_number_unsigned() && value.get<uint64_t>() < RUBBLE_MAX_SETS) {
      material.uv_sets = std::max(material.uv_sets, value.get<uint32_t>() + 1);
    } else if (key == "index" && value.is_number_unsigned()) {
      value = use_texture(document, value.get<uint32_t>(), is_normal_map);
      material.uv_sets = std::max(material.uv_sets, 1U);
    }
    adopt_references(document, value, material, key.ends_with("ormalTexture"));
  }
}

}  // namespace

GltfMaterial use_material(GltfDocument& document, uint32_t material) {
  material = document.first_alike[material];
  if (const auto known = document.materials.find(material); known != document.materials.end()) return known->second;
  const auto& source = row<rubble_material>(document.bundle.materials, material);
  ExportJson json = material_json(document.bundle, material);
  GltfMaterial used;
  adopt_references(document, json, used);
  json["name"] = rubble_text(&document.bundle, source.name);
  if (source.flags & RUBBLE_MATERIAL_INTERIOR) {
    if (!json["extras"].is_object()) json["extras"] = ExportJson::object();
    json["extras"]["interior"] = true;
  }
  used.index = append_item(document.root["materials"], std::move(json));
  return document.materials[material] = used;
}

}  // namespace rubble
