// Models that tempt one stage or another into quadratic time.
#pragma once

#include "solid/meshes.h"

namespace rubble {

/// A ring that lacks one quad in nine.
inline Shape holed_ring(uint32_t holes) {
  const uint32_t across = 3 * static_cast<uint32_t>(std::sqrt(holes / 2));
  const Shape whole = shapes::ring(1, 0.4, 2 * across, across);
  Shape holed{whole.points};
  for (uint32_t t = 0; t < whole.triangles.size(); ++t) {
    if (t / 2 % 3 != 0 || t / 2 / across % 3 != 0) holed.triangles.push_back(whole.triangles[t]);
  }
  return holed;
}

/// An upright tube with a fan for a lid. Its lower rim is open, and rises and falls by `wave`.
inline Shape drum(uint32_t sides, double radius, double height, double wave) {
  Shape shape;
  for (uint32_t i = 0; i < sides; ++i) {
    const double angle = 2 * std::numbers::pi * i / sides, x = radius * std::cos(angle), z = radius * std::sin(angle);
    shape.points.insert(shape.points.end(), {{x, wave * std::sin(7 * angle), z}, {x, height, z}});
    const uint32_t low = 2 * i, next = 2 * ((i + 1) % sides);
    shape.triangles.insert(shape.triangles.end(),
                           {{low, low + 1, next + 1}, {low, next + 1, next}, {low + 1, 2 * sides, next + 1}});
  }
  shape.points.push_back({0, height, 0});
  return shape;
}

inline Shape pole(uint32_t triangles) { return drum(triangles / 4, 0.3, 10, 0); }
inline Shape open_drum(uint32_t rim_edges) { return drum(rim_edges, 1, 1, 0.1); }

/// The posters all lie in the wall's face, on top of each other.
inline Shape postered_wall(uint32_t posters) {
  std::vector<Shape> all{shapes::block({}, {4, 3, 0.3})};
  Random random(1);
  while (all.size() <= posters)
    all.push_back(shapes::quad({random.between(0, 3.5), random.between(0, 2.5), 0.3}, {0.5, 0, 0}, {0, 0.5, 0}));
  return shapes::heap(all);
}

}  // namespace rubble
