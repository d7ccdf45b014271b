#pragma once

#include <utility>

#include "geometry/vec.h"

namespace rubble {

/// Samples [left, right) by [top, bottom). Sample (x, y) lies at (x + 0.5, y + 0.5).
struct Window {
  int left, top, right, bottom;
};

/// The first sample at or past `edge`, within [low, high].
inline int first_sample(double edge, int low, int high) {
  if (!(edge - 0.5 > low)) return low;
  if (edge - 0.5 >= high) return high;
  const int below = static_cast<int>(edge - 0.5);
  return below + (below < edge - 0.5 ? 1 : 0);
}

/// Calls `visit(x, y, z)` for each sample that the triangle covers. Triangles that share an edge work out the same
/// crossings of it, so no sample falls between them.
template <class Visit>
void rasterise(Vec3 a, Vec3 b, Vec3 c, const Window& window, const Visit& visit) {
  if (b.y < a.y) std::swap(a, b);
  if (c.y < b.y) std::swap(b, c);
  if (b.y < a.y) std::swap(a, b);
  const int top = first_sample(a.y, window.top, window.bottom), bottom = first_sample(c.y, window.top, window.bottom);
  if (top == bottom) return;
  const Vec3 normal = cross(b - a, c - a);
  if (normal.z == 0) return;
  const double z_by_x = -normal.x / normal.z, z_by_y = -normal.y / normal.z;

  for (int y = top; y < bottom; ++y) {
    const double level = y + 0.5;
    const auto crossing = [&](const Vec3& p, const Vec3& q) { return p.x + (level - p.y) * (q.x - p.x) / (q.y - p.y); };
    const double one = crossing(a, c), other = level < b.y ? crossing(a, b) : crossing(b, c);
    const int right = first_sample(std::max(one, other), window.left, window.right);
    const double z_at_zero = a.z + z_by_y * (level - a.y) + z_by_x * (0.5 - a.x);
    for (int x = first_sample(std::min(one, other), window.left, window.right); x < right; ++x) {
      visit(x, y, static_cast<float>(z_at_zero + z_by_x * x));
    }
  }
}

}  // namespace rubble
