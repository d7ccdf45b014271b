#include "materials/interior_textures.h"

#include "geometry/parallel.h"
#include "materials/image_file.h"

namespace rubble {

uint32_t InteriorTextures::from_file(const std::filesystem::path& file) {
  const auto [entry, is_new] = files_.try_emplace(file);
  if (is_new) entry->second = add(read_interior_image(file));
  return entry->second;
}

InteriorTextures::Maps InteriorTextures::of(Substance substance) {
  constexpr uint32_t kLinear = 9729, kLinearMipmapLinear = 9987;
  const auto add_map = [&](const char* kind) {
    const uint32_t texture = add({"rubble_" + std::string(name_of(substance)) + kind, "image/jpeg"});
    plan_.textures[texture].mag_filter = kLinear;
    plan_.textures[texture].min_filter = kLinearMipmapLinear;
    return texture;
  };
  const auto [entry, is_new] = substances_.try_emplace(substance);
  if (is_new) entry->second = {add_map("_colour"), add_map("_normal")};
  return entry->second;
}

void InteriorTextures::draw() {
  // JPEG is several times as quick and as small as PNG for noise. A normal map needs its colours at full resolution.
  constexpr int kColourQuality = 90, kNormalQuality = 92;
  const std::vector<std::pair<Substance, Maps>> wanted(substances_.begin(), substances_.end());
  for_each_index(wanted.size(), [&](size_t i) {
    const auto& [substance, textures] = wanted[i];
    const SubstanceMaps maps = generate_maps(substance);
    plan_.images[plan_.textures[textures.colour].image].bytes = encode_jpeg(maps.colour, kColourQuality);
    plan_.images[plan_.textures[textures.normal].image].bytes = encode_jpeg(maps.normal, kNormalQuality);
  });
}

uint32_t InteriorTextures::add(Image image) {
  plan_.textures.push_back({.image = static_cast<uint32_t>(plan_.images.size())});
  plan_.images.push_back(std::move(image));
  return static_cast<uint32_t>(plan_.textures.size() - 1);
}

}  // namespace rubble
