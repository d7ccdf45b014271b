#pragma once

#include <optional>
#include <vector>

#include "solid/body.h"
#include "solid/repairs.h"

namespace rubble {

struct RepairedNode {
  std::vector<Body> bodies;  ///< None if no triangle has an area.
  Repairs repairs;
  double reach = 0;  ///< Solids this near to each other are one body.
  double sheet_thickness = 0;
  double sheet_share = 0;                   ///< Of the source's area, what was thickened.
  double enclosing_share = 0;               ///< Likewise, of sheets that stand round an empty space.
  double seen_patch_share = 0;              ///< Of an average view of the node, what shows a patch.
  double seen_lid_share = 0;                ///< Likewise, a patch that faces up.
  std::vector<uint32_t> solid_of_triangle;  ///< For each source triangle. kNone for one that was dropped.
  std::vector<double> solid_volumes;
};

struct SolidRequest {
  const Mesh* mesh;
  std::optional<double> sheet_thickness;
  double reach;  ///< Solids this near to each other are one body.
};

/// Turns the triangles of each node into closed solids that look the same, with the other nodes round them.
std::vector<RepairedNode> make_solids(std::span<const SolidRequest> requests);

}  // namespace rubble
