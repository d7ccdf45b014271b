#include "physics/prop_hulls.h"

#include "geometry/bounds.h"
#include "geometry/closure.h"
#include "geometry/surface_samples.h"
#include "physics/convex.h"
#include "physics/decompose.h"

namespace rubble {
namespace {

/// Radii of the smallest opening to keep, as shares of the diagonal. Each is tried until the hulls are few enough.
constexpr std::array kPropOpeningShares{0.04, 0.06, 0.09, 0.13, 0.18};
/// Of its hull's volume. A thing that fills more has only dents.
constexpr double kConvexPropShare = 0.9;
/// A thing whose hulls fill this share of its one hull is a solid with dents, such as a barrel's sunken lid or a
/// crate's panels, unless an opening is as deep as this share of the diagonal.
constexpr double kBulkyPropShare = 0.5, kDeepestDentShare = 0.09;

/// Whether a ball can go straight into the hull until its centre is this deep. The inside of a closed crate or a bottle
/// is nothing to keep clear.
bool has_way_in(const FaceIndex& faces, const Hull& hull, double radius, double depth = 0) {
  const int steps = static_cast<int>(std::ceil(depth / radius));
  bool found = false;
  Random random(0);
  sample_surface(hull.points, hull.triangles, radius * radius, random, [&](const Vec3& point, const Vec3& normal) {
    int step = 0;
    while (!found && !faces.comes_within(radius, point - normal * std::min(step * radius, depth)))
      found = ++step > steps;
  });
  return found;
}

}  // namespace

std::vector<Collider> prop_hulls(const Shape& shape, const NodePhysicsOptions& options) {
  const Bounds bounds = bounds_of(shape.points);
  const Hull whole = convex_hull(shape.points, bounds.centre(), options.hull_vertices);
  if (whole.thickened ||
      (!shape.overlaps && extent_of(shape.points, shape.triangles).volume > kConvexPropShare * whole.volume))
    return {};
  FaceIndex faces(shape);
  faces.build_tree();
  OpeningFinder finder(shape);
  for (const double share : kPropOpeningShares) {
    const double radius = share * bounds.diagonal();
    if (!has_way_in(faces, whole, radius)) break;
    const std::vector<Hull> hulls =
        hulls_around_openings(shape, whole, finder, radius, bounds.centre(), options.hull_vertices);
    if (hulls.size() < 2) break;
    double volume = 0;
    for (const Hull& hull : hulls) volume += hull.volume;
    const double dent = kDeepestDentShare * bounds.diagonal();
    const bool is_open = has_way_in(faces, whole, dent) || has_way_in(faces, whole, radius, dent);
    if (volume > kBulkyPropShare * whole.volume && !is_open) break;
    if (hulls.size() > kMostHullsOfAProp) continue;

    // They meet without gaps. A door that fits its frame exactly would jam in it, so they shrink as one.
    const double scale = options.movable ? shrinking_for(bounds.diagonal()) : 1;
    std::vector<Collider> colliders;
    for (const Hull& hull : hulls) {
      for (Vec3& point : colliders.emplace_back(full_size(hull)).points) point = lerp(whole.centre, point, scale);
    }
    return colliders;
  }
  return {};
}

}  // namespace rubble
