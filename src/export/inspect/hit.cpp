#include <nlohmann/json.hpp>

#include "export/export.h"
#include "export/json_text.h"
#include "export/rows.h"
#include "platform/text.h"

namespace rubble {
namespace {

constexpr size_t kMostPartsListed = 8;

std::string list_parts(const rubble_bundle& bundle, const std::vector<uint32_t>& parts) {
  std::string text;
  for (size_t i = 0; i < std::min(parts.size(), kMostPartsListed); ++i) {
    const auto& part = row<rubble_part>(bundle.parts, parts[i]);
    text += (i == 0 ? "" : ", ") + in_quotes(rubble_text(&bundle, part.path)) + " (id " + std::to_string(part.id) + ")";
  }
  if (parts.size() > kMostPartsListed) text += " and " + std::to_string(parts.size() - kMostPartsListed) + " more";
  return text;
}

/// A path comes before a name, or a part at the top of the scene could not be told from a namesake below it.
uint32_t find_named_part(const rubble_bundle& bundle, const std::string& wanted) {
  std::vector<uint32_t> by_path, by_name, by_id, all;
  for (uint32_t index = 0; index < bundle.parts.count; ++index) {
    const auto& part = row<rubble_part>(bundle.parts, index);
    if (wanted == rubble_text(&bundle, part.path)) by_path.push_back(index);
    if (wanted == rubble_text(&bundle, part.name)) by_name.push_back(index);
    if (wanted == std::to_string(part.id)) by_id.push_back(index);
    all.push_back(index);
  }
  const std::vector<uint32_t>& found = !by_path.empty() ? by_path : !by_name.empty() ? by_name : by_id;
  if (found.empty()) {
    throw Error(Fault::usage, "--part: no part has the name, path or id " + in_quotes(wanted) + "; the parts are " +
                                  list_parts(bundle, all));
  }
  if (found.size() > 1) {
    throw Error(Fault::usage, "--part: " + std::to_string(found.size()) + " parts are called " + in_quotes(wanted) +
                                  "; give the path or id of one: " + list_parts(bundle, found));
  }
  return found[0];
}

}  // namespace

std::string inspect_triangle(const rubble_bundle& bundle, const std::string& part, uint32_t triangle) {
  const uint32_t index = find_named_part(bundle, part);
  rubble_hit hit;
  if (rubble_part_hit(&bundle, index, triangle, &hit) != RUBBLE_OK) {
    const auto& found = row<rubble_part>(bundle.parts, index);
    throw Error(Fault::usage, "--triangle " + std::to_string(triangle) + " is out of range: part " +
                                  in_quotes(rubble_text(&bundle, found.name)) + " has " +
                                  std::to_string(row<rubble_mesh>(bundle.meshes, found.mesh).triangles.count) +
                                  " triangles, counted from 0");
  }
  ExportJson json;
  json["submesh"] = hit.submesh;
  json["material"] = hit.material;
  json["sound"] = hit.sound;
  json["material_name"] = name_of<rubble_material>(bundle, bundle.materials, hit.material);
  json["sound_name"] = name_of<rubble_sound>(bundle, bundle.sounds, hit.sound);
  return printable_json(compact_text(json) + "\n");
}

}  // namespace rubble
