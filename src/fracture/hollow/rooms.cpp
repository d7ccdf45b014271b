// The core of a hollow body is a union of convex rooms, which needs no offset surface and no union of the solids.
// Each is grown round the deepest point that no room covers yet, until little is left.

#include "fracture/hollow/rooms.h"

#include "fracture/hollow/room_growth.h"

namespace rubble {
namespace {

/// Of the thickness. What lies this near to a room is left as wall, since a room for it would be much the same one.
constexpr double kNearShare = 0.5;
/// In thicknesses. What lies deeper is no wall however near a room it is, or else ridges would stay between rooms.
constexpr double kNeverWallDepth = 2;
/// In thicknesses. Only a first room is made for the sake of what lies less deep, which is the inside of trim.
constexpr double kWorthwhileDepth = 1.6;
/// Of the samples that deep. The search ends once no more than this is left.
constexpr double kLeftShare = 0.03;
/// Of the samples that deep. A room that adds fewer is a niche, which costs triangles and frees no space to speak of.
constexpr double kLeastGainShare = 0.0015;
/// About this many of them are enough to choose between two planes.
constexpr size_t kSamplesToWeigh = 600;
/// What space that an earlier room holds is worth to a new one. Above 0, rooms overlap and leave no membrane between.
constexpr double kCoveredWorth = 0.02;
/// In thicknesses. Depths err on the deep side, so a shallower sample may lie in the wall, and is worth little.
constexpr double kSureDepth = 1.4, kShallowWorth = 0.1;
/// They bound the time on a body like a sponge.
constexpr size_t kMostRooms = 64, kMostNiches = 24;

bool lies_within(const Room& room, const Vec3& point, double margin) {
  return std::ranges::all_of(room.walls, [&](const Plane& wall) { return wall.distance(point) <= margin; });
}

}  // namespace

std::vector<Room> find_rooms(const Bulk& bulk) {
  const std::vector<CoreSample>& core = bulk.core();
  const auto is_deep = [&](const CoreSample& sample) { return sample.depth > kWorthwhileDepth * bulk.thickness(); };
  const auto deep = static_cast<double>(std::ranges::count_if(core, is_deep));
  const size_t stride = 1 + core.size() / kSamplesToWeigh;
  std::vector<WeighedSample> weighed;
  for (size_t i = 0; i < core.size(); i += stride)
    weighed.push_back({core[i].at, core[i].depth > kSureDepth * bulk.thickness() ? 1 : kShallowWorth});
  std::vector<Burial> burials(bulk.skin().size());
  std::vector<bool> covered(core.size()), tried(core.size());
  std::vector<Room> rooms;
  double left = deep;
  for (size_t i = 0, niches = 0; i < core.size() && rooms.size() < kMostRooms && niches < kMostNiches; ++i) {
    if (!rooms.empty() && (!is_deep(core[i]) || left < kLeftShare * deep)) break;
    if (tried[i]) continue;
    std::optional<Room> room = grow_room(bulk, core[i], weighed, rooms, burials);
    if (!room) {
      for (size_t other = i; other < core.size(); ++other)
        if (length_squared(core[other].at - core[i].at) < bulk.thickness() * bulk.thickness()) tried[other] = true;
      continue;
    }
    std::vector<size_t> near;
    double gain = 0;
    for (size_t other = 0; other < core.size(); ++other) {
      const double margin = core[other].depth > kNeverWallDepth * bulk.thickness() ? 0 : kNearShare * bulk.thickness();
      if (covered[other] || !lies_within(*room, core[other].at, margin)) continue;
      near.push_back(other);
      tried[other] = true;
      if (is_deep(core[other]) && lies_within(*room, core[other].at, 0)) ++gain;
    }
    if (!rooms.empty() && gain < kLeastGainShare * deep) {
      ++niches;
      continue;
    }
    for (const size_t other : near) {
      covered[other] = true;
      if (is_deep(core[other])) --left;
      if (other % stride == 0) weighed[other / stride].worth *= kCoveredWorth;
    }
    rooms.push_back(std::move(*room));
  }
  return rooms;
}

}  // namespace rubble
