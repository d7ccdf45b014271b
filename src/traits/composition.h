#pragma once

#include <vector>

#include "fracture/fracture.h"
#include "plan/plan.h"

namespace rubble {

/// What the solids of one node are made of. Each is made of the surface that covers most of it, so the node weighs
/// the same however it is cut.
class Composition {
 public:
  Composition(const Node& node, const Mesh& source, const FracturedNode& solids, const SurfaceCatalogue& catalogue);

  /// The sum of the chunk's surfaces, each at its own density. `unit` is the whole chunk at density 1.
  MassProperties weigh(const Chunk& chunk, const MassProperties& unit) const;

 private:
  /// One for each surface, the thinnest first. Space that solids share goes to the earliest, so a beam weighs what a
  /// beam does and the wall that it is sunk into weighs less.
  std::vector<double> densities_;
  std::vector<uint32_t> layer_of_solid_;  ///< Into `densities_`. Empty if there is only one.
};

}  // namespace rubble
