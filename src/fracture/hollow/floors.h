#pragma once

#include <optional>

#include "fracture/cells/cell.h"
#include "fracture/hollow/facade.h"
#include "fracture/hollow/rooms.h"

namespace rubble {

/// For each room, the cells to carve: one, or with a `facade` one for each storey, so that the floors are left
/// standing.
std::vector<std::vector<Cell>> cells_of_rooms(std::span<const Room> rooms, const Bounds& body, double wall_thickness,
                                              const std::optional<Facade>& facade);

}  // namespace rubble
