// The plane that costs least volume nearly always lies across a direction in which the two overlap little. So the
// shallowest directions are found among their faces, and each is priced with the plane at either end of the overlap and
// in its middle. The price is the share of each collider's spare volume that the cut would take.
#include "physics/dividing_plane.h"

#include <limits>

#include "physics/separation.h"

namespace rubble {
namespace {

/// Of a collider's margin: the air left beside it, which must outlast rounding to the hull's lattice.
constexpr double kHullAirShare = 0.25, kBoxAirShare = 0.05;
/// How many of the directions in which the colliders overlap least are priced.
constexpr size_t kDirectionsPriced = 3;

double clearance_of(const Convex& convex) {
  return convex.skin() + convex.margin * (convex.collider.is_box ? kBoxAirShare : kHullAirShare);
}

/// Along `normal`, the colliders share the stretch from `low` to `high`.
struct Overlap {
  Vec3 normal{};
  double low = 0, high = std::numeric_limits<double>::infinity();

  double depth() const { return high - low; }
};

/// Keeps the shallowest overlaps, of unlike directions.
class ShallowestOverlaps {
 public:
  ShallowestOverlaps(const Convex& a, const Convex& b) : a_(a), b_(b) {}

  void try_direction(const Vec3& normal) {
    keep({normal, dot(support(b_.collider.points, -normal), normal), dot(support(a_.collider.points, normal), normal)});
  }

  void try_faces(bool of_a) {
    const Convex &own = of_a ? a_ : b_, &other = of_a ? b_ : a_;
    const std::vector<Vec3>& points = own.collider.points;
    // The last deep point often shows at once that the next face is no better.
    Vec3 deep = other.centre;
    for (const auto& [i, j, k] : own.collider.triangles) {
      const Vec3 normal = unit(cross(points[j] - points[i], points[k] - points[i]));
      const double face = dot(normal, points[i]);
      if (face - std::min(dot(normal, other.centre), dot(normal, deep)) >= best_.back().depth()) continue;
      deep = support(other.collider.points, -normal);
      keep(of_a ? Overlap{normal, dot(normal, deep), face} : Overlap{-normal, -face, -dot(normal, deep)});
    }
  }

  const std::array<Overlap, kDirectionsPriced>& best() const { return best_; }

 private:
  void keep(const Overlap& overlap) {
    constexpr double kAlikeCosine = 0.99;  // Within 8 degrees, two directions cut off nearly the same.
    size_t slot = 0;
    while (slot + 1 < best_.size() && dot(best_[slot].normal, overlap.normal) < kAlikeCosine) ++slot;
    if (overlap.depth() >= best_[slot].depth()) return;
    for (; slot > 0 && overlap.depth() < best_[slot - 1].depth(); --slot) best_[slot] = best_[slot - 1];
    best_[slot] = overlap;
  }

  const Convex &a_, &b_;
  std::array<Overlap, kDirectionsPriced> best_;
};

double share_of_spare(const Convex& convex, const Plane& plane) {
  constexpr double kLeastSpareShare = 1e-6;  // Keeps the price finite when nothing is spare.
  return loss_behind(convex, set_back(plane, convex)) /
         std::max(convex.spare_volume(), kLeastSpareShare * convex.volume);
}

}  // namespace

bool collide(const Convex& a, const Convex& b) {
  return !separating_direction(a.collider.points, b.collider.points, a.skin() + b.skin(), b.centre - a.centre);
}

Plane set_back(const Plane& plane, const Convex& convex) { return {plane.normal, plane.offset - clearance_of(convex)}; }

Division dividing_plane(const Convex& a, const Convex& b) {
  ShallowestOverlaps overlaps(a, b);
  const Vec3 between = b.centre - a.centre;
  const std::optional<Vec3> clear = separating_direction(a.collider.points, b.collider.points, 0, between);
  overlaps.try_direction(clear.value_or(unit(between)));
  overlaps.try_faces(true);
  overlaps.try_faces(false);

  // Trimming one collider is half the work of trimming two, and leaves one of them true to its chunk.
  constexpr double kPriceOfASecondCut = 0.02, kPriceOfFailing = 1e6, kNoLoss = 1e-9;
  Division best{};
  double least_price = std::numeric_limits<double>::infinity();
  for (const Overlap& overlap : overlaps.best()) {
    if (!std::isfinite(overlap.depth())) break;
    const double low = overlap.low - clearance_of(b), high = overlap.high + clearance_of(a);
    if (high <= low) return {{overlap.normal, (low + high) / 2}, true};
    for (const double share : {0.0, 1.0, 0.5}) {
      const Plane plane{overlap.normal, low + (high - low) * share};
      const double of_a = share == 1 ? 0 : share_of_spare(a, plane);
      const double of_b = share == 0 ? 0 : share_of_spare(b, plane.flipped());
      const bool affordable = std::max(of_a, of_b) < 1;
      const double price =
          of_a + of_b + (std::min(of_a, of_b) > kNoLoss ? kPriceOfASecondCut : 0) + (affordable ? 0 : kPriceOfFailing);
      if (price >= least_price) continue;
      least_price = price;
      best = {plane, affordable};
      if (price < kPriceOfASecondCut) return best;
    }
  }
  return best;
}

}  // namespace rubble
