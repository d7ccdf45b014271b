#include "physics/fitted_chunk.h"

#include "physics/box.h"
#include "physics/decompose.h"
#include "physics/mass.h"

namespace rubble {
namespace {

/// The radius of the smallest opening that hulls leave clear, as a share of the model's diagonal. Kits are often
/// drawn to another scale than they are played at.
constexpr double kOpeningShare = 0.035;
/// Plumb and level faces frame a real doorway or window, which is no larger in a large building. Beside them the
/// radius is this many metres, unless that is more than the usual share or less than this one.
constexpr double kFramedOpeningMetres = 0.2, kLeastFramedOpeningShare = 0.002;

/// Rays for the whole model and for the least of its chunks, so that a model in few chunks is weighed as finely.
constexpr double kRaysOfModel = 20'000, kLeastRays = 150;

bool wants_box(const NodePhysicsOptions& options, double volume) {
  return options.collider == ColliderChoice::by_volume ? volume < options.box_below
                                                       : options.collider == ColliderChoice::box;
}

/// A cheap first test: the hull must hold about half a ball of air, or a disc of it if the hull is thinner than that.
bool has_air_for_an_opening(const Hull& hull, double volume, double opening) {
  const double unshrunken = hull.volume / (hull.scale * hull.scale * hull.scale);
  return unshrunken - volume > 2 * opening * opening * std::min(opening, 2 * hull.inradius);
}

std::vector<Hull> hulls_of(const FittedChunk& chunk, Hull whole, double model_diagonal) {
  const Shape& shape = *chunk.geometry->shape;
  const double usual = kOpeningShare * model_diagonal;
  const double framed = std::clamp(kFramedOpeningMetres, kLeastFramedOpeningShare * model_diagonal, usual);
  OpeningFinder finder(shape);
  const auto suspects = [&](double radius) {
    return has_air_for_an_opening(whole, chunk.mass.volume, radius) && finder.suspects(whole, radius, radius < usual);
  };
  const double radius = suspects(framed) ? framed : framed < usual && suspects(usual) ? usual : 0;
  std::vector<Hull> hulls;
  if (radius > 0)
    hulls = hulls_around_openings(shape, whole, finder, radius, chunk.mass.centre, chunk.options->hull_vertices);
  if (hulls.empty()) hulls.push_back(std::move(whole));
  return hulls;
}

}  // namespace

void fit_chunk(FittedChunk& chunk, double model_diagonal, size_t model_chunks) {
  const Mesh& mesh = *chunk.geometry->mesh;
  const Shape& shape = *chunk.geometry->shape;
  const double rays = std::max(kLeastRays, kRaysOfModel / static_cast<double>(model_chunks));
  chunk.mass = shape.overlaps ? union_mass(mesh.positions, mesh.triangles, static_cast<uint32_t>(rays))
                              : exact_mass(mesh.positions, mesh.triangles);
  if (wants_box(*chunk.options, chunk.mass.volume)) {
    chunk.colliders.push_back(fit_box(shape, chunk.mass, chunk.geometry->cell, *chunk.node_bounds));
    return;
  }

  Hull whole =
      convex_hull(shape.points, chunk.mass.centre, chunk.options->hull_vertices, shrinking_for(chunk.diagonal));
  chunk.outline = unshrunken_points(whole);
  chunk.colliders = hull_colliders(hulls_of(chunk, std::move(whole), model_diagonal), chunk.mass);
}

}  // namespace rubble
