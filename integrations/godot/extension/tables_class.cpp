// SPDX-License-Identifier: MIT
// RubbleTables: a bundle's rows as dictionaries, and when its tiers are decoded.
#include <numeric>
#include <vector>

#include "classes.h"
#include "faces.h"
#include "solid_faces.h"

namespace rubble_godot {
namespace {

const char* open(Tables& self, const PackedByteArray& contents) {
  self = {};
  const rubble_result result = self.opened->open(contents);
  return result == RUBBLE_OK ? "" : rubble_result_text(result);
}

Dictionary describe_model(const Tables& self) {
  const rubble_bundle& bundle = self.bundle();
  if (!bundle.model) return {};
  const double* origin = bundle.model->origin;
  double mass = 0;
  for (uint32_t part = 0; part < bundle.parts.count; ++part) mass += row<rubble_part>(bundle.parts, part).body.mass;
  return Dictionary()
      .with("origin", Vector3{{float(origin[0]), float(origin[1]), float(origin[2])}})
      .with("low", bundle.model->bounds_min)
      .with("high", bundle.model->bounds_max)
      .with("has_colours", bundle.colours[0].count > 0)
      .with("has_lightmap_uvs", bundle.uvs[1].count > 0)
      .with("mass", mass)
      .with("rest_bytes", int64_t(bundle.whole_size))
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
      .with("is_interior", (material.flags & RUBBLE_MATERIAL_INTERIOR) != 0)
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

/// The runtime decides which are props.
std::vector<uint32_t> list_standing_parts(const rubble_bundle& bundle) {
  const rubble_world_settings world_settings = rubble_default_world_settings();
  const rubble_settings settings = rubble_default_settings();
  rubble_world* world = nullptr;
  rubble_instance* instance = nullptr;
  rubble_create_world(&world, &world_settings);
  rubble_create(world, &bundle, &settings, &instance);
  std::vector<uint32_t> parts;
  for (rubble_event event; rubble_next_event(world, &event);)
    if (event.type == RUBBLE_EVENT_STAND) parts.push_back(event.part);
  rubble_destroy_world(world);
  return parts;
}

PackedVector3Array list_intact_faces(const rubble_bundle& bundle, bool has_props) {
  std::vector<uint32_t> parts(bundle.parts.count);
  std::iota(parts.begin(), parts.end(), 0);
  std::vector<Vector3> corners;
  for (const uint32_t part : has_props ? parts : list_standing_parts(bundle))
    add_part_faces(bundle, part, translation(for_script(row<rubble_part>(bundle.parts, part).body.centre)), corners);
  return PackedVector3Array(corners);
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
  tables.method("count_chips", [](Tables& self) { return self.opened->wait_for_whole().chips.count; });
  // Clockwise triangles, in model space.
  tables.method("get_faces", [](Tables& self, bool has_props) { return list_intact_faces(self.bundle(), has_props); });
  // Takes the instance id of a RubbleFaces.
  tables.method("list_intact", [](Tables& self, int64_t faces) {
    if (Faces* listed = ScriptClass<Faces>::find(faces); listed && self.bundle().model)
      listed->list_intact(self.opened->first);
  });
  // For any thread. Returns false if it cannot be decoded.
  tables.method("decode_rest", [](Tables& self) { return self.opened->decode_rest(); });
  tables.method("drop_rest", [](Tables& self) { self.opened->drop_rest(); });
  tables.method("is_whole", [](Tables& self) { return self.opened->is_whole(); });
}

}  // namespace rubble_godot
