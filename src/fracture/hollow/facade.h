#pragma once

#include <vector>

#include "fracture/recipe.h"
#include "solid/body.h"

namespace rubble {

/// From floor to floor, at life size.
inline constexpr double kStoreyMetres = 3;

/// What the shape of a building tells about where its floors belong. Up is y.
struct Facade {
  /// An upright edge at which the skin turns or changes its material, as it does on each side of a window.
  struct Jamb {
    double low, high;
    double weight;  ///< 1 for a right angle.
  };
  /// A level face. In a floor it would part two thin sheets.
  struct Ledge {
    double height, area;
  };

  double storey = 0;
  Bounds bounds;
  std::vector<Jamb> jambs;
  std::vector<Ledge> ledges;

  void add(const Body& body, const NodeRecipe& node);

  /// For `count` heights, `step` apart: from 0 where the wall is as plain as anywhere near, to 1 across a row of
  /// windows.
  std::vector<double> window_shares(double lowest, double step, size_t count) const;
};

/// The storey that a building of this volume would have if it were a miniature of a house.
double storey_in_proportion(double volume);

/// Whether the building is drawn below life size, as kits often are. The facade's storey is the one in proportion.
bool is_miniature(const Facade& facade);

}  // namespace rubble
