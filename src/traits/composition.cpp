#include "traits/composition.h"

#include <map>

#include "geometry/closure.h"
#include "physics/mass.h"
#include "physics/moments.h"
#include "plan/areas.h"

namespace rubble {
namespace {

/// union_mass() sends more wherever these leave too large an error.
constexpr uint32_t kRaysOfLayer = 400;

double trace_of(const Mat3& m) { return m.x.x + m.y.y + m.z.z; }

Moments moments_about(const Vec3& origin, const MassProperties& unit) {
  const Vec3 arm = unit.centre - origin;
  const Mat3 spread = Mat3{} * (trace_of(unit.inertia) / 2) + unit.inertia * -1;
  return {unit.volume, arm * unit.volume, spread + outer(arm, arm) * unit.volume};
}

/// The difference of two sampled volumes may have moments that no solid has.
bool could_be_solid(const Moments& moments) {
  if (!(moments.volume > 0)) return false;
  const Mat3 s = moments.spread();
  return s.x.x > 0 && s.x.x * s.y.y > s.x.y * s.x.y && determinant(s) > 0;
}

}  // namespace

Composition::Composition(const Node& node, const Mesh& source, const FracturedNode& solids,
                         const SurfaceCatalogue& catalogue) {
  if (std::ranges::all_of(node.uses, [&](const MaterialUse& use) { return use.surface == node.main.surface; })) {
    densities_ = {catalogue.surfaces[node.main.surface].values.density};
    return;
  }
  const std::vector<uint32_t> surface_of_solid =
      keys_with_most_area(source, solids.solid_of_triangle, solids.solid_volumes.size(),
                          [&](const Submesh& submesh) { return node.surface_of(submesh.material); });
  std::map<uint32_t, Extent> extents;
  for (size_t solid = 0; solid < surface_of_solid.size(); ++solid)
    extents[surface_of_solid[solid]].volume += solids.solid_volumes[solid];
  for (size_t t = 0; t < source.triangles.size(); ++t) {
    const uint32_t solid = solids.solid_of_triangle[t];
    if (solid != kNone) extents[surface_of_solid[solid]].area += area_of(source, source.triangles[t]);
  }

  std::vector<std::pair<double, uint32_t>> by_thickness;
  by_thickness.reserve(extents.size());
  for (const auto& [surface, extent] : extents)
    by_thickness.emplace_back(extent.area > 0 ? extent.volume / extent.area : 0, surface);
  std::ranges::sort(by_thickness);
  std::map<uint32_t, uint32_t> layer_of_surface;
  for (const auto& [thickness, surface] : by_thickness) {
    layer_of_surface[surface] = densities_.size();
    densities_.push_back(catalogue.surfaces[surface].values.density);
  }
  for (const uint32_t surface : surface_of_solid) layer_of_solid_.push_back(layer_of_surface[surface]);
}

MassProperties Composition::weigh(const Chunk& chunk, const MassProperties& unit) const {
  const auto all_of_layer = [&](uint32_t layer) {
    return MassProperties{unit.volume, unit.centre, unit.inertia * densities_[layer], unit.volume * densities_[layer]};
  };
  if (densities_.size() == 1) return all_of_layer(0);
  std::map<uint32_t, std::vector<Triangle>> layers;
  for (const Triangle& triangle : chunk.mesh.triangles)
    layers[layer_of_solid_[chunk.solid_of_vertex[triangle[0]]]].push_back(triangle);
  if (layers.size() == 1) return all_of_layer(layers.begin()->first);

  // Each solid is closed within the chunk, so a layer's own space is what it adds to the union of those before it.
  const std::vector<Vec3>& points = chunk.mesh.positions;
  std::vector<Triangle> so_far;
  Moments filled, weighted;
  double volume = 0;
  for (const auto& [layer, triangles] : layers) {
    so_far.insert(so_far.end(), triangles.begin(), triangles.end());
    const Moments with_layer = moments_about(
        unit.centre, chunk.shape.overlaps ? union_mass(points, so_far, kRaysOfLayer) : exact_mass(points, so_far));
    Moments own = with_layer + filled * -1;
    if (!could_be_solid(own)) own = with_layer * std::max(0.0, own.volume / with_layer.volume);
    weighted = weighted + own * densities_[layer];
    volume += own.volume;
    filled = with_layer;
  }
  // The chunk's volume leaves out what it shares with other regions.
  weighted = weighted * (unit.volume / volume);
  const Mat3 spread = weighted.spread();
  return {unit.volume, unit.centre + weighted.centre(), Mat3{} * trace_of(spread) + spread * -1, weighted.volume};
}

}  // namespace rubble
