#include "materials/solid_colours.h"

#include <algorithm>
#include <map>

#include "geometry/parallel.h"
#include "geometry/random.h"
#include "images/gpu_image.h"
#include "images/pixels.h"
#include "materials/main_colour.h"
#include "materials/texels.h"
#include "plan/areas.h"

namespace rubble {
namespace {

constexpr size_t kLeastSamples = 24, kMostSamples = 256;

/// Points spread evenly over the faces of one solid that have one material.
struct Swatch {
  std::vector<uint32_t> triangles;
  std::vector<Vec2> uvs;
  std::vector<Float4> colours;
};
using Swatches = std::map<uint32_t, Swatch>;  ///< By solid.

/// One material of one node.
struct SampledSurface {
  uint32_t node, material;
  std::map<uint32_t, CutSolid>* solids;
  Swatches swatches;
};

void group_by_solid(SampledSurface& surface, const Mesh& mesh, std::span<const uint32_t> solid_of_triangle) {
  uint32_t solid = kNone;
  Swatch* swatch = nullptr;
  for (const Submesh& submesh : mesh.submeshes) {
    if (submesh.material != surface.material) continue;
    for (uint32_t triangle = submesh.first; triangle < submesh.first + submesh.count; ++triangle) {
      if (solid != solid_of_triangle[triangle]) {
        solid = solid_of_triangle[triangle];
        swatch = surface.solids->contains(solid) ? &surface.swatches[solid] : nullptr;
      }
      if (swatch) swatch->triangles.push_back(triangle);
    }
  }
}

void add_sample(Swatch& swatch, const Mesh& mesh, const Triangle& triangle, const BaseColour& base, Random& random) {
  const double a = random.uniform(), b = random.uniform();
  const Vec3 weights{std::min(a, b), std::abs(a - b), 1 - std::max(a, b)};
  const auto blend = [&](const auto& rows, int channel) {
    return dot(weights, {rows[triangle[0]][channel], rows[triangle[1]][channel], rows[triangle[2]][channel]});
  };
  Float4& colour = swatch.colours.emplace_back(Float4{1, 1, 1, 1});
  for (int channel = 0; channel < 4 && !mesh.colours.empty(); ++channel)
    colour[channel] = blend(mesh.colours[0], channel);
  if (base.uv_set >= mesh.uvs.size()) return;
  const auto& [along_u, along_v, offset] = base.uv_transform;
  swatch.uvs.push_back(along_u * blend(mesh.uvs[base.uv_set], 0) + along_v * blend(mesh.uvs[base.uv_set], 1) + offset);
}

/// Takes samples at equal steps of area.
void take_samples(Swatch& swatch, const Mesh& mesh, const BaseColour& base) {
  std::vector<double> area_so_far;
  area_so_far.reserve(swatch.triangles.size());
  double area = 0;
  for (const uint32_t triangle : swatch.triangles)
    area_so_far.push_back(area += area_of(mesh, mesh.triangles[triangle]));
  const size_t count = std::clamp(2 * swatch.triangles.size(), kLeastSamples, kMostSamples);
  Random random(0);
  size_t at = 0;
  for (size_t sample = 0; sample < count; ++sample) {
    const double wanted = area * (static_cast<double>(sample) + 0.5) / static_cast<double>(count);
    while (at + 1 < area_so_far.size() && area_so_far[at] < wanted) ++at;
    add_sample(swatch, mesh, mesh.triangles[swatch.triangles[at]], base, random);
  }
}

void take_swatches(SampledSurface& surface, const BaseColour& base, const Mesh& mesh, const FracturedNode& node) {
  if (base.texture == kNone && mesh.colours.empty()) {
    // Another node may give this material vertex colours, and then this one's white must count against them.
    for (auto& [number, solid] : *surface.solids) solid.colour = {1, 1, 1, 1};
    return;
  }
  group_by_solid(surface, mesh, node.solid_of_triangle);
  for (auto& [solid, swatch] : surface.swatches) take_samples(swatch, mesh, base);
}

/// A surface whose colour comes from a texture.
struct TexturedSurface {
  Swatches* swatches;
  const Texture* texture;
};

/// False if the image is damaged.
bool multiply_by_texels(std::span<const TexturedSurface> surfaces, const Image& image, const TexelReader& read_texels) {
  const auto size = image_size(image.bytes);
  if (!size) return false;
  std::vector<TexelPlace> places;
  std::vector<Float4*> samples;
  for (const TexturedSurface& surface : surfaces) {
    for (auto& [solid, swatch] : *surface.swatches) {
      for (size_t i = 0; i < swatch.uvs.size(); ++i) {
        places.push_back(texel_under(swatch.uvs[i], *surface.texture, *size));
        samples.push_back(&swatch.colours[i]);
      }
    }
  }
  if (places.empty()) return true;
  const std::optional<std::vector<Texel>> texels = read_texels(image, places);
  if (!texels) return false;
  for (size_t i = 0; i < samples.size(); ++i) {
    const Float4 colour = linear_colour((*texels)[i]);
    for (int channel = 0; channel < 4; ++channel) (*samples[i])[channel] *= colour[channel];
  }
  return true;
}

void pick_colours(SampledSurface& surface, bool opaque) {
  for (auto& [solid, swatch] : surface.swatches) {
    for (Float4& sample : swatch.colours) sample[3] = opaque ? 1 : sample[3];
    surface.solids->at(solid).colour = main_colour(swatch.colours);
  }
}

}  // namespace

void find_solid_colours(CutSurfaces& surfaces, std::span<const BaseColour> colours, const Plan& plan,
                        const Fracture& fracture, const TexelReader& read_texels, Diagnostics& diagnostics) {
  std::vector<SampledSurface> sampled;
  for (auto& [use, solids] : surfaces) sampled.push_back({use[0], use[1], &solids});
  for_each_index(sampled.size(), [&](size_t i) {
    SampledSurface& surface = sampled[i];
    take_swatches(surface, colours[surface.material], plan.recipe.nodes[surface.node].mesh,
                  fracture.nodes[surface.node]);
  });

  // Image by image, so that each is decoded once.
  std::vector<std::vector<TexturedSurface>> users(plan.images.size());
  for (SampledSurface& surface : sampled) {
    if (colours[surface.material].texture == kNone) continue;
    const Texture& texture = plan.textures.at(colours[surface.material].texture);
    users.at(texture.image).push_back({&surface.swatches, &texture});
  }
  for (size_t i = 0; i < users.size(); ++i) {
    const Image& image = plan.images[i];
    if (users[i].empty() || gpu_format_of(image.mime_type) || multiply_by_texels(users[i], image, read_texels))
      continue;
    diagnostics.warn(
        "texture-unusable",
        "the texture \"" + image.name + "\" cannot be decoded, so cut faces go without its colours; save it again");
  }

  for_each_index(sampled.size(), [&](size_t i) { pick_colours(sampled[i], colours[sampled[i].material].opaque); });
}

}  // namespace rubble
