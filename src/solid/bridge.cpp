#include "solid/bridge.h"

namespace rubble {
namespace {

/// Back to back, within half of each other's area, and offset by under 0.15 of their size, as a splayed reveal is.
bool face_each_other(const Loop& front, const Loop& back) {
  const double larger = std::max(length(front.area), length(back.area));
  const Vec3 normal = unit(front.area), step = back.bounds.centre() - front.bounds.centre();
  const double depth = -dot(step, normal);
  return length(front.area + back.area) < 0.5 * larger && depth > 0 &&
         length(step + normal * depth) < 0.15 * front.bounds.diagonal();
}

/// Beside a doorway the wall runs across the opening's axis. The side of a pipe runs along it, and a tube there would
/// enclose nothing. The limit lets the wall lean by up to 66 degrees on average.
bool is_in_a_wall(const Shell& shell, const Loop& loop) {
  const Vec3 normal = unit(loop.area);
  double across = 0, total = 0;
  for (size_t i = 0; i < loop.points.size(); ++i) {
    const double edge = length(shell.points[loop.points[i]] - shell.points[loop.points[(i + 1) % loop.points.size()]]);
    across += edge * dot(unit(area_vector(shell.corners(loop.beside[i])), {}), normal);
    total += edge;
  }
  return across > 0.4 * total;
}

}  // namespace

std::optional<std::vector<Triangle>> bridge_loops(const Shell& shell, const Loop& front, const Loop& back) {
  if (!face_each_other(front, back) || !is_in_a_wall(shell, front) || !is_in_a_wall(shell, back)) return std::nullopt;
  const std::vector<uint32_t>& a = front.points;
  std::vector<uint32_t> b(back.points.rbegin(), back.points.rend());
  const auto gap = [&](uint32_t p, uint32_t q) { return length_squared(shell.points[p] - shell.points[q]); };
  std::rotate(b.begin(),
              std::min_element(b.begin(), b.end(), [&](uint32_t p, uint32_t q) { return gap(a[0], p) < gap(a[0], q); }),
              b.end());

  std::vector<Triangle> tube;
  for (size_t i = 0, j = 0; i < a.size() || j < b.size();) {
    const uint32_t here = a[i % a.size()], ahead = a[(i + 1) % a.size()];
    const uint32_t there = b[j % b.size()], beyond = b[(j + 1) % b.size()];
    if (j == b.size() || (i < a.size() && gap(ahead, there) <= gap(here, beyond))) {
      tube.push_back({here, ahead, there});
      ++i;
    } else {
      tube.push_back({here, beyond, there});
      ++j;
    }
  }
  return tube;
}

}  // namespace rubble
