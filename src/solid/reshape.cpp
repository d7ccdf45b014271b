#include "solid/reshape.h"

#include "solid/bridge.h"
#include "solid/exposure.h"
#include "solid/sink.h"

namespace rubble {

void reshape_hiding_patches(Shell& shell, std::vector<Patch>& patches, std::span<const Loop> loops,
                            const Surroundings& round) {
  const auto hiding = [&](const Patch& patch) { return measure_exposure(shell.points, patch.triangles, round).hiding; };
  std::vector<std::pair<Patch*, double>> culprits;
  for (Patch& patch : patches) {
    if (const double hidden = hiding(patch); hidden > 0) culprits.emplace_back(&patch, hidden);
  }
  const std::vector<Vec3> own_points = shell.points;
  TriangleSet own(own_points, shell.triangles);
  own.index();
  std::vector<Bounds> rims;
  rims.reserve(patches.size());
  for (const Patch& patch : patches) rims.push_back(loops[patch.loops[0]].bounds);
  const BoundsTree rim_tree(rims);
  for (const auto& [patch, hidden] : culprits) {
    if (patch->triangles.empty()) continue;
    const Loop& rim = loops[patch->loops[0]];
    Patch sunk = sink_patch(shell, *patch, rim, own, round.faces);
    const double still_hidden = hiding(sunk);
    Patch* mouth = nullptr;
    double nearest = still_hidden > 0.3 * hidden && patch->loops.size() == 1 ? Bounds::kFar : 0;
    const auto is_across = [&](const Bounds& box) {
      const double aside = length(cross(box.centre() - rim.bounds.centre(), unit(rim.area)));
      return distance_squared(rim.bounds.centre(), box) < nearest * nearest &&
             aside < (box.diagonal() + rim.bounds.diagonal()) / 2;
    };
    rim_tree.search(is_across, [&](uint32_t index) {
      Patch& other = patches[index];
      const Loop& other_rim = loops[other.loops[0]];
      const double distance = length(other_rim.bounds.centre() - rim.bounds.centre());
      if (distance >= nearest || other.loops.size() > 1 || other.triangles.empty()) return true;
      if (auto tube = bridge_loops(shell, rim, other_rim)) {
        sunk = {std::move(*tube), sunk.loops};
        mouth = &other;
        nearest = distance;
      }
      return true;
    });
    if (mouth != nullptr) {
      mouth->triangles.clear();
      sunk.loops.push_back(mouth->loops[0]);
    }
    if (mouth != nullptr || still_hidden < hidden) *patch = std::move(sunk);
  }
}

}  // namespace rubble
