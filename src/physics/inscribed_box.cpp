// With its axes fixed, a box is six distances from a point inside it, and each plane is a linear limit on them. The
// logarithm of the volume is concave in those, so an interior point method finds the one maximum.
//
// Invariant: every step stops short of every limit, so the box is valid after any number of steps.
#include "physics/inscribed_box.h"

#include <array>
#include <vector>

#include "diagnostics/invariant.h"

namespace rubble {
namespace {

/// Six steps come within about 2% of the largest volume.
constexpr int kNewtonSteps = 6;

/// How far each side of the box lies from the point inside, in lengths of the outer box: +x, -x, +y, -y, +z, -z.
using Sides = std::array<double, 6>;

/// A plane touches the box at one corner, so it limits a weighted sum of the three sides that meet there.
struct SideLimit {
  std::array<int, 3> sides;
  std::array<double, 3> weights;
  double slack;
  double price = 0;  ///< The Lagrange multiplier.
  double rate = 0, price_rate = 0;

  double of(const Sides& x) const {
    return weights[0] * x[sides[0]] + weights[1] * x[sides[1]] + weights[2] * x[sides[2]];
  }
};

/// Gaussian elimination on the upper triangle of a positive definite matrix.
Sides solve_definite(std::array<Sides, 6>& m, Sides x) {
  Sides inverse{};
#pragma GCC unroll 6
  for (int i = 0; i < 6; ++i) {
    inverse[i] = 1 / m[i][i];
#pragma GCC unroll 6
    for (int j = i + 1; j < 6; ++j) {
      const double factor = m[i][j] * inverse[i];
#pragma GCC unroll 6
      for (int k = j; k < 6; ++k) m[j][k] -= factor * m[i][k];
      x[j] -= factor * x[i];
    }
  }
#pragma GCC unroll 6
  for (int i = 5; i >= 0; --i) {
#pragma GCC unroll 6
    for (int k = i + 1; k < 6; ++k) x[i] -= m[i][k] * x[k];
    x[i] *= inverse[i];
  }
  return x;
}

/// One step of a primal-dual interior point method that maximises the logarithm of the volume.
void newton_step(Sides& x, std::span<SideLimit> limits) {
  // Each step aims at this share of the duality gap, and goes this share of the way to the nearest limit.
  constexpr double kCentring = 0.15, kShareOfTheWay = 0.92;
  double gap = 0;
  for (const SideLimit& limit : limits) gap += limit.price * limit.slack;
  const double barrier = kCentring * gap / static_cast<double>(limits.size());

  std::array<Sides, 6> curvature{};
  Sides slope{};
  for (int i = 0; i < 6; i += 2) {
    slope[i] = slope[i + 1] = 1 / (x[i] + x[i + 1]);
    curvature[i][i] = curvature[i][i + 1] = curvature[i + 1][i + 1] = slope[i] * slope[i];
  }
  for (const SideLimit& limit : limits) {
    const double nearness = 1 / limit.slack, stiffness = limit.price * nearness;
#pragma GCC unroll 3
    for (int i = 0; i < 3; ++i) {
      slope[limit.sides[i]] -= limit.weights[i] * barrier * nearness;
#pragma GCC unroll 3
      for (int j = i; j < 3; ++j) {
        curvature[limit.sides[i]][limit.sides[j]] += stiffness * limit.weights[i] * limit.weights[j];
      }
    }
  }
  const Sides move = solve_definite(curvature, slope);

  double overshoot = kShareOfTheWay, price_overshoot = kShareOfTheWay;
  for (int i = 0; i < 6; i += 2) overshoot = std::max(overshoot, -2 * (move[i] + move[i + 1]) / (x[i] + x[i + 1]));
  for (SideLimit& limit : limits) {
    const double nearness = 1 / limit.slack;
    limit.rate = limit.of(move);
    limit.price_rate = (barrier + limit.price * limit.rate) * nearness - limit.price;
    overshoot = std::max(overshoot, limit.rate * nearness);
    price_overshoot = std::max(price_overshoot, -limit.price_rate / limit.price);
  }
  const double step = kShareOfTheWay / overshoot, price_step = kShareOfTheWay / price_overshoot;
  if (!std::isfinite(move[0] + move[1] + move[2] + move[3] + move[4] + move[5])) return;
  for (int i = 0; i < 6; ++i) x[i] += move[i] * step;
  for (SideLimit& limit : limits) {
    limit.slack -= limit.rate * step;
    limit.price += limit.price_rate * price_step;
    RUBBLE_ASSERT(limit.slack >= 0);
  }
}

/// The method stops short of the limits. This moves each side out until it meets one.
void take_up_slack(Sides& x, std::span<SideLimit> limits) {
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    double room = 1;
    for (const SideLimit& limit : limits) {
      const double weight = limit.sides[axis] == side ? limit.weights[axis] : 0;
      if (weight * room > std::max(limit.slack, 0.0)) room = std::max(limit.slack, 0.0) / weight;
    }
    x[side] += room;
    for (SideLimit& limit : limits) limit.slack -= limit.sides[axis] == side ? limit.weights[axis] * room : 0;
  }
}

}  // namespace

OrientedBox inscribed_box(const OrientedBox& outer, std::span<const Plane> planes, const Vec3& inside) {
  const Mat3 to_box = transposed(outer.axes);
  const Vec3 size = outer.half_extents * 2;
  thread_local std::vector<SideLimit> limits;
  limits.clear();
  for (const Plane& plane : planes) {
    const Vec3 n = to_box * plane.normal;
    const std::array<double, 3> weights{std::abs(n.x) * size.x, std::abs(n.y) * size.y, std::abs(n.z) * size.z};
    const double slack = -plane.distance(inside);
    if (slack <= 0 || (weights[0] + weights[1] + weights[2]) / 2 <= -plane.distance(outer.centre)) continue;
    limits.push_back({{n.x < 0 ? 1 : 0, n.y < 0 ? 3 : 2, n.z < 0 ? 5 : 4}, weights, slack});
  }
  if (limits.empty()) return outer;

  constexpr double kLeastRoom = 1e-6;  // Keeps the start strictly inside when `inside` lies on a side of `outer`.
  const Vec3 start = to_box * (inside - outer.centre);
  for (int side = 0; side < 6; ++side) {
    const int axis = side / 2;
    SideLimit limit{{0, 2, 4}, {}, std::max(kLeastRoom, 0.5 + (side % 2 == 0 ? -1 : 1) * start[axis] / size[axis])};
    limit.sides[axis] = side;
    limit.weights[axis] = 1;
    limits.push_back(limit);
  }

  Sides x{1, 1, 1, 1, 1, 1};
  double fit = 1;
  for (const SideLimit& limit : limits) fit = std::min(fit, limit.slack / limit.of(x));
  x.fill(0.7 * fit);  // Well inside, since the method crawls if it starts at a limit.
  for (SideLimit& limit : limits) {
    limit.slack -= limit.of(x);
    limit.price = 2 / (limit.slack * static_cast<double>(limits.size()));
  }
  for (int step = 0; step < kNewtonSteps; ++step) newton_step(x, limits);
  take_up_slack(x, limits);

  OrientedBox box{inside, {}, outer.axes};
  for (int axis = 0; axis < 3; ++axis) {
    box.half_extents[axis] = (x[2 * axis] + x[2 * axis + 1]) * outer.half_extents[axis];
    box.centre += outer.axes[axis] * ((x[2 * axis] - x[2 * axis + 1]) * outer.half_extents[axis]);
  }
  return box;
}

}  // namespace rubble
