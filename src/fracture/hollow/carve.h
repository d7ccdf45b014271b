#pragma once

#include <optional>

#include "fracture/cells/cell.h"
#include "solid/body.h"

namespace rubble {

/// Takes what lies in the rooms out of each solid, and closes the holes with lining. A room is given as cells that do
/// not touch. A solid may fall apart or vanish. Nothing if no room reaches the body.
std::optional<Body> carve(const Body& body, std::span<const std::vector<Cell>> rooms);

}  // namespace rubble
