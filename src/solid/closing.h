#pragma once

#include "solid/shell.h"

namespace rubble {

/// The most that a sheet is thickened by default, as a share of its node's diagonal.
inline constexpr double kSheetShare = 0.002;

/// What was done to close one shell.
struct Closing {
  uint32_t patches = 0;
  double seen_patch_area = 0;  ///< As it appears in an average view.
  double sheet_area = 0;       ///< Above zero if it was thickened.
};

/// Patches the shell's holes where that makes a solid and keeps its look, and otherwise thickens it.
/// `source` holds all the model's faces.
Closing close_shell(Shell& shell, std::optional<double> sheet_thickness, const TriangleSet& source);

}  // namespace rubble
