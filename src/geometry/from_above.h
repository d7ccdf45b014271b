// Boxes as a map shows them. Up is y.
#pragma once

#include "geometry/bounds.h"

namespace rubble {

inline Bounds from_above(const Bounds& box) { return {{box.low.x, 0, box.low.z}, {box.high.x, 0, box.high.z}}; }
inline double footprint(const Bounds& box) { return box.size().x * box.size().z; }
inline double narrower_side(const Bounds& box) { return std::min(box.size().x, box.size().z); }

}  // namespace rubble
