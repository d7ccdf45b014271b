// Ground is known by what it is made of or by its shape. Earth that lies low and flat is ground. So is a broad, level
// layer of anything that is mostly open to the sky, if buildings stand on it or it lies under the height of zero.

#include "fracture/ground.h"

#include <bitset>

#include "geometry/from_above.h"
#include "solid/bodies.h"

namespace rubble {
namespace {

/// In metres. The floor tiles of kits are narrower, and are things to break.
constexpr double kNarrowestLayer = 8;
/// A height over a width. A bank of earth may be steeper than a layer.
constexpr double kLayerSlope = 0.2, kEarthSlope = 0.5;
/// Of a layer. A floor has more of it under a roof.
constexpr double kMostCovered = 0.6;
/// In metres. What stands on a flat roof is lower.
constexpr double kStorey = 3;

struct PlacedSolid {
  Bounds bounds;
  double volume = 0;
  bool is_earth = false;
  bool is_ground = false;
};

bool lies_flat(const Bounds& box, double slope) { return box.size().y <= slope * narrower_side(box); }
bool lies_under_zero(const Bounds& box) { return box.high.y <= 0.05 * box.size().y; }

/// In order of node, body and solid.
std::vector<PlacedSolid> place_solids(const Recipe& recipe, std::span<const RepairedNode> nodes) {
  std::vector<PlacedSolid> solids;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    for (const Body& body : nodes[i].bodies) {
      for (const Solid& solid : body.solids) {
        solids.push_back(
            {body.solids.size() == 1 ? body.bounds : TriangleSet(body.points, body.triangles_of(solid)).bounds(),
             solid.extent.volume, !node.materials.empty() && node.made_of(solid.material).is_earth});
      }
    }
  }
  return solids;
}

void mark_earth(std::span<PlacedSolid> solids) {
  Bounds model, earth;
  for (const PlacedSolid& solid : solids) model.add(solid.bounds);
  const auto is_low_earth = [&](const PlacedSolid& solid) {
    return solid.is_earth && solid.bounds.low.y <= std::max(0.0, model.low.y + 0.25 * model.size().y);
  };
  for (const PlacedSolid& solid : solids) {
    if (is_low_earth(solid)) earth.add(solid.bounds);
  }
  for (PlacedSolid& solid : solids) {
    solid.is_ground = is_low_earth(solid) && (lies_flat(solid.bounds, kEarthSlope) || lies_flat(earth, kEarthSlope) ||
                                              lies_under_zero(solid.bounds));
  }
}

/// The share of the layer that has one of the boxes over it.
double covered_share(const Bounds& layer, std::span<const Bounds> boxes) {
  constexpr long kSquares = 64;
  const auto square = [&](const Vec3& point, int axis) {
    return std::lround(kSquares * std::clamp((point[axis] - layer.low[axis]) / layer.size()[axis], 0.0, 1.0));
  };
  std::bitset<kSquares * kSquares> covered;
  for (const Bounds& box : boxes) {
    for (long x = square(box.low, 0); x < square(box.high, 0); ++x) {
      for (long z = square(box.low, 2), end = square(box.high, 2); z < end; ++z) covered.set(x * kSquares + z);
    }
  }
  return static_cast<double>(covered.count()) / static_cast<double>(covered.size());
}

void mark_layer(std::span<PlacedSolid> solids) {
  const auto is_tile = [](const Bounds& box) { return lies_flat(box, kLayerSlope) || lies_under_zero(box); };
  const Bounds widest = std::ranges::max(solids, {}, [&](const PlacedSolid& solid) {
                          return std::pair(is_tile(solid.bounds) ? footprint(solid.bounds) : 0, -solid.bounds.low.y);
                        }).bounds;
  if (!is_tile(widest)) return;
  const Bounds level = widest.grown(0.25 * widest.size().y);
  const auto is_in_layer = [&](const Bounds& box) {
    // A house is lower than the hills round it, and so is its flat roof.
    const bool is_on_widest = footprint(box) < footprint(widest) / 2 && widest.contains(box.centre());
    return is_tile(box) && !is_on_widest && box.low.y <= level.high.y && box.high.y >= level.low.y;
  };

  Bounds layer;
  double layer_volume = 0, tallest = 0, over = 0, under = 0;
  std::vector<Bounds> others;
  for (const auto& [box, volume, is_earth, is_ground] : solids) {
    if (is_in_layer(box)) {
      layer.add(box);
      layer_volume += volume;
    } else if (box.centre().y < widest.low.y) {
      under += volume;
    } else {
      over += volume;
      tallest = std::max(tallest, box.size().y);
      others.push_back(box);
    }
  }
  if (narrower_side(layer) < kNarrowestLayer || !lies_flat(layer, kLayerSlope) || under > 0.25 * over) return;
  const bool carries = tallest > std::min(kStorey, layer_volume / footprint(layer));
  if (!(carries || lies_under_zero(layer)) || covered_share(layer, others) > kMostCovered) return;
  for (PlacedSolid& solid : solids) solid.is_ground = solid.is_ground || is_in_layer(solid.bounds);
}

/// `solids` has one for each of the body's, of which some are ground and some are not.
std::vector<Body> lift_off_ground(const Body& body, std::span<const PlacedSolid> solids, double reach) {
  BodyBuilder builder(body.points);
  std::vector<bool> is_ground(body.solids.back().number + 1), is_lifted(is_ground.size());
  for (uint32_t i = 0; i < solids.size(); ++i) {
    is_ground[body.solids[i].number] = solids[i].is_ground;
    if (!solids[i].is_ground) builder.add(body, i);
  }
  std::vector<Body> bodies = separate_bodies(builder.finish(), reach);
  // In metres, and as a share of the whole for a miniature.
  constexpr double kLargestLitter = 2, kLitterShare = 0.2;
  const double litter = std::min(kLargestLitter, kLitterShare * body.bounds.diagonal());
  std::erase_if(bodies, [&](const Body& thing) { return thing.bounds.diagonal() < litter; });
  for (const Body& thing : bodies) {
    for (const Solid& solid : thing.solids) is_lifted[solid.number] = true;
  }
  for (uint32_t i = 0; i < solids.size(); ++i) {
    if (!is_lifted[body.solids[i].number]) builder.add(body, i);
  }
  for (Body& rest : separate_bodies(builder.finish(), reach)) {
    rest.is_ground = std::ranges::any_of(rest.solids, [&](const Solid& solid) { return is_ground[solid.number]; });
    bodies.push_back(std::move(rest));
  }
  return bodies;
}

}  // namespace

void set_ground_apart(const Recipe& recipe, std::span<RepairedNode> nodes) {
  std::vector<PlacedSolid> solids = place_solids(recipe, nodes);
  mark_earth(solids);
  mark_layer(solids);

  std::span<const PlacedSolid> ahead = solids;
  for (size_t i = 0; i < nodes.size(); ++i) {
    const NodeRecipe& node = recipe.nodes[i];
    // Each body needs a chunk, so one is not divided into more than a given count allows.
    const uint32_t most_bodies =
        node.whole ? 1 : node.chunks.value_or(recipe.count_is_default ? node.most_chunks : recipe.chunks);
    std::vector<Body> bodies;
    for (Body& body : nodes[i].bodies) {
      const std::span<const PlacedSolid> own = ahead.first(body.solids.size());
      ahead = ahead.subspan(own.size());
      body.is_ground = std::ranges::all_of(own, &PlacedSolid::is_ground);
      std::vector<Body> apart;
      if (!body.is_ground && std::ranges::any_of(own, &PlacedSolid::is_ground))
        apart = lift_off_ground(body, own, nodes[i].reach);
      if (apart.empty() || nodes[i].bodies.size() - 1 + apart.size() > most_bodies) {
        bodies.push_back(std::move(body));
      } else {
        std::ranges::move(apart, std::back_inserter(bodies));
      }
    }
    std::ranges::stable_sort(bodies, {}, &Body::is_ground);
    nodes[i].bodies = std::move(bodies);
  }
}

}  // namespace rubble
