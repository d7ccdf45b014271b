#pragma once

#include "solid/halfedges.h"

namespace rubble {

/// Where the two sides of a bent quad are split along different diagonals so that each lies behind the other, splits
/// one again to match. They then lie back to back, as a two-sided sheet does. Returns whether there were any.
bool align_two_sided_quads(Soup& soup, const Halfedges& halfedges);

}  // namespace rubble
