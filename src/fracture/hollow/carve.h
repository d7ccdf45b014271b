#pragma once

#include "fracture/cells/cell.h"
#include "solid/body.h"

namespace rubble {

/// Takes what lies in the cell out of each solid, and closes the hole with lining. A solid may fall apart or be left
/// with no triangles. Only the points, triangles, faces and the solids' ranges are kept up. False if nothing changed.
bool carve(Body& body, const Cell& cell);

}  // namespace rubble
