// SPDX-License-Identifier: MIT
// RubbleTables: a bundle's rows as dictionaries.
#include <vector>

#include "opened_bundle.h"
#include "script_class.h"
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
      .with("parts", bundle.parts.count)
      .with("chunks", bundle.chunks.count)
      .with("colliders", bundle.colliders.count)
      .with("sounds", bundle.sounds.count)
      .with("materials", bundle.materials.count)
      .with("textures", bundle.textures.count);
}

Dictionary describe_part(const Tables& self, int64_t index) {
  const auto& part = row<rubble_part>(self.bundle().parts, index);
  return Dictionary()
      .with("name", self.text(part.name))
      .with("centre", part.body.centre)
      .with("first_chunk", part.chunks.first)
      .with("chunk_count", part.chunks.count)
      .with("collider", part.collider)
      .with("continuous", (part.flags & RUBBLE_CONTINUOUS) != 0);
}

Dictionary describe_chunk(const Tables& self, int64_t index) {
  const auto& chunk = row<rubble_chunk>(self.bundle().chunks, index);
  const auto& surface = row<rubble_surface>(self.bundle().surfaces, chunk.surface);
  return Dictionary()
      .with("part", chunk.part)
      .with("centre", chunk.body.centre)
      .with("volume", chunk.body.volume)
      .with("first_collider", chunk.colliders.first)
      .with("collider_count", chunk.colliders.count)
      .with("surface", self.text(surface.name))
      .with("friction", surface.friction)
      .with("restitution", surface.restitution)
      .with("linear_drag", chunk.hints.linear_drag)
      .with("angular_drag", chunk.hints.angular_drag);
}

Dictionary describe_collider(const Tables& self, int64_t index) {
  const auto& collider = row<rubble_collider>(self.bundle().colliders, index);
  if (collider.type == RUBBLE_COLLIDER_BOX)
    return Dictionary()
        .with("half_extents", collider.half_extents)
        .with("transform", transform_of(collider.centre, collider.rotation));
  std::vector<Vector3> points;
  points.reserve(collider.points.count);
  for (uint32_t i = 0; i < collider.points.count; ++i)
    points.push_back(row<Vector3>(self.bundle().hull_points, collider.points.first + i));
  return Dictionary().with("points", PackedVector3Array(points));
}

Dictionary describe_material(const Tables& self, int64_t index) {
  const auto& material = row<rubble_material>(self.bundle().materials, index);
  return Dictionary()
      .with("name", self.text(material.name))
      .with("gltf", self.text(material.gltf))
      .with("cracked", material.cracked)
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

/// The corners of an intact part's triangles, clockwise as Godot wants them, from its centre of mass.
PackedVector3Array part_faces(const Tables& self, int64_t part) {
  const auto& mesh = row<rubble_mesh>(self.bundle().meshes, row<rubble_part>(self.bundle().parts, part).mesh);
  std::vector<Vector3> points;
  for (uint32_t i = 0; i < mesh.triangles.count; ++i) {
    const auto& triangle = row<rubble_triangle>(self.bundle().triangles, mesh.triangles.first + i);
    for (const int corner : {0, 2, 1})
      points.push_back(row<Vector3>(self.bundle().positions, mesh.vertices.first + triangle.corners[corner]));
  }
  return PackedVector3Array(points);
}

}  // namespace

void register_tables() {
  ScriptClass<Tables> tables;
  // Empty, or why the bytes are no bundle.
  tables.method("open", [](Tables& self, const PackedByteArray& bytes) { return open(self, bytes); });
  tables.method("get_model", [](Tables& self) { return describe_model(self); });
  tables.method("get_part", [](Tables& self, int64_t index) { return describe_part(self, index); });
  tables.method("get_part_faces", [](Tables& self, int64_t index) { return part_faces(self, index); });
  tables.method("get_chunk", [](Tables& self, int64_t index) { return describe_chunk(self, index); });
  tables.method("get_collider", [](Tables& self, int64_t index) { return describe_collider(self, index); });
  tables.method("get_material", [](Tables& self, int64_t index) { return describe_material(self, index); });
  tables.method("get_skinned_arrays",
                [](Tables& self, int64_t material) { return self.opened->surfaces.skinned_arrays(material); });
  tables.method("get_sound", [](Tables& self, int64_t index) { return describe_sound(self, index); });
  tables.method("get_texture", [](Tables& self, int64_t index) { return describe_texture(self, index); });
}

}  // namespace rubble_godot
