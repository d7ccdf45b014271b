#include "fracture/chunks/roughen.h"

#include <map>

#include "fracture/demand.h"
#include "geometry/even_triangulator.h"
#include "geometry/random.h"

namespace rubble {
namespace {

/// A point moves at most this share of its distance from the surface, or from the middle of a chunk.
constexpr double kFadeSlope = 0.45;
/// Long waves keep the slope low, so that the noise bends space without folding it.
constexpr double kWavelengthPerDepth = 5;

uint64_t lattice_key(int64_t x, int64_t y, int64_t z) {
  return static_cast<uint64_t>(x) * 0x9e3779b97f4a7c15ULL + static_cast<uint64_t>(y) * 0xc2b2ae3d27d4eb4fULL +
         static_cast<uint64_t>(z) * 0x165667b19e3779f9ULL;
}

/// Random unit vectors at whole coordinates. Drawing one is slow and many points ask for each, so the latest are kept.
class LatticeDirections {
 public:
  const Vec3& at(uint64_t seed, uint64_t key) {
    Entry& entry = entries_[(key + seed) >> (64 - kBits)];
    if (entry.key != key || entry.seed != seed) entry = {seed, key, Random(seed, key).direction()};
    return entry.direction;
  }

 private:
  static constexpr int kBits = 12;

  struct Entry {
    uint64_t seed = 0, key = 0;
    Vec3 direction = Random(0, 0).direction();
  };

  std::vector<Entry> entries_ = std::vector<Entry>(size_t{1} << kBits, Entry{});
};

/// Blends the lattice's directions.
Vec3 vector_noise(const Vec3& at, uint64_t seed) {
  thread_local LatticeDirections thread_directions;
  LatticeDirections& directions = thread_directions;
  const auto whole = [](double value) {
    const auto truncated = static_cast<int64_t>(value);
    return truncated - static_cast<int64_t>(static_cast<double>(truncated) > value);
  };
  const int64_t x = whole(at.x), y = whole(at.y), z = whole(at.z);
  const Vec3 share = at - Vec3{static_cast<double>(x), static_cast<double>(y), static_cast<double>(z)};
  const auto along_x = [&](int64_t row, int64_t layer) {
    const Vec3 first = directions.at(seed, lattice_key(x, row, layer));
    return lerp(first, directions.at(seed, lattice_key(x + 1, row, layer)), share.x);
  };
  const auto along_y = [&](int64_t layer) { return lerp(along_x(y, layer), along_x(y + 1, layer), share.y); };
  return lerp(along_y(z), along_y(z + 1), share.z);
}

/// Fine enough to show the noise, but within a budget of triangles that few chunks can spend more freely than many.
double point_spacing(const Body& body, double roughness, uint32_t chunks) {
  const double chunk_size = Demand(body).size_for(chunks);
  const double most_steps = std::clamp(std::sqrt(6000.0 / chunks), 5.0, 14.0);
  return std::clamp(1.5 * roughness, chunk_size / most_steps, chunk_size / 4);
}

/// Adds points along the edges between caps, the same ones for every cap and chunk at an edge.
class EdgeDivider {
 public:
  EdgeDivider(Piece& piece, double spacing)
      : piece_(piece), spacing_(spacing), skin_border_(outline_of(piece.skin())) {}

  void divide(const Edge& edge, std::vector<Edge>& out) {
    const bool forward = dot(piece_.points[edge.to] - piece_.points[edge.from], kTieBreaker) > 0;
    const Edge ends = forward ? edge : Edge{edge.to, edge.from};
    const Vec3 from = piece_.points[ends.from], to = piece_.points[ends.to];
    const bool on_skin = std::binary_search(skin_border_.begin(), skin_border_.end(), Edge{edge.to, edge.from});
    const auto added = on_skin ? 0 : static_cast<uint32_t>(length(to - from) / spacing_ + 0.7319);
    if (added == 0) return out.push_back(edge);
    const auto [entry, is_new] = first_added_.try_emplace(ends, piece_.points.size());
    if (is_new) add_points(from, to, added);
    uint32_t previous = ends.from;
    for (uint32_t i = 0; i <= added; ++i) {
      const uint32_t next = i < added ? entry->second + i : ends.to;
      out.push_back(forward ? Edge{previous, next} : Edge{next, previous});
      previous = next;
    }
  }

 private:
  /// Uneven steps leave no four points on a circle, where two neighbours could choose different triangles.
  void add_points(const Vec3& from, const Vec3& to, uint32_t count) {
    double phase = dot(from + to, kTieBreaker) / spacing_;
    for (uint32_t i = 1; i <= count; ++i, phase += 0.382) {
      const double wave = 4 * std::abs(phase - std::floor(phase) - 0.5) - 1;
      piece_.add_point(lerp(from, to, (i + 0.2 * wave) / (count + 1)));
    }
  }

  Piece& piece_;
  double spacing_;
  std::vector<Edge> skin_border_;
  std::map<Edge, uint32_t> first_added_;
};

/// The faces and the middles of chunks that lie within reach of one piece, which are seldom many.
class PieceVicinity {
 public:
  PieceVicinity(const Bounds& piece, double reach, const TriangleSet& surface, const SiteTree& tree,
                std::span<const Vec3> middles)
      : surface_(surface), reach_(reach) {
    constexpr size_t kMostListedFaces = 32;
    const Bounds near = piece.grown(reach);
    const auto is_near = [&](const Bounds& box) { return box.overlaps(near); };
    tree.search(piece.centre(), is_near, [&](uint32_t middle) {
      if (near.contains(middles[middle])) middles_.push_back(middles[middle]);
    });
    has_all_faces_ = surface.search(is_near, [&](uint32_t triangle) {
      const Corners corners = surface[triangle];
      const Vec3 normal = unit(area_vector(corners), {});
      faces_.push_back({{normal, dot(normal, corners[0])}, bounds_of(corners), corners});
      return faces_.size() <= kMostListedFaces;
    });
  }

  /// The distance to the nearest of them, or the reach if that is less.
  double room_at(const Vec3& point) const {
    double least = reach_ * reach_;
    for (const Vec3& middle : middles_) least = std::min(least, length_squared(middle - point));
    if (!has_all_faces_) return surface_.distance(point, std::sqrt(least));
    for (const auto& [plane, box, c] : faces_) {
      const double height = plane.distance(point);
      if (height * height >= least || distance_squared(point, box) >= least) continue;
      const Vec3 w = nearest_weights(point, c);
      least = std::min(least, length_squared(c[0] * w.x + c[1] * w.y + c[2] * w.z - point));
    }
    return std::sqrt(least);
  }

 private:
  struct NearFace {
    Plane plane;
    Bounds box;
    Corners corners;
  };

  const TriangleSet& surface_;
  double reach_;
  std::vector<Vec3> middles_;
  std::vector<NearFace> faces_;
  bool has_all_faces_ = false;
};

/// An edge of a cap's outline, in steps of the lattice.
struct OutlineSide {
  Vec2 from, to;
};

bool is_well_inside(Vec2 point, std::span<const OutlineSide> sides) {
  constexpr double kClearanceSquared = 0.1;
  int winding = 0;
  for (const auto& [from, to] : sides) winding += winding_step(from - point, to - point);
  const auto lifted = [](Vec2 at) { return Vec3{at.x, at.y, 0}; };
  return winding != 0 && std::ranges::all_of(sides, [&](const OutlineSide& side) {
           return segment_distance_squared(lifted(point), lifted(side.from), lifted(side.to)) > kClearanceSquared;
         });
}

}  // namespace

Roughener::Roughener(const Body& body, double roughness, std::vector<Vec3> chunk_middles, uint64_t seed)
    : surface_(body.points, body.triangles),
      middles_(std::move(chunk_middles)),
      middle_tree_(middles_),
      origin_(body.bounds.centre()),
      depth_(roughness),
      spacing_(point_spacing(body, roughness, static_cast<uint32_t>(middles_.size()))),
      wavelength_(std::max(kWavelengthPerDepth * roughness, 1.5 * spacing_)),
      seed_(seed) {
  surface_.index();
}

Vec3 Roughener::displacement(const Vec3& point, double room) const {
  const double depth = kFadeSlope * room;
  // Broad swells, and smaller chips on them. Blending shortens the vectors, which the weights make up for.
  const Vec3 at = point - origin_;
  const Vec3 noise = vector_noise(at / wavelength_, seed_) * 1.2 +
                     vector_noise(at / std::max(spacing_, 0.4 * wavelength_), ~seed_) * 0.5;
  return noise * (depth / std::max(1.0, length(noise)));
}

/// A shaken lattice that is the same seen from either side of the plane.
void Roughener::add_inner_points(Piece& piece, const Cap& cap, std::span<const Edge> outline,
                                 std::vector<uint32_t>& added) const {
  const Vec3 normal = dot(cap.normal, kTieBreaker) > 0 ? cap.normal : -cap.normal;
  const Vec3 across = perpendicular(normal), up = cross(normal, across);
  const Vec3 origin = origin_ + normal * dot(cap.centre - origin_, normal);
  const auto on_lattice = [&](uint32_t point) {
    const Vec3 offset = (piece.points[point] - origin) / spacing_;
    return Vec2{dot(offset, across), dot(offset, up)};
  };
  Bounds range;
  std::vector<OutlineSide> sides;
  sides.reserve(outline.size());
  for (const auto& [from, to] : outline) {
    const OutlineSide& side = sides.emplace_back(OutlineSide{on_lattice(from), on_lattice(to)});
    range.add(Vec3{side.from.x, side.from.y, 0});
  }
  for (auto row = static_cast<int>(std::floor(range.low.y)); row <= range.high.y; ++row) {
    for (auto column = static_cast<int>(std::floor(range.low.x)); column <= range.high.x; ++column) {
      Random random(seed_, lattice_key(column, row, 0));
      const double x = column + random.between(0.2, 0.8), y = row + random.between(0.2, 0.8);
      if (is_well_inside({x, y}, sides)) added.push_back(piece.add_point(origin + (across * x + up * y) * spacing_));
    }
  }
}

void Roughener::roughen(Piece& piece) const {
  EdgeDivider divider(piece, spacing_);
  std::vector<Triangle> triangles(piece.skin().begin(), piece.skin().end());
  thread_local EvenTriangulator triangulator;
  std::vector<Edge> outline;
  std::vector<uint32_t> inner;
  for (Cap& cap : piece.caps) {
    const std::vector<Edge> corners = outline_of(piece.triangles_of(cap));
    outline.clear();
    inner.clear();
    for (const Edge& edge : corners) divider.divide(edge, outline);
    if (!corners.empty()) add_inner_points(piece, cap, corners, inner);
    cap.first = static_cast<uint32_t>(triangles.size());
    triangulator.fill(piece.points, outline, inner, cap.normal, triangles);
    cap.count = static_cast<uint32_t>(triangles.size() - cap.first);
    piece.origins.resize(piece.points.size(), {kNone, kNone});
  }
  piece.triangles = std::move(triangles);

  std::vector<bool> on_skin(piece.points.size());
  for (const auto& [a, b, c] : piece.skin()) on_skin[a] = on_skin[b] = on_skin[c] = true;
  const PieceVicinity vicinity(bounds_of(piece.points), depth_ / kFadeSlope, surface_, middle_tree_, middles_);
  for (size_t i = 0; i < piece.points.size(); ++i) {
    if (!on_skin[i]) piece.points[i] += displacement(piece.points[i], vicinity.room_at(piece.points[i]));
  }
}

}  // namespace rubble
