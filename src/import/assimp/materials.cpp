#include "import/assimp/materials.h"

#include <map>

#include "images/pixels.h"
#include "import/reading/classic_material.h"
#include "import/reading/limits.h"

namespace rubble::import {
namespace {

std::optional<double> material_number(const aiMaterial& material, const char* key, unsigned type, unsigned index) {
  ai_real value = 0;
  return material.Get(key, type, index, value) == AI_SUCCESS ? std::optional<double>(value) : std::nullopt;
}

void read_colour(const aiMaterial& material, const char* key, unsigned type, unsigned index,
                 std::array<double, 3>& colour) {
  if (aiColor3D value; material.Get(key, type, index, value) == AI_SUCCESS) colour = {value.r, value.g, value.b};
}

uint32_t wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Mirror) return kMirroredRepeat;
  return mode == aiTextureMapMode_Clamp || mode == aiTextureMapMode_Decal ? kClampToEdge : Texture{}.wrap_s;
}

std::string material_name(const aiMaterial& material) {
  aiString name;
  material.Get(AI_MATKEY_NAME, name);
  return name.C_Str();
}

class AssimpMaterials {
 public:
  AssimpMaterials(const aiScene& source, Reading& reading) : source_(source), reading_(reading) {}

  ClassicMaterial read(const aiMaterial& from) {
    ClassicMaterial material{material_name(from)};
    if (material.name == AI_DEFAULT_MATERIAL_NAME || material.name == "%%%DEFAULT") material.name.clear();
    read_colour(from, AI_MATKEY_BASE_COLOR, material.colour);
    read_colour(from, AI_MATKEY_COLOR_DIFFUSE, material.colour);
    read_colour(from, AI_MATKEY_COLOR_EMISSIVE, material.emission);
    material.opacity = material_number(from, AI_MATKEY_OPACITY).value_or(1);
    material.metallic = material_number(from, AI_MATKEY_METALLIC_FACTOR).value_or(0);
    material.roughness = material_number(from, AI_MATKEY_ROUGHNESS_FACTOR);
    material.shininess = material_number(from, AI_MATKEY_SHININESS);
    material.two_sided = material_number(from, AI_MATKEY_TWOSIDED).value_or(0) != 0;
    material.colour_map = map(from, {aiTextureType_DIFFUSE, aiTextureType_BASE_COLOR});
    material.normal_map = map(from, {aiTextureType_NORMALS, aiTextureType_NORMAL_CAMERA});
    if (!material.normal_map) material.bump_map = map(from, {aiTextureType_HEIGHT});
    material.emission_map = map(from, {aiTextureType_EMISSIVE, aiTextureType_EMISSION_COLOR});
    material.occlusion_map = map(from, {aiTextureType_AMBIENT_OCCLUSION});
    material.roughness_map = map(from, {aiTextureType_DIFFUSE_ROUGHNESS});
    if (!material.roughness_map) material.gloss_map = map(from, {aiTextureType_SHININESS});
    material.metallic_map = map(from, {aiTextureType_METALNESS});
    material.opacity_map = map(from, {aiTextureType_OPACITY});
    for (const auto& [type, what] : {std::pair{aiTextureType_SPECULAR, "its specular map"},
                                     {aiTextureType_AMBIENT, "its ambient map"},
                                     {aiTextureType_DISPLACEMENT, "its displacement map"},
                                     {aiTextureType_LIGHTMAP, "its light map"},
                                     {aiTextureType_REFLECTION, "its reflection map"}}) {
      if (from.GetTextureCount(type) > 0) material.left_out.insert(what);
    }
    if (from.GetTextureCount(aiTextureType_DIFFUSE) > 1)
      material.left_out.insert("all but the first layer of a texture");
    if (aiUVTransform placed;
        from.Get(AI_MATKEY_UVTRANSFORM_DIFFUSE(0), placed) == AI_SUCCESS && placed.mRotation != 0) {
      material.left_out.insert("a texture's rotation");
    }
    return material;
  }

 private:
  std::optional<TextureUse> map(const aiMaterial& material, std::initializer_list<aiTextureType> types) {
    for (const aiTextureType type : types) {
      aiString path;
      unsigned uv_set = 0;
      std::array<aiTextureMapMode, 3> modes{};
      if (material.GetTexture(type, 0, &path, nullptr, &uv_set, nullptr, nullptr, modes.data()) != AI_SUCCESS) continue;
      const std::optional<uint32_t> picture = path.length > 0 ? image(path.C_Str()) : std::nullopt;
      if (!picture) continue;
      TextureUse use{reading_.textures.texture({*picture, 0, 0, wrap_of(modes[0]), wrap_of(modes[1])}),
                     uv_set < kMostAttributeSets ? uv_set : 0};
      if (aiUVTransform placed; material.Get(AI_MATKEY_UVTRANSFORM(type, 0), placed) == AI_SUCCESS) {
        use.offset = {placed.mTranslation.x, placed.mTranslation.y};
        use.scale = {placed.mScaling.x, placed.mScaling.y};
      }
      return use;
    }
    return std::nullopt;
  }

  std::optional<uint32_t> image(const std::string& path) {
    const aiTexture* embedded = source_.GetEmbeddedTexture(path.c_str());
    if (embedded == nullptr || embedded->mWidth == 0)
      return reading_.textures.image_from_file(path, reading_.files.folder());
    const auto [known, is_new] = embedded_.try_emplace(embedded);
    if (is_new) known->second = embedded_image(*embedded);
    return known->second;
  }

  std::optional<uint32_t> embedded_image(const aiTexture& texture) {
    std::string name = portable_path(texture.mFilename.C_Str()).filename().string();
    if (name.empty())
      name = "image_" + std::to_string(embedded_.size() - 1) + (texture.CheckFormat("tga") ? ".tga" : "");
    // With no height, the width counts the bytes of an encoded file.
    if (texture.mHeight == 0) {
      return reading_.textures.image_from_bytes(name, {reinterpret_cast<const char*>(texture.pcData), texture.mWidth});
    }
    Pixels pixels{texture.mWidth, texture.mHeight};
    for (const aiTexel& texel : std::span(texture.pcData, size_t{texture.mWidth} * texture.mHeight)) {
      pixels.rgba.insert(pixels.rgba.end(), {texel.r, texel.g, texel.b, texel.a});
    }
    return reading_.textures.image_from_pixels(name, pixels);
  }

  const aiScene& source_;
  Reading& reading_;
  std::map<const aiTexture*, std::optional<uint32_t>> embedded_;
};

}  // namespace

bool is_invented(const aiMaterial& material) {
  return material_name(material) == AI_DEFAULT_MATERIAL_NAME && material.GetTextureCount(aiTextureType_DIFFUSE) == 0;
}

void read_assimp_materials(const aiScene& source, Reading& reading) {
  AssimpMaterials materials(source, reading);
  reading.add_materials(source.mNumMaterials, [&](uint32_t index) {
    return to_gltf_material(materials.read(*source.mMaterials[index]), reading);
  });
}

}  // namespace rubble::import
