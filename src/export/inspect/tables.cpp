#include <cmath>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>

#include "export/bond_states.h"
#include "export/chips.h"
#include "export/export.h"
#include "export/inspect/model_colours.h"
#include "export/json_text.h"
#include "export/rows.h"
#include "platform/text.h"

namespace rubble {
namespace {

ExportJson index_or_null(uint32_t index) { return index == RUBBLE_NONE ? ExportJson() : ExportJson(index); }

ExportJson share_json(double share) { return short_number(std::round(share * 1e4) / 1e4); }

ExportJson ranges_json(const rubble_bundle& bundle, uint32_t mesh) {
  ExportJson list = ExportJson::array();
  for (const auto& range : Rows<rubble_range>(bundle.ranges, row<rubble_mesh>(bundle.meshes, mesh).ranges)) {
    ExportJson& json = list.emplace_back();
    json["first"] = range.first;
    json["count"] = range.count;
    json["material"] = range.material;
  }
  return list;
}

ExportJson colliders_json(const rubble_bundle& bundle, rubble_span span) {
  ExportJson list = ExportJson::array();
  for (const auto& collider : Rows<rubble_collider>(bundle.colliders, span)) {
    ExportJson& json = list.emplace_back();
    if (collider.type == RUBBLE_COLLIDER_BOX) {
      json["type"] = "box";
      json["centre"] = short_numbers(collider.centre);
      json["half_extents"] = short_numbers(collider.half_extents);
      json["rotation"] = short_numbers(collider.rotation);
      continue;
    }
    json["type"] = "hull";
    ExportJson& points = json["points"] = ExportJson::array();
    for (const auto& point : Rows<rubble_float3>(bundle.hull_points, collider.points)) {
      points.push_back(short_numbers(point.v));
    }
  }
  return list;
}

ExportJson covered_json(const rubble_table& neighbours, const rubble_mesh& mesh) {
  std::map<uint32_t, uint32_t> counts;
  for (const uint32_t chunk : Rows<uint32_t>(neighbours, mesh.triangles)) ++counts[chunk];
  counts.erase(RUBBLE_NONE);
  ExportJson list = ExportJson::array();
  for (const auto& [chunk, count] : counts) list.push_back({{"by", chunk}, {"triangles", count}});
  return list;
}

/// What parts and chunks have in common. The long members are left to the end of the row.
template <class Row>
void describe_body(ExportJson& json, const rubble_bundle& bundle, const Row& source) {
  json["volume"] = short_number(source.body.volume);
  json["mass"] = short_number(source.body.mass);
  json["surface"] = source.surface;
  json["sound"] = source.sound;
  json["movable"] = (source.flags & RUBBLE_MOVABLE) != 0;
  json["unbreakable"] = (source.flags & RUBBLE_UNBREAKABLE) != 0;
  json["centre"] = place_json(bundle, source.body.centre);
  json["inertia"] = short_numbers(source.body.inertia);
  json["inertia_rotation"] = short_numbers(source.body.inertia_rotation);
  json["hints"]["continuous"] = (source.flags & RUBBLE_CONTINUOUS) != 0;
  json["hints"]["shadow"] = (source.flags & RUBBLE_NO_SHADOW) == 0;
}

void describe_part(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& part = row<rubble_part>(bundle.parts, index);
  json["id"] = part.id;
  json["name"] = rubble_text(&bundle, part.name);
  json["path"] = rubble_text(&bundle, part.path);
  json["parent"] = index_or_null(part.parent);
  json["transform"] = pivot_json(bundle, part);
  json["tags"]["bullet"] = (part.flags & RUBBLE_BULLET) != 0;
  json["tags"]["mass"] = short_number(part.tag_mass);
  json["tags"]["group"] = index_or_null(part.group);
  json["tags"]["custom"] = custom_tags_json(bundle, part);
  json["chunks"]["first"] = part.chunks.first;
  json["chunks"]["count"] = part.chunks.count;
  describe_body(json, bundle, part);
  json["ranges"] = ranges_json(bundle, part.mesh);
  json["colliders"] = colliders_json(bundle, rubble_part_colliders(&bundle, index));
}

void describe_chunk(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& chunk = row<rubble_chunk>(bundle.chunks, index);
  json["part"] = chunk.part;
  json["bullet"] = (chunk.flags & RUBBLE_BULLET) != 0;
  json["group"] = index_or_null(chunk.group);
  json["cluster"] = index_or_null(cluster_of(bundle, index));
  json["anchored"] = (chunk.flags & RUBBLE_ANCHORED) != 0;
  json["cosmetic"] = (chunk.flags & RUBBLE_COSMETIC) != 0;
  json["health"] = short_number(chunk.health);
  describe_body(json, bundle, chunk);
  ExportJson& hints = json["hints"];
  hints["margin"] = short_number(chunk.hints.margin);
  hints["sleep_speed"] = short_number(chunk.hints.sleep_speed);
  hints["sleep_spin"] = short_number(chunk.hints.sleep_spin);
  hints["linear_drag"] = short_number(chunk.hints.linear_drag);
  hints["angular_drag"] = short_number(chunk.hints.angular_drag);
  hints["lifetime"] = short_number(chunk.hints.lifetime);
  json["neighbours"] = neighbours_json(bundle, index);
  json["ranges"] = ranges_json(bundle, chunk.mesh);
  json["colliders"] = colliders_json(bundle, chunk.colliders);
  const rubble_span standing = standing_colliders_of(bundle, index);
  if (standing.first != chunk.colliders.first || standing.count != chunk.colliders.count) {
    json["standing_colliders"] = colliders_json(bundle, standing);
  }
  const rubble_table neighbours = rubble_get_section(&bundle, RUBBLE_SECTION_TRIANGLE_NEIGHBOURS);
  if (neighbours.count > 0) json["covered"] = covered_json(neighbours, row<rubble_mesh>(bundle.meshes, chunk.mesh));
  if (const rubble_span chips = chips_of(bundle, index); chips.count > 0)
    json["chips"] = {{"first", chips.first}, {"count", chips.count}};
}

void describe_chip(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& chip = row<rubble_chip>(bundle.chips, index);
  json["chunk"] = chip.chunk;
  json["volume"] = short_number(chip.volume);
  json["centre"] = short_numbers(chip.centre);
  json["vertices"] = {{"first", chip.vertices.first}, {"count", chip.vertices.count}};
  json["links"] = links_json(bundle, chip);
  json["collider"] = colliders_json(bundle, {chip.collider, 1})[0];
}

void describe_material(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& material = row<rubble_material>(bundle.materials, index);
  json["name"] = rubble_text(&bundle, material.name);
  json["interior"] = (material.flags & RUBBLE_MATERIAL_INTERIOR) != 0;
  json["surface"] = material.surface;
  json["sound"] = material.sound;
  json["cracked"] = material.cracked;
  json["is_cracked"] = (material.flags & RUBBLE_MATERIAL_CRACKED) != 0;
  json["gltf"] = material_json(bundle, index);
}

void describe_texture(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& texture = row<rubble_texture>(bundle.textures, index);
  json["image"] = texture.image;
  json["mag_filter"] = texture.mag_filter;
  json["min_filter"] = texture.min_filter;
  json["wrap_s"] = texture.wrap_s;
  json["wrap_t"] = texture.wrap_t;
}

void describe_image(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& image = row<rubble_image>(bundle.images, index);
  json["name"] = rubble_text(&bundle, image.name);
  json["mime_type"] = rubble_text(&bundle, image.mime_type);
  json["path"] = image.path == 0 ? ExportJson() : ExportJson(rubble_text(&bundle, image.path));
  json["bytes"] = image.bytes.count;
}

void describe_surface(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& surface = row<rubble_surface>(bundle.surfaces, index);
  json["name"] = rubble_text(&bundle, surface.name);
  json["sound"] = surface.sound;
  json["fragile"] = (surface.flags & RUBBLE_SURFACE_FRAGILE) != 0;
  json["density"] = short_number(surface.density);
  json["friction"] = short_number(surface.friction);
  json["restitution"] = short_number(surface.restitution);
  json["crack_impulse"] = short_number(surface.crack_impulse);
  json["break_impulse"] = short_number(surface.break_impulse);
  json["blast_force"] = short_number(surface.blast_force);
  json["toughness"] = short_number(surface.toughness);
}

void describe_sound(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  const auto& sound = row<rubble_sound>(bundle.sounds, index);
  json["id"] = sound.id;
  json["name"] = rubble_text(&bundle, sound.name);
  json["impact"] = rubble_text(&bundle, sound.impact);
  json["bullet"] = rubble_text(&bundle, sound.bullet);
  json["break"] = rubble_text(&bundle, sound.breaking);
  json["quiet_force"] = short_number(sound.quiet_force);
  json["loud_force"] = short_number(sound.loud_force);
}

void describe_bond(ExportJson& json, const rubble_bundle& bundle, uint32_t index, float strength) {
  const auto& bond = row<rubble_bond>(bundle.bonds, index);
  json["chunks"] = bond.chunks;
  json["area"] = short_number(bond.area);
  json["centre"] = place_json(bundle, bond.centre);
  json["normal"] = short_numbers(bond.normal);
  json["strength"] = short_number(std::isfinite(strength) ? strength : 0.0F);
}

void describe_overlap(ExportJson& json, const rubble_bundle& bundle, uint32_t index) {
  json["chunks"] = row<rubble_overlap>(bundle.overlaps, index).chunks;
}

void describe_cluster(ExportJson& json, const rubble_bundle& bundle, const std::vector<uint32_t>& chunks) {
  double volume = 0, mass = 0;
  for (const uint32_t chunk : chunks) {
    volume += row<rubble_chunk>(bundle.chunks, chunk).body.volume;
    mass += row<rubble_chunk>(bundle.chunks, chunk).body.mass;
  }
  json["volume"] = short_number(static_cast<float>(volume));
  json["mass"] = short_number(static_cast<float>(mass));
  json["chunks"] = chunks;
}

void describe_colour(ExportJson& json, const rubble_bundle& bundle, const ModelColour& colour) {
  const auto& material = row<rubble_material>(bundle.materials, colour.material);
  json["colour"] = colour.hex;
  json["share"] = share_json(colour.share);
  json["material"] = colour.material;
  json["material_name"] = rubble_text(&bundle, material.name);
  json["surface_name"] = name_of<rubble_surface>(bundle, bundle.surfaces, material.surface);
}

struct InspectedTable {
  const char* name;
  size_t count;
  std::function<void(ExportJson& json, const rubble_bundle& bundle, uint32_t index)> describe;
};

std::vector<InspectedTable> inspected_tables(const rubble_bundle& bundle, const std::vector<ModelColour>& colours,
                                             std::span<const uint8_t> file) {
  const std::vector<ByteShare> shares = file.empty() ? std::vector<ByteShare>() : byte_shares(file);
  const std::vector<std::vector<uint32_t>> clusters = chunks_by_cluster(bundle);
  return {
      {"parts", bundle.parts.count, describe_part},
      {"chunks", bundle.chunks.count, describe_chunk},
      {"chips", bundle.chips.count, describe_chip},
      {"materials", bundle.materials.count, describe_material},
      {"textures", bundle.textures.count, describe_texture},
      {"images", bundle.images.count, describe_image},
      {"surfaces", bundle.surfaces.count, describe_surface},
      {"sounds", bundle.sounds.count, describe_sound},
      {"bonds", bundle.bonds.count,
       [states = std::vector<rubble_bond_state>()](ExportJson& json, const rubble_bundle& whole,
                                                   uint32_t index) mutable {
         if (states.empty()) states = bond_states(whole);
         describe_bond(json, whole, index, states[index].strength);
       }},
      {"overlaps", bundle.overlaps.count, describe_overlap},
      {"clusters", clusters.size(),
       [clusters](ExportJson& json, const rubble_bundle& whole, uint32_t index) {
         describe_cluster(json, whole, clusters[index]);
       }},
      {"colours", colours.size(),
       [&colours](ExportJson& json, const rubble_bundle& whole, uint32_t index) {
         describe_colour(json, whole, colours[index]);
       }},
      {"bytes", shares.size(),
       [shares, total = static_cast<double>(file.size())](ExportJson& json, const rubble_bundle&, uint32_t index) {
         json["what"] = shares[index].what;
         json["bytes"] = shares[index].bytes;
         json["share"] = share_json(static_cast<double>(shares[index].bytes) / total);
       }},
  };
}

/// One row a line, which suits grep and diff.
std::string table_text(const rubble_bundle& bundle, const InspectedTable& table, const std::string& indent) {
  if (table.count == 0) return "[]";
  std::string text = "[";
  for (uint32_t index = 0; index < table.count; ++index) {
    ExportJson json;
    table.describe(json, bundle, index);
    text += (index == 0 ? "\n  " : ",\n  ") + indent + compact_text(json);
  }
  return text + "\n" + indent + "]";
}

ExportJson model_json(const rubble_bundle& bundle) {
  // JSON readers round a 64-bit number, so the hash is text.
  std::string hash;
  for (int shift = 60; shift >= 0; shift -= 4) hash += "0123456789abcdef"[bundle.model->layout_hash >> shift & 15];
  ExportJson json;
  json["name"] = rubble_text(&bundle, bundle.model->name);
  json["layout_hash"] = hash;
  for (const double coordinate : bundle.model->origin) json["origin"].push_back(short_number(coordinate));
  json["bounds"]["min"] = place_json(bundle, bundle.model->bounds_min);
  json["bounds"]["max"] = place_json(bundle, bundle.model->bounds_max);
  return json;
}

}  // namespace

std::string inspect_tables(const rubble_bundle& bundle, const std::optional<std::string>& table,
                           const std::optional<BundleFolder>& bundle_folder, std::span<const uint8_t> file) {
  std::vector<ModelColour> colours;
  if (bundle_folder && table.value_or("colours") == "colours") colours = find_model_colours(bundle, *bundle_folder);
  if (table) {
    std::string known;
    for (const InspectedTable& candidate : inspected_tables(bundle, colours, file)) {
      if (*table == candidate.name) return printable_json(table_text(bundle, candidate, "") + "\n");
      known += (known.empty() ? "" : ", ") + std::string(candidate.name);
    }
    throw Error(Fault::usage, "--table: there is no table " + in_quotes(*table) + "; the tables are " + known);
  }
  std::string text = "{\n  \"format_version\": " + std::to_string(bundle.format_version);
  text += ",\n  \"packed\": " + compact_text(bundle.format_version == RUBBLE_FORMAT_PACKED);
  text += ",\n  \"model\": " + compact_text(model_json(bundle));
  for (const InspectedTable& each : inspected_tables(bundle, colours, file)) {
    text += ",\n  " + in_quotes(each.name) + ": " + table_text(bundle, each, "  ");
  }
  return printable_json(text + "\n}\n");
}

}  // namespace rubble
