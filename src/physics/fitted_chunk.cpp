#include "physics/fitted_chunk.h"

#include "physics/box.h"
#include "physics/decompose.h"
#include "physics/mass.h"

namespace rubble {
namespace {

/// The radius of the smallest opening that hulls leave clear, as a share of the model's diagonal. Kits are often
/// drawn to another scale than they are played at.
constexpr double kOpeningShare = 0.035;
/// The same for the wall of a hollow body, where a hull across a corner of the room is in a player's way.
constexpr double kRoomShare = 0.02;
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

/// The radii of the smallest openings that a chunk's colliders leave clear.
struct OpeningSizes {
  double usual, framed;
};

OpeningSizes opening_sizes(const ChunkGeometry& chunk, double model_diagonal) {
  const double usual = (is_lined(chunk) ? kRoomShare : kOpeningShare) * model_diagonal;
  return {usual, std::clamp(kFramedOpeningMetres, kLeastFramedOpeningShare * model_diagonal, usual)};
}

std::vector<Hull> hulls_of(const FittedChunk& chunk, OpeningFinder& finder, const OpeningSizes& sizes) {
  const Shape& shape = *chunk.geometry->shape;
  const uint32_t most_vertices = chunk.options->hull_vertices;
  Hull whole = convex_hull(shape.points, chunk.mass.centre, most_vertices, shrinking_for(chunk.diagonal));
  const auto [usual, framed] = sizes;
  const auto suspects = [&](double radius) {
    return has_air_for_an_opening(whole, chunk.mass.volume, radius) &&
           finder.suspects(whole, radius, radius < sizes.usual);
  };
  const double radius = suspects(framed) ? framed : framed < usual && suspects(usual) ? usual : 0;
  std::vector<Hull> hulls;
  if (radius > 0) hulls = hulls_around_openings(shape, whole, finder, radius, chunk.mass.centre, most_vertices);
  if (hulls.empty()) hulls.push_back(std::move(whole));
  return hulls;
}

/// Nothing if it would fill an opening, unless the options insist on a box.
std::optional<Convex> box_of(FittedChunk& chunk, std::span<const Hull> hulls, OpeningFinder& finder, double radius) {
  const Shape& shape = *chunk.geometry->shape;
  chunk.walls.assign(chunk.geometry->cell.begin(), chunk.geometry->cell.end());
  Convex box = fit_box(shape, chunk.mass, chunk.walls, *chunk.node_bounds);
  const Collider& fitted = box.collider;
  const Vec3& h = fitted.half_extents;
  if (chunk.options->collider == ColliderChoice::box || length(h) < radius) return box;
  if (hulls.size() > 1) {
    const Hull as_hull{fitted.points, fitted.triangles, box.volume, box.centre, std::min({h.x, h.y, h.z})};
    return finder.is_blocked(shape, as_hull, radius) ? std::nullopt : std::optional(std::move(box));
  }
  // The hull fills no opening, so the box can do so only where it sticks out of the hull.
  const std::vector<Plane> sides = planes_of(hulls[0].points, hulls[0].triangles);
  const auto is_passed = [&](const Plane& side) {
    const Vec3 slopes = transposed(box.collider.axes) * side.normal;
    return side.distance(box.centre) + dot(max(slopes, -slopes), box.collider.half_extents) > radius;
  };
  if (std::ranges::none_of(sides, is_passed)) return box;
  chunk.walls.insert(chunk.walls.end(), sides.begin(), sides.end());
  return fit_box(shape, chunk.mass, chunk.walls, *chunk.node_bounds);
}

MassProperties mass_of(const FittedChunk& chunk, size_t model_chunks) {
  const Mesh& mesh = *chunk.geometry->mesh;
  const double rays = std::max(kLeastRays, kRaysOfModel / static_cast<double>(model_chunks));
  const MassProperties whole = chunk.geometry->shape->overlaps
                                   ? union_mass(mesh.positions, mesh.triangles, static_cast<uint32_t>(rays))
                                   : exact_mass(mesh.positions, mesh.triangles);
  // A freed chunk is seen whole, and should tumble about the middle of what is seen.
  return {whole.volume * chunk.own_share, whole.centre, whole.inertia * chunk.own_share};
}

}  // namespace

void fit_chunk(FittedChunk& chunk, double model_diagonal, size_t model_chunks) {
  chunk.mass = mass_of(chunk, model_chunks);
  // The notches between a jagged chunk's teeth are full of its neighbours, and are no openings.
  OpeningFinder finder(*chunk.geometry->shape, chunk.geometry->jagged ? chunk.geometry->skin_triangles : SIZE_MAX);
  const OpeningSizes sizes = opening_sizes(*chunk.geometry, model_diagonal);
  std::vector<Hull> hulls = hulls_of(chunk, finder, sizes);
  for (const Hull& hull : hulls) chunk.standing.push_back(full_size(hull));

  std::optional<Convex> box;
  if (wants_box(*chunk.options, chunk.mass.volume)) box = box_of(chunk, hulls, finder, sizes.framed);
  if (box) {
    chunk.colliders.push_back(std::move(*box));
  } else {
    chunk.colliders = hull_colliders(std::move(hulls), chunk.mass);
  }
}

}  // namespace rubble
