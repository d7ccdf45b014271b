// FBX itself has only Lambert and Phong. Blender puts its values into Phong's properties. Maya and 3ds Max add those of
// their own shaders under a prefix, such as `Maya|` or `3dsMax|main|`, and these win over any Phong ones beside them.
#include "import/fbx/materials.h"

#include <cmath>
#include <set>

#include "import/reading/text.h"

namespace rubble::import {
namespace {

/// One property as each shader spells it, in lower case.
using Spellings = std::initializer_list<const char*>;

std::array<double, 3> weighted(const Vec3& colour, double weight) {
  return {colour[0] * weight, colour[1] * weight, colour[2] * weight};
}

class FbxMaterialReader {
 public:
  FbxMaterialReader(const FbxMaterialUse& use, std::span<const std::string> uv_names, FbxWriter writer,
                    FbxTextures& textures)
      : properties_(use.material != nullptr ? use.material->properties() : FbxProperties()),
        uv_names_(uv_names),
        writer_(writer),
        textures_(textures),
        made_{(use.material != nullptr ? use.material : use.face_textures.front().second)->name} {
    for (const auto& [name, property] : properties_.own()) {
      if (prefix_.empty() && (name.ends_with("|basecolor") || name.ends_with("|base_color"))) {
        prefix_ = name.substr(0, name.rfind('|') + 1);
      }
    }
    for (const auto& [property, texture] : use.face_textures) {
      const Map& first = maps_.try_emplace(lower_case(property), Map{texture, property}).first->second;
      if (first.texture != texture) made_.left_out.insert(kFurtherLayers);
    }
    if (use.material == nullptr) return;
    for (const auto& [object, property] : use.material->sources) {
      if (object->kind.ends_with("Texture")) maps_.try_emplace(lower_case(property), Map{object, property});
    }
  }

  ClassicMaterial read() {
    read_phong_values();
    if (!prefix_.empty()) read_shader_values();
    mark_unused_maps();
    read_maps();
    for (const auto& [name, map] : maps_) {
      if (taken_.contains(map.texture)) continue;
      made_.left_out.insert("the map " + in_quotes(map.property.substr(map.property.rfind('|') + 1)));
    }
    return made_;
  }

 private:
  struct Map {
    const FbxObject* texture;
    std::string_view property;
  };

  void read_phong_values() {
    const double diffuse = properties_.number("diffusefactor").value_or(1);
    const double emissive = properties_.number("emissivefactor").value_or(1);
    // The oldest files have only the products of colour and factor.
    if (const auto colour = properties_.triple("diffuse")) made_.colour = weighted(*colour, 1);
    if (const auto colour = properties_.triple("emissive")) made_.emission = weighted(*colour, 1);
    if (const auto colour = properties_.triple("diffusecolor")) made_.colour = weighted(*colour, diffuse);
    if (const auto colour = properties_.triple("emissivecolor")) made_.emission = weighted(*colour, emissive);
    // Writers leave a factor at 0 when a map takes the colour's place.
    if (diffuse > 0) made_.colour_map_strength = diffuse;
    if (emissive > 0) made_.emission_map_strength = emissive;

    const auto [red, green, blue] = weighted(properties_.triple("transparentcolor").value_or(Vec3{}),
                                             properties_.number("transparencyfactor").value_or(1));
    made_.opacity = properties_.number("opacity").value_or(1 - (red + green + blue) / 3);
    if (const std::optional<double> exponent = properties_.number("shininessexponent")) {
      // For a glossiness g, 3ds Max writes 2 ^ (10 g) and Blender (10 g) ^ 2. Maya's exponent has Blender's range.
      const double tenths = writer_ == FbxWriter::max ? std::log2(std::max(*exponent, 1.0)) : std::sqrt(*exponent);
      made_.roughness = 1 - tenths / 10;
    }
    if (writer_ == FbxWriter::blender) {
      made_.metallic = properties_.number("reflectionfactor").value_or(0);
      const double bump = properties_.number("bumpfactor").value_or(0);
      if (bump > 0) made_.normal_map_strength = bump;
    }
  }

  std::optional<Vec3> shader_colour(Spellings names) const {
    for (const char* name : names) {
      if (const std::optional<Vec3> colour = properties_.triple(prefix_ + name)) return colour;
    }
    return std::nullopt;
  }

  std::optional<double> shader_number(Spellings names) const {
    const std::optional<Vec3> colour = shader_colour(names);
    return colour ? std::optional((*colour)[0]) : std::nullopt;
  }

  /// 3ds Max can take the roughness, and its map, for glossiness.
  bool is_glossy() const {
    const bool by_default = shader_number({"glossiness"}).has_value();
    return shader_number({"useglossiness", "roughness_inv"}).value_or(by_default ? 1 : 0) == 1;
  }

  void read_shader_values() {
    constexpr double kNitsOfWhite = 1000;
    const double base = shader_number({"base", "baseweight", "base_weight"}).value_or(1);
    made_.colour = weighted(shader_colour({"basecolor", "base_color"}).value_or(Vec3{}), base);
    made_.colour_map_strength = base;
    made_.metallic = shader_number({"metalness", "metallic", "basemetalness", "base_metalness"}).value_or(0);
    if (const auto value = shader_number({"specularroughness", "specular_roughness", "roughness", "glossiness"})) {
      made_.roughness = is_glossy() ? 1 - *value : *value;
    }
    if (const auto colour = shader_colour({"emissioncolor", "emission_color", "emit_color", "emissive"})) {
      const double strength = shader_number({"emission", "emission_weight", "emissive_intensity"})
                                  .value_or(shader_number({"emissionluminance"}).value_or(kNitsOfWhite) / kNitsOfWhite);
      made_.emission = weighted(*colour, strength);
      made_.emission_map_strength = strength;
    }
    if (const auto opacity = shader_colour({"opacity", "geometryopacity", "geometry_opacity"})) {
      made_.opacity = ((*opacity)[0] + (*opacity)[1] + (*opacity)[2]) / 3;
    }
    made_.two_sided = shader_number({"doublesided"}) == 1;

    const auto leave_out = [&](const char* effect, Spellings names) {
      if (shader_number(names) > 0) made_.left_out.insert(effect);
    };
    leave_out("its coat", {"coat", "coating", "coatweight", "coat_weight"});
    leave_out("its sheen", {"sheen", "fuzzweight", "fuzz_weight"});
    leave_out("its subsurface scattering", {"subsurface", "scattering", "subsurfaceweight", "subsurface_weight"});
    leave_out("its transmission", {"transmission", "transparency", "transmissionweight", "transmission_weight"});
  }

  /// Those that are switched off, and the lighting that Maya's Stingray shader always carries.
  void mark_unused_maps() {
    for (const auto& [name, map] : maps_) {
      const size_t stingray = name.find("|tex_");
      const std::string its_switch =
          stingray == std::string::npos ? name + "_on" : std::string(name).replace(stingray, 4, "|use");
      if (properties_.number(its_switch) == 0 || name.ends_with("_cube") || name.ends_with("_lut")) {
        taken_.insert(map.texture);
        unused_.insert(name);
      }
    }
  }

  /// The first that is connected: of the shader's own, and then of Phong's.
  std::optional<TextureUse> map(Spellings shader_names, Spellings phong_names) {
    for (const auto& [prefix, names] : {std::pair{prefix_, shader_names}, {"", phong_names}}) {
      for (const char* name : names) {
        const auto found = maps_.find(prefix + name);
        if (found == maps_.end()) continue;
        if (unused_.contains(found->first)) return std::nullopt;
        taken_.insert(found->second.texture);
        if (const auto use = textures_.use(*found->second.texture, uv_names_, made_)) return use;
      }
    }
    return std::nullopt;
  }

  void read_maps() {
    made_.colour_map =
        map({"basecolor", "base_color_map", "basecolormap", "tex_color_map"}, {"diffusecolor", "maya|diffusetexture"});
    made_.normal_map = map({"norm_map", "normalmap", "tex_normal_map"}, {"normalmap", "maya|normaltexture"});
    if (!made_.normal_map) made_.bump_map = map({"normalcamera", "bump_map"}, {"bump"});
    made_.emission_map = map(
        {"emissioncolor", "emit_color_map", "emission_color_map", "emissionmap", "tex_emissive_map", "emission_map"},
        {"emissivecolor", "emissivefactor"});
    made_.occlusion_map = map({"ao_map", "ambientocclusionmap", "tex_ao_map"}, {});
    (is_glossy() ? made_.gloss_map : made_.roughness_map) =
        map({"specularroughness", "roughness_map", "glossiness_map", "specular_roughness_map", "roughnessmap",
             "tex_roughness_map"},
            {});
    if (prefix_.empty()) {
      (writer_ == FbxWriter::blender ? made_.roughness_map : made_.gloss_map) =
          map({}, {"shininessexponent", "shininess"});
    }
    made_.metallic_map = writer_ == FbxWriter::blender ? map({}, {"reflectionfactor"})
                                                       : map({"metalness", "basemetalness", "metalness_map",
                                                              "base_metalness_map", "metalnessmap", "tex_metallic_map"},
                                                             {});
    made_.opacity_map =
        map({"opacity", "geometryopacity", "opacity_map", "cutout_map", "geometry_opacity_map", "alphamap"},
            {"transparencyfactor", "transparentcolor", "maya|fallofftexture"});
  }

  FbxProperties properties_;
  std::span<const std::string> uv_names_;
  FbxWriter writer_;
  FbxTextures& textures_;
  ClassicMaterial made_;
  std::string prefix_;  ///< Empty for plain Lambert or Phong.
  std::map<std::string, Map> maps_;
  std::set<std::string> unused_;
  std::set<const FbxObject*> taken_;
};

}  // namespace

ClassicMaterial read_fbx_material(const FbxMaterialUse& use, std::span<const std::string> uv_names, FbxWriter writer,
                                  FbxTextures& textures) {
  return FbxMaterialReader(use, uv_names, writer, textures).read();
}

}  // namespace rubble::import
