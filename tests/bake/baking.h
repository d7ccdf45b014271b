#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "export/rows.h"
#include "generator/blocks.h"
#include "generator/models.h"
#include "pipeline/bake.h"

namespace rubble {

using test_models::add_material;
using test_models::add_part;
using test_models::carved_box;
using testing::ElementsAre;
using testing::HasSubstr;

inline Mesh unit_cube(uint32_t material = 0) { return carved_box({{0, 0, 0}, {1, 1, 1}}, {}, material); }

/// Unit cubes that touch, along x, all of one material.
inline Scene row_of_cubes(const std::vector<std::string>& names, const std::string& material = "Paint") {
  Scene scene;
  add_material(scene, material);
  for (const std::string& name : names)
    add_part(scene, {name}, unit_cube(), {static_cast<double>(scene.parts.size()), 0, 0});
  return scene;
}

inline Settings in_chunks(uint32_t count) { return {.chunks = count}; }

inline std::vector<std::string> codes_of(const std::vector<Message>& messages) {
  std::vector<std::string> codes(messages.size());
  std::ranges::transform(messages, codes.begin(), &Message::code);
  return codes;
}

/// A bake, read back through the runtime's loader.
class Bake {
 public:
  Bake(Scene scene, Settings settings, const BakeContext& context = {"model"}) {
    settings.pack = false;
    StageTimer timer;
    baked = bake(std::move(scene), settings, context, diagnostics, timer);
    bundle = OpenedBundle(baked.bundle);
  }
  Bake(const Bake&) = delete;

  Rows<rubble_part> parts() const { return Rows<rubble_part>(bundle.parts); }
  Rows<rubble_chunk> chunks() const { return Rows<rubble_chunk>(bundle.chunks); }
  Rows<rubble_chunk> chunks_of(uint32_t part) const { return {bundle.chunks, parts()[part].chunks}; }
  Rows<rubble_material> materials() const { return Rows<rubble_material>(bundle.materials); }
  std::string text(rubble_string string) const { return rubble_text(&bundle, string); }
  std::string sound_name(uint32_t sound) const { return text(row<rubble_sound>(bundle.sounds, sound).name); }
  std::vector<std::string> warnings() const { return codes_of(diagnostics.warnings); }
  nlohmann::json gltf(uint32_t material) const { return nlohmann::json::parse(text(materials()[material].gltf)); }
  bool is_interior(uint32_t material) const { return (materials()[material].flags & RUBBLE_MATERIAL_INTERIOR) != 0; }

  std::vector<std::string> material_names() const {
    std::vector<std::string> names;
    for (const rubble_material& material : materials()) names.push_back(text(material.name));
    return names;
  }

  struct Corner {
    uint32_t vertex;  ///< A row of the vertex tables.
    Vec3 position;    ///< In model space.
  };
  struct Face {
    uint32_t material;
    std::array<Corner, 3> corners;
  };

  /// The triangles of a part's intact mesh or of a chunk.
  template <class Owner>
  std::vector<Face> faces(const Owner& owner) const {
    const auto& mesh = row<rubble_mesh>(bundle.meshes, owner.mesh);
    std::vector<Face> list;
    for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, mesh.ranges)) {
      for (const rubble_triangle& triangle : triangles_of(bundle, mesh, range)) {
        Face& face = list.emplace_back(Face{range.material});
        for (int i = 0; i < 3; ++i) {
          const uint32_t vertex = mesh.vertices.first + triangle.corners[i];
          face.corners[i] = {vertex,
                             vec3_of(owner.body.centre) + vec3_of(row<rubble_float3>(bundle.positions, vertex).v)};
        }
      }
    }
    return list;
  }

  /// The faces of all chunks that the source had, or all that it did not have.
  std::vector<Face> chunk_faces(bool interior) const {
    std::vector<Face> list;
    for (const rubble_chunk& chunk : chunks()) {
      std::ranges::copy_if(faces(chunk), std::back_inserter(list),
                           [&](const Face& face) { return is_interior(face.material) == interior; });
    }
    EXPECT_FALSE(list.empty());
    return list;
  }

  Diagnostics diagnostics;
  Baked baked;
  OpenedBundle bundle;
};

/// The exit status and message of a bake that must fail.
inline std::string failure_of(Scene scene, const Settings& settings) {
  try {
    Bake(std::move(scene), settings).parts();
  } catch (const Error& error) {
    return std::to_string(static_cast<int>(error.fault())) + ": " + error.what();
  }
  return "no failure";
}

}  // namespace rubble
