#include "fracture/hollow/bulk.h"

#include <map>

#include "fracture/cells/site_tree.h"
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

std::vector<Vec3> common_normals(std::span<const SkinSample> samples) {
  // Normals within a tenth of a degree are one. A direction with a smaller share is trim.
  constexpr double kSteps = 512, kLeastShare = 0.003;
  constexpr size_t kMostNormals = 96;
  std::map<std::array<long, 3>, std::pair<size_t, Vec3>> bins;
  for (const SkinSample& sample : samples) {
    const Vec3 scaled = sample.normal * kSteps;
    const std::array key{std::lround(scaled.x), std::lround(scaled.y), std::lround(scaled.z)};
    ++bins.try_emplace(key, 0, sample.normal).first->second.first;
  }
  std::vector<std::pair<size_t, Vec3>> common;
  for (const auto& [key, bin] : bins) {
    if (static_cast<double>(bin.first) >= kLeastShare * static_cast<double>(samples.size())) common.push_back(bin);
  }
  std::ranges::stable_sort(common, std::greater(), [](const auto& bin) { return bin.first; });
  std::vector<Vec3> normals;
  for (size_t i = 0; i < std::min(common.size(), kMostNormals); ++i) normals.push_back(common[i].second);
  return normals;
}

/// A shaken lattice, laid along sight lines so that one pass over the triangles tells which of its points are inside.
std::vector<CoreSample> sample_bulk(const Body& solids, double thickness) {
  const double count =
      std::clamp(solids.volume / (2 * thickness * thickness * thickness), kFewestSamples, kMostSamples);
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

void measure_depths(std::span<CoreSample> core, std::span<const SkinSample> skin) {
  std::vector<Vec3> points;
  points.reserve(skin.size());
  for (const SkinSample& sample : skin) points.push_back(sample.at);
  const SiteTree tree(points);
  const auto measure = [&](size_t i) { core[i].depth = distance_to_nearest(tree, points, core[i].at); };
  for_each_index(core.size(), measure, 256);
}

}  // namespace

Bulk::Bulk(const Body& solids, double thickness)
    : skin_(solids.points, solids.triangles),
      thickness_(thickness),
      // Solids that all but touch have no wall between them.
      gap_(std::min(kTouchingShare / 2 * solids.bounds.diagonal(), thickness / 4)) {
  skin_.index();
  std::vector<Bounds> boxes;
  solids_.reserve(solids.solids.size());
  for (const Solid& solid : solids.solids)
    boxes.push_back(solids_.emplace_back(solids.points, solids.triangles_of(solid)).bounds());
  solid_tree_ = BoundsTree(boxes);
  if (solids_.size() > 1) for_each_index(solids_.size(), [&](size_t i) { solids_[i].index(); });
  exposed_ = sample_exposed_skin(solids, *this);
  if (exposed_.empty()) return;
  wall_normals_ = common_normals(exposed_);
  core_ = sample_bulk(solids, thickness);
  measure_depths(core_, exposed_);
  std::erase_if(core_, [&](const CoreSample& sample) { return sample.depth < thickness; });
  std::ranges::stable_sort(core_, std::greater(), &CoreSample::depth);
}

bool Bulk::is_exposed(const Vec3& point, const Vec3& normal) const {
  const Vec3 ahead = point + normal * gap_;
  if (solids_.size() == 1) return skin_.winding(ahead) <= 0;
  // Asking only the solids round the point is far quicker than a ray through a whole house.
  return solid_tree_.search([&](const Bounds& box) { return box.contains(ahead); },
                            [&](uint32_t solid) { return solids_[solid].winding(ahead) <= 0; });
}

}  // namespace rubble
