#pragma once

#include <span>
#include <vector>

#include "geometry/mesh.h"

namespace rubble {

/// A linear colour, and how much cut face has it.
struct ColouredArea {
  Float4 colour;
  double area;
};

/// A few of the colours that stand for them all, the most used first. Each becomes a material, and so a draw call.
std::vector<Float4> choose_shades(std::span<const ColouredArea> areas);

/// Of at least one.
size_t nearest_shade(std::span<const Float4> shades, const Float4& colour);

}  // namespace rubble
