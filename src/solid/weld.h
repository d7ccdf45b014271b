#pragma once

#include "solid/halfedges.h"
#include "solid/repairs.h"

namespace rubble {

/// Gaps narrower than this share of a node's diagonal are slips, not features.
inline constexpr double kSeamShare = 1e-4;

/// Joins corners at the very same position, and drops the triangles that collapse.
Soup weld_exactly(const Mesh& mesh, Repairs& repairs);

/// Joins points of open edges that nearly meet. Returns whether it changed anything, as do the two below.
bool weld_seams(Soup& soup, const Halfedges& halfedges, Repairs& repairs);

/// Keeps the first of the triangles that have the same points and face the same way.
bool drop_duplicates(Soup& soup, const Halfedges& halfedges, Repairs& repairs);

/// Splits open edges at the ends of other open edges that run along them.
bool split_t_junctions(Soup& soup, const Halfedges& halfedges, Repairs& repairs);

}  // namespace rubble
