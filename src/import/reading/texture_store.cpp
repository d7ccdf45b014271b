#include "import/reading/texture_store.h"

#include <algorithm>

#include "images/gpu_image.h"
#include "import/reading/image_file.h"
#include "import/reading/text.h"
#include "platform/paths.h"

namespace rubble::import {
namespace {

std::string path_from_folder(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::string path = path_text(way_to(full_path(file), full_path(folder)).value_or(""));
  // A name that is not UTF-8 cannot be written in JSON, so that image has to be embedded.
  return as_utf8(path) == path ? path : "";
}

}  // namespace

std::optional<uint32_t> TextureStore::image_from_file(const std::string& name, const std::filesystem::path& folder) {
  const auto [known, is_new] = by_name_.try_emplace({path_text(folder), name});
  if (!is_new) return known->second;
  try {
    known->second = load(name, folder);
  } catch (const Error& error) {
    diagnostics_.warn("texture-unusable", std::string("a texture was left out: ") + error.what());
  }
  return known->second;
}

std::optional<uint32_t> TextureStore::load(const std::string& name, const std::filesystem::path& folder) {
  std::optional<FoundFile> found = files_.find_texture(name, folder);
  // Artists paint in one format and ship another, and the model goes on naming the first.
  const std::string extension = extension_of(portable_path(name));
  const bool other_format = extension != ".png" && is_image_extension(extension);
  if (other_format && (!found || is_undecodable_image(found->bytes))) {
    const std::string png = path_text(portable_path(name).replace_extension(".png"));
    if (std::optional<FoundFile> twin = files_.find_texture(png, folder)) {
      diagnostics_.note("texture-substituted",
                        in_quotes(twin->path.filename().string()) + " was used for the texture " + in_quotes(name));
      found = std::move(twin);
    }
  }
  if (!found) {
    diagnostics_.warn("texture-missing",
                      "the texture " + in_quotes(name) + " was not found; put it beside the model to keep it");
    return std::nullopt;
  }
  const auto [known, is_new] = by_path_.try_emplace(path_text(found->path.lexically_normal()));
  if (is_new) {
    known->second = add(found->path.filename().string(), found->bytes, path_from_folder(found->path, files_.folder()));
  }
  return known->second;
}

std::optional<uint32_t> TextureStore::image_from_bytes(const std::string& name, std::string_view bytes) {
  return add(name, bytes, "");
}

std::optional<uint32_t> TextureStore::add(const std::string& name, std::string_view bytes, const std::string& path) {
  try {
    scene_.images.push_back(checked_image(name, bytes, path, files_));
    if (const GpuFormat* format = gpu_format_of(scene_.images.back().mime_type)) {
      diagnostics_.note("texture-not-decoded",
                        "the texture " + in_quotes(name) + " is kept as " + std::string(format->name) +
                            ", which not every engine reads; cut faces and previews go without its colours");
    }
    return static_cast<uint32_t>(scene_.images.size() - 1);
  } catch (const Error& error) {
    diagnostics_.warn("texture-unusable", "the texture " + in_quotes(name) + " was left out: " + error.what());
    return std::nullopt;
  }
}

uint32_t TextureStore::image_from_pixels(const std::string& name, const Pixels& pixels) {
  files_.expect_work(uint64_t{pixels.width} * pixels.height);
  scene_.images.push_back({as_utf8(name), "image/png", "", encode_png(pixels)});
  return static_cast<uint32_t>(scene_.images.size() - 1);
}

std::optional<uint32_t> TextureStore::derived(const std::string& recipe, uint32_t first, uint32_t second,
                                              const std::function<std::optional<uint32_t>()>& make) {
  const auto [known, is_new] = derived_.try_emplace({recipe, first, second});
  if (!is_new) return known->second;
  // These only ask whether the image holds what its material says.
  const bool is_question = first == second && (recipe == "normals" || recipe == "opacity");
  if (is_question && gpu_format_of(scene_.images[first].mime_type)) return known->second = first;

  const uint64_t one = pixels_of(first), other = pixels_of(second);
  // A new image needs a canvas too, which the encoder copies.
  files_.make_room_for_pixels(is_question ? one : first == second ? 2 * one : one + other + 2 * std::max(one, other));
  if (is_question || (can_repack(first) && (first == second || can_repack(second)))) known->second = make();
  return known->second;
}

bool TextureStore::can_repack(uint32_t image) {
  if (image == kNone) return true;
  files_.expect_work(pixels_of(image));
  if (is_decodable(scene_.images[image].bytes)) return true;
  diagnostics_.warn("texture-unusable", "a map was left out, since glTF needs the texture " +
                                            in_quotes(scene_.images[image].name) +
                                            " repacked, and it cannot be decoded; save it as PNG");
  return false;
}

uint64_t TextureStore::pixels_of(uint32_t image) const {
  return image == kNone ? 0 : pixel_count(scene_.images[image].bytes);
}

uint32_t TextureStore::texture(const Texture& texture) {
  const auto [known, is_new] = textures_.try_emplace(
      {texture.image, texture.mag_filter, texture.min_filter, texture.wrap_s, texture.wrap_t}, scene_.textures.size());
  if (is_new) scene_.textures.push_back(texture);
  return known->second;
}

}  // namespace rubble::import
