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
constexpr double kWorthwhileDepth = 1.8;
/// Of the samples that deep. The search ends once no more than this is left.
constexpr double kLeftShare = 0.04;
/// Of the samples that deep. A room that adds fewer is a niche, which costs triangles and frees no space to speak of.
constexpr double kLeastGainShare = 0.006;
/// About this many samples are enough to choose between two planes, and fewer of those that a room holds already.
constexpr size_t kSamplesToWeigh = 600, kCoveredToWeigh = 150;
/// What space that an earlier room holds is worth to a new one. Above 0, rooms overlap and leave no membrane between.
constexpr double kCoveredWorth = 0.02;
/// In thicknesses. Depths err on the deep side, so a shallower sample may lie in the wall, and is worth little.
constexpr double kSureDepth = 1.4, kShallowWorth = 0.1;
/// What a sample in a gap between rooms is worth, and how many times the gap's depth away that has halved.
constexpr double kGapWorth = 4, kGapReach = 2;
/// They bound the time on a body like a sponge.
constexpr size_t kMostRooms = 64, kMostNiches = 16;

/// What a room should try to hold. One that mends a gap at `gap` cannot reach far, so it values most what is near.
WeighedSamples weigh(const Bulk& bulk, std::span<const uint8_t> covered, const CoreSample* gap) {
  const std::vector<CoreSample>& core = bulk.core();
  const auto done = static_cast<size_t>(std::ranges::count(covered, 1));
  const std::array strides{1 + (core.size() - done) / kSamplesToWeigh, 1 + done / kCoveredToWeigh};
  std::array<size_t, 2> due{1, 1};
  WeighedSamples weighed;
  // The shallowest go first, since a plane that takes too many of them is then soon turned down.
  for (size_t i = core.size(); i-- > 0;) {
    if (--due[covered[i]] > 0) continue;
    due[covered[i]] = strides[covered[i]];
    double worth = core[i].depth > kSureDepth * bulk.thickness() ? 1 : kShallowWorth;
    if (covered[i] != 0) worth *= kCoveredWorth * strides[1] / strides[0];
    if (gap != nullptr) {
      const double reach = kGapReach * gap->depth;
      const double away = length_squared(core[i].at - gap->at) / (reach * reach);
      worth *= kGapWorth / (1 + away * away);
    }
    weighed.add(bulk.local(core[i].at), static_cast<float>(worth));
  }
  return weighed;
}

}  // namespace

std::vector<Room> find_rooms(const Bulk& bulk) {
  const std::vector<CoreSample>& core = bulk.core();
  const auto is_deep = [&](const CoreSample& sample) { return sample.depth > kWorthwhileDepth * bulk.thickness(); };
  const auto deep = static_cast<double>(std::ranges::count_if(core, is_deep));
  SkinSurvey survey{std::vector<Burial>(bulk.triangle_count())};
  std::vector<uint8_t> covered(core.size()), tried(core.size());
  std::vector<Room> rooms;
  double left = deep;
  for (size_t i = 0, niches = 0; i < core.size() && rooms.size() < kMostRooms && niches < kMostNiches; ++i) {
    if (!rooms.empty() && (!is_deep(core[i]) || left < kLeftShare * deep)) break;
    if (tried[i]) continue;
    std::optional<Room> room =
        grow_room(bulk, core[i].at, weigh(bulk, covered, rooms.empty() ? nullptr : &core[i]), rooms, survey);
    if (!room) {
      for (size_t other = i; other < core.size(); ++other)
        if (length_squared(core[other].at - core[i].at) < bulk.thickness() * bulk.thickness()) tried[other] = true;
      continue;
    }
    std::vector<size_t> near;
    double gain = 0;
    for (size_t other = 0; other < core.size(); ++other) {
      const double margin = core[other].depth > kNeverWallDepth * bulk.thickness() ? 0 : kNearShare * bulk.thickness();
      if (covered[other] || !room->holds(core[other].at, margin)) continue;
      near.push_back(other);
      tried[other] = true;
      if (is_deep(core[other]) && room->holds(core[other].at, 0)) ++gain;
    }
    if (!rooms.empty() && gain < kLeastGainShare * deep) {
      ++niches;
      continue;
    }
    for (const size_t other : near) {
      covered[other] = true;
      if (is_deep(core[other])) --left;
    }
    rooms.push_back(std::move(*room));
  }
  return rooms;
}

}  // namespace rubble
