#include "export/gltf/document.h"

#include <nlohmann/json.hpp>

#include "export/chips.h"
#include "export/names.h"
#include "export/rows.h"

namespace rubble {
namespace {

/// The fields that a chunk's node and an intact part's node share.
template <class Row>
void add_body_extras(ExportJson& extras, const rubble_bundle& bundle, const Row& source, const rubble_part& part) {
  extras["part"] = rubble_text(&bundle, part.name);
  extras["part_id"] = part.id;
  extras["volume"] = short_number(source.body.volume);
  extras["mass"] = short_number(source.body.mass);
  extras["bullet"] = (source.flags & RUBBLE_BULLET) != 0;
  if (source.group != RUBBLE_NONE) extras["group"] = source.group;
  extras["custom"] = custom_tags_json(bundle, part);
  extras["sound"] = name_of<rubble_sound>(bundle, bundle.sounds, source.sound);
  extras["unbreakable"] = (source.flags & RUBBLE_UNBREAKABLE) != 0;
}

uint32_t add_body_node(GltfDocument& document, const std::string& name, const rubble_body& body, uint32_t mesh,
                       ExportJson extras) {
  const Vec3 centre = placed_centre(document.bundle, body);
  ExportJson node;
  node["name"] = name;
  if (mesh != kNone) node["mesh"] = mesh;
  node["translation"] = std::vector<double>{centre.x, centre.y, centre.z};
  node["extras"] = std::move(extras);
  const uint32_t index = append_item(document.root["nodes"], std::move(node));
  document.root["scenes"][0]["nodes"].push_back(index);
  return index;
}

GltfRigidBody add_chunk_node(GltfDocument& document, uint32_t index, const std::string& name) {
  const rubble_bundle& bundle = document.bundle;
  const auto& chunk = row<rubble_chunk>(bundle.chunks, index);
  ExportJson extras;
  extras["chunk"] = index;
  add_body_extras(extras, bundle, chunk, row<rubble_part>(bundle.parts, chunk.part));
  if (const uint32_t cluster = cluster_of(bundle, index); cluster != RUBBLE_NONE) extras["cluster"] = cluster;
  extras["anchored"] = (chunk.flags & RUBBLE_ANCHORED) != 0;
  extras["cosmetic"] = (chunk.flags & RUBBLE_COSMETIC) != 0;
  extras["neighbours"] = neighbours_json(bundle, index);
  const bool shows_chips = document.options.chip_nodes && chips_of(bundle, index).count > 0;
  const uint32_t mesh = shows_chips ? kNone : add_visible_mesh(document, name, outer_faces(bundle, index));
  const bool is_static = !document.options.dynamic && document.options.physics != PhysicsFormat::unreal;
  return {add_body_node(document, name, chunk.body, mesh, std::move(extras)), chunk.body, chunk.surface,
          is_static ? standing_colliders_of(bundle, index) : chunk.colliders};
}

GltfRigidBody add_part_node(GltfDocument& document, uint32_t index, const std::string& name) {
  const rubble_bundle& bundle = document.bundle;
  const auto& part = row<rubble_part>(bundle.parts, index);
  ExportJson extras;
  extras["intact"] = true;
  add_body_extras(extras, bundle, part, part);
  extras["path"] = rubble_text(&bundle, part.path);
  extras["pivot"] = pivot_json(bundle, part);
  const uint32_t mesh = add_visible_mesh(document, name, all_faces(bundle, row<rubble_mesh>(bundle.meshes, part.mesh)));
  return {add_body_node(document, name, part.body, mesh, std::move(extras)), part.body, part.surface,
          rubble_part_colliders(&bundle, index), mesh};
}

/// Below the chunk's node, each at its own centre.
void add_chip_nodes(GltfDocument& document, uint32_t chunk, const std::string& chunk_name) {
  const rubble_bundle& bundle = document.bundle;
  const rubble_body& body = row<rubble_chunk>(bundle.chunks, chunk).body;
  const uint32_t first = chips_of(bundle, chunk).first;
  const std::vector<Faces> faces = faces_of_chips(bundle, chunk);
  for (uint32_t place = 0; place < faces.size(); ++place) {
    const auto& chip = row<rubble_chip>(bundle.chips, first + place);
    const std::string name = chip_name(chunk_name, place);
    const uint32_t mesh = add_visible_mesh(document, name, faces[place], std::to_array(chip.centre));
    const uint32_t child = add_child(document, chunk, name);
    ExportJson& node = document.root["nodes"][child];
    if (mesh != kNone) node["mesh"] = mesh;
    node["translation"] = std::vector<double>(chip.centre, chip.centre + 3);
    node["extras"] = {{"chip", first + place},
                      {"volume", short_number(chip.volume)},
                      {"mass", short_number(body.volume > 0 ? chip.volume / body.volume * body.mass : 0.0F)},
                      {"links", links_json(bundle, chip)}};
  }
}

}  // namespace

uint32_t append_item(ExportJson& list, ExportJson item) {
  list.push_back(std::move(item));
  return static_cast<uint32_t>(list.size() - 1);
}

uint32_t add_child(GltfDocument& document, uint32_t parent, const std::string& name) {
  ExportJson node;
  node["name"] = name;
  const uint32_t child = append_item(document.root["nodes"], std::move(node));
  document.root["nodes"][parent]["children"].push_back(child);
  return child;
}

std::vector<uint8_t> write_glb(const rubble_bundle& bundle, const std::filesystem::path& output,
                               const ExportOptions& options) {
  // An ordered object copies its values when it grows, so every key is there before the arrays fill.
  ExportJson root;
  for (const char* key : {"asset", "extensionsUsed", "extensions", "scene", "scenes", "nodes", "meshes", "materials",
                          "textures", "samplers", "images", "accessors", "bufferViews", "buffers"}) {
    root[key] = nullptr;
  }
  root["asset"]["version"] = "2.0";
  root["asset"]["generator"] = "Rubble";
  root["scene"] = 0;
  root["scenes"][0]["name"] = "Fractured";

  // Chunks come first, so that a chunk's index is also its node's.
  GltfDocument document{bundle, options, output, root};
  const ObjectNames names = name_objects(bundle);
  std::vector<GltfRigidBody> bodies;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    bodies.push_back(add_chunk_node(document, chunk, names.chunks[chunk]));
  }
  for (uint32_t part = 0; options.intact && part < bundle.parts.count; ++part) {
    bodies.push_back(add_part_node(document, part, names.parts[part]));
  }
  for (uint32_t chunk = 0; options.chip_nodes && chunk < bundle.chunks.count; ++chunk) {
    add_chip_nodes(document, chunk, names.chunks[chunk]);
  }
  for (const GltfRigidBody& body : bodies) add_physics(document, body);

  for (const std::string& name : document.extensions_used) root["extensionsUsed"].push_back(name);
  return document.buffer.pack(root);
}

}  // namespace rubble
