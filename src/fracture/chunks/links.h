#pragma once

#include "fracture/cutting/cut.h"

namespace rubble {

/// Where pieces of two cells meet.
struct Link {
  std::array<uint32_t, 2> pieces;
  std::array<uint32_t, 2> caps;  ///< The two sides of one cap, or kNone.
  double area;
  Vec3 centre;
  Vec3 normal;  ///< From the first piece to the second.
};

/// Links pieces that share a cap, and any that only touching holds to the rest of the body.
std::vector<Link> find_links(const Cut& cut, double reach);

}  // namespace rubble
