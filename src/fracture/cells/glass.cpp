#include "fracture/cells/layout.h"
#include "geometry/turn.h"

namespace rubble {
namespace {

/// How often a shard runs on through a ring crack. Unbroken rings look like a spider's web.
constexpr double kRunOnChance = 0.3;

struct Pane {
  Vec2 half_size;
  Vec2 impact;  ///< From the middle.

  double reach() const {
    const Vec2 far{half_size.x + std::abs(impact.x), half_size.y + std::abs(impact.y)};
    return std::sqrt(dot(far, far));
  }
  bool holds(Vec2 point) const { return std::abs(point.x) <= half_size.x && std::abs(point.y) <= half_size.y; }
};

/// Sites at one radius have a radial crack between them, so each ring is shaken only a little.
/// Returns how many shards lie on the pane.
double spin_web(const OrientedBox& box, const Pane& pane, uint32_t sectors, double rings, Random random,
                Layout& layout) {
  std::vector<double> turns(sectors);
  const double start = random.uniform();
  for (uint32_t i = 0; i < sectors; ++i) turns[i] = start + (i + random.between(-0.42, 0.42)) / sectors;
  layout = {};
  double shards = 0;
  for (uint32_t ring = 0; ring < rings; ++ring) {
    const double share = (ring + random.between(0.8, 1.2)) / (rings + 0.5);
    const double radius = pane.reach() * share * (0.22 + 0.78 * share);
    const double shake = std::min(0.9 / sectors, 0.3 / (ring + 1));
    for (uint32_t i = 0; i < sectors; ++i) {
      turns[i] += random.between(-0.04, 0.04) / sectors;
      const Vec2 direction = direction_at(turns[i]);
      const Vec2 at = pane.impact + direction * (radius * (1 + random.between(-shake, shake)));
      const auto site = static_cast<uint32_t>(layout.sites.size());
      const bool runs_on = random.uniform() < kRunOnChance && ring > 1;
      layout.sites.push_back(box.centre + box.axes.x * at.x + box.axes.y * at.y);
      layout.groups.push_back(runs_on ? layout.groups[site - sectors] : site);
      const double inner_edge = radius * ring / (ring + 0.85);
      if (!runs_on && pane.holds(pane.impact + direction * inner_edge)) ++shards;
    }
  }
  return shards;
}

}  // namespace

Layout glass_layout(const OrientedBox& box, const Vec3& impact, double count, Random& random, double slenderness) {
  const Vec2 half{box.size().x / 2, box.size().y / 2};
  const Vec3 local = transposed(box.axes) * (impact - box.centre);
  const Pane pane{half, {std::clamp(local.x, -half.x, half.x), std::clamp(local.y, -half.y, half.y)}};
  const auto sectors = static_cast<uint32_t>(std::max(2.0, std::min(count, slenderness * 1.75 * std::sqrt(count) + 1)));
  const Random web(random.bits());
  Layout layout;
  double rings = count / sectors;
  for (int round = 0; round < 6; ++round) {
    const double shards = spin_web(box, pane, sectors, rings, web, layout);
    if (std::abs(shards - count) <= 0.02 * count) break;
    rings = std::min(rings * count / std::max(shards, 1.0), 16 * count / sectors);
  }
  return layout;
}

}  // namespace rubble
