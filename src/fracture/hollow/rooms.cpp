// The core of a hollow body is a union of convex rooms, which needs no offset surface and no union of the solids.
// A room starts as all of space round the deepest point that no room covers yet. Exposed skin is met nearest first,
// and wherever some is too near the room, a plane one thickness behind it cuts the room back. Planes parallel to the
// body's main walls are favoured, so a flat wall gets one flat inner face however much trim it carries.
//
// Invariant: no exposed skin is nearer to a room than kLeastWallShare of the thickness, so there is no pinhole.

#include "fracture/hollow/rooms.h"

#include <queue>

#include "diagnostics/invariant.h"

namespace rubble {
namespace {

/// Skin this share of the thickness from a room asks for no plane of its own. The slack keeps a curved wall to a few
/// dozen planes.
constexpr double kLeastWallShare = 0.7;
/// In thicknesses. A room round a shallower point would be a slit.
constexpr double kLeastCentreDepth = 1.3;
/// Of the thickness. A room's centre stays this far from its walls.
constexpr double kCentreClearance = 0.15;
/// Of the core's samples. A room that adds fewer is a niche, which costs triangles and frees no space to speak of.
constexpr double kLeastGainShare = 0.002;
/// What space that an earlier room holds is worth to a new one. Above 0, rooms overlap and leave no membrane between.
constexpr double kCoveredWorth = 0.1;
/// They bound the time on a body like a sponge.
constexpr size_t kMostRooms = 96, kMostTries = 400;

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
  RoomGrower(const Bulk& bulk, const std::vector<bool>& covered, std::span<const Room> earlier, const Vec3& centre)
      : bulk_(bulk), earlier_(earlier), room_{centre}, margin_(kLeastWallShare * bulk.thickness()) {
    held_.reserve(covered.size());
    for (size_t i = 0; i < covered.size(); ++i) held_.push_back({bulk.core()[i].at, covered[i] ? kCoveredWorth : 1});
  }

  /// Nothing if the centre turns out to be too near the skin.
  std::optional<Room> grow(double depth) {
    // Shells of doubling radius let the planes found so far rule out most of the skin unseen.
    double inner = -1;
    for (double outer = 1.05 * depth; inner < bulk_.skin().bounds().diagonal(); inner = std::exchange(outer, 1.5 * outer)) {
      queue_skin(inner, outer);
      while (!queue_.empty()) {
        if (!keep_clear_of_next()) return std::nullopt;
      }
    }
    return std::move(room_);
  }

 private:
  struct Held {
    Vec3 at;
    double worth;
  };

  bool is_clear_of(const Bounds& box) const {
    const Vec3 middle = box.centre(), half = box.size() / 2;
    return std::ranges::any_of(room_.walls, [&](const Plane& wall) {
      return wall.distance(middle) - dot(max(wall.normal, -wall.normal), half) >= margin_;
    });
  }

  void queue_skin(double inner, double outer) {
    const Vec3& centre = room_.centre;
    bulk_.skin().search([&](const Bounds& box) { return distance_squared(centre, box) <= outer * outer && !is_clear_of(box); },
                        [&](uint32_t triangle) {
                          const double distance = length(nearest_on(bulk_.skin()[triangle], centre) - centre);
                          if (distance > inner && distance <= outer) queue_.emplace(distance, triangle);
                          return true;
                        });
  }

  /// Some exposed points of the triangle that are too near the room, with the nearest to its centre first.
  /// A buried face is often exposed at one end, so its middle is searched too.
  std::vector<Vec3> find_intruders(const Corners& triangle, const Vec3& normal) {
    polygon_.assign(triangle.begin(), triangle.end());
    for (const Plane& wall : room_.walls) {
      clip_polygon(polygon_, {wall.normal, wall.offset + margin_}, scratch_);
      if (polygon_.size() < 3) return {};
    }
    const auto distance = [&](const Vec3& point) { return length_squared(point - room_.centre); };
    const auto for_each_fan = [&](const auto& visit) {
      for (size_t i = 2; i < polygon_.size(); ++i) visit(Corners{polygon_[0], polygon_[i - 1], polygon_[i]});
    };
    Vec3 nearest = polygon_[0], middle{};
    for_each_fan([&](const Corners& fan) {
      nearest = std::ranges::min(nearest, nearest_on(fan, room_.centre), {}, distance);
    });
    for (const Vec3& corner : polygon_) middle += corner / static_cast<double>(polygon_.size());

    // On its very edge, a face cannot be told from the next.
    const double inset = 0.02 * bulk_.thickness();
    const auto is_exposed = [&](const Vec3& point) {
      return bulk_.is_exposed(lerp(point, middle, std::min(0.5, inset / length(middle - point))), normal);
    };
    std::vector<Vec3> found;
    if (is_exposed(nearest)) {
      found.push_back(nearest);
    } else {
      std::vector<Vec3> lattice;
      const double spacing = std::max(1.5 * bulk_.thickness(), bulk_.skin().bounds().diagonal() / 40);
      for_each_fan([&](const Corners& fan) { add_lattice(fan, spacing, lattice); });
      std::ranges::stable_sort(lattice, {}, distance);
      if (const auto first = std::ranges::find_if(lattice, is_exposed); first != lattice.end()) found.push_back(*first);
    }
    std::ranges::copy_if(polygon_, std::back_inserter(found), is_exposed);
    std::ranges::stable_sort(found, {}, distance);
    return found;
  }

  /// A thickness behind all the points, or else in line with an earlier room's wall that is about there.
  std::optional<Plane> wall_behind(std::span<const Vec3> points, const Vec3& normal) const {
    const double thickness = bulk_.thickness();
    Plane wall{normal, Bounds::kFar};
    for (const Vec3& point : points) wall.offset = std::min(wall.offset, dot(normal, point) - thickness);
    const auto is_in_line = [&](const Plane& other) {
      return other.normal == normal && std::abs(other.offset - wall.offset) < 0.1 * thickness;
    };
    for (const Room& room : earlier_) {
      const auto same = std::ranges::find_if(room.walls, is_in_line);
      if (same == room.walls.end()) continue;
      wall = *same;
      break;
    }
    return wall.distance(room_.centre) < -kCentreClearance * thickness ? std::optional(wall) : std::nullopt;
  }

  /// Of the planes that keep the points out, the one that takes the least from the room.
  std::optional<Plane> choose_wall(std::span<const Vec3> points, const Vec3& face_normal) const {
    std::optional<Plane> best;
    double least = Bounds::kFar;
    const auto consider = [&](std::span<const Vec3> kept_out, const Vec3& normal, double dislike) {
      const std::optional<Plane> wall = wall_behind(kept_out, normal);
      if (!wall) return;
      double loss = 1;
      for (const Held& sample : held_) loss += wall->distance(sample.at) > 0 ? sample.worth : 0;
      if (loss * dislike >= least) return;
      least = loss * dislike;
      best = wall;
    };
    const auto is_parallel = [&](const Vec3& normal) { return dot(normal, face_normal) > 0.99999; };
    const std::vector<Vec3>& common = bulk_.wall_normals();
    const auto own = std::ranges::find_if(common, is_parallel);
    // A main wall's own direction, then any main wall's, then the face's, and last the way to the nearest point.
    consider(points, own != common.end() ? *own : face_normal, own != common.end() ? 0.8 : 1.3);
    for (const Vec3& normal : common) consider(points, normal, 1);
    if (!best) consider(points.first(1), unit(points[0] - room_.centre), 1);
    return best;
  }

  bool keep_clear_of_next() {
    const auto [queued_distance, index] = queue_.top();
    queue_.pop();
    const Corners triangle = bulk_.skin()[index];
    const Vec3 normal = unit(area_vector(triangle), {});
    if (normal == Vec3{}) return true;
    const std::vector<Vec3> intruders = find_intruders(triangle, normal);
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
    std::erase_if(held_, [&](const Held& sample) { return wall->distance(sample.at) > 0; });
    return true;
  }

  const Bulk& bulk_;
  std::span<const Room> earlier_;
  Room room_;
  double margin_;
  std::vector<Held> held_;  ///< The core's samples that are still in the room.
  using Entry = std::pair<double, uint32_t>;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> queue_;
  Polygon polygon_, scratch_;
};

}  // namespace

std::vector<Room> find_rooms(const Bulk& bulk) {
  const std::vector<CoreSample>& core = bulk.core();
  std::vector<Room> rooms;
  std::vector<bool> covered(core.size()), tried(core.size());
  for (size_t i = 0, tries = 0; i < core.size() && rooms.size() < kMostRooms && tries < kMostTries; ++i) {
    if (core[i].depth < kLeastCentreDepth * bulk.thickness()) break;
    if (tried[i]) continue;
    ++tries;
    std::optional<Room> room = RoomGrower(bulk, covered, rooms, core[i].at).grow(core[i].depth);
    if (!room) continue;
    std::vector<size_t> gained;
    for (size_t other = 0; other < core.size(); ++other) {
      double beyond = -Bounds::kFar;
      for (const Plane& wall : room->walls) beyond = std::max(beyond, wall.distance(core[other].at));
      if (beyond <= 0 && !covered[other]) gained.push_back(other);
      // A room round a point just outside this one would be much the same.
      if (beyond <= (kLeastCentreDepth - 1) * bulk.thickness()) tried[other] = true;
    }
    if (static_cast<double>(gained.size()) < kLeastGainShare * static_cast<double>(core.size())) continue;
    for (const size_t other : gained) covered[other] = true;
    rooms.push_back(std::move(*room));
  }
  return rooms;
}

}  // namespace rubble
