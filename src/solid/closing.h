#pragma once

#include "solid/exposure.h"
#include "solid/shell.h"

namespace rubble {

/// The most that a sheet is thickened by default, as a share of its node's diagonal.
inline constexpr double kSheetShare = 0.002;

/// What was done to close one shell.
struct Closing {
  uint32_t patches = 0;
  double seen_patch_area = 0;  ///< As it appears in an average view.
  double seen_lid_area = 0;    ///< Of that, what faces up.
  double sheet_area = 0;       ///< Above zero if it was thickened.
  bool encloses = false;       ///< It has the backs of sheets behind it, so it may have been meant as a solid.
};

inline bool needs_closing(const Shell& shell) { return !shell.border.empty() || is_flat(shell.extent, shell.size); }

/// Patches the shells' holes where that makes solids and keeps their look, and otherwise thickens them. Some may
/// become one.
std::vector<Closing> close_shells(std::vector<Shell>& shells, std::optional<double> sheet_thickness,
                                  const Surroundings& round);

}  // namespace rubble
