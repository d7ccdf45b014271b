#include "import/gltf/materials.h"

#include <algorithm>

#include "import/reading/limits.h"
#include "import/reading/packed_maps.h"
#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// Later stages copy and print a material by recursion.
constexpr int kDeepestMaterial = 64;

constexpr const char* kGlossExtension = "KHR_materials_pbrSpecularGlossiness";
constexpr const char* kGlossMap = "specularGlossinessTexture";

void check_nesting(const Json& value, int depth) {
  if (depth > kDeepestMaterial) refuse("the file is damaged: a material's JSON is nested too deeply");
  if (!value.is_structured()) return;
  for (const Json& inner : value) check_nesting(inner, depth + 1);
}

/// Gives engines and Rubble's own stages a base colour where the material has only the retired diffuse one.
void add_base_colour(Json& material) {
  const Json old = extension(material, kGlossExtension);
  if (!old.is_object() || material.contains("pbrMetallicRoughness")) return;
  Json& pbr = material["pbrMetallicRoughness"];
  pbr["metallicFactor"] = 0;
  pbr["roughnessFactor"] = 1 - old.value("glossinessFactor", 1.0);
  if (old.contains("diffuseFactor")) pbr["baseColorFactor"] = old.at("diffuseFactor");
  if (old.contains("diffuseTexture")) pbr["baseColorTexture"] = old.at("diffuseTexture");
}

/// Later stages read these fields, and may take their types for granted.
void check_core_fields(const Json& material) {
  const auto numbers = [](const Json& value, size_t count) {
    return value.is_null() || (value.is_array() && value.size() == count &&
                               std::all_of(value.begin(), value.end(), [](const Json& n) { return n.is_number(); }));
  };
  const auto is = [](const Json& value, bool right_type) { return value.is_null() || right_type; };
  const Json& pbr = member(material, "pbrMetallicRoughness");
  bool right = material.is_object() && is(pbr, pbr.is_object()) && numbers(member(pbr, "baseColorFactor"), 4) &&
               numbers(member(material, "emissiveFactor"), 3);
  for (const Json* number :
       {&member(pbr, "metallicFactor"), &member(pbr, "roughnessFactor"), &member(material, "alphaCutoff")}) {
    right = right && is(*number, number->is_number());
  }
  const Json& mode = member(material, "alphaMode");
  const Json& sides = member(material, "doubleSided");
  if (!right || !is(mode, mode.is_string()) || !is(sides, sides.is_boolean())) {
    refuse("the file is damaged: material " + in_quotes(gltf_name(material)) + " has a value of the wrong type");
  }
}

class MaterialReader {
 public:
  MaterialReader(GltfDocument& document, Reading& reading) : document_(document), reading_(reading) {}

  ReadMaterial read(uint32_t index) {
    const Json& source = document_.row("materials", index);
    check_nesting(source, 0);
    check_core_fields(source);
    Json material = source;
    material.erase("name");
    add_base_colour(material);
    // These point into arrays of the source file that the result does not have.
    if (member(material, "extensions").is_object()) {
      for (const char* name : {"MSFT_lod", "KHR_xmp_json_ld", "KHR_techniques_webgl"})
        material["extensions"].erase(name);
    }
    uv_sets_ = 0;
    relink(material);
    if (!source.contains("pbrMetallicRoughness") && member(extension(source, kGlossExtension), kGlossMap).is_object()) {
      add_roughness_map(material);
    }
    return {{gltf_name(source), material.dump()}, uv_sets_};
  }

 private:
  /// With a gloss map the factor is usually 1, which alone would make a mirror.
  void add_roughness_map(Json& material) {
    const Json old = extension(material, kGlossExtension);
    const double factor = old.value("glossinessFactor", 1.0);
    Json reference = member(old, kGlossMap);
    const std::optional<TextureUse> roughness =
        reference.is_object() ? roughness_from_gloss_alpha({reference.at("index").get<uint32_t>()}, factor, reading_)
                              : std::nullopt;
    Json& pbr = material["pbrMetallicRoughness"];
    if (roughness) {
      reference["index"] = roughness->texture;
      pbr["metallicRoughnessTexture"] = reference;
      pbr["roughnessFactor"] = 1;
    } else if (factor >= 1) {
      pbr["roughnessFactor"] = kUsualRoughness;
    }
  }

  /// Points each texture reference at the scene's textures. Drops those that cannot be used, and nulls.
  void relink(Json& value) {
    for (auto entry = value.begin(); entry != value.end();) {
      const bool named = value.is_object();
      const bool is_reference = entry->contains("index") || (named && entry.key().ends_with("Texture"));
      bool keep = !named || !entry->is_null();
      if (keep && entry->is_structured() && !(named && entry.key() == "extras")) {
        if (is_reference) {
          keep = relink_reference(*entry);
        } else {
          relink(*entry);
        }
      }
      entry = keep ? std::next(entry) : value.erase(entry);
    }
  }

  bool relink_reference(Json& reference) {
    const Json& index = member(reference, "index");
    // Some exporters write -1 for no texture.
    if (!index.is_number() || index.get<double>() < 0) return false;
    const std::optional<uint32_t> used = texture(document_.row("textures", index));
    if (!used) return false;
    reference["index"] = *used;
    const uint64_t set = std::max(whole_number(reference, "texCoord", 0),
                                  whole_number(extension(reference, "KHR_texture_transform"), "texCoord", 0));
    check_limit(set + 1, kMostAttributeSets, "UV sets");
    uv_sets_ = std::max(uv_sets_, static_cast<uint32_t>(set + 1));
    return true;
  }

  std::optional<uint32_t> texture(const Json& description) {
    const Json* source = &member(description, "source");
    for (const Json& alternative : member(description, "extensions")) {
      if (source->is_null()) source = &member(alternative, "source");
    }
    if (source->is_null()) return std::nullopt;
    const Json& picture = document_.row("images", *source);
    const auto [known, is_new] = images_.try_emplace(source->get<uint64_t>());
    if (is_new) known->second = image(picture, known->first);
    const std::optional<uint32_t> loaded = known->second;
    if (!loaded) return std::nullopt;

    Texture made{*loaded};
    if (description.contains("sampler")) {
      const Json& sampler = document_.row("samplers", description.at("sampler"));
      made.mag_filter = whole_number(sampler, "magFilter", 0);
      made.min_filter = whole_number(sampler, "minFilter", 0);
      made.wrap_s = whole_number(sampler, "wrapS", made.wrap_s);
      made.wrap_t = whole_number(sampler, "wrapT", made.wrap_t);
    }
    return reading_.textures.texture(made);
  }

  std::optional<uint32_t> image(const Json& description, uint64_t index) {
    std::string name = gltf_name(description);
    if (name.empty()) name = "image_" + std::to_string(index);
    if (description.contains("bufferView")) {
      return reading_.textures.image_from_bytes(name, document_.buffer_view(description.at("bufferView")));
    }
    const std::string uri = description.value("uri", "");
    if (const std::optional<std::string> data = data_of_uri(uri))
      return reading_.textures.image_from_bytes(name, *data);
    return reading_.textures.image_from_file(percent_decoded(uri), reading_.files.folder());
  }

  GltfDocument& document_;
  Reading& reading_;
  std::map<uint64_t, std::optional<uint32_t>> images_;
  uint32_t uv_sets_ = 0;
};

}  // namespace

void read_gltf_materials(GltfDocument& document, Reading& reading) {
  MaterialReader reader(document, reading);
  reading.add_materials(document.count("materials"), [&](uint32_t index) { return reader.read(index); });
}

}  // namespace rubble::import
