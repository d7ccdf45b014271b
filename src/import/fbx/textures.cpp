#include "import/fbx/textures.h"

#include <algorithm>
#include <set>

#include "import/gltf/document.h"

namespace rubble::import {
namespace {

std::string fbx_file_path(const FbxObject& object) {
  for (const char* name : {"RelativeFilename", "RelativeFileName", "FileName", "Filename"}) {
    if (const std::string_view path = object.record.child(name).text(); !path.empty()) return std::string(path);
  }
  // The bitmaps of OSL and Arnold are shaders, with their file as a parameter.
  const FbxProperties properties = object.properties();
  for (const auto& [name, property] : properties.own()) {
    if (name.ends_with("|filename") && !properties.text(name).empty()) return std::string(properties.text(name));
  }
  return "";
}

/// Whether a bitmap shader is set to move its image, which it does by rules of its own.
bool has_shader_placement(const FbxProperties& properties) {
  return std::ranges::any_of(properties.own(), [&](const auto& entry) {
    const std::string& name = entry.first;
    if (name.ends_with("|scale") || name.ends_with("|tiling")) return properties.triple(name) != Vec3{1, 1, 1};
    return (name.ends_with("|offset") || name.ends_with("|rotate")) && properties.triple(name) != Vec3{};
  });
}

std::string fbx_file_name(const FbxObject& object) { return portable_path(fbx_file_path(object)).filename().string(); }

bool holds_file(const FbxObject& clip) { return !clip.record.child("Content").text().empty(); }

/// A text file has it in Base64, in one piece or several.
std::string fbx_content(const FbxObject& clip) {
  std::string bytes;
  for (const FbxValue& piece : clip.record.child("Content").values) {
    const std::string stored(piece.bytes);
    bytes += piece.type == FbxValue::kQuoted ? data_of_uri("data:;base64," + stored).value_or("") : stored;
  }
  return bytes;
}

/// The textures with a file at or behind `source`, nearest first.
FbxObjects fbx_file_textures(const FbxObject& source) {
  FbxObjects reached{&source};
  std::set<const FbxObject*> seen{&source};
  for (size_t at = 0; at < reached.size(); ++at) {
    for (const auto& [input, property] : reached[at]->sources) {
      if (input->kind.ends_with("Texture") && seen.insert(input).second) reached.push_back(input);
    }
  }
  std::erase_if(reached, [](const FbxObject* texture) {
    const FbxObjects clips = texture->sources_of("Video");
    return fbx_file_path(*texture).empty() && (clips.empty() || fbx_file_path(*clips.front()).empty());
  });
  return reached;
}

}  // namespace

FbxTextures::FbxTextures(const FbxDocument& document, Reading& reading) : reading_(reading) {
  for (const FbxObject& clip : document.objects()) {
    if (clip.kind != "Video" || !holds_file(clip)) continue;
    clips_by_path_.try_emplace(fbx_file_path(clip), &clip);
    clips_by_name_.try_emplace(fbx_file_name(clip), &clip);
  }
}

std::optional<uint32_t> FbxTextures::image(const FbxObject& texture) {
  const FbxObjects clips = texture.sources_of("Video");
  const FbxObject& named = fbx_file_path(texture).empty() ? *clips.front() : texture;
  const FbxObject* clip = nullptr;
  if (const auto found = clips_by_name_.find(fbx_file_name(named)); found != clips_by_name_.end()) clip = found->second;
  if (const auto found = clips_by_path_.find(fbx_file_path(named)); found != clips_by_path_.end()) clip = found->second;
  if (!clips.empty() && holds_file(*clips.front())) clip = clips.front();
  if (clip == nullptr) return reading_.textures.image_from_file(fbx_file_path(named), reading_.files.folder());
  const auto [known, is_new] = embedded_.try_emplace(clip);
  if (is_new) known->second = reading_.textures.image_from_bytes(fbx_file_name(named), fbx_content(*clip));
  return known->second;
}

std::optional<TextureUse> FbxTextures::use(const FbxObject& source, std::span<const std::string> uv_names,
                                           ClassicMaterial& material) {
  const FbxObjects files = fbx_file_textures(source);
  if (files.empty()) {
    material.left_out.insert("a texture that is no image");
    return std::nullopt;
  }
  if (files.size() > 1) material.left_out.insert(kFurtherLayers);
  const FbxObject& texture = *files.front();
  const std::optional<uint32_t> picture = image(texture);
  if (!picture) return std::nullopt;

  const FbxProperties properties = texture.properties();
  const auto wrap = [&](const char* name) { return properties.number(name) == 1 ? kClampToEdge : Texture{}.wrap_s; };
  const auto pair = [&](const char* property, const char* older, Vec2 usual) {
    if (const std::optional<Vec3> value = properties.triple(property)) return Vec2{(*value)[0], (*value)[1]};
    const FbxRecord& record = texture.record.child(older);
    return record.values.size() < 2 ? usual : Vec2{record.value(0).real(), record.value(1).real()};
  };
  if (properties.triple("rotation").value_or(Vec3{}) != Vec3{}) material.left_out.insert("a texture's rotation");
  if (has_shader_placement(properties)) material.left_out.insert("the placement of a bitmap shader");
  const auto set = std::ranges::find(uv_names, properties.text("uvset"));
  return TextureUse{reading_.textures.texture({*picture, 0, 0, wrap("wrapmodeu"), wrap("wrapmodev")}),
                    set == uv_names.end() || set->empty() ? 0 : static_cast<uint32_t>(set - uv_names.begin()),
                    pair("translation", "ModelUVTranslation", {0, 0}), pair("scaling", "ModelUVScaling", {1, 1})};
}

}  // namespace rubble::import
