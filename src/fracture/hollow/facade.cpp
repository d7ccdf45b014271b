// Few models name their windows, so they are told by their shape: a level cut through a row of windows or a door has
// more corners than one through the wall above it.

#include "fracture/hollow/facade.h"

#include <tuple>

#include "geometry/roots.h"
#include "geometry/triangle_set.h"

namespace rubble {
namespace {

/// Of a storey. A shorter edge belongs to a brick or a moulding.
constexpr double kShortestJamb = 0.12;
/// The cosine of the most that a jamb leans.
constexpr double kUprightCosine = 0.9;
/// What an edge of a pane weighs, since that is surely a window.
constexpr double kWeightOfGlass = 4;
/// A plain wall has at least this weight, and one window or door adds about as much.
constexpr double kWeightOfAWindow = 3.5;

/// One face's side of an upright edge.
struct JambSide {
  uint32_t low, high, triangle;
};

double turn_between(const Body& body, const NodeRecipe& node, uint32_t a, uint32_t b) {
  const auto normal = [&](uint32_t t) { return unit(area_vector(corners_of(body.triangles[t], body.points))); };
  const auto is_glass = [&](uint32_t t) {
    return !node.materials.empty() && node.made_of(body.faces[t].material).pattern == Pattern::glass;
  };
  const double turn = std::sqrt(length_squared(normal(a) - normal(b)) / 2);
  const double weight = body.faces[a].material != body.faces[b].material ? std::max(turn, 1.0) : turn;
  return is_glass(a) || is_glass(b) ? kWeightOfGlass * weight : weight;
}

/// The weight of the jambs at each height. Each counts for half a little way up, where an arch or a lintel may be.
std::vector<double> jamb_weights(const Facade& facade, double lowest, double step, size_t count) {
  constexpr double kArchShare = 0.1;  // Of a storey.
  std::vector<double> weights(count + 1);
  const auto index_from = [&](double height) {
    return static_cast<size_t>(std::clamp(std::ceil((height - lowest) / step), 0.0, static_cast<double>(count)));
  };
  for (const auto& [low, high, weight] : facade.jambs) {
    weights[index_from(low)] += weight;
    weights[index_from(high)] -= weight / 2;
    weights[index_from(high + kArchShare * facade.storey)] -= weight / 2;
  }
  weights.pop_back();
  for (size_t i = 1; i < count; ++i) weights[i] += weights[i - 1];
  return weights;
}

}  // namespace

void Facade::add(const Body& body, const NodeRecipe& node) {
  bounds.add(body.bounds);
  std::vector<JambSide> sides;
  for (uint32_t t = 0; t < body.triangles.size(); ++t) {
    const Triangle& triangle = body.triangles[t];
    const Corners corners = corners_of(triangle, body.points);
    for (int from = 0; from < 3; ++from) {
      const int to = from == 2 ? 0 : from + 1;
      const Vec3 edge = corners[to] - corners[from];
      if (std::abs(edge.y) < kShortestJamb * storey || std::abs(edge.y) < kUprightCosine * length(edge)) continue;
      sides.push_back({triangle[edge.y > 0 ? from : to], triangle[edge.y > 0 ? to : from], t});
    }
    const Vec3 area = area_vector(corners);
    if (area.y * area.y > 0.999 * length_squared(area)) ledges.push_back({centroid(corners).y, std::abs(area.y)});
  }
  std::ranges::sort(sides, {}, [](const JambSide& side) { return std::tuple(side.low, side.high, side.triangle); });
  for (size_t i = 1; i < sides.size(); ++i) {
    const JambSide &a = sides[i - 1], &b = sides[i];
    if (a.low != b.low || a.high != b.high) continue;
    jambs.push_back({body.points[a.low].y, body.points[a.high].y, turn_between(body, node, a.triangle, b.triangle)});
  }
}

std::vector<double> Facade::window_shares(double lowest, double step, size_t count) const {
  const std::vector<double> weights = jamb_weights(*this, lowest, step, count);
  const auto reach = static_cast<size_t>(storey / step);
  std::vector<double> shares(count);
  for (size_t at = 0; at < count; ++at) {
    // Posts and the building's own corners run past the windows, and are no reason to leave out a floor.
    double least = weights[at], most = least;
    for (size_t near = at - std::min(at, reach); near < std::min(count, at + reach + 1); ++near) {
      least = std::min(least, std::max(weights[near], kWeightOfAWindow));
      most = std::max(most, weights[near]);
    }
    shares[at] = (weights[at] - least) / std::max(most - least, kWeightOfAWindow);
  }
  return shares;
}

double storey_in_proportion(double volume) {
  // Kits exaggerate their storeys: in a real house the share is nearer a third.
  constexpr double kStoreyShare = 0.52;
  return kStoreyShare * cube_root(volume);
}

bool is_miniature(const Facade& facade) {
  constexpr double kLowestBuildingMetres = 2, kTallestSmallStoreyMetres = 1.8;
  constexpr size_t kHeights = 64;
  const double height = facade.bounds.size().y;
  if (height < kLowestBuildingMetres) return true;
  if (facade.storey > kTallestSmallStoreyMetres) return false;
  // It is a shed or a kit's house. Only the house has one row of windows over another.
  const std::vector<double> weights = jamb_weights(facade, facade.bounds.low.y, height / kHeights, kHeights);
  const auto reach = static_cast<std::ptrdiff_t>(0.6 * facade.storey / height * kHeights) + 1;
  for (auto at = weights.begin() + 1; at != weights.end(); ++at) {
    const double below = *std::max_element(at - std::min(reach, at - weights.begin()), at);
    const double above = *std::max_element(at, at + std::min(reach, weights.end() - at));
    if (std::min(below, above) > 1.5 * *at + kWeightOfAWindow) return true;
  }
  return false;
}

}  // namespace rubble
