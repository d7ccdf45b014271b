#pragma once

#include "fracture/cells/scatter.h"

namespace rubble {

/// How much coarser chips are at this height over the foot of their building. Players see the ground floor best.
inline double coarseness_at_height(double metres) {
  constexpr double kCeiling = 3, kFade = 1.5;
  return 1 + std::clamp((metres - kCeiling) / kFade, 0.0, 1.0);
}

/// Where chips may be coarser than they are in plain sight.
struct ChipGrading {
  double foot = 0;      ///< The height at which the body's building stands.
  double coarsest = 1;  ///< The most that the distance between sites grows by.
};

/// About `count` sites, most of them just under the skin. A thin wall has one layer, so that its cells go right
/// through.
std::vector<Vec3> scatter_under_skin(const Body& body, uint32_t count, const Spread& spread, const ChipGrading& grading,
                                     Random& random);

}  // namespace rubble
