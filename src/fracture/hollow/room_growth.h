#pragma once

#include "fracture/hollow/rooms.h"

namespace rubble {

/// A point of the core, and what a room gains by holding it.
struct WeighedSample {
  Vec3 at;
  double worth;
};

/// How much of a triangle of the skin has air in front of it.
enum class Burial : uint8_t { unknown, exposed, partly, buried };

/// As large a room as will fit round `centre`, or nothing if that turns out to be too near the skin. `burials` has an
/// entry for each triangle, and saves work from one room to the next.
std::optional<Room> grow_room(const Bulk& bulk, const CoreSample& centre, std::span<const WeighedSample> samples,
                              std::span<const Room> earlier, std::vector<Burial>& burials);

}  // namespace rubble
