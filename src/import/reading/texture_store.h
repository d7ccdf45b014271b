#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>

#include "diagnostics/diagnostics.h"
#include "geometry/scene.h"
#include "images/pixels.h"
#include "import/reading/source_files.h"

namespace rubble::import {

/// Puts images and textures into a scene, each once. Where an image cannot be used it warns and gives none.
class TextureStore {
 public:
  TextureStore(Scene& scene, SourceFiles& files, Diagnostics& diagnostics)
      : scene_(scene), files_(files), diagnostics_(diagnostics) {}

  /// The image that a file in `folder` calls `name`.
  std::optional<uint32_t> image_from_file(const std::string& name, const std::filesystem::path& folder);

  /// An image that the model holds.
  std::optional<uint32_t> image_from_bytes(const std::string& name, std::string_view bytes);

  uint32_t image_from_pixels(const std::string& name, const Pixels& pixels);

  /// The image that `make` gives from two others: `first`, or one new image. It is called once for each `recipe` and
  /// pair. None, with a warning, if that needs pixels that cannot be decoded.
  std::optional<uint32_t> derived(const std::string& recipe, uint32_t first, uint32_t second,
                                  const std::function<std::optional<uint32_t>()>& make);

  uint32_t texture(const Texture& texture);

  /// Records that the material in hand goes without this image.
  void lose(const std::string& name);

  /// The file names of the images that were asked for and left out since the last call.
  std::set<std::string> take_lost() { return std::exchange(lost_, {}); }

 private:
  std::optional<uint32_t> load(const std::string& name, const std::filesystem::path& folder);
  std::optional<uint32_t> add(const std::string& name, std::string_view bytes, const std::string& path);

  uint32_t add_made(Image image);

  /// What `make` gives, or gave another model of the batch.
  std::optional<uint32_t> derive_once(const std::string& recipe, uint32_t first, uint32_t second,
                                      const std::function<std::optional<uint32_t>()>& make);
  std::string key_of(uint32_t index) const;

  /// Warns if not.
  bool can_repack(uint32_t index);
  ImageSize size_of(uint32_t image) const;
  /// Call before this many pixels are in memory at once. Throws Error once the model has had its share.
  void hold_pixels(uint64_t count);

  Scene& scene_;
  SourceFiles& files_;
  Diagnostics& diagnostics_;
  std::map<std::pair<std::string, std::string>, std::optional<uint32_t>> by_name_;
  std::map<std::string, std::optional<uint32_t>> by_path_;
  std::map<std::tuple<std::string, uint32_t, uint32_t>, std::optional<uint32_t>> derived_;
  std::map<std::array<uint32_t, 5>, uint32_t> textures_;
  std::set<std::string> lost_;
  uint64_t held_pixels_ = 0;
};

}  // namespace rubble::import
