#include "fracture/cells/scatter.h"

#include "fracture/cells/chosen_points.h"
#include "fracture/crossings.h"
#include "fracture/demand.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// The wanted distance between sites, relative to its usual value.
class Grading {
 public:
  Grading(const Bounds& body, const std::optional<Vec3>& focus) : focus_(focus) {
    if (focus) reach_ = length(max(*focus - body.low, body.high - *focus));
  }
  double at(const Vec3& point) const { return focus_ ? at_distance(length(point - *focus_)) : 1; }
  double least_on(Vec2 line) const {
    return focus_ ? at_distance(length(cross(point_on_line(line, focus_->x) - *focus_, unit(kSight)))) : 1;
  }
  double most() const { return focus_ ? at_distance(reach_) : 1; }

 private:
  double at_distance(double distance) const { return 0.16 + 2.2 * distance / reach_; }

  std::optional<Vec3> focus_;
  double reach_ = 1;
};

/// Lines through random points of the surface, so that they meet the thinnest rope too.
std::vector<Vec2> aim_lines(const Body& body, size_t count, const Grading& grading, Random& random) {
  const size_t tries = grading.most() > 1 ? 16 * count : count;
  const double step = body.area / static_cast<double>(tries);
  std::vector<std::pair<Vec2, double>> aims;
  aims.reserve(tries + 1);
  double total = 0;
  sample_surface(body.points, body.triangles, step, random, [&](const Vec3& point, const Vec3&) {
    const double spacing = grading.least_on(sight_line_of(point));
    total += aims.emplace_back(sight_line_of(point), 1 / (spacing * spacing)).second;
  });
  std::vector<Vec2> lines;
  double due = 0;
  for (const auto& [line, weight] : aims) {
    due -= weight;
    if (due > 0) continue;
    lines.push_back(line);
    due += total / static_cast<double>(count);
  }
  return lines;
}

std::vector<Vec3> sample_inside(const Body& body, std::span<const Vec2> lines, double spacing, const Grading& grading,
                                Random& random) {
  const Buckets<Crossing> crossings = cross_lines(body, lines);
  const double stride = spacing / length(kSight);
  std::vector<Vec3> samples;
  const auto sample_stretch = [&](Vec2 line, double from, double to) {
    // A site next to the surface would make a thin chunk.
    const double inset = std::min(0.33 * (to - from), 0.6 * stride * grading.least_on(line));
    from += inset;
    to -= inset;
    while (from < to) {
      const double step = std::min(to - from, stride * grading.at(point_on_line(line, from)));
      samples.push_back(point_on_line(line, from + step * random.uniform()));
      from = from + step > from ? from + step * 1.001 : to;
    }
  };
  for (size_t line = 0; line < lines.size(); ++line) {
    int winding = 0;
    double entry = 0;
    for (const Crossing& crossing : crossings[line]) {
      if (winding <= 0) entry = crossing.x;
      if (winding == 1 && crossing.sign > 0) sample_stretch(lines[line], entry, crossing.x);
      winding -= crossing.sign;
    }
  }
  for (size_t i = samples.size(); i > 1; --i) std::swap(samples[i - 1], samples[random.below(i)]);
  return samples;
}

}  // namespace

std::vector<Vec3> scatter_sites(const Body& body, uint32_t count, const Spread& spread, Random& random) {
  constexpr double kSamplesPerSite = 6, kShrink = 0.88;
  const Grading grading(body.bounds, spread.focus);
  const double spacing = Demand(body).size_for(count) * cube_root(determinant(spread.metric));
  const double samples_per_line = std::max(1.0, 4 * body.volume / body.area / spacing);
  const auto line_count = static_cast<size_t>(24 + kSamplesPerSite * count / samples_per_line);
  const std::vector<Vec3> samples =
      sample_inside(body, aim_lines(body, line_count, grading, random), spacing, grading, random);

  // Dart throwing, with a radius that shrinks until there are enough.
  std::vector<Vec3> sites;
  std::vector<double> blocked_within(samples.size(), Bounds::kFar);
  ChosenPoints chosen;
  const Vec3 centre = body.bounds.centre();
  for (double radius = 1.05 * spacing; radius > 1e-3 * spacing; radius *= kShrink) {
    chosen.regrid(radius * grading.most(), count);
    for (size_t i = 0; i < samples.size(); ++i) {
      const double own_radius = radius * grading.at(samples[i]);
      if (blocked_within[i] < own_radius * own_radius) continue;
      const Vec3 mapped = spread.metric * (samples[i] - centre);
      const std::optional<double> near = chosen.find_near(mapped, own_radius);
      blocked_within[i] = near.value_or(0);
      if (near) continue;
      chosen.add(mapped);
      sites.push_back(samples[i]);
      if (sites.size() == count) return sites;
    }
  }
  return sites;
}

}  // namespace rubble
