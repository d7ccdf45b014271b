// A room starts as all of space. Exposed skin is met nearest first, and wherever some is too near the room, a plane one
// thickness behind it cuts the room back. Planes parallel to the body's main walls are favoured, so a flat wall gets
// one flat inner face however much trim it carries.
//
// Invariant: no skin that is found exposed is nearer to the room than kLeastWallShare of the thickness, so there is no
// pinhole. A partly buried face is judged at points 1.5 thicknesses apart, and at the corners of what is near the room.

#include "fracture/hollow/room_growth.h"

#include <queue>
#include <utility>

#include "diagnostics/invariant.h"

namespace rubble {
namespace {

/// Skin this share of the thickness from a room asks for no plane of its own. The slack keeps a curved wall to a few
/// dozen planes.
constexpr double kLeastWallShare = 0.56;
/// Of the thickness: what is kept behind a recess, so that a window does not thicken the whole wall round it.
constexpr double kRecessShare = 0.62;
/// In thicknesses: how far from a recess its wall is looked for.
constexpr double kWallReach = 6;
/// In thicknesses. A room round a shallower point would be a slit.
constexpr double kLeastCentreDepth = 1.3;
/// Of the thickness. A room's centre stays this far from its walls.
constexpr double kCentreClearance = 0.15;
constexpr double kParallelCosine = 0.99999;

using Polygon = std::vector<Vec3>;

void clip_polygon(Polygon& polygon, const Plane& plane, Polygon& scratch) {
  scratch.clear();
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 &from = polygon[i], &to = polygon[(i + 1) % polygon.size()];
    const double start = plane.distance(from), end = plane.distance(to);
    if (start <= 0) scratch.push_back(from);
    if ((start <= 0) != (end <= 0)) scratch.push_back(lerp(from, to, start / (start - end)));
  }
  polygon.swap(scratch);
}

Vec3 nearest_on(const Corners& c, const Vec3& point) {
  const Vec3 weights = nearest_weights(point, c);
  return c[0] * weights.x + c[1] * weights.y + c[2] * weights.z;
}

/// Adds points all over the triangle, at most `spacing` apart.
void add_lattice(const Corners& c, double spacing, std::vector<Vec3>& points) {
  const auto steps = [&](double span) { return 1 + static_cast<int>(span / spacing); };
  const int rows = steps(std::max(length(c[1] - c[0]), length(c[2] - c[0])));
  for (int row = 0; row < rows; ++row) {
    const Vec3 from = lerp(c[0], c[1], (row + 0.5) / rows), to = lerp(c[0], c[2], (row + 0.5) / rows);
    const int columns = steps(length(to - from));
    for (int column = 0; column < columns; ++column) points.push_back(lerp(from, to, (column + 0.5) / columns));
  }
}

class RoomGrower {
 public:
  RoomGrower(const Bulk& bulk, std::span<const WeighedSample> samples, std::span<const Room> earlier,
             std::vector<Burial>& burials, const Vec3& centre)
      : bulk_(bulk),
        earlier_(earlier),
        burials_(burials),
        room_{centre},
        margin_(kLeastWallShare * bulk.thickness()),
        held_(samples.begin(), samples.end()) {}

  std::optional<Room> grow(double depth) {
    // Spheres of growing radius let the planes found so far rule out most of the skin unseen.
    double inner = -1;
    for (double outer = 1.05 * depth; inner < bulk_.skin().bounds().diagonal();
         inner = std::exchange(outer, 1.5 * outer)) {
      queue_skin(inner, outer);
      while (!queue_.empty()) {
        if (!keep_clear_of_next()) return std::nullopt;
      }
    }
    return std::move(room_);
  }

 private:
  bool is_clear_of(const Bounds& box) const {
    const Vec3 middle = box.centre(), half = box.size() / 2;
    return std::ranges::any_of(room_.walls, [&](const Plane& wall) {
      return wall.distance(middle) - dot(max(wall.normal, -wall.normal), half) >= margin_;
    });
  }

  void queue_skin(double inner, double outer) {
    const Vec3& centre = room_.centre;
    bulk_.skin().search(
        [&](const Bounds& box) { return distance_squared(centre, box) <= outer * outer && !is_clear_of(box); },
        [&](uint32_t triangle) {
          if (burials_[triangle] == Burial::buried) return true;
          const double distance = length(nearest_on(bulk_.skin()[triangle], centre) - centre);
          if (distance > inner && distance <= outer) queue_.emplace(distance, triangle);
          return true;
        });
  }

  /// On its very edge, a face cannot be told from the next, so the test is made a little towards its middle.
  bool is_exposed(const Vec3& point, const Vec3& middle, const Vec3& normal) const {
    const double inset = 0.02 * bulk_.thickness();
    return bulk_.is_exposed(lerp(point, middle, std::min(0.5, inset / length(middle - point))), normal);
  }

  double lattice_spacing() const { return std::max(1.5 * bulk_.thickness(), bulk_.skin().bounds().diagonal() / 40); }

  Burial burial_of(const Corners& triangle, const Vec3& normal) const {
    std::vector<Vec3> points(triangle.begin(), triangle.end());
    add_lattice(triangle, lattice_spacing(), points);
    const auto test = [&](const Vec3& point) { return is_exposed(point, centroid(triangle), normal); };
    const bool exposed = test(points[0]);
    if (std::any_of(points.begin() + 1, points.end(), [&](const Vec3& point) { return test(point) != exposed; }))
      return Burial::partly;
    return exposed ? Burial::exposed : Burial::buried;
  }

  /// Some exposed points of the triangle that are too near the room, with the nearest to its centre first.
  std::vector<Vec3> find_intruders(uint32_t index, const Vec3& normal) {
    const Corners triangle = bulk_.skin()[index];
    polygon_.assign(triangle.begin(), triangle.end());
    for (const Plane& wall : room_.walls) {
      clip_polygon(polygon_, {wall.normal, wall.offset + margin_}, scratch_);
      if (polygon_.size() < 3) return {};
    }
    if (burials_[index] == Burial::unknown) burials_[index] = burial_of(triangle, normal);
    if (burials_[index] == Burial::buried) return {};

    const auto distance = [&](const Vec3& point) { return length_squared(point - room_.centre); };
    const auto for_each_fan = [&](const auto& visit) {
      for (size_t i = 2; i < polygon_.size(); ++i) visit(Corners{polygon_[0], polygon_[i - 1], polygon_[i]});
    };
    Vec3 nearest = polygon_[0], middle{};
    for_each_fan(
        [&](const Corners& fan) { nearest = std::ranges::min(nearest, nearest_on(fan, room_.centre), {}, distance); });
    for (const Vec3& corner : polygon_) middle += corner / static_cast<double>(polygon_.size());
    const auto intrudes = [&](const Vec3& point) {
      return burials_[index] == Burial::exposed || is_exposed(point, middle, normal);
    };

    std::vector<Vec3> found;
    if (intrudes(nearest)) {
      found.push_back(nearest);
    } else {
      std::vector<Vec3> lattice;
      for_each_fan([&](const Corners& fan) { add_lattice(fan, lattice_spacing(), lattice); });
      std::ranges::stable_sort(lattice, {}, distance);
      if (const auto first = std::ranges::find_if(lattice, intrudes); first != lattice.end()) found.push_back(*first);
    }
    std::ranges::copy_if(polygon_, std::back_inserter(found), intrudes);
    std::ranges::stable_sort(found, {}, distance);
    return found;
  }

  /// How far along `normal` the wall that a point belongs to stands out beyond it: above 0 in a recess, and
  /// below 0 on low trim. A curve, which falls away all round, gives 0.
  double recess_depth(const Vec3& point, const Vec3& normal) {
    const double thickness = bulk_.thickness();
    heights_.clear();
    for (const SkinSample* sample : nearby_) {
      const double height = dot(sample->at - point, normal);
      const double cosine = dot(sample->normal, normal);
      const bool is_parallel = cosine > kParallelCosine;
      const double lowest = is_parallel ? margin_ - thickness : -0.1 * thickness;
      if (cosine > 0.95 && height > lowest && height < 2 * thickness)
        heights_.push_back(is_parallel ? height : std::max(height, 0.0));
    }
    if (heights_.empty()) return 0;
    const auto median = heights_.begin() + (heights_.size() - 1) / 2;
    std::nth_element(heights_.begin(), median, heights_.end());
    return *median;
  }

  /// A thickness behind the wall that the point is on, or else in line with an earlier room's that is about there.
  std::optional<Plane> wall_behind(const Vec3& point, const Vec3& normal) {
    const double thickness = bulk_.thickness();
    const double kept = std::max(kRecessShare * thickness, thickness - recess_depth(point, normal));
    Plane wall{normal, dot(normal, point) - kept};
    const auto is_in_line = [&](const Plane& other) {
      return other.normal == normal && std::abs(other.offset - wall.offset) < 0.05 * thickness;
    };
    for (const Room& room : earlier_) {
      const auto same = std::ranges::find_if(room.walls, is_in_line);
      if (same == room.walls.end()) continue;
      wall = *same;
      break;
    }
    return wall.distance(room_.centre) < -kCentreClearance * thickness ? std::optional(wall) : std::nullopt;
  }

  /// What the wall would take from the room, counted only until it is plainly more than `enough`.
  double loss_behind(const Plane& wall, double enough) const {
    double loss = 1;
    for (const WeighedSample& sample : held_) {
      if (wall.distance(sample.at) > 0 && (loss += sample.worth) > 1.001 * enough) break;
    }
    return loss;
  }

  /// Of the planes that keep the points out, the one that takes the least from the room.
  std::optional<Plane> choose_wall(std::span<const Vec3> points, const Vec3& face_normal) {
    nearby_.clear();
    const double reach = kWallReach * bulk_.thickness();
    for (const SkinSample& sample : bulk_.exposed()) {
      if (length_squared(sample.at - points[0]) < reach * reach) nearby_.push_back(&sample);
    }
    std::optional<Plane> best;
    double least = Bounds::kFar;
    const auto consider = [&](std::span<const Vec3> kept_out, const Vec3& normal, double dislike) {
      const Vec3 innermost = std::ranges::min(kept_out, {}, [&](const Vec3& point) { return dot(normal, point); });
      // Most directions lose even with the thinnest wall, which saves looking for a recess.
      if (best && loss_behind({normal, dot(normal, innermost) - margin_}, least / dislike) * dislike >= least) return;
      const std::optional<Plane> wall = wall_behind(innermost, normal);
      if (!wall) return;
      const double loss = loss_behind(*wall, least / dislike) * dislike;
      if (loss >= least) return;
      least = loss;
      best = wall;
    };
    const auto is_parallel = [&](const Vec3& normal) { return dot(normal, face_normal) > kParallelCosine; };
    const std::vector<Vec3>& common = bulk_.wall_normals();
    const auto own = std::ranges::find_if(common, is_parallel);
    // A main wall's own direction, then any main wall's, then the face's, and last the way to the nearest point.
    consider(points, own != common.end() ? *own : face_normal, own != common.end() ? 0.8 : 1.3);
    const Vec3 outward = unit(points[0] - room_.centre);
    for (const Vec3& normal : common) {
      if (dot(normal, outward) <= 0) continue;
      // A beam through the body intrudes at both ends, and one plane cannot keep out both.
      const auto is_across = [&](const Vec3& point) { return dot(normal, point - room_.centre) < 0; };
      consider(std::ranges::any_of(points, is_across) ? points.first(1) : points, normal, 1);
    }
    consider(points.first(1), outward, 2);
    return best;
  }

  bool keep_clear_of_next() {
    const auto [queued_distance, index] = queue_.top();
    queue_.pop();
    const Vec3 normal = unit(area_vector(bulk_.skin()[index]), {});
    if (normal == Vec3{}) return true;
    const std::vector<Vec3> intruders = find_intruders(index, normal);
    if (intruders.empty()) return true;
    const double distance = length(intruders[0] - room_.centre);
    if (distance < kLeastCentreDepth * bulk_.thickness()) return false;
    // It comes back until none of it intrudes. Nearer skin goes first, and its planes may see to this too.
    const bool must_wait = distance > queued_distance && !queue_.empty() && queue_.top().first < distance;
    queue_.emplace(distance, index);
    if (must_wait) return true;

    const std::optional<Plane> wall = choose_wall(intruders, normal);
    if (!wall) return false;
    RUBBLE_ASSERT(wall->distance(intruders[0]) > margin_);
    std::erase_if(room_.walls, [&](const Plane& other) { return other.normal == wall->normal; });
    room_.walls.push_back(*wall);
    std::erase_if(held_, [&](const WeighedSample& sample) { return wall->distance(sample.at) > 0; });
    return true;
  }

  const Bulk& bulk_;
  std::span<const Room> earlier_;
  std::vector<Burial>& burials_;
  Room room_;
  double margin_;
  std::vector<WeighedSample> held_;  ///< The core's samples that are still in the room.
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  Polygon polygon_, scratch_;
  std::vector<const SkinSample*> nearby_;
  std::vector<double> heights_;
};

}  // namespace

std::optional<Room> grow_room(const Bulk& bulk, const CoreSample& centre, std::span<const WeighedSample> samples,
                              std::span<const Room> earlier, std::vector<Burial>& burials) {
  return RoomGrower(bulk, samples, earlier, burials, centre.at).grow(centre.depth);
}

}  // namespace rubble
