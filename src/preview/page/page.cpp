#include "preview/page/page.h"

#include <map>
#include <nlohmann/json.hpp>

#include "export/collider_shape.h"
#include "export/export.h"
#include "export/images.h"
#include "export/json_text.h"
#include "export/material_look.h"
#include "export/rows.h"
#include "preview/chunk_colours.h"
#include "preview/cover.h"
#include "preview/section.h"
#include "viewer_text.h"

namespace rubble {
namespace {

/// A hull's faces are triangles. An edge between two that turn by less than this cosine is not drawn.
constexpr double kFlatEdge = 0.9999;

template <class Number>
std::string base64(const std::vector<Number>& values) {
  constexpr std::string_view kDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const std::span<const std::byte> bytes = std::as_bytes(std::span(values));
  std::string text;
  text.reserve((bytes.size() + 2) / 3 * 4);
  for (size_t at = 0; at < bytes.size(); at += 3) {
    const size_t count = std::min<size_t>(3, bytes.size() - at);
    uint32_t bits = 0;
    for (size_t i = 0; i < count; ++i) bits |= std::to_integer<uint32_t>(bytes[at + i]) << (16 - 8 * i);
    for (size_t i = 0; i < 4; ++i) text += i <= count ? kDigits[bits >> (18 - 6 * i) & 63] : '=';
  }
  return text;
}

ExportJson rounded(std::initializer_list<double> values) {
  return short_numbers(std::vector<float>(values.begin(), values.end()));
}

ExportJson rounded(const Vec3& v) { return rounded({v.x, v.y, v.z}); }

/// A vertex table's rows for each chunk in turn. A mesh that `has` not got the table gets `blank`.
template <class Has>
std::string vertex_column(const rubble_bundle& bundle, const rubble_table& table, size_t width, float blank, Has has) {
  std::vector<float> values;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    const rubble_mesh& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
    if (!has(mesh)) {
      values.resize(values.size() + width * mesh.vertices.count, blank);
      continue;
    }
    for (const float& first : Rows<float>(table, mesh.vertices)) values.insert(values.end(), &first, &first + width);
  }
  return base64(values);
}

/// Appends the two ends of each edge.
void outline(const Shape& shape, std::vector<float>& ends) {
  std::map<std::pair<uint32_t, uint32_t>, Vec3> first_side;
  for (const Triangle& corners : shape.triangles) {
    const Vec3 normal = unit(area_vector(shape.points[corners[0]], shape.points[corners[1]], shape.points[corners[2]]));
    for (size_t k = 0; k < 3; ++k) {
      const auto [edge, is_new] = first_side.try_emplace(std::minmax(corners[k], corners[(k + 1) % 3]), normal);
      if (is_new || dot(edge->second, normal) > kFlatEdge) continue;
      for (const Vec3& end : {shape.points[edge->first.first], shape.points[edge->first.second]}) {
        for (int axis = 0; axis < 3; ++axis) ends.push_back(static_cast<float>(end[axis]));
      }
    }
  }
}

ExportJson geometry_json(const rubble_bundle& bundle) {
  std::vector<float> centres, collider_ends;
  std::vector<uint32_t> corners, section_samples, vertex_counts, collider_counts;
  const std::vector<FaceCover> cover = covers_of_faces(bundle);
  std::vector<FaceCover> covers;
  uint32_t first_vertex = 0;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    const rubble_mesh& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
    centres.insert(centres.end(), chunk.body.centre, chunk.body.centre + 3);
    for (const rubble_triangle& triangle : Rows<rubble_triangle>(bundle.triangles, mesh.triangles)) {
      for (const uint32_t corner : triangle.corners) corners.push_back(first_vertex + corner);
    }
    std::copy_n(cover.begin() + mesh.triangles.first, mesh.triangles.count, std::back_inserter(covers));
    section_samples.push_back(section_sample(bundle, mesh).triangle);
    first_vertex += vertex_counts.emplace_back(mesh.vertices.count);
    const size_t before = collider_ends.size();
    for (const rubble_collider& collider : Rows<rubble_collider>(bundle.colliders, chunk.colliders)) {
      outline(collider_shape(bundle, collider), collider_ends);
    }
    collider_counts.push_back(static_cast<uint32_t>((collider_ends.size() - before) / 3));
  }
  const auto always = [](const rubble_mesh&) { return true; };
  ExportJson json;
  json["centres"] = base64(centres);
  json["vertexCounts"] = base64(vertex_counts);
  json["colliderCounts"] = base64(collider_counts);
  json["colliderEnds"] = base64(collider_ends);
  json["corners"] = base64(corners);
  json["covers"] = base64(covers);
  json["sectionSamples"] = base64(section_samples);
  json["positions"] = vertex_column(bundle, bundle.positions, 3, 0, always);
  json["normals"] = vertex_column(bundle, bundle.normals, 3, 0, always);
  if (bundle.colours[0].count > 0) {
    json["colours"] =
        vertex_column(bundle, bundle.colours[0], 4, 1, [](const rubble_mesh& m) { return m.colour_sets > 0; });
  }
  return json;
}

/// Adds the UV set that the texture needs to `uv_sets`.
ExportJson map_json(const rubble_bundle& bundle, const TextureUse& use, ExportJson& uv_sets) {
  if (use.texture == kNone) return nullptr;
  const std::string set = std::to_string(use.uv_set);
  if (use.uv_set < RUBBLE_MAX_SETS && !uv_sets.contains(set)) {
    uv_sets[set] = vertex_column(bundle, bundle.uvs[use.uv_set], 2, 0,
                                 [&](const rubble_mesh& m) { return use.uv_set < m.uv_sets; });
  }
  ExportJson json;
  json["texture"] = use.texture;
  json["set"] = set;
  json["transform"] = rounded({use.u_axis.x, use.u_axis.y, use.v_axis.x, use.v_axis.y, use.offset.x, use.offset.y});
  return json;
}

ExportJson look_json(const rubble_bundle& bundle, const MaterialLook& look, ExportJson& uv_sets) {
  ExportJson json;
  json["colour"] = rounded(look.colour);
  json["emission"] = rounded(look.emission);
  json["alpha"] = look.alpha;
  json["cover"] = 1 - kClearestGlass * look.transmission;
  json["metallic"] = look.metallic;
  json["roughness"] = look.roughness;
  json["cutoff"] = look.alpha_cutoff;
  json["normalScale"] = look.normal_scale;
  json["blended"] = look.blended;
  json["glassy"] = look.see_through();
  for (const TextureUse* use : {&look.colour_map, &look.metal_rough_map, &look.normal_map, &look.emission_map}) {
    json["maps"].push_back(map_json(bundle, *use, uv_sets));
  }
  return json;
}

/// For each image a data URL, which is empty if its file cannot be read, or null if the image is not shown.
ExportJson images_json(const rubble_bundle& bundle, const std::vector<bool>& shown, const PreviewOptions& options) {
  ExportJson urls = ExportJson::array();
  for (const rubble_image& image : Rows<rubble_image>(bundle.images)) {
    ExportJson& url = urls.emplace_back();
    if (!shown[urls.size() - 1]) continue;
    const std::vector<uint8_t> file = load_image(bundle, image, options.bundle_folder);
    const bool jpeg = std::string_view(rubble_text(&bundle, image.mime_type)) == "image/jpeg";
    const char* start = jpeg ? "data:image/jpeg;base64," : "data:image/png;base64,";
    url = file.empty() ? "" : start + base64(file);
  }
  return urls;
}

std::string colour_column(const std::vector<Vec3>& colours) {
  std::vector<float> channels;
  for (const Vec3& colour : colours) {
    for (int channel = 0; channel < 3; ++channel) channels.push_back(static_cast<float>(colour[channel]));
  }
  return base64(channels);
}

ExportJson scheme_json(const ChunkColours& colours) {
  ExportJson json;
  json["colours"] = colour_column(colours.chunks);
  if (!colours.chips.empty()) json["chipColours"] = colour_column(colours.chips);
  json["caption"] = colours.caption;
  json["legend"] = ExportJson::array();
  for (const auto& [label, colour] : colours.legend)
    json["legend"].push_back(ExportJson::array({label, rounded(colour)}));
  return json;
}

ExportJson scene_json(const rubble_bundle& bundle, const PreviewOptions& options) {
  require_colour_scheme(options.colour_by);
  const std::vector<MaterialLook> looks = material_looks(bundle);
  ExportJson json, uv_sets = ExportJson::object();
  json["start"]["explode"] = options.explode;
  json["start"]["explodeChips"] = options.explode_chips;
  json["start"]["cutAway"] = options.cut_away;
  json["start"]["yaw"] = options.yaw;
  json["start"]["pitch"] = options.pitch;
  json["start"]["scheme"] = options.colour_by;
  json["interiorShade"] = kInteriorShade;
  json["section"] = {{"overshoot", kCutOvershoot},
                     {"deepest", kDeepestCut},
                     {"hatchPixels", kHatchPixels},
                     {"hatchShade", kHatchShade}};
  json["lostTextures"] = lost_textures(bundle);
  for (const char* scheme : kColourSchemes) json["schemes"][scheme] = scheme_json(colour_chunks(bundle, scheme));
  json["looks"] = ExportJson::array();
  for (const MaterialLook& look : looks) json["looks"].push_back(look_json(bundle, look, uv_sets));
  json["uvSets"] = std::move(uv_sets);
  json["images"] = images_json(bundle, images_shown(bundle, looks), options);
  json["geometry"] = geometry_json(bundle);
  return json;
}

/// In JSON a `<` can only stand in a string, where its escape means the same. Without one, no name can end the element.
void append_data(std::string& page, std::string_view id, std::string_view json) {
  page.append(R"(<script type="application/json" id=")").append(id).append("\">");
  for (const char c : json) {
    if (c == '<') {
      page += "\\u003c";
    } else {
      page += c;
    }
  }
  page += "</script>\n";
}

}  // namespace

std::string write_page(const rubble_bundle& bundle, const PreviewOptions& options) {
  constexpr std::string_view kDataMark = "<!-- data -->\n";
  const size_t mark = kViewerText.find(kDataMark);
  std::string page(kViewerText.substr(0, mark));
  append_data(page, "tables", inspect_tables(bundle, std::nullopt));
  append_data(page, "scene", compact_text(scene_json(bundle, options)));
  page += kViewerText.substr(mark + kDataMark.size());
  return page;
}

}  // namespace rubble
