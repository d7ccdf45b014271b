#pragma once

#include <map>

#include "fracture/hollow/rooms.h"
#include "fracture/hollow/weighed_samples.h"

namespace rubble {

/// How much of a triangle of the skin has air in front of it.
enum class Burial : uint8_t { unknown, exposed, partly, buried };

/// What has been found out about the skin, which saves work from one room to the next.
struct SkinSurvey {
  std::vector<Burial> burials;                           ///< One for each triangle.
  std::map<uint32_t, std::vector<Vec3>> exposed_points;  ///< Of each that is partly buried.
};

/// As large a room as will fit round `centre`, or nothing if that turns out to be too near the skin.
std::optional<Room> grow_room(const Bulk& bulk, const Vec3& centre, const WeighedSamples& samples,
                              std::span<const Room> earlier, SkinSurvey& survey);

}  // namespace rubble
