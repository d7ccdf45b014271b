#include "physics/contact.h"

#include "geometry/oriented_box.h"
#include "physics/face_pairs.h"
#include "physics/separation.h"

namespace rubble {
namespace {

/// The cosine of 25 degrees, the widest angle between faces that lie against each other.
constexpr double kFacingCosine = 0.9;
/// Of the gap. Less than this is the rounding of a source's coordinates.
constexpr double kRoundingShare = 0.01;

/// A triangle, cut by at most five planes.
class ContactPolygon {
 public:
  explicit ContactPolygon(const Corners& corners) { std::ranges::copy(corners, buffers_[0].begin()); }

  std::span<const Vec3> points() const { return {buffers_[current_].data(), count_}; }

  void keep_behind(const Vec3& normal, const Vec3& through) {
    const std::span<const Vec3> old = points();
    if (old.empty()) return;
    current_ ^= 1U;
    count_ = 0;
    std::array<Vec3, kRoom>& kept = buffers_[current_];
    const Vec3* from = &old.back();
    double a = dot(*from - through, normal);
    for (const Vec3& to : old.first(std::min(old.size(), kRoom / 2))) {
      const double b = dot(to - through, normal);
      if (a * b < 0) kept[count_++] = lerp(*from, to, a / (a - b));
      if (b <= 0) kept[count_++] = to;
      from = &to;
      a = b;
    }
  }

  /// Keeps what lies over the face, within `reach` of its plane.
  void keep_over(const IndexedFace& face, double reach) {
    const Corners& c = face.corners;
    const Vec3& normal = face.plane.normal;
    for (int k = 0; k < 3; ++k) keep_behind(cross(c[k == 2 ? 0 : k + 1] - c[k], normal), c[k]);
    keep_behind(normal, c[0] + normal * reach);
    keep_behind(-normal, c[0] - normal * reach);
  }

 private:
  static constexpr size_t kRoom = 16;
  std::array<std::array<Vec3, kRoom>, 2> buffers_;
  unsigned current_ = 0;
  size_t count_ = 3;
};

Vec3 heights_above(const Plane& plane, const Corners& corners) {
  return {plane.distance(corners[0]), plane.distance(corners[1]), plane.distance(corners[2])};
}

/// Whether one height is above `depth` and one below its negative.
bool straddles(const Vec3& h, double depth) {
  return std::min(std::max(h.x, std::max(h.y, h.z)), -std::min(h.x, std::min(h.y, h.z))) > depth;
}

/// Adds the points where the edges of `a` pass through `b`.
void add_piercings(const Corners& a, const Vec3& heights, const IndexedFace& b, std::vector<Vec3>& points) {
  for (int k = 0; k < 3; ++k) {
    const int next = (k + 1) % 3;
    if ((heights[k] > 0) == (heights[next] > 0)) continue;
    const Vec3 p = lerp(a[k], a[next], heights[k] / (heights[k] - heights[next]));
    const auto inside = [&](int i, int j) {
      return dot(cross(b.corners[i] - p, b.corners[j] - p), b.plane.normal) >= 0;
    };
    if (inside(0, 1) && inside(1, 2) && inside(2, 0)) points.push_back(p);
  }
}

Vec3 first_to_second(const Neighbours& pair) {
  return unit(pair.second.bounds().centre() - pair.first.bounds().centre());
}

/// A bond as large as the outline of the points, seen along the direction in which they spread least.
Bond bond_spanning(std::span<const Vec3> points, const Neighbours& pair) {
  constexpr std::array<Vec2, 8> kHalfTurn{{{1, 0}, {2, 1}, {1, 1}, {1, 2}, {0, 1}, {-1, 2}, {-1, 1}, {-2, 1}}};
  const OrientedBox box = bounding_box(points, spread_axes(points));
  std::array<Vec3, 16> outline{};
  for (size_t i = 0; i < kHalfTurn.size(); ++i) {
    const Vec3 direction = box.axes * Vec3{kHalfTurn[i].x * box.half_extents.y, kHalfTurn[i].y * box.half_extents.x, 0};
    outline[i] = support(points, direction);
    outline[i + kHalfTurn.size()] = support(points, -direction);
  }
  double area = 0;
  for (size_t i = 2; i < outline.size(); ++i)
    area += dot(area_vector(outline[0], outline[i - 1], outline[i]), box.axes.z);
  const Vec3 away = first_to_second(pair);
  if (area < pair.gap * pair.gap) return {{}, pair.gap * pair.gap, box.centre, away};
  return {{}, area, box.centre, dot(box.axes.z, away) < 0 ? -box.axes.z : box.axes.z};
}

std::optional<Bond> facing_contact(const Neighbours& pair) {
  const Vec3 origin = pair.first.bounds().centre();
  Bond sum;
  for_each_face_pair(pair.first, pair.second, pair.gap, [&](const IndexedFace& a, const IndexedFace& b) {
    if (dot(a.plane.normal, b.plane.normal) >= -kFacingCosine) return;
    if (!straddles(heights_above(a.plane, b.corners), -pair.gap)) return;
    ContactPolygon shared(b.corners);
    shared.keep_over(a, pair.gap);
    const std::span<const Vec3> p = shared.points();
    for (size_t i = 2; i < p.size(); ++i) {
      const double area = std::abs(dot(area_vector(p[0], p[i - 1], p[i]), a.plane.normal));
      const Vec3 centre = (p[0] + p[i - 1] + p[i]) * (1.0 / 3);
      sum.area += area;
      sum.centre += (centre - a.plane.normal * (a.plane.distance(centre) / 2) - origin) * area;
      sum.normal += a.plane.normal * area;
    }
  });
  if (sum.area <= pair.gap * pair.gap) return std::nullopt;
  const bool all_round = length(sum.normal) < kRoundingShare * sum.area;
  return Bond{{}, sum.area, origin + sum.centre / sum.area, all_round ? first_to_second(pair) : unit(sum.normal)};
}

bool is_buried(const FaceIndex& inner, const FaceIndex& outer) {
  return outer.bounds().contains(inner.bounds()) && outer.encloses(inner.shape().points[0]);
}

std::optional<Bond> crossing_contact(const Neighbours& pair) {
  const double rounding = kRoundingShare * pair.gap;
  std::vector<Vec3> crossings;
  for_each_face_pair(pair.first, pair.second, rounding, [&](const IndexedFace& a, const IndexedFace& b) {
    const Vec3 of_b = heights_above(a.plane, b.corners);
    if (straddles(of_b, rounding)) {
      const Vec3 of_a = heights_above(b.plane, a.corners);
      if (!straddles(of_a, rounding)) return;
      add_piercings(a.corners, of_a, b, crossings);
      add_piercings(b.corners, of_b, a, crossings);
    } else if (length_squared(of_b) < rounding * rounding && dot(a.plane.normal, b.plane.normal) > 0) {
      // Faces that lie in one plane and look the same way have shared space behind them.
      ContactPolygon shared(b.corners);
      shared.keep_over(a, rounding);
      const std::span<const Vec3> p = shared.points();
      double area = 0;
      for (size_t i = 2; i < p.size(); ++i) area += dot(area_vector(p[0], p[i - 1], p[i]), a.plane.normal);
      if (area > pair.gap * pair.gap) crossings.insert(crossings.end(), p.begin(), p.end());
    }
  });
  if (!crossings.empty()) return bond_spanning(crossings, pair);
  if (is_buried(pair.first, pair.second)) return bond_spanning(pair.first.shape().points, pair);
  if (is_buried(pair.second, pair.first)) return bond_spanning(pair.second.shape().points, pair);
  return std::nullopt;
}

}  // namespace

bool plainly_apart(const Shape& a, const Shape& b, double gap, const Vec3& guess) {
  // A terrain may have thousands of neighbours, and must not be read in full for each.
  constexpr size_t kMostPoints = 2000;
  return a.points.size() + b.points.size() <= kMostPoints && separating_direction(a.points, b.points, gap, guess);
}

std::optional<Bond> firm_contact(const Neighbours& pair) {
  const std::optional<Bond> facing = facing_contact(pair);
  const double allowed_depth = facing ? pair.gap : kRoundingShare * pair.gap;
  const Vec3 guess = facing ? facing->normal : first_to_second(pair);
  if (plainly_apart(pair.first.shape(), pair.second.shape(), -allowed_depth, guess)) return facing;
  const std::optional<Bond> crossing = crossing_contact(pair);
  // Faces that are pressed a little into each other cross too, and their own area is the better measure.
  return facing && (!crossing || facing->area > crossing->area / 2) ? facing : crossing;
}

double shadow_area(const Shape& shape, const Vec3& direction) {
  double sum = 0;
  for (const auto& [a, b, c] : shape.triangles)
    sum += std::abs(dot(area_vector(shape.points[a], shape.points[b], shape.points[c]), direction));
  return sum / 2;
}

std::optional<Bond> slight_contact(const Neighbours& pair) {
  std::optional<Bond> bond;
  for_each_face_pair(pair.first, pair.second, pair.gap, [&](const IndexedFace& a, const IndexedFace& b) {
    if (bond || !straddles(heights_above(a.plane, b.corners), -pair.gap)) return;
    if (separating_direction(a.corners, b.corners, pair.gap, -b.plane.normal)) return;
    const Vec3 centre = (max(a.box.low, b.box.low) + min(a.box.high, b.box.high)) * 0.5;
    bond = {{}, pair.gap * pair.gap, centre, first_to_second(pair)};
  });
  return bond;
}

}  // namespace rubble
