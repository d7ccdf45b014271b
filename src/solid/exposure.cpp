#include "solid/exposure.h"

#include "geometry/closure.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// From the horizon to about 50 degrees above it: nobody looks at an open base from below.
Vec3 random_view(Random& random) {
  for (;;) {
    const Vec3 view = random.direction();
    if (std::abs(view.y) < 0.77) return {view.x, std::abs(view.y), view.z};
  }
}

bool is_bare(const Vec3& point, const Vec3& normal, double width, bool on_ground, const Surroundings& round) {
  const double size = round.node.diagonal();
  // A wide patch counts as covered by a face that is further off, as the back of a shelf is by the wall.
  const double near = std::max(0.01 * size, 0.25 * width);
  // Within 25 degrees of straight down.
  if (on_ground && normal.y < -0.9 && point.y < round.node.low.y + near) return false;
  const auto ahead = round.faces.first_hit(point, normal, -1e-5 * size, size);
  return !ahead || (ahead->front && ahead->distance > near);
}

/// Large faces get more rays, since a wrong choice there shows more: one for each square of 1/200 of the node.
double sample_step(double area, double node_size) {
  return area / std::clamp(std::floor(4e4 * area / (node_size * node_size)), 12.0, 400.0);
}

}  // namespace

double bare_area(std::span<const Vec3> points, std::span<const Triangle> added, bool on_ground,
                 const Surroundings& round) {
  const double area = extent_of(points, added).area,
               step = std::max(area / 48, sample_step(area, round.node.diagonal()));
  Random random(added.size());
  double bare = 0;
  sample_surface(points, added, step, random, [&](const Vec3& point, const Vec3& normal) {
    if (is_bare(point, normal, std::sqrt(area), on_ground, round)) bare += step;
  });
  return bare;
}

Exposure measure_exposure(std::span<const Vec3> points, std::span<const Triangle> added, const Surroundings& round) {
  const double size = round.node.diagonal();
  Exposure exposure{extent_of(points, added).area};
  if (exposure.area == 0) return exposure;
  const double step = sample_step(exposure.area, size);
  Random random(added.size());
  TriangleSet new_faces(points, added);
  sample_surface(points, added, step, random, [&](const Vec3& point, const Vec3& normal) {
    // Of a view and its mirror image across the vertical, take the one that faces the sample more.
    Vec3 view = random_view(random);
    const Vec3 mirrored{-view.x, view.y, -view.z};
    const double weight = (std::max(dot(view, normal), 0.0) + std::max(dot(mirrored, normal), 0.0)) / 2;
    if (weight == 0) return;
    if (random.uniform() * 2 * weight >= dot(view, normal)) view = mirrored;
    const double skin = 1e-5 * size;
    if (round.faces.blocks(point, view, skin, size)) return;
    exposure.seen += step * weight;
    if (normal.y > 0.5) exposure.lid += step * weight;
    // A face in the same plane counts as hidden, since the two would flicker.
    const auto behind = round.faces.first_hit(point, -view, -skin, size);
    const auto is_two_sided = [&] {
      return round.faces.first_hit(point, -view, -skin, behind->distance + skin, Facing::front);
    };
    if (behind && !behind->front && !is_two_sided()) return;
    exposure.hiding += step * weight;
    new_faces.index();
    if (new_faces.blocks(point, -view, skin, behind ? behind->distance : size)) exposure.through += step * weight;
  });
  return exposure;
}

}  // namespace rubble
