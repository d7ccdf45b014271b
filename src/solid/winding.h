#pragma once

#include "solid/halfedges.h"

namespace rubble {

/// A tract is a set of triangles that agree on their winding. Turns over those that disagree with larger neighbours
/// along most of their outline. Returns whether it turned any: there may then be more to do.
bool flip_stray_tracts(Soup& soup, const Halfedges& halfedges);

}  // namespace rubble
