#include "colours/swatch.h"

#include <algorithm>
#include <map>

#include "colours/main_colour.h"
#include "colours/texels.h"
#include "geometry/parallel.h"
#include "geometry/random.h"
#include "images/gpu_image.h"
#include "images/pixels.h"
#include "solid/weld.h"

namespace rubble {
namespace {

constexpr size_t kLeastSamples = 24, kMostSamples = 256;

/// Points spread evenly over a swatch.
struct Samples {
  std::vector<Vec2> uvs;
  std::vector<Float4> colours;
};

void add_sample(Samples& samples, const Mesh& mesh, const Triangle& triangle, const BaseColour& base, Random& random) {
  const double a = random.uniform(), b = random.uniform();
  const Vec3 weights{std::min(a, b), std::abs(a - b), 1 - std::max(a, b)};
  const auto blend = [&](const auto& rows, int channel) {
    return dot(weights, {rows[triangle[0]][channel], rows[triangle[1]][channel], rows[triangle[2]][channel]});
  };
  Float4& colour = samples.colours.emplace_back(Float4{1, 1, 1, 1});
  for (int channel = 0; channel < 4 && !mesh.colours.empty(); ++channel)
    colour[channel] = blend(mesh.colours[0], channel);
  if (base.uv_set >= mesh.uvs.size()) return;
  const auto& [along_u, along_v, offset] = base.uv_transform;
  samples.uvs.push_back(along_u * blend(mesh.uvs[base.uv_set], 0) + along_v * blend(mesh.uvs[base.uv_set], 1) + offset);
}

/// At equal steps of area. None where only the material's factor gives colour.
Samples take_samples(const Swatch& swatch, const BaseColour& base) {
  const Mesh& mesh = *swatch.mesh;
  Samples samples;
  if (base.texture == kNone && mesh.colours.empty()) return samples;
  std::vector<double> area_so_far;
  area_so_far.reserve(swatch.triangles.size());
  double area = 0;
  for (const uint32_t triangle : swatch.triangles)
    area_so_far.push_back(area += length(area_vector(corners_of(mesh.triangles[triangle], mesh.positions))));
  const size_t count = std::clamp(2 * swatch.triangles.size(), kLeastSamples, kMostSamples);
  Random random(0);
  size_t at = 0;
  for (size_t sample = 0; sample < count; ++sample) {
    const double wanted = area * (static_cast<double>(sample) + 0.5) / static_cast<double>(count);
    while (at + 1 < area_so_far.size() && area_so_far[at] < wanted) ++at;
    add_sample(samples, mesh, mesh.triangles[swatch.triangles[at]], base, random);
  }
  return samples;
}

struct TexturedSwatch {
  Swatch* swatch;
  Samples* samples;
  const Texture* texture;
};

/// False if the image is damaged.
bool multiply_by_texels(std::span<const TexturedSwatch> users, const Image& image, const TexelReader& read_texels) {
  const auto size = image_size(image.bytes);
  if (!size) return false;
  std::vector<TexelPlace> places;
  std::vector<Float4*> colours;
  for (const TexturedSwatch& user : users) {
    for (size_t i = 0; i < user.samples->uvs.size(); ++i) {
      places.push_back(texel_under(user.samples->uvs[i], *user.texture, *size));
      colours.push_back(&user.samples->colours[i]);
    }
  }
  if (places.empty()) return true;
  const std::optional<std::vector<Texel>> texels = read_texels(image, places);
  if (!texels) return false;
  for (size_t i = 0; i < colours.size(); ++i) {
    const Float4 colour = linear_colour((*texels)[i]);
    for (int channel = 0; channel < 4; ++channel) (*colours[i])[channel] *= colour[channel];
  }
  return true;
}

/// As the repair finds them. A triangle that is only a line gets kNone.
std::vector<uint32_t> shells_of_triangles(const Mesh& mesh) {
  Repairs unreported;
  const Soup soup = weld_exactly(mesh, unreported);
  Halfedges halfedges = find_halfedges(soup);
  pair_crowded_halfedges(soup, halfedges);
  std::vector<uint32_t> in_soup, shells(mesh.triangles.size(), kNone);
  label_shells(halfedges, in_soup);
  for (uint32_t i = 0; i < soup.count(); ++i) shells[soup.faces[i].source] = in_soup[i];
  return shells;
}

}  // namespace

std::vector<Swatch> swatches_of_shells(const Mesh& mesh, const std::vector<bool>& is_wanted) {
  std::vector<Swatch> swatches;
  if (std::ranges::none_of(mesh.submeshes, [&](const Submesh& run) { return is_wanted[run.material]; }))
    return swatches;
  const std::vector<uint32_t> shells = shells_of_triangles(mesh);
  std::map<std::pair<uint32_t, uint32_t>, size_t> known;
  for (const Submesh& run : mesh.submeshes) {
    if (!is_wanted[run.material]) continue;
    // A line has no colour to speak of, and goes with a face near it in the file.
    const std::span own = std::span(shells).subspan(run.first, run.count);
    const auto first_face = std::ranges::find_if(own, [](uint32_t shell) { return shell != kNone; });
    uint32_t shell = first_face == own.end() ? kNone : *first_face;
    for (uint32_t t = run.first; t < run.first + run.count; ++t) {
      if (shells[t] != kNone) shell = shells[t];
      const auto [entry, is_new] = known.try_emplace({run.material, shell}, swatches.size());
      if (is_new) swatches.push_back({&mesh, run.material});
      swatches[entry->second].triangles.push_back(t);
    }
  }
  return swatches;
}

std::vector<uint32_t> sample_swatches(std::span<Swatch> swatches, const Paintwork& paintwork,
                                      const TexelReader& read_texels) {
  const auto base_of = [&](size_t i) -> const BaseColour& { return paintwork.materials[swatches[i].material]; };
  std::vector<Samples> samples(swatches.size());
  for_each_index(swatches.size(), [&](size_t i) { samples[i] = take_samples(swatches[i], base_of(i)); });

  // Image by image, so that each is decoded once.
  std::map<uint32_t, std::vector<TexturedSwatch>> users;
  for (size_t i = 0; i < swatches.size(); ++i) {
    if (base_of(i).texture >= paintwork.textures.size()) continue;
    const Texture& texture = paintwork.textures[base_of(i).texture];
    users[texture.image].push_back({&swatches[i], &samples[i], &texture});
  }
  std::vector<uint32_t> damaged;
  for (const auto& [index, its_users] : users) {
    const Image& image = paintwork.images[index];
    const bool is_for_gpu = gpu_format_of(image.mime_type) != nullptr;
    if (!is_for_gpu && multiply_by_texels(its_users, image, read_texels)) continue;
    if (!is_for_gpu) damaged.push_back(index);
    for (const TexturedSwatch& user : its_users) user.swatch->lacks_texture = true;
  }

  for_each_index(swatches.size(), [&](size_t i) {
    std::vector<Float4>& colours = samples[i].colours;
    for (Float4& colour : colours) colour[3] = base_of(i).opaque ? 1 : colour[3];
    if (!colours.empty()) swatches[i].colour = main_colour(colours);
  });
  return damaged;
}

Float4 seen_colour(const Swatch& swatch, const Paintwork& paintwork) {
  Float4 colour = paintwork.materials[swatch.material].factor;
  for (int channel = 0; channel < 4; ++channel) colour[channel] *= swatch.colour[channel];
  return colour;
}

}  // namespace rubble
