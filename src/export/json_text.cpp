#include "export/json_text.h"

#include <charconv>
#include <nlohmann/json.hpp>

#include "export/rows.h"
#include "platform/decimal.h"

namespace rubble {
namespace {

constexpr double kLargestExactInteger = 0x1p53;
/// Real materials nest about six deep, and copying or printing JSON recurses.
constexpr int kDeepestMaterial = 128;

bool has_missing_texture(const ExportJson& json, uint32_t texture_count) {
  if (!json.is_structured()) return false;
  for (const auto& [key, value] : json.items()) {
    if (key == "index" && value.is_number_unsigned() && value.get<uint64_t>() >= texture_count) return true;
    if (key != "extras" && has_missing_texture(value, texture_count)) return true;
  }
  return false;
}

}  // namespace

ExportJson short_number(double value) {
  if (std::abs(value) < kLargestExactInteger && value == std::trunc(value)) return static_cast<int64_t>(value);
  return value;
}

ExportJson short_number(float value) {
  char digits[32];
  const char* end = std::to_chars(std::begin(digits), std::end(digits), value).ptr;
  double widened = value;
  number_from_chars(digits, end, widened);
  return short_number(widened);
}

ExportJson short_numbers(std::span<const float> values) {
  ExportJson list = ExportJson::array();
  for (const float value : values) list.push_back(short_number(value));
  return list;
}

ExportJson place_json(const rubble_bundle& bundle, const float* model_space) {
  ExportJson place = ExportJson::array();
  for (int axis = 0; axis < 3; ++axis) {
    const double origin = bundle.model->origin[axis];
    place.push_back(origin == 0 ? short_number(model_space[axis]) : short_number(origin + model_space[axis]));
  }
  return place;
}

ExportJson pivot_json(const rubble_bundle& bundle, const rubble_part& part) {
  ExportJson pivot = short_numbers(part.transform);
  const ExportJson place = place_json(bundle, &part.transform[12]);
  for (size_t axis = 0; axis < 3; ++axis) pivot[12 + axis] = place[axis];
  return pivot;
}

ExportJson custom_tags_json(const rubble_bundle& bundle, const rubble_part& part) {
  ExportJson custom = ExportJson::object();
  for (const rubble_tag& tag : Rows<rubble_tag>(bundle.tags, part.tags)) {
    custom[std::string(1, static_cast<char>(tag.letter))] = tag.value;
  }
  return custom;
}

ExportJson neighbours_json(const rubble_bundle& bundle, uint32_t chunk) {
  std::vector<uint32_t> neighbours;
  for (const uint32_t index : Rows<uint32_t>(bundle.chunk_bonds, row<rubble_chunk>(bundle.chunks, chunk).bonds)) {
    const auto& bond = row<rubble_bond>(bundle.bonds, index);
    neighbours.push_back(bond.chunks[bond.chunks[0] == chunk ? 1 : 0]);
  }
  std::sort(neighbours.begin(), neighbours.end());
  return neighbours;
}

ExportJson links_json(const rubble_bundle& bundle, const rubble_chip& chip) {
  ExportJson links = ExportJson::array();
  for (const uint32_t other : Rows<uint32_t>(bundle.chip_links, chip.links)) links.push_back(other);
  return links;
}

std::string compact_text(const ExportJson& json) {
  return json.dump(-1, ' ', false, ExportJson::error_handler_t::replace);
}

std::string in_quotes(std::string_view text) { return compact_text(ExportJson(text)); }

ExportJson material_json(const rubble_bundle& bundle, uint32_t material) {
  const auto& source = row<rubble_material>(bundle.materials, material);
  const std::string_view text = rubble_text(&bundle, source.gltf);
  if (text.empty()) return ExportJson::object();
  const auto shallow = [](int depth, ExportJson::parse_event_t, ExportJson&) { return depth < kDeepestMaterial; };
  ExportJson json = ExportJson::parse(text, shallow, false);
  const std::string subject = "material " + in_quotes(rubble_text(&bundle, source.name));
  if (!json.is_object()) throw Error(Fault::input, subject + " is not a glTF material");
  if (has_missing_texture(json, bundle.textures.count)) throw Error(Fault::input, subject + " uses a missing texture");
  return json;
}

}  // namespace rubble
