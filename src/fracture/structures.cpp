#include "fracture/structures.h"

#include "geometry/bond.h"
#include "geometry/bounds_tree.h"
#include "geometry/disjoint_sets.h"
#include "geometry/from_above.h"

namespace rubble {
namespace {

/// In metres. A wall that stands alone has a building's size, and a cart or a wardrobe has not.
constexpr double kLowestBuilding = 2, kShortestBuilding = 2.5;
/// In metres. One body is a building of its own only if it is this wide both ways, unlike the walls of a kit.
constexpr double kNarrowestHouse = 3;

bool has_building_size(const Bounds& box) {
  return box.size().y >= kLowestBuilding && std::max(box.size().x, box.size().z) >= kShortestBuilding;
}

/// Whether little of the plot lies in any earlier one.
bool is_own_plot(std::span<const Bounds> plots, const BoundsTree& tree, uint32_t index) {
  constexpr double kMostSharedPlot = 0.3;
  const Bounds& plot = plots[index];
  const auto shares_little = [&](uint32_t other) {
    const Bounds shared{max(plot.low, plots[other].low), min(plot.high, plots[other].high)};
    return other >= index || footprint(shared) < kMostSharedPlot * footprint(plot);
  };
  return tree.search([&](const Bounds& box) { return box.overlaps(plot); }, shares_little);
}

/// Bodies of a house's size that stand side by side are one each. A roof or a storey is over a larger one, and is not.
uint32_t count_buildings(const Structure& structure, std::span<const RepairedNode> nodes) {
  // A castle of a kit's walls counts as several buildings, or else no wall would be cut.
  constexpr uint32_t kWallsInABuilding = 32;
  uint32_t walls = 0, houses = 0;
  std::vector<Bounds> plots;
  for (const auto& [node, body] : structure.bodies) {
    const Bounds& box = nodes[node].bodies[body].bounds;
    if (!has_building_size(box)) continue;
    ++walls;
    if (narrower_side(box) >= kNarrowestHouse) plots.push_back(from_above(box));
  }
  std::ranges::stable_sort(plots, std::greater(), footprint);
  const BoundsTree tree(plots);
  for (uint32_t i = 0; i < plots.size(); ++i) houses += static_cast<uint32_t>(is_own_plot(plots, tree, i));
  return std::max({1U, houses, (walls + kWallsInABuilding / 2) / kWallsInABuilding});
}

}  // namespace

std::vector<Structure> find_structures(std::span<const RepairedNode> nodes) {
  // Of a body's diagonal: wide enough for the joints between bricks that are each a node.
  constexpr double kJointShare = 0.02;
  std::vector<std::array<uint32_t, 2>> bodies;
  std::vector<Bounds> boxes;
  for (uint32_t node = 0; node < nodes.size(); ++node) {
    for (uint32_t i = 0; i < nodes[node].bodies.size(); ++i) {
      const Body& body = nodes[node].bodies[i];
      if (body.is_ground) continue;
      bodies.push_back({node, i});
      boxes.push_back(body.bounds.grown(kJointShare * body.bounds.diagonal()));
    }
  }
  const BoundsTree tree(boxes);
  DisjointSets touching(boxes.size());
  for (uint32_t i = 0; i < boxes.size(); ++i)
    tree.for_each_overlap(boxes[i], [&](uint32_t other) { touching.join(i, other); });

  std::vector<uint32_t> structure_of;
  std::vector<Structure> structures(touching.label(structure_of));
  for (size_t i = 0; i < bodies.size(); ++i) {
    structures[structure_of[i]].bodies.push_back(bodies[i]);
    structures[structure_of[i]].bounds.add(nodes[bodies[i][0]].bodies[bodies[i][1]].bounds);
  }
  for (Structure& structure : structures) {
    if (has_building_size(structure.bounds)) structure.buildings = count_buildings(structure, nodes);
  }
  return structures;
}

double scale_of(std::span<const RepairedNode> nodes) {
  constexpr double kBodiesAcross = 4;
  Bounds model;
  double scale = kSmallestLevel;
  for (const RepairedNode& node : nodes) {
    for (const Body& body : node.bodies) {
      model.add(body.bounds);
      if (!body.is_ground) scale = std::max(scale, kBodiesAcross * body.bounds.diagonal());
    }
  }
  return std::min(scale, model.diagonal());
}

}  // namespace rubble
