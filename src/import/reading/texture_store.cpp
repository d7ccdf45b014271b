#include "import/reading/texture_store.h"

#include <algorithm>

#include "images/gpu_image.h"
#include "images/image_file.h"
#include "import/reading/text.h"
#include "platform/paths.h"
#include "platform/reading.h"

namespace rubble::import {
namespace {

/// Summed over every image that a model has converted or repacked, copies included: some 250 maps of 4,096 pixels a
/// side.
constexpr uint64_t kMostHeldPixels = 8'000'000'000;

uint64_t area_of(const ImageSize& size) { return uint64_t{size[0]} * size[1]; }

std::string path_from_folder(const std::filesystem::path& file, const std::filesystem::path& folder) {
  const std::string path = path_text(way_to(full_path(file), full_path(folder)).value_or(""));
  // A name that is not UTF-8 cannot be written in JSON, so that image has to be embedded.
  return as_utf8(path) == path ? path : "";
}

}  // namespace

std::optional<uint32_t> TextureStore::image_from_file(const std::string& name, const std::filesystem::path& folder) {
  const auto [known, is_new] = by_name_.try_emplace({path_text(folder), name});
  try {
    if (is_new) known->second = load(name, folder);
  } catch (const Error& error) {
    diagnostics_.warn("texture-unusable", std::string("a texture was left out: ") + error.what());
  }
  if (!known->second) lose(name);
  return known->second;
}

std::optional<uint32_t> TextureStore::load(const std::string& name, const std::filesystem::path& folder) {
  const size_t barred_before = files_.barred_count();
  std::optional<FoundFile> found = files_.find_texture(name, folder);
  // Artists paint in one format and ship another, and the model goes on naming the first.
  const std::string extension = extension_of(portable_path(name));
  const bool other_format = extension != ".png" && is_image_extension(extension);
  if (other_format && (!found || is_undecodable_image(bytes_of(found->bytes)))) {
    const std::string png = path_text(portable_path(name).replace_extension(".png"));
    if (std::optional<FoundFile> twin = files_.find_texture(png, folder)) {
      diagnostics_.note("texture-substituted",
                        in_quotes(twin->path.filename().string()) + " was used for the texture " + in_quotes(name));
      found = std::move(twin);
    }
  }
  if (!found) {
    const char* advice = files_.barred_count() > barred_before
                             ? " in the folders that may be read; put it beside the model, or set them with --root"
                             : "; put it beside the model to keep it";
    diagnostics_.warn("texture-missing", "the texture " + in_quotes(name) + " was not found" + advice);
    return std::nullopt;
  }
  const auto [known, is_new] = by_path_.try_emplace(path_text(found->path.lexically_normal()));
  if (is_new) {
    known->second = add(found->path.filename().string(), found->bytes, path_from_folder(found->path, files_.folder()));
  }
  return known->second;
}

std::optional<uint32_t> TextureStore::image_from_bytes(const std::string& name, std::string_view bytes) {
  const std::optional<uint32_t> image = add(name, bytes, "");
  if (!image) lose(name);
  return image;
}

std::optional<uint32_t> TextureStore::add(const std::string& name, std::string_view bytes, const std::string& path) {
  try {
    bool is_converted = false;
    const auto before_converting = [&](uint64_t pixels) {
      hold_pixels(2 * pixels);  // The encoder makes a copy.
      is_converted = true;
    };
    const auto recall = [&](const Conversion& conversion) {
      return files_.recall("png " + std::to_string(content_hash(bytes_of(bytes))), conversion);
    };
    scene_.images.push_back(accept_image(name, bytes_of(bytes), before_converting, recall));
    if (!is_converted) scene_.images.back().path = path;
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
  return add_made({as_utf8(name), "image/png", "", encode_png(pixels)});
}

uint32_t TextureStore::add_made(Image image) {
  scene_.images.push_back(std::move(image));
  // It stays in memory, and may be far larger than the files that it was made of.
  files_.expect_work(scene_.images.back().bytes.size() / 64);
  return static_cast<uint32_t>(scene_.images.size() - 1);
}

std::optional<uint32_t> TextureStore::derived(const std::string& recipe, uint32_t first, uint32_t second,
                                              const std::function<std::optional<uint32_t>()>& make) {
  const auto [known, is_new] = derived_.try_emplace({recipe, first, second});
  if (!is_new) return known->second;
  // These only ask whether the image holds what its material says.
  const bool is_question = first == second && (recipe == "normals" || recipe == "opacity");
  if (is_question && gpu_format_of(scene_.images[first].mime_type)) return known->second = first;

  const ImageSize one = size_of(first), other = first == second ? ImageSize{} : size_of(second);
  if (is_question) {
    files_.expect_pixels(area_of(one), row_decoding_bytes(scene_.images[first].bytes));
    return known->second = derive_once(recipe, first, second, make);
  }
  if (!can_repack(first) || (first != second && !can_repack(second))) return std::nullopt;
  // A new image needs a canvas too, which the encoder copies.
  const uint64_t canvas = area_of({std::max(one[0], other[0]), std::max(one[1], other[1])});
  if (canvas > std::max(area_of(one), area_of(other)) && !may_hold_pixels(canvas, {})) {
    diagnostics_.warn("texture-unusable", "a map was left out, since glTF needs it packed with " +
                                              in_quotes(scene_.images[first].name) + ", which has another shape");
    return std::nullopt;
  }
  hold_pixels(area_of(one) + area_of(other) + (first == second ? 1 : 2) * canvas);
  return known->second = derive_once(recipe, first, second, make);
}

std::optional<uint32_t> TextureStore::derive_once(const std::string& recipe, uint32_t first, uint32_t second,
                                                  const std::function<std::optional<uint32_t>()>& make) {
  // One of these, and after the last a name, a NUL and a PNG file.
  enum Answer : uint8_t { kNoImage, kFirstImage, kNewImage };
  const size_t known_images = scene_.images.size();
  const ImageMemo::Bytes answer =
      files_.recall(recipe + key_of(first) + (second == first ? " alone" : key_of(second)), [&] {
        const std::optional<uint32_t> made = make();
        if (!made || *made < known_images) return ImageMemo::Bytes(1, made ? kFirstImage : kNoImage);
        const Image image = std::move(scene_.images.back());
        scene_.images.pop_back();
        const std::string head = static_cast<char>(kNewImage) + std::string(image.name.c_str()) + '\0';
        ImageMemo::Bytes bytes(head.begin(), head.end());
        bytes.insert(bytes.end(), image.bytes.begin(), image.bytes.end());
        return bytes;
      });
  if (answer[0] != kNewImage) return answer[0] == kFirstImage ? std::optional(first) : std::nullopt;
  const auto end_of_name = std::ranges::find(answer, 0);
  return add_made({{answer.begin() + 1, end_of_name}, "image/png", "", {end_of_name + 1, answer.end()}});
}

std::string TextureStore::key_of(uint32_t index) const {
  if (index == kNone) return " none";
  const Image& image = scene_.images[index];
  return " " + std::to_string(content_hash(image.bytes)) + " " + std::to_string(content_hash(bytes_of(image.name)));
}

bool TextureStore::can_repack(uint32_t index) {
  if (index == kNone) return true;
  const Image& image = scene_.images[index];
  const uint64_t pixels = pixel_count(image.bytes);
  const bool fits = may_hold_pixels(pixels, image.bytes);
  if (fits) files_.expect_pixels(pixels, row_decoding_bytes(image.bytes));
  const auto decode = [&] { return is_decodable(image.bytes) ? std::optional(index) : std::nullopt; };
  if (fits && derive_once("decodable", index, index, decode)) return true;
  diagnostics_.warn("texture-unusable", "a map was left out, since glTF needs the texture " + in_quotes(image.name) +
                                            " repacked, and " +
                                            (fits ? "it cannot be decoded; save it as PNG" : kBeyondHeldPixels));
  lose(image.name);
  return false;
}

ImageSize TextureStore::size_of(uint32_t image) const {
  return image == kNone ? ImageSize{} : image_size(scene_.images[image].bytes).value_or(ImageSize{});
}

void TextureStore::hold_pixels(uint64_t count) {
  if (held_pixels_ + count > kMostHeldPixels) {
    throw Error(Fault::input, "the model passes the limit of " + std::to_string(kMostHeldPixels) +
                                  " pixels to convert or repack; use PNG or JPEG textures, packed as for glTF");
  }
  held_pixels_ += count;
  files_.expect_pixels(count, 4 * count);
}

void TextureStore::lose(const std::string& name) { lost_.insert(as_utf8(path_text(portable_path(name).filename()))); }

uint32_t TextureStore::texture(const Texture& texture) {
  const auto [known, is_new] = textures_.try_emplace(
      {texture.image, texture.mag_filter, texture.min_filter, texture.wrap_s, texture.wrap_t}, scene_.textures.size());
  if (is_new) scene_.textures.push_back(texture);
  return known->second;
}

}  // namespace rubble::import
