// A room starts as all of space. Exposed skin is met nearest first, and wherever some is too near the room, a plane one
// thickness behind it cuts the room back. Planes parallel to the body's main walls are favoured, so a flat wall gets
// one flat inner face however much trim it carries. Then the planes that later ones made needless are dropped, and the
// skin is met once more.
//
// Invariant: no skin that is found exposed is nearer to the room than kLeastWallShare of the thickness, so there is no
// pinhole. A partly buried face is judged at points 1.5 thicknesses apart, and at the corners of what is near the room.

#include "fracture/hollow/room_growth.h"

#include <queue>
#include <tuple>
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
constexpr float kWallReach = 6;
/// In thicknesses. A room round a shallower point would be a slit.
constexpr double kLeastCentreDepth = 1.3;
/// Of the thickness. A room's centre stays this far from its walls.
constexpr double kCentreClearance = 0.15;
/// Of the exposed skin. A direction that less of it faces is that of trim, and is less welcome.
constexpr double kMainWallShare = 0.025;
constexpr double kParallelCosine = 0.99999;

using Polygon = std::vector<Vec3>;

void clip_polygon(Polygon& polygon, const Plane& plane, Polygon& scratch) {
  if (std::ranges::all_of(polygon, [&](const Vec3& corner) { return plane.distance(corner) <= 0; })) return;
  scratch.clear();
  for (size_t i = 0; i < polygon.size(); ++i) {
    const Vec3 &from = polygon[i], &to = polygon[i + 1 == polygon.size() ? 0 : i + 1];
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
  RoomGrower(const Bulk& bulk, WeighedSamples samples, std::span<const Room> earlier, SkinSurvey& survey,
             const Vec3& centre)
      : bulk_(bulk),
        earlier_(earlier),
        survey_(survey),
        room_{centre},
        margin_(kLeastWallShare * bulk.thickness()),
        held_(std::move(samples)) {}

  std::optional<Room> grow() {
    // The tree is opened nearest first, so the planes found so far rule out most of the skin unseen.
    open_branch(0);
    while (!queue_.empty()) {
      const Waiting next = queue_.top();
      queue_.pop();
      if (next.is_branch) {
        open_branch(next.index);
      } else if (!keep_clear_of(next)) {
        return std::nullopt;
      }
    }
    return room_;
  }

  /// The first walls are chosen knowing nothing of the rest. This keeps those that no other has made needless.
  /// False if it keeps all.
  bool start_again(const WeighedSamples& samples) {
    std::vector<Plane> walls = room_.walls;
    for (size_t i = 0; i < walls.size();) {
      const auto is_kept_out = [&](const Reason& reason) {
        return reason.normal != walls[i].normal || std::ranges::any_of(walls, [&](const Plane& other) {
                 return &other != &walls[i] && other.distance(reason.point) > margin_;
               });
      };
      if (std::ranges::all_of(reasons_, is_kept_out)) {
        walls.erase(walls.begin() + static_cast<std::ptrdiff_t>(i));
      } else {
        ++i;
      }
    }
    if (walls.size() == room_.walls.size()) return false;
    room_.walls.clear();
    fences_.clear();
    held_ = samples;
    for (const Plane& wall : walls) add_wall(wall);
    return true;
  }

 private:
  /// A triangle, or a branch of their tree.
  struct Waiting {
    float distance;  ///< Squared, in thicknesses. None of it that may intrude is nearer to the room's centre.
    uint32_t index;
    bool is_branch;

    bool operator>(const Waiting& other) const {
      return std::tie(distance, index, is_branch) > std::tie(other.distance, other.index, other.is_branch);
    }
  };

  /// A wall in local units, moved out to where skin is surely clear of it.
  struct Fence {
    Float3 normal;
    float offset;
  };

  /// A point of the skin, and the direction of the wall that it asked for.
  struct Reason {
    Vec3 point, normal;
  };

  void open_branch(uint32_t index) {
    const WideTree::Node& node = bulk_.skin_tree()[index];
    LaneBits is_clear{};
    for (const Fence& fence : fences_) is_clear |= node.boxes.least_along(fence.normal) >= fence.offset;
    const Lanes distances = node.boxes.distances_squared(bulk_.local(room_.centre));
    for (uint32_t near = ~lane_mask(is_clear) & (node.branches | node.leaves); near != 0; near &= near - 1) {
      const int lane = std::countr_zero(near);
      const bool is_branch = (node.branches >> lane & 1U) != 0;
      if (is_branch || survey_.burials[node.children[lane]] != Burial::buried)
        queue_.push({distances[lane], node.children[lane], is_branch});
    }
  }

  float queued_distance(const Vec3& point) const {
    return static_cast<float>(length_squared(point - room_.centre) / (bulk_.thickness() * bulk_.thickness()));
  }

  /// Nearer skin goes first, since its planes may see to this too.
  bool must_wait(const Waiting& triangle, const Vec3& point) {
    const float distance = queued_distance(point);
    if (distance <= triangle.distance || queue_.empty() || queue_.top().distance >= distance) return false;
    queue_.push({distance, triangle.index, false});
    return true;
  }

  /// On its very edge, a face cannot be told from the next, so the test is made a little towards its middle.
  bool is_exposed(const Vec3& point, const Vec3& middle, const Vec3& normal) const {
    const double inset = 0.02 * bulk_.thickness();
    return bulk_.is_exposed(lerp(point, middle, std::min(0.5, inset / length(middle - point))), normal);
  }

  Burial survey_triangle(uint32_t index, const Vec3& normal) {
    const Corners triangle = bulk_.triangle(index);
    const Vec3 middle = centroid(triangle);
    // To take all of a small triangle for exposed can only thicken the wall, and by little.
    const auto is_close = [&](const Vec3& corner) { return length(corner - middle) < bulk_.thickness() / 4; };
    if (std::ranges::all_of(triangle, is_close) && bulk_.is_exposed(middle, normal)) return Burial::exposed;

    std::vector<Vec3> points(triangle.begin(), triangle.end());
    add_lattice(triangle, std::max(1.5 * bulk_.thickness(), bulk_.diagonal() / 40), points);
    if (std::erase_if(points, [&](const Vec3& point) { return !is_exposed(point, middle, normal); }) == 0)
      return Burial::exposed;
    if (points.empty()) return Burial::buried;
    survey_.exposed_points[index] = std::move(points);
    return Burial::partly;
  }

  /// Sets `polygon_` to what of the triangle is too near the room. False if none is.
  bool clip_to_room(const Corners& triangle) {
    const auto is_clear = [&](const Plane& wall) {
      return std::min({wall.distance(triangle[0]), wall.distance(triangle[1]), wall.distance(triangle[2])}) > margin_;
    };
    // The latest wall is the likeliest.
    if (std::any_of(room_.walls.rbegin(), room_.walls.rend(), is_clear)) return false;
    polygon_.assign(triangle.begin(), triangle.end());
    return std::ranges::all_of(room_.walls, [&](const Plane& wall) {
      clip_polygon(polygon_, {wall.normal, wall.offset + margin_}, scratch_);
      return polygon_.size() >= 3;
    });
  }

  Vec3 nearest_of_polygon() const {
    Vec3 nearest = polygon_[0];
    for (size_t i = 2; i < polygon_.size(); ++i) {
      const Vec3 point = nearest_on({polygon_[0], polygon_[i - 1], polygon_[i]}, room_.centre);
      if (length_squared(point - room_.centre) < length_squared(nearest - room_.centre)) nearest = point;
    }
    return nearest;
  }

  /// Sets `intruders_` to some exposed points of `polygon_`, with the nearest to the room's centre first.
  void find_intruders(uint32_t index, const Vec3& normal, const Vec3& nearest) {
    intruders_.clear();
    Burial& burial = survey_.burials[index];
    if (burial == Burial::unknown) burial = survey_triangle(index, normal);
    if (burial == Burial::buried) return;

    Vec3 middle{};
    for (const Vec3& corner : polygon_) middle += corner / static_cast<double>(polygon_.size());
    const auto intrudes = [&](const Vec3& point) {
      return burial == Burial::exposed || is_exposed(point, middle, normal);
    };
    const auto distance = [&](const Vec3& point) { return length_squared(point - room_.centre); };
    const auto offer = [&](const Vec3& point) {
      intruders_.push_back(point);
      if (distance(point) < distance(intruders_[0])) std::swap(intruders_[0], intruders_.back());
    };
    if (intrudes(nearest)) {
      offer(nearest);
    } else {
      const Vec3* first = nullptr;
      for (const Vec3& point : survey_.exposed_points[index]) {
        if ((first == nullptr || distance(point) < distance(*first)) && room_.holds(point, margin_)) first = &point;
      }
      if (first != nullptr || intrudes(middle)) offer(first != nullptr ? *first : middle);
    }
    for (const Vec3& corner : polygon_) {
      if (intrudes(corner)) offer(corner);
    }
  }

  /// How far along `normal` the wall that a point belongs to stands out beyond it: above 0 in a recess, and
  /// below 0 on low trim. A curve, which falls away all round, gives 0.
  double recess_depth(const Vec3& point, const Vec3& normal) {
    const double thickness = bulk_.thickness();
    heights_.clear();
    for (const SkinSample* sample : nearby_) {
      const double cosine = dot(sample->normal, normal);
      if (cosine <= 0.95) continue;
      const double height = dot(sample->at - point, normal);
      const bool is_parallel = cosine > kParallelCosine;
      const double lowest = is_parallel ? margin_ - thickness : -0.1 * thickness;
      if (height > lowest && height < 2 * thickness) heights_.push_back(is_parallel ? height : std::max(height, 0.0));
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
    const auto limit = static_cast<float>(1.001 * enough - 1);
    return 1 + held_.worth_beyond(to_floats(wall.normal), bulk_.local_offset(wall), limit);
  }

  /// Of the planes that keep the points out, the one that takes the least from the room.
  std::optional<Plane> choose_wall(std::span<const Vec3> points, const Vec3& face_normal) {
    nearby_.clear();
    bulk_.for_each_exposed_near(points[0], kWallReach, [&](const SkinSample& sample) { nearby_.push_back(&sample); });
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
    const std::vector<WallDirection>& common = bulk_.wall_directions();
    const auto own = std::ranges::find_if(common, is_parallel, &WallDirection::normal);
    // A main wall's own direction, then any main wall's, then the face's, and last the way to the nearest point.
    consider(points, own != common.end() ? own->normal : face_normal, own != common.end() ? 0.8 : 1.3);
    const Vec3 outward = unit(points[0] - room_.centre);
    for (const WallDirection& direction : common) {
      const Vec3& normal = direction.normal;
      if (dot(normal, outward) <= 0) continue;
      // A beam through the body intrudes at both ends, and one plane cannot keep out both.
      const auto is_across = [&](const Vec3& point) { return dot(normal, point - room_.centre) < 0; };
      consider(std::ranges::any_of(points, is_across) ? points.first(1) : points, normal,
               direction.share < kMainWallShare ? 1.6 : 1);
    }
    consider(points.first(1), outward, 2);
    return best;
  }

  /// False if the room must be given up.
  bool keep_clear_of(const Waiting& waiting) {
    const Corners triangle = bulk_.triangle(waiting.index);
    if (!clip_to_room(triangle)) return true;
    const Vec3 normal = unit(area_vector(triangle), {}), nearest = nearest_of_polygon();
    if (normal == Vec3{} || must_wait(waiting, nearest)) return true;
    find_intruders(waiting.index, normal, nearest);
    if (intruders_.empty()) return true;
    if (length(intruders_[0] - room_.centre) < kLeastCentreDepth * bulk_.thickness()) return false;
    if (must_wait(waiting, intruders_[0])) return true;
    // It comes back until none of it intrudes.
    queue_.push({queued_distance(intruders_[0]), waiting.index, false});

    const std::optional<Plane> wall = choose_wall(intruders_, normal);
    if (!wall) return false;
    RUBBLE_ASSERT(wall->distance(intruders_[0]) > margin_);
    reasons_.push_back({intruders_[0], wall->normal});
    add_wall(*wall);
    return true;
  }

  void add_wall(const Plane& wall) {
    constexpr double kRoundingShare = 1e-6;  // Of the diagonal: more than a fence's floats lose.
    const Float3 normal = to_floats(wall.normal);
    std::erase_if(room_.walls, [&](const Plane& other) { return other.normal == wall.normal; });
    room_.walls.push_back(wall);
    std::erase_if(fences_, [&](const Fence& other) { return other.normal == normal; });
    const double clearance = margin_ + kRoundingShare * bulk_.diagonal();
    fences_.push_back({normal, bulk_.local_offset({wall.normal, wall.offset + clearance})});
    held_.drop_beyond(normal, bulk_.local_offset(wall));
  }

  const Bulk& bulk_;
  std::span<const Room> earlier_;
  SkinSurvey& survey_;
  Room room_;
  std::vector<Fence> fences_;
  std::vector<Reason> reasons_;
  double margin_;
  WeighedSamples held_;  ///< The core's samples that are still in the room.
  std::priority_queue<Waiting, std::vector<Waiting>, std::greater<>> queue_;
  Polygon polygon_, scratch_;
  std::vector<Vec3> intruders_;
  std::vector<const SkinSample*> nearby_;
  std::vector<double> heights_;
};

}  // namespace

std::optional<Room> grow_room(const Bulk& bulk, const Vec3& centre, const WeighedSamples& samples,
                              std::span<const Room> earlier, SkinSurvey& survey) {
  RoomGrower grower(bulk, samples, earlier, survey, centre);
  std::optional<Room> room = grower.grow();
  if (room && grower.start_again(samples)) {
    if (std::optional<Room> second = grower.grow()) return second;
  }
  return room;
}

}  // namespace rubble
