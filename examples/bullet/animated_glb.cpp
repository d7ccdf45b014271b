// SPDX-License-Identifier: MIT
#include "animated_glb.h"

#include <cstdio>
#include <nlohmann/json.hpp>
#include <set>

namespace {

using nlohmann::json;

constexpr int kUnsigned = 5125, kFloat = 5126;

struct Glb {
  json root = {{"asset", {{"version", "2.0"}}}, {"scene", 0}};
  std::string buffer;

  size_t add(const char* array, json item) {
    root[array].push_back(std::move(item));
    return root[array].size() - 1;
  }

  size_t add_view(const rubble_table& table, rubble_span rows, size_t row_size) {
    buffer.resize((buffer.size() + 3) / 4 * 4);
    const size_t offset = buffer.size();
    for (uint32_t i = 0; i < rows.count; ++i) buffer.append(RUBBLE_ROW(char, table, rows.first + i), row_size);
    return add("bufferViews", {{"buffer", 0}, {"byteOffset", offset}, {"byteLength", buffer.size() - offset}});
  }

  size_t add_floats(const rubble_table& table, rubble_span rows, size_t width) {
    return add("accessors", {{"bufferView", add_view(table, rows, 4 * width)},
                             {"componentType", kFloat},
                             {"count", rows.count},
                             {"type", width == 1 ? "SCALAR" : "VEC" + std::to_string(width)}});
  }

  template <class Row>
  size_t add_floats(const std::vector<Row>& rows) {
    const auto count = static_cast<uint32_t>(rows.size());
    return add_floats({reinterpret_cast<const uint8_t*>(rows.data()), count, sizeof(Row)}, {0, count}, sizeof(Row) / 4);
  }

  std::string bytes() {
    buffer.resize((buffer.size() + 3) / 4 * 4);
    add("buffers", {{"byteLength", buffer.size()}});
    std::string text = root.dump(-1, ' ', false, json::error_handler_t::replace);
    text.resize((text.size() + 3) / 4 * 4, ' ');
    const auto word = [](size_t n) { return std::string{char(n), char(n >> 8), char(n >> 16), char(n >> 24)}; };
    return "glTF" + word(2) + word(28 + text.size() + buffer.size()) + word(text.size()) + "JSON" + text +
           word(buffer.size()) + "BIN" + '\0' + buffer;
  }
};

void find_extensions(const json& value, std::set<std::string>& names) {
  if (!value.is_object()) return;
  if (value.contains("extensions"))
    for (const auto& extension : value["extensions"].items()) names.insert(extension.key());
  for (const json& child : value) find_extensions(child, names);
}

std::string as_uri(const std::string& path) {
  std::string uri;
  for (const unsigned char letter : path) {
    char code[4];
    std::snprintf(code, sizeof code, std::isalnum(letter) || letter == '/' || letter == '.' ? "%c" : "%%%02X", letter);
    uri += code;
  }
  return uri;
}

void add_materials(Glb& glb, const rubble_bundle& bundle) {
  std::set<std::string> extensions;
  for (uint32_t i = 0; i < bundle.materials.count; ++i) {
    const rubble_material& row = *RUBBLE_ROW(rubble_material, bundle.materials, i);
    json material = json::parse(rubble_text(&bundle, row.gltf));
    material["name"] = rubble_text(&bundle, row.name);
    find_extensions(material, extensions);
    glb.add("materials", material);
  }
  if (!extensions.empty()) glb.root["extensionsUsed"] = extensions;
  for (uint32_t i = 0; i < bundle.textures.count; ++i) {
    const rubble_texture& row = *RUBBLE_ROW(rubble_texture, bundle.textures, i);
    const size_t sampler = glb.add("samplers", {{"wrapS", row.wrap_s}, {"wrapT", row.wrap_t}});
    glb.add("textures", {{"source", row.image}, {"sampler", sampler}});
  }
  for (uint32_t i = 0; i < bundle.images.count; ++i) {
    const rubble_image& row = *RUBBLE_ROW(rubble_image, bundle.images, i);
    if (row.bytes.count == 0)
      glb.add("images", {{"uri", as_uri(rubble_text(&bundle, row.path))}});
    else
      glb.add("images", {{"bufferView", glb.add_view(bundle.image_bytes, row.bytes, 1)},
                         {"mimeType", rubble_text(&bundle, row.mime_type)}});
  }
}

json add_attributes(Glb& glb, const rubble_bundle& bundle, const rubble_mesh& mesh) {
  const size_t positions = glb.add_floats(bundle.positions, mesh.vertices, 3);
  glb.root["accessors"][positions].update({{"min", mesh.bounds_min}, {"max", mesh.bounds_max}});
  json attributes = {{"POSITION", positions}, {"NORMAL", glb.add_floats(bundle.normals, mesh.vertices, 3)}};
  for (uint32_t set = 0; set < mesh.uv_sets; ++set)
    attributes["TEXCOORD_" + std::to_string(set)] = glb.add_floats(bundle.uvs[set], mesh.vertices, 2);
  if (mesh.has_tangents) attributes["TANGENT"] = glb.add_floats(bundle.tangents, mesh.vertices, 4);
  if (mesh.colour_sets > 0) attributes["COLOR_0"] = glb.add_floats(bundle.colours[0], mesh.vertices, 4);
  return attributes;
}

/// Of the triangles whose vertices have this owner.
json add_primitives(Glb& glb, const rubble_bundle& bundle, const rubble_mesh& mesh, const json& attributes,
                    const std::vector<uint32_t>& owners, uint32_t owner) {
  json primitives;
  for (uint32_t i = 0; i < mesh.ranges.count; ++i) {
    const rubble_range& range = *RUBBLE_ROW(rubble_range, bundle.ranges, mesh.ranges.first + i);
    std::vector<rubble_triangle> own;
    for (uint32_t k = 0; k < range.count; ++k) {
      const rubble_triangle& triangle =
          *RUBBLE_ROW(rubble_triangle, bundle.triangles, mesh.triangles.first + range.first + k);
      if (owners[triangle.corners[0]] == owner) own.push_back(triangle);
    }
    if (own.empty()) continue;
    const auto count = static_cast<uint32_t>(own.size());
    const size_t view = glb.add_view({reinterpret_cast<const uint8_t*>(own.data()), count, 12}, {0, count}, 12);
    const json indices = {{"bufferView", view}, {"componentType", kUnsigned}, {"count", 3 * count}, {"type", "SCALAR"}};
    primitives.push_back(
        {{"attributes", attributes}, {"indices", glb.add("accessors", indices)}, {"material", range.material}});
  }
  return primitives;
}

struct Scene {
  void add_node(const std::string& name, const json& primitives, const Recording::Track& track) {
    if (primitives.empty()) return;
    const size_t node = glb.add("nodes", {{"name", name},
                                          {"mesh", glb.add("meshes", {{"primitives", primitives}})},
                                          {"translation", track.positions[0].v},
                                          {"rotation", track.rotations[0].v}});
    nodes.push_back(node);
    const auto animate = [&](const char* path, size_t values) {
      channels.push_back({{"sampler", samplers.size()}, {"target", {{"node", node}, {"path", path}}}});
      samplers.push_back({{"input", times}, {"output", values}});
    };
    if (track.moves) animate("translation", glb.add_floats(track.positions));
    if (track.moves) animate("rotation", glb.add_floats(track.rotations));
    if (track.scales.back().v[0] < 1) animate("scale", glb.add_floats(track.scales));
  }

  Glb& glb;
  size_t times;
  json nodes, channels, samplers;
};

}  // namespace

void Recording::Track::add(const rubble_pose& pose, float size, bool is_moving) {
  const bool is_gone = size == 0 && !positions.empty();
  positions.push_back(is_gone ? positions.back() : pose.position);
  rotations.push_back(is_gone ? rotations.back() : pose.rotation);
  scales.push_back({{size, size, size}});
  moves |= is_moving;
}

void Recording::follow(const rubble_event& event) {
  if (event.type == RUBBLE_EVENT_CHIP_MOVE) chip_moves_[event.chip] = event;
}

void Recording::add_frame(const rubble_instance* instance, float time) {
  times_.push_back(time);
  for (uint32_t chunk = 0, chip = 0; chunk < chunks_.size(); ++chunk) {
    rubble_chunk_state state;
    rubble_get_chunk(instance, chunk, &state);
    chunks_[chunk].add(state.pose, state.body != RUBBLE_NONE, state.body != RUBBLE_STANDING);
    for (; chip < chips_.size() && RUBBLE_ROW(rubble_chip, bundle_.chips, chip)->chunk == chunk; ++chip) {
      if (const auto move = chip_moves_.find(chip); move != chip_moves_.end())
        chips_[chip].add(move->second.motion.pose, move->second.size, true);
      else
        chips_[chip].add(state.pose, 1, false);
    }
  }
}

std::string Recording::glb() const {
  Glb glb;
  add_materials(glb, bundle_);
  Scene scene{glb, glb.add_floats(times_)};
  glb.root["accessors"][scene.times].update(
      {{"min", json::array({times_.front()})}, {"max", json::array({times_.back()})}});
  for (uint32_t chunk = 0, chip = 0; chunk < chunks_.size(); ++chunk) {
    const rubble_mesh& mesh =
        *RUBBLE_ROW(rubble_mesh, bundle_.meshes, RUBBLE_ROW(rubble_chunk, bundle_.chunks, chunk)->mesh);
    const json attributes = add_attributes(glb, bundle_, mesh);
    std::vector<uint32_t> owners(mesh.vertices.count, RUBBLE_NONE);
    for (; chip < chips_.size() && RUBBLE_ROW(rubble_chip, bundle_.chips, chip)->chunk == chunk; ++chip) {
      if (!chips_[chip].moves) continue;
      const rubble_span vertices = RUBBLE_ROW(rubble_chip, bundle_.chips, chip)->vertices;
      std::fill_n(owners.begin() + vertices.first, vertices.count, chip);
      scene.add_node("chip_" + std::to_string(chip), add_primitives(glb, bundle_, mesh, attributes, owners, chip),
                     chips_[chip]);
    }
    scene.add_node("chunk_" + std::to_string(chunk),
                   add_primitives(glb, bundle_, mesh, attributes, owners, RUBBLE_NONE), chunks_[chunk]);
  }
  glb.add("scenes", {{"nodes", scene.nodes}});
  if (!scene.channels.empty()) glb.add("animations", {{"channels", scene.channels}, {"samplers", scene.samplers}});
  return glb.bytes();
}
