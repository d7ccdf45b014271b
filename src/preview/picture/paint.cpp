#include "preview/picture/paint.h"

#include <tbb/parallel_for.h>

#include "export/images.h"
#include "export/rows.h"
#include "geometry/srgb.h"

namespace rubble {
namespace {

Vec3 decoded(const Vec3& srgb) { return {from_srgb(srgb.x), from_srgb(srgb.y), from_srgb(srgb.z)}; }

/// Three floats of a vertex table, from `first` on, at a point of a triangle.
Vec3 blend_rows(const rubble_table& table, const Triangle& vertices, const Vec3& weights, size_t first = 0) {
  Vec3 sum{};
  for (int corner = 0; corner < 3; ++corner) {
    const float* values = &row<float>(table, vertices[corner]) + first;
    sum += Vec3{values[0], values[1], values[2]} * weights[corner];
  }
  return sum;
}

}  // namespace

Paint::Paint(const rubble_bundle& bundle, const Stage& stage, const PreviewOptions& options)
    : bundle_(bundle),
      stage_(stage),
      flat_(colour_chunks(bundle, options.colour_by)),
      looks_(material_looks(bundle)),
      images_(bundle.images.count) {
  if (!flat_.chunks.empty()) return;
  const std::vector<bool> shown = images_shown(bundle, looks_);
  std::vector<uint8_t> is_unusable(bundle.images.count);
  tbb::parallel_for(uint32_t{0}, bundle.images.count, [&](uint32_t image) {
    if (!shown[image]) return;
    const auto file = load_image(bundle, row<rubble_image>(bundle.images, image), options.bundle_folder);
    if (std::optional<Pixels> pixels = decode_image(file)) images_[image] = Mipmap(std::move(*pixels));
    is_unusable[image] = static_cast<uint8_t>(!file.empty() && images_[image].empty());
  });
  for (uint32_t image = 0; options.diagnostics != nullptr && image < bundle.images.count; ++image) {
    if (is_unusable[image] == 0) continue;
    options.diagnostics->warn(
        "texture-unusable", "image " + std::to_string(image) + ", \"" +
                                std::string(name_of<rubble_image>(bundle, bundle.images, image)) +
                                "\", is damaged, too large, or of a kind that a picture cannot show, and is left out");
  }
}

std::vector<bool> Paint::shadow_casters() const {
  std::vector<bool> casts(looks_.size());
  for (size_t i = 0; i < looks_.size(); ++i) casts[i] = !flat_.chunks.empty() || !looks_[i].see_through();
  return casts;
}

bool Paint::has_image(const TextureUse& use) const {
  return use.texture != kNone && !images_[row<rubble_texture>(bundle_.textures, use.texture).image].empty();
}

std::array<Vec2, 3> Paint::uvs_of(const TextureUse& use, const Corners& corners) const {
  std::array<Vec2, 3> uvs{};
  for (int vertex = 0; vertex < 3; ++vertex) {
    const Vec2 uv = use.at(bundle_, corners.mesh, corners.vertices[vertex]);
    for (int k = 0; k < 3; ++k) uvs[k] = uvs[k] + uv * corners.portion[k][vertex];
  }
  return uvs;
}

Texel Paint::sample(const TextureUse& use, const Spot& spot, const Corners& corners) const {
  if (!has_image(use)) return {};
  const auto& texture = row<rubble_texture>(bundle_.textures, use.texture);
  const auto [a, b, c] = uvs_of(use, corners);
  const Vec2 uv = a * spot.weights.x + b * spot.weights.y + c * spot.weights.z;
  return images_[texture.image].sample(texture, uv, std::abs(cross(b - a, c - a)) / 2 * spot.footprint);
}

/// The frame comes from the face's UVs, which serves meshes with and without tangents.
Vec3 Paint::bumped(const Vec3& normal, const MaterialLook& look, const Spot& spot, const Corners& corners) const {
  if (!has_image(look.normal_map)) return normal;
  const auto [a, b, c] = uvs_of(look.normal_map, corners);
  const double turn = cross(b - a, c - a);
  if (turn == 0) return normal;
  const Vec3& start = stage_.points[spot.face.points[0]];
  const Vec3 to_b = stage_.points[spot.face.points[1]] - start, to_c = stage_.points[spot.face.points[2]] - start;
  const auto level = [&](const Vec3& v) { return unit(v - normal * dot(v, normal), {0, 0, 0}); };
  const Vec3 right = level((to_b * (c.y - a.y) - to_c * (b.y - a.y)) / turn);
  const Vec3 down = level((to_c * (b.x - a.x) - to_b * (c.x - a.x)) / turn);
  const Vec3 bump = sample(look.normal_map, spot, corners).colour * 2 - Vec3{1, 1, 1};
  return unit((right * bump.x - down * bump.y) * look.normal_scale + normal * bump.z, normal);
}

Vec3 Paint::base_colour(const Texel& base, const Spot& spot, const Corners& corners) const {
  const MaterialLook& look = looks_[spot.face.material];
  const Vec3 colour = has_image(look.colour_map) ? tinted(look.colour, decoded(base.colour)) : look.colour;
  if (corners.mesh.colour_sets == 0) return colour;
  return tinted(colour, blend_rows(bundle_.colours[0], corners.vertices, corners.portion * spot.weights));
}

/// Matt and opaque, in the mean colour of the face's triangle.
Finish Paint::section_finish(const StageFace& face, const Corners& corners) const {
  const Vec3 normal = unit(stage_.area_of(face));
  if (!flat_.chunks.empty()) return {flat_.of(face.chunk, face.chip) * kInteriorShade, normal};
  const Spot whole{face, Vec3{1, 1, 1} / 3, 1};
  return {base_colour(sample(looks_[face.material].colour_map, whole, corners), whole, corners), normal};
}

Finish Paint::at(const Spot& spot) const {
  const StageFace& face = spot.face;
  Corners corners{mesh_of(bundle_, face.chunk),
                  std::to_array(row<rubble_triangle>(bundle_.triangles, face.triangle).corners)};
  for (uint32_t& vertex : corners.vertices) vertex += corners.mesh.vertices.first;
  if (face.is_section) return section_finish(face, corners);
  if (face.portion != kNone) corners.portion = stage_.portions[face.portion];
  const Vec3 weights = corners.portion * spot.weights;
  const Vec3 normal = unit(blend_rows(bundle_.normals, corners.vertices, weights));
  const bool cut = (row<rubble_material>(bundle_.materials, face.material).flags & RUBBLE_MATERIAL_INTERIOR) != 0;
  if (!flat_.chunks.empty()) return {flat_.of(face.chunk, face.chip) * (cut ? kInteriorShade : 1), normal};

  const MaterialLook& look = looks_[face.material];
  const Texel base = sample(look.colour_map, spot, corners);
  Finish finish{base_colour(base, spot, corners), bumped(normal, look, spot, corners), look.emission};
  double alpha = look.alpha * base.alpha;
  if (corners.mesh.colour_sets > 0) alpha *= blend_rows(bundle_.colours[0], corners.vertices, weights, 1).z;
  if (has_image(look.emission_map)) {
    finish.emission = tinted(finish.emission, decoded(sample(look.emission_map, spot, corners).colour));
  }
  const Vec3 metal_rough = sample(look.metal_rough_map, spot, corners).colour;
  finish.roughness = look.roughness * metal_rough.y;
  finish.metallic = look.metallic * metal_rough.z;
  finish.alpha = look.blended ? std::clamp(alpha, 0.0, 1.0) : alpha < look.alpha_cutoff ? 0 : 1;
  finish.alpha *= 1 - kClearestGlass * look.transmission;
  finish.glassy = look.see_through();
  if (finish.glassy && cut) {
    // A broken edge looks along the pane, through far more glass.
    finish.colour = finish.colour * 0.7;
    finish.alpha = std::max(finish.alpha, 0.85);
  }
  return finish;
}

}  // namespace rubble
