#include "solid/cavities.h"

namespace rubble {
namespace {

/// Whether the space behind the faces of `inner`, which face inward, lies in `outer`.
bool encloses(const TriangleSet& outer, const Shell& inner) {
  constexpr uint32_t kMostProbes = 64;
  for (uint32_t t = 0; t < inner.count(); t += 1 + inner.count() / kMostProbes) {
    const Corners corners = inner.corners(t);
    const Vec3 normal = unit(area_vector(corners), {});
    if (normal != Vec3{} && outer.winding(centroid(corners) + normal * (1e-6 * inner.size)) <= 0) return false;
  }
  return true;
}

/// For each inward shell, the smallest outward one round it, or kNone.
std::vector<uint32_t> find_containers(const std::vector<Shell>& shells) {
  std::vector<TriangleSet> sets;
  std::vector<Bounds> boxes;
  boxes.reserve(shells.size());
  for (const Shell& shell : shells) boxes.push_back(sets.emplace_back(shell.points, shell.triangles).bounds());
  const BoundsTree tree(boxes);
  std::vector<uint32_t> containers(shells.size(), kNone);
  for (size_t inner = 0; inner < shells.size(); ++inner) {
    if (shells[inner].extent.volume >= 0) continue;
    uint32_t& best = containers[inner];
    tree.for_each_overlap(boxes[inner], [&](uint32_t outer) {
      const double volume = shells[outer].extent.volume;
      if (volume < -0.999 * shells[inner].extent.volume || !boxes[outer].contains(boxes[inner])) return;
      if (best != kNone && volume >= shells[best].extent.volume) return;
      sets[outer].index();
      if (encloses(sets[outer], shells[inner])) best = outer;
    });
  }
  return containers;
}

}  // namespace

void settle_cavities(std::vector<Shell>& shells, Repairs& repairs) {
  const auto faces_inward = [](const Shell& shell) { return shell.extent.volume < 0; };
  if (std::none_of(shells.begin(), shells.end(), faces_inward)) return;

  // In a mesh that is inside out as a whole, the cavities are the shells that face outward.
  double total = 0, unsigned_total = 0;
  for (const Shell& shell : shells) {
    total += shell.extent.volume;
    unsigned_total += std::abs(shell.extent.volume);
  }
  // The margin keeps the two sides of a two-sided solid, which cancel but for rounding, as they are.
  if (total < -1e-3 * unsigned_total) {
    for (Shell& shell : shells) shell.flip_all();
  }

  const std::vector<uint32_t> containers = find_containers(shells);
  for (size_t i = 0; i < shells.size(); ++i) {
    if (!faces_inward(shells[i])) continue;
    if (containers[i] == kNone) {
      shells[i].flip_all();
      continue;
    }
    Shell& outer = shells[containers[i]];
    const Extent left{outer.extent.volume + shells[i].extent.volume, outer.extent.area};
    if (left.volume < 0 || is_flat(left, outer.size)) {
      // The inner side of a solid that was made two-sided.
      repairs.duplicate_faces += shells[i].count();
    } else {
      outer.append(shells[i]);
      ++repairs.cavities;
    }
    shells[i].triangles.clear();
  }
  std::erase_if(shells, [](const Shell& shell) { return shell.triangles.empty(); });
}

}  // namespace rubble
