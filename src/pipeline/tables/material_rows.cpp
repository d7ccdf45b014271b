#include "pipeline/tables/material_rows.h"

#include <algorithm>
#include <map>
#include <utility>

#include "colours/gltf_material.h"
#include "images/image_file.h"
#include "platform/shared_image.h"

namespace rubble {
namespace {

void add_image(BundleTables& tables, const Image& image, bool embed, const std::string& prefix) {
  rubble_image row{tables.add_string(image.name), tables.add_string(image.mime_type)};
  if (embed || image.path.empty()) {
    row.bytes = {static_cast<uint32_t>(tables.image_bytes.size()), static_cast<uint32_t>(image.bytes.size())};
    tables.image_bytes.insert(tables.image_bytes.end(), image.bytes.begin(), image.bytes.end());
  } else {
    row.path = tables.add_string(std::filesystem::path(prefix + image.path).lexically_normal().generic_string());
  }
  tables.images.push_back(row);
}

}  // namespace

void add_materials(BundleTables& tables, std::span<const ChosenMaterial> materials, const Plan& plan, bool embed,
                   const std::string& image_prefix, SurfaceRows& surfaces) {
  std::map<uint32_t, uint32_t> texture_rows, image_rows;
  const auto texture_row = [&](uint32_t texture) {
    const Texture& t = plan.textures.at(texture);
    const auto [image, is_new_image] = image_rows.try_emplace(t.image, tables.images.size());
    if (is_new_image) add_image(tables, plan.images.at(t.image), embed, image_prefix);
    const auto [row, is_new] = texture_rows.try_emplace(texture, tables.textures.size());
    if (is_new) tables.textures.push_back({image->second, t.mag_filter, t.min_filter, t.wrap_s, t.wrap_t});
    return row->second;
  };
  for (const ChosenMaterial& material : materials) {
    rubble_material row{tables.add_string(material.name)};
    row.flags =
        (material.is_interior ? RUBBLE_MATERIAL_INTERIOR : 0) | (material.is_cracked ? RUBBLE_MATERIAL_CRACKED : 0);
    row.cracked = material.cracked;
    row.gltf = tables.add_string(with_textures_renumbered(material.gltf, texture_row));
    surfaces.assign(row, material.surface);
    tables.materials.push_back(row);
  }
}

std::vector<OutputFile> share_images(BundleTables& tables, const std::string& image_prefix) {
  const std::vector<uint8_t> embedded = std::exchange(tables.image_bytes, {});
  std::vector<OutputFile> files;
  for (rubble_image& image : tables.images) {
    const auto bytes = std::span(embedded).subspan(image.bytes.first, image.bytes.count);
    const std::string name = shared_image_name(bytes, extension_for_mime_type(&tables.strings[image.mime_type]));
    image.path = tables.add_string(image_prefix + name);
    image.bytes = {};
    if (std::ranges::count(files, std::filesystem::path(name), &OutputFile::path) == 0)
      files.push_back({name, {bytes.begin(), bytes.end()}});
  }
  return files;
}

}  // namespace rubble
