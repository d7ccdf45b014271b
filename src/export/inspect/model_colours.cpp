#include "export/inspect/model_colours.h"

#include <bit>
#include <cmath>
#include <map>

#include "colours/shades.h"
#include "colours/swatch.h"
#include "export/images.h"
#include "export/material_look.h"
#include "export/rows.h"
#include "geometry/srgb.h"

namespace rubble {
namespace {

/// As much of a part's intact mesh as gives its colours. Empty if damage has left it numbers that are not finite.
Mesh painted_mesh(const rubble_bundle& bundle, const rubble_mesh& source) {
  Mesh mesh;
  bool is_finite = true;
  const auto copy = [&]<class Row>(const rubble_table& table, std::vector<Row>& into) {
    for (const Row& values : Rows<Row>(table, source.vertices)) {
      for (const float value : values) is_finite = is_finite && std::isfinite(value);
      into.push_back(values);
    }
  };
  std::vector<Float3> positions;
  copy(bundle.positions, positions);
  for (const auto& [x, y, z] : positions) mesh.positions.push_back({x, y, z});
  for (uint32_t set = 0; set < source.uv_sets; ++set) copy(bundle.uvs[set], mesh.uvs.emplace_back());
  if (source.colour_sets > 0) copy(bundle.colours[0], mesh.colours.emplace_back());
  for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, source.ranges)) {
    mesh.submeshes.push_back({static_cast<uint32_t>(mesh.triangles.size()), range.count, range.material});
    for (const rubble_triangle& triangle : triangles_of(bundle, source, range))
      mesh.triangles.push_back(std::bit_cast<Triangle>(triangle));
  }
  return is_finite ? mesh : Mesh();
}

double swatch_area(const Swatch& swatch) {
  const std::vector<Vec3>& points = swatch.mesh->positions;
  double area = 0;
  for (const uint32_t triangle : swatch.triangles) {
    const auto [a, b, c] = swatch.mesh->triangles[triangle];
    area += length(area_vector(points[a], points[b], points[c]));
  }
  return area;
}

std::string hex_of_colour(const Float4& colour) {
  std::string hex = "#";
  for (int channel = 0; channel < 3; ++channel) {
    const auto byte = static_cast<unsigned>(std::lround(255 * to_srgb(colour[channel])));
    for (const unsigned digit : {byte / 16, byte % 16}) hex += "0123456789abcdef"[digit];
  }
  return hex;
}

/// The shells of one source material, whatever surfaces it was given.
struct PaintedShells {
  std::vector<ColouredArea> areas;
  std::vector<uint32_t> rows;  ///< Of the material table. Goes with `areas`.
};

void add_main_colours(const PaintedShells& shells, double model_area, std::vector<ModelColour>& colours) {
  const std::vector<Float4> shades = choose_shades(shells.areas);
  std::map<size_t, std::map<uint32_t, double>> areas_by_row;
  for (size_t i = 0; i < shells.areas.size(); ++i)
    areas_by_row[nearest_shade(shades, shells.areas[i].colour)][shells.rows[i]] += shells.areas[i].area;
  for (const auto& [shade, areas] : areas_by_row) {
    const auto most = std::ranges::max_element(areas, {}, [](const auto& entry) { return entry.second; });
    ModelColour colour{hex_of_colour(shades[shade]), 0, most->first};
    for (const auto& [material, area] : areas) colour.share += area / model_area;
    colours.push_back(colour);
  }
}

}  // namespace

std::vector<ModelColour> find_model_colours(const rubble_bundle& bundle, const BundleFolder& bundle_folder) {
  std::vector<Texture> textures;
  for (const rubble_texture& texture : Rows<rubble_texture>(bundle.textures))
    textures.push_back({.image = texture.image, .wrap_s = texture.wrap_s, .wrap_t = texture.wrap_t});
  std::vector<BaseColour> bases;
  std::vector<Image> images(bundle.images.count);
  for (const rubble_material& material : Rows<rubble_material>(bundle.materials)) {
    const uint32_t texture = bases.emplace_back(read_base_colour(rubble_text(&bundle, material.gltf))).texture;
    if (texture >= textures.size()) continue;
    const uint32_t image = textures[texture].image;
    if (images[image].bytes.empty())
      images[image].bytes = load_image(bundle, row<rubble_image>(bundle.images, image), bundle_folder);
  }

  std::vector<Mesh> meshes;
  for (const rubble_part& part : Rows<rubble_part>(bundle.parts))
    meshes.push_back(painted_mesh(bundle, row<rubble_mesh>(bundle.meshes, part.mesh)));
  const std::vector<bool> every_material(bases.size(), true);
  std::vector<Swatch> swatches;
  for (const Mesh& mesh : meshes)
    std::ranges::move(swatches_of_shells(mesh, every_material), std::back_inserter(swatches));
  const Paintwork paintwork{bases, textures, images};
  sample_swatches(swatches, paintwork, read_texels);

  const std::vector<uint32_t> source_of = first_alike_materials(bundle);
  std::map<uint32_t, PaintedShells> by_source;
  double model_area = 0;
  for (const Swatch& swatch : swatches) {
    const double area = swatch_area(swatch);
    model_area += area;
    if (swatch.lacks_texture || !(area > 0)) continue;
    PaintedShells& shells = by_source[source_of[swatch.material]];
    shells.areas.push_back({seen_colour(swatch, paintwork), area});
    shells.rows.push_back(swatch.material);
  }
  std::vector<ModelColour> colours;
  for (const auto& [source, shells] : by_source) add_main_colours(shells, model_area, colours);
  std::ranges::stable_sort(colours, std::greater(), &ModelColour::share);
  return colours;
}

}  // namespace rubble
