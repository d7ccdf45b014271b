#pragma once

namespace rubble {

/// For directions and rotations: far above a float's rounding.
inline constexpr double kUnitSlack = 1e-3;
/// The share of a mesh's size by which rounding may put a point out of place.
inline constexpr double kPlaceSlack = 1e-3;
/// Volume and inertia are sampled where shells overlap, so they may pass their exact limits by this factor.
inline constexpr double kSamplingSlack = 1.1;

}  // namespace rubble
