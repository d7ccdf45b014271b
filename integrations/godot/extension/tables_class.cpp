// SPDX-License-Identifier: MIT
// RubbleTables: a bundle's rows as dictionaries, and the arrays of its meshes.
#include <vector>

#include "classes.h"
#include "transforms.h"

namespace rubble_godot {
namespace {

const char* open(Tables& self, const PackedByteArray& contents) {
  self = {};
  self.opened->bytes = contents;
  const std::span<const uint8_t> bytes = bytes_of(self.opened->bytes);
  const rubble_result result =
      bytes.empty() ? RUBBLE_ERROR_NOT_A_BUNDLE : rubble_open(&self.opened->bundle, bytes.data(), bytes.size());
  return result == RUBBLE_OK ? "" : rubble_result_text(result);
}

Dictionary describe_model(const Tables& self) {
  const rubble_bundle& bundle = self.bundle();
  if (!bundle.model) return {};
  const double* origin = bundle.model->origin;
  return Dictionary()
      .with("origin", Vector3{{float(origin[0]), float(origin[1]), float(origin[2])}})
      .with("low", bundle.model->bounds_min)
      .with("high", bundle.model->bounds_max)
      .with("has_colours", bundle.colours[0].count > 0)
      .with("chunks", bundle.chunks.count)
      .with("sounds", bundle.sounds.count)
      .with("materials", bundle.materials.count)
      .with("textures", bundle.textures.count);
}

Dictionary describe_material(const Tables& self, int64_t index) {
  const auto& material = row<rubble_material>(self.bundle().materials, index);
  return Dictionary()
      .with("name", self.text(material.name))
      .with("gltf", self.text(material.gltf))
      .with("surface", self.text(row<rubble_surface>(self.bundle().surfaces, material.surface).name));
}

Dictionary describe_sound(const Tables& self, int64_t index) {
  const auto& sound = row<rubble_sound>(self.bundle().sounds, index);
  return Dictionary()
      .with("impact", self.text(sound.impact))
      .with("bullet", self.text(sound.bullet))
      .with("breaking", self.text(sound.breaking));
}

Dictionary describe_texture(const Tables& self, int64_t index) {
  const auto& texture = row<rubble_texture>(self.bundle().textures, index);
  const auto& image = row<rubble_image>(self.bundle().images, texture.image);
  return Dictionary()
      .with("mag_filter", texture.mag_filter)
      .with("min_filter", texture.min_filter)
      .with("wrap_s", texture.wrap_s)
      .with("wrap_t", texture.wrap_t)
      .with("name", self.text(image.name))
      .with("mime_type", self.text(image.mime_type))
      .with("path", self.text(image.path))
      .with("bytes", PackedByteArray({self.bundle().image_bytes.rows + image.bytes.first, image.bytes.count}));
}

PackedInt32Array list_whole_faces(const Tables& self) {
  const rubble_world_settings world_settings = rubble_default_world_settings();
  const rubble_settings settings = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* instance = nullptr;
  rubble_create_world(&world, &world_settings);
  rubble_create(world, &self.bundle(), &settings, &instance);
  for (rubble_event event; rubble_next_event(world, &event);) continue;
  PackedInt32Array materials = self.opened->surfaces.list_faces(instance);
  rubble_destroy_world(world);
  return materials;
}

}  // namespace

void register_tables() {
  ScriptClass<Tables> tables;
  // Empty, or why the bytes are no bundle.
  tables.method("open", [](Tables& self, const PackedByteArray& bytes) { return open(self, bytes); });
  tables.method("get_model", [](Tables& self) { return describe_model(self); });
  tables.method("get_material", [](Tables& self, int64_t index) { return describe_material(self, index); });
  tables.method("get_sound", [](Tables& self, int64_t index) { return describe_sound(self, index); });
  tables.method("get_texture", [](Tables& self, int64_t index) { return describe_texture(self, index); });
  tables.method("get_skinned_arrays", [](Tables& self, int64_t material, const Vector3& stretch) {
    return self.opened->surfaces.skinned_arrays(material, stretch);
  });
  // The two after this are of the faces that it, or RubbleInstance.list_faces, has listed last.
  tables.method("list_whole_faces", [](Tables& self) { return list_whole_faces(self); });
  tables.method("get_index_buffer", [](Tables& self, int64_t material, int64_t index_bytes) {
    return self.opened->surfaces.index_buffer(material, index_bytes);
  });
  tables.method("get_still_arrays", [](Tables& self, int64_t material, const Transform3D& from_world, double grid) {
    return self.opened->surfaces.still_arrays(material, from_world, grid);
  });
}

}  // namespace rubble_godot
