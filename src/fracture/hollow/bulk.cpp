#include "fracture/hollow/bulk.h"

#include <map>

#include "fracture/crossings.h"
#include "geometry/bond.h"
#include "geometry/parallel.h"
#include "geometry/roots.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// Samples only steer the search for rooms, and the walls are measured from the triangles themselves. So a thin wall
/// need not be matched by ever more of them.
constexpr double kFewestSamples = 2000, kMostSamples = 8000;

std::vector<SkinSample> sample_exposed_skin(const Body& solids, const Bulk& bulk) {
  const double spacing = 1.5 * bulk.thickness();
  const double count = std::clamp(solids.area / (spacing * spacing), kFewestSamples, kMostSamples);
  std::vector<SkinSample> samples;
  Random random(0);
  sample_surface(solids.points, solids.triangles, solids.area / count, random,
                 [&](const Vec3& point, const Vec3& normal) {
                   samples.push_back({point, normal});
                 });
  for_each_index(
      samples.size(), [&](size_t i) { samples[i].exposed = bulk.is_exposed(samples[i].at, samples[i].normal); }, 256);
  std::erase_if(samples, [](const SkinSample& sample) { return !sample.exposed; });
  return samples;
}

std::vector<WallDirection> common_directions(std::span<const SkinSample> samples) {
  // Normals within a tenth of a degree are one. A direction with a smaller share is trim.
  constexpr double kSteps = 512, kLeastShare = 0.003;
  constexpr size_t kMostDirections = 96;
  std::map<std::array<long, 3>, WallDirection> bins;
  for (size_t first = 0, end = 0; first < samples.size(); first = end) {
    const Vec3 &normal = samples[first].normal, scaled = normal * kSteps;
    while (end < samples.size() && samples[end].normal == normal) ++end;
    const std::array key{std::lround(scaled.x), std::lround(scaled.y), std::lround(scaled.z)};
    bins.try_emplace(key, WallDirection{normal, 0}).first->second.share +=
        static_cast<double>(end - first) / static_cast<double>(samples.size());
  }
  std::vector<WallDirection> common;
  for (const auto& [key, bin] : bins) {
    if (bin.share >= kLeastShare) common.push_back(bin);
  }
  std::ranges::stable_sort(common, std::greater(), &WallDirection::share);
  common.resize(std::min(common.size(), kMostDirections));
  return common;
}

/// A shaken lattice, laid along sight lines so that one pass over the triangles tells which of its points are inside.
std::vector<CoreSample> sample_bulk(const Body& solids, double thickness) {
  const double count =
      std::clamp(solids.volume / (4 * thickness * thickness * thickness), kFewestSamples, kMostSamples);
  Bounds shadow;
  for (const Vec3& point : solids.points) shadow.add(Vec3{sight_line_of(point).x, sight_line_of(point).y, 0});
  const Vec3 size = shadow.size();
  const double spacing = std::max(cube_root(solids.volume / count), std::sqrt(size.x * size.y / (4 * count)));
  Random random(0);
  std::vector<Vec2> lines;
  for (int row = 0; row * spacing < size.y; ++row) {
    for (int column = 0; column * spacing < size.x; ++column) {
      const double x = column + random.uniform(), y = row + random.uniform();
      lines.push_back({shadow.low.x + x * spacing, shadow.low.y + y * spacing});
    }
  }
  const Buckets<Crossing> crossings = cross_lines(solids, lines);
  std::vector<CoreSample> samples;
  for (size_t line = 0; line < lines.size(); ++line) {
    if (crossings[line].empty()) continue;
    int winding = 0;
    double x = crossings[line][0].x + spacing * random.uniform();
    for (const Crossing& crossing : crossings[line]) {
      while (x < crossing.x) {
        if (winding > 0) samples.push_back({point_on_line(lines[line], x), 0});
        x += spacing;
      }
      winding -= crossing.sign;
    }
  }
  return samples;
}

/// Coordinates in which a sight line runs along x.
Vec3 along_sight(const Vec3& point) { return {point.x, sight_line_of(point).x, sight_line_of(point).y}; }

/// As crossing_of, for the half of the x axis that lies ahead of the origin.
inline int crossing_ahead(const Vec3& first, const Vec3& second, const Vec3& third) {
  const Vec2 a{first.y, first.z}, b{second.y, second.z}, c{third.y, third.z};
  const Vec3 weights{cross(b, c), cross(c, a), cross(a, b)};
  const double least = std::min(std::min(weights.x, weights.y), weights.z);
  const double most = std::max(std::max(weights.x, weights.y), weights.z);
  if (least * most < 0) return 0;
  const int crossing =
      least * most > 0 ? (least > 0 ? 1 : -1) : winding_step(a, b) + winding_step(b, c) + winding_step(c, a);
  return crossing * dot(weights, {first.x, second.x, third.x}) > 0 ? crossing : 0;
}

}  // namespace

Bulk::Bulk(const Body& solids, double thickness)
    : solids_(solids),
      middle_(solids.bounds.centre()),
      thickness_(thickness),
      per_thickness_(1 / thickness),
      // Solids that all but touch have no wall between them.
      gap_(std::min(kTouchingShare / 2 * solids.bounds.diagonal(), thickness / 4)) {
  index_skin();
  exposed_ = sample_exposed_skin(solids, *this);
  if (exposed_.empty()) return;
  wall_directions_ = common_directions(exposed_);
  core_ = sample_bulk(solids, thickness);
  measure_depths();
  std::erase_if(core_, [&](const CoreSample& sample) { return sample.depth < thickness; });
  std::ranges::stable_sort(core_, std::greater(), &CoreSample::depth);
}

void Bulk::index_skin() {
  std::vector<Bounds> boxes(triangle_count());
  const auto measure_boxes = [&](std::span<const Vec3> points) {
    for (size_t t = 0; t < boxes.size(); ++t) boxes[t] = bounds_of(corners_of(solids_.triangles[t], points));
  };
  std::vector<Vec3> points(solids_.points.size());
  std::ranges::transform(solids_.points, points.begin(), [&](const Vec3& point) { return to_local(point); });
  measure_boxes(points);
  skin_tree_ = WideTree(boxes);

  std::ranges::transform(points, points.begin(), along_sight);
  sighted_ = std::move(points);
  measure_boxes(sighted_);
  for (const Solid& solid : solids_.solids) {
    // A line that starts before a solid leaves it as often as it enters, and need not look at it.
    const std::span<Bounds> own = std::span(boxes).subspan(solid.first, solid.count);
    double start = Bounds::kFar;
    for (const Bounds& box : own) start = std::min(start, box.low.x);
    for (Bounds& box : own) box.low.x = start;
  }
  shadow_tree_ = WideTree(boxes);
}

void Bulk::measure_depths() {
  // Squared, in thicknesses. Deeper than this, a depth only puts the samples in order, and may be a fifth too great.
  constexpr float kExactDepth = 6, kLeastGain = 0.7F;
  std::vector<Bounds> boxes(exposed_.size());
  for (size_t i = 0; i < boxes.size(); ++i) boxes[i].add(to_local(exposed_[i].at));
  exposed_tree_ = WideTree(boxes);
  // Samples follow each other along lines, so the skin that is nearest to one is near the next.
  uint32_t nearest = 0;
  for (CoreSample& sample : core_) {
    const Vec3 point = to_local(sample.at);
    const Float3 at = to_floats(point);
    double least = Bounds::kFar;
    float limit = 0;
    const auto offer = [&](uint32_t skin) {
      const double distance = length_squared(boxes[skin].low - point);
      nearest = distance < least ? skin : nearest;
      least = std::min(least, distance);
      const auto rounded = static_cast<float>(least);
      limit = least < 1 ? 0 : std::max(std::min(rounded, kExactDepth), kLeastGain * rounded);
    };
    offer(nearest);
    exposed_tree_.search([&](const FourBoxes& four) { return four.distances_squared(at) < limit; }, offer);
    sample.depth = std::sqrt(least) * thickness_;
  }
}

bool Bulk::is_exposed(const Vec3& point, const Vec3& normal) const {
  const Vec3 ahead = along_sight(to_local(point + normal * gap_));
  const Float3 at = to_floats(ahead);
  int winding = 0;
  shadow_tree_.search([&](const FourBoxes& boxes) { return boxes.hold(at); },
                      [&](uint32_t index) {
                        const auto& [a, b, c] = solids_.triangles[index];
                        winding += crossing_ahead(sighted_[a] - ahead, sighted_[b] - ahead, sighted_[c] - ahead);
                      });
  return winding <= 0;
}

}  // namespace rubble
