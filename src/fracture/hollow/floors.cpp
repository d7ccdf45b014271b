// A floor is a level slab of the core that is not carved, so it is of one piece with the walls. Rooms that overlap are
// a shaft, and share their floors. Each height that a floor could have has a cost, and so has each height of a storey.
// The cheapest way from the bottom of the shaft to its top gives the floors.

#include "fracture/hollow/floors.h"

#include "diagnostics/invariant.h"
#include "fracture/cells/voronoi.h"
#include "geometry/disjoint_sets.h"
#include "geometry/from_above.h"

namespace rubble {
namespace {

/// Floors lie at whole steps from the bottom.
constexpr size_t kStepsInAStorey = 30;
/// Of a storey: the least from floor to floor, which at life size leaves a person's height.
constexpr double kLowestStorey = 0.73;
/// Of a storey: the least from a floor to the ridge of a pitched roof.
constexpr double kLowestLoft = 0.5;
/// Of a storey. A narrower place is a chimney or the tip of a spire.
constexpr double kNarrowestFloor = 0.45;
/// Of a storey. Between these, a floor is as thick as the walls.
constexpr double kThinnestFloor = 0.05, kThickestFloor = 0.1;
/// A taller shaft has taller storeys, or its floors would outnumber the chunks that could make them.
constexpr double kMostStoreys = 24;
/// To compare with these, a storey of twice the usual height costs 0.5, and one of three times 1.33.
constexpr double kCostOfWindows = 0.9, kCostOfNoHeadroom = 0.4, kCostOfLedges = 0.1;

/// The heights that a floor lies between.
struct FloorSlab {
  double low, high;
};

/// Calls `visit(point)` for each corner of the cell's section at a height.
template <class Visit>
void for_each_corner_at(const Cell& cell, double height, const Visit& visit) {
  for (const CellEdge& edge : cell.edges) {
    const Vec3 &from = cell.corners[edge.from], &to = cell.corners[edge.to];
    if ((from.y < height) != (to.y < height)) visit(lerp(from, to, (height - from.y) / (to.y - from.y)));
  }
}

double cost_of_storey(double steps) {
  const double share = steps / kStepsInAStorey;
  return share + 1 / share - 2;
}

/// What a floor would be like that starts at some step.
struct FloorLevel {
  double cost = Bounds::kFar;
  bool is_under_pitched_roof = false;
};

/// The steps at which floors start, from the top down. The last of the levels is just under the roof.
std::vector<size_t> cheapest_floors(std::span<const FloorLevel> levels, size_t floor_steps) {
  const size_t roof = levels.size();
  std::vector<double> totals(roof + 1);
  std::vector<size_t> below(roof + 1);
  for (size_t at = 1; at <= roof; ++at) {
    totals[at] = cost_of_storey(at + floor_steps);
    for (size_t under = 1; under < at; ++under) {
      const bool is_loft = at == roof && levels[under].is_under_pitched_roof;
      if (under + floor_steps < kLowestStorey * kStepsInAStorey) continue;
      if (at - under < (is_loft ? kLowestLoft : kLowestStorey) * kStepsInAStorey) continue;
      const size_t height = is_loft ? std::max(at - under, kStepsInAStorey) : at - under;
      const double total = totals[under] + levels[under].cost + cost_of_storey(height);
      if (total >= totals[at]) continue;
      totals[at] = total;
      below[at] = under;
    }
  }
  std::vector<size_t> floors;
  for (size_t at = below[roof]; at != 0; at = below[at]) floors.push_back(at);
  return floors;
}

/// From the bottom up.
std::vector<FloorSlab> plan_floors(std::span<const Cell* const> shaft, const Facade& facade, double wall_thickness) {
  Bounds box;
  for (const Cell* cell : shaft) box.add(bounds_of(cell->corners));
  const double storey = std::max(facade.storey, box.size().y / kMostStoreys), step = storey / kStepsInAStorey;
  if (box.size().y < storey) return {};
  const auto steps = static_cast<size_t>(std::lround(box.size().y / step));
  const double thickness = std::clamp(wall_thickness, kThinnestFloor * storey, kThickestFloor * storey);
  const auto floor_steps = static_cast<size_t>(std::lround(thickness / step));

  std::vector<Bounds> sections(steps + kStepsInAStorey, {box.low, box.low});
  for (size_t at = 0; at < steps; ++at) {
    Bounds section;
    for (const Cell* cell : shaft)
      for_each_corner_at(*cell, box.low.y + (at + 0.5) * step, [&](const Vec3& corner) { section.add(corner); });
    if (!section.empty()) sections[at] = section;
  }
  std::vector<double> ledges(sections.size());
  for (const auto& [height, area] : facade.ledges) {
    if (height > box.low.y && height < box.high.y) ledges[static_cast<size_t>((height - box.low.y) / step)] += area;
  }
  const std::vector<double> windows = facade.window_shares(box.low.y + step / 2, step, steps + floor_steps);

  std::vector<FloorLevel> levels(steps);
  for (size_t at = 1; at < steps; ++at) {
    // Under a pitched roof, it is enough that this share of a floor has half a storey over it.
    constexpr double kRoomyShare = 0.25, kPitchedShare = 0.7;
    const size_t top = at + floor_steps;
    if (narrower_side(sections[top]) < kNarrowestFloor * storey) continue;
    const auto share_at = [&](size_t other) { return footprint(sections[other]) / footprint(sections[top]); };
    const double headroom = std::min(1.0, share_at(at + kStepsInAStorey / 2) / kRoomyShare);
    if (headroom < 0.5) continue;
    const double crossed = *std::max_element(&windows[at], &windows[at] + floor_steps);
    const double parted = *std::max_element(&ledges[at - 1], &ledges[top] + 1) / footprint(sections[top]);
    const double cost = kCostOfWindows * crossed * crossed + kCostOfLedges * std::min(1.0, parted);
    // Where an upper storey juts out, some of its floor is there already.
    levels[at] = {cost * std::min(1.0, share_at(at - 1)) + kCostOfNoHeadroom * (1 - headroom),
                  share_at((top + steps) / 2) < kPitchedShare};
  }
  std::vector<FloorSlab> floors;
  for (const size_t at : cheapest_floors(levels, floor_steps))
    floors.insert(floors.begin(), {box.low.y + at * step, box.low.y + at * step + thickness});
  return floors;
}

std::vector<Cell> storeys_of(const Room& room, const Cell& whole, std::span<const FloorSlab> floors,
                             const Bounds& body) {
  const Bounds box = bounds_of(whole.corners);
  std::vector<Cell> storeys;
  for (size_t i = 0; i <= floors.size(); ++i) {
    std::vector<Plane> walls = room.walls;
    double low = box.low.y, high = box.high.y;
    if (i > 0 && floors[i - 1].high > low) {
      low = floors[i - 1].high;
      walls.push_back({{0, -1, 0}, -low});
    }
    if (i < floors.size() && floors[i].low < high) {
      high = floors[i].low;
      walls.push_back({{0, 1, 0}, high});
    }
    if (walls.size() == room.walls.size()) return {whole};
    // A gap that is lower than the floor is thick stays filled.
    if (high - low < floors[0].high - floors[0].low) continue;
    Vec3 sum{};
    double corners = 0;
    for_each_corner_at(whole, (low + high) / 2, [&](const Vec3& corner) {
      sum += corner;
      ++corners;
    });
    const Room storey{sum / corners, std::move(walls)};
    if (storey.holds(storey.centre, -64 * plane_tolerance(body)))
      storeys.push_back(convex_cell(storey.centre, storey.walls, body));
  }
  return storeys;
}

/// Rooms whose boxes overlap may be open to each other.
std::vector<std::vector<uint32_t>> find_shafts(std::span<const Cell> rooms) {
  std::vector<Bounds> boxes;
  DisjointSets open(rooms.size());
  for (uint32_t room = 0; room < rooms.size(); ++room) {
    boxes.push_back(bounds_of(rooms[room].corners));
    for (uint32_t other = 0; other < room; ++other) {
      if (boxes[room].overlaps(boxes[other])) open.join(room, other);
    }
  }
  std::vector<uint32_t> shaft_of;
  std::vector<std::vector<uint32_t>> shafts(open.label(shaft_of));
  for (uint32_t room = 0; room < rooms.size(); ++room) shafts[shaft_of[room]].push_back(room);
  return shafts;
}

}  // namespace

std::vector<std::vector<Cell>> cells_of_rooms(std::span<const Room> rooms, const Bounds& body, double wall_thickness,
                                              const std::optional<Facade>& facade) {
  std::vector<Cell> wholes;
  wholes.reserve(rooms.size());
  for (const Room& room : rooms) {
    RUBBLE_ASSERT(room.holds(room.centre, 0));
    wholes.push_back(convex_cell(room.centre, room.walls, body));
  }
  std::vector<std::vector<Cell>> cells(rooms.size());
  for (const std::vector<uint32_t>& shaft : find_shafts(wholes)) {
    std::vector<const Cell*> members(shaft.size());
    std::ranges::transform(shaft, members.begin(), [&](uint32_t room) { return &wholes[room]; });
    const std::vector<FloorSlab> floors =
        facade ? plan_floors(members, *facade, wall_thickness) : std::vector<FloorSlab>();
    for (const uint32_t room : shaft) cells[room] = storeys_of(rooms[room], wholes[room], floors, body);
  }
  return cells;
}

}  // namespace rubble
