#include "fracture/chunks/roughen.h"

#include <map>

#include "fracture/demand.h"
#include "geometry/delaunay.h"
#include "geometry/random.h"
#include "geometry/turn.h"

namespace rubble {
namespace {

/// A point moves at most this share of its distance from the surface, or from the middle of a chunk.
constexpr double kFadeSlope = 0.45;
/// Long waves keep the slope low, so that the noise bends space without folding it.
constexpr double kWavelengthPerDepth = 5;

Random lattice_random(uint64_t seed, double x, double y, double z) {
  const auto bits = [](double whole) { return static_cast<uint64_t>(static_cast<int64_t>(whole)); };
  return Random(seed,
                bits(x) * 0x9e3779b97f4a7c15ULL + bits(y) * 0xc2b2ae3d27d4eb4fULL + bits(z) * 0x165667b19e3779f9ULL);
}

/// Blends random unit vectors at whole coordinates.
Vec3 vector_noise(const Vec3& at, uint64_t seed) {
  const Vec3 base{std::floor(at.x), std::floor(at.y), std::floor(at.z)};
  const Vec3 share = at - base;
  Vec3 sum{};
  for (int corner = 0; corner < 8; ++corner) {
    const int x = corner & 1, y = corner >> 1 & 1, z = corner >> 2;
    const double weight =
        (x != 0 ? share.x : 1 - share.x) * (y != 0 ? share.y : 1 - share.y) * (z != 0 ? share.z : 1 - share.z);
    sum += lattice_random(seed, base.x + x, base.y + y, base.z + z).direction() * weight;
  }
  return sum;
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
    const auto [entry, is_new] = first_added_.try_emplace(ends, piece_.points.size());
    // Uneven steps leave no four points on a circle, where two neighbours could choose different triangles.
    const double phase = dot(from + to, kTieBreaker) / spacing_;
    uint32_t previous = ends.from;
    for (uint32_t i = 0; i <= added; ++i) {
      if (is_new && i < added)
        piece_.add_point(lerp(from, to, (i + 1 + 0.2 * direction_at(phase + 0.382 * i).x) / (added + 1)));
      const uint32_t next = i < added ? entry->second + i : ends.to;
      out.push_back(forward ? Edge{previous, next} : Edge{next, previous});
      previous = next;
    }
  }

 private:
  Piece& piece_;
  double spacing_;
  std::vector<Edge> skin_border_;
  std::map<Edge, uint32_t> first_added_;
};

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

Vec3 Roughener::displacement(const Vec3& point) const {
  const double room = std::min(depth_ / kFadeSlope, distance_to_nearest(middle_tree_, middles_, point));
  const double depth = kFadeSlope * surface_.distance(point, room);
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
  Bounds range;
  for (const Edge& edge : outline) {
    const Vec3 offset = (piece.points[edge.from] - origin) / spacing_;
    range.add(Vec3{dot(offset, across), dot(offset, up), 0});
  }
  const Projection project(cap.normal);
  for (auto row = static_cast<int>(std::floor(range.low.y)); row <= range.high.y; ++row) {
    for (auto column = static_cast<int>(std::floor(range.low.x)); column <= range.high.x; ++column) {
      Random random = lattice_random(seed_, column, row, 0);
      const double x = column + random.between(0.2, 0.8), y = row + random.between(0.2, 0.8);
      const Vec3 point = origin + (across * x + up * y) * spacing_;
      int winding = 0;
      double nearest = Bounds::kFar;
      for (const auto& [from, to] : outline) {
        winding +=
            winding_step(project(piece.points[from]) - project(point), project(piece.points[to]) - project(point));
        nearest = std::min(nearest, segment_distance_squared(point, piece.points[from], piece.points[to]));
      }
      if (winding != 0 && nearest > 0.1 * spacing_ * spacing_) added.push_back(piece.add_point(point));
    }
  }
}

void Roughener::roughen(Piece& piece) const {
  EdgeDivider divider(piece, spacing_);
  std::vector<Triangle> triangles(piece.skin().begin(), piece.skin().end());
  for (Cap& cap : piece.caps) {
    std::vector<Edge> outline;
    for (const Edge& edge : outline_of(piece.triangles_of(cap))) divider.divide(edge, outline);
    std::vector<uint32_t> inner;
    if (!outline.empty()) add_inner_points(piece, cap, outline, inner);
    cap.first = static_cast<uint32_t>(triangles.size());
    fill_delaunay(piece.points, outline, inner, cap.normal, triangles);
    cap.count = static_cast<uint32_t>(triangles.size() - cap.first);
    piece.origins.resize(piece.points.size(), {kNone, kNone});
  }
  piece.triangles = std::move(triangles);

  std::vector<bool> on_skin(piece.points.size());
  for (const auto& [a, b, c] : piece.skin()) on_skin[a] = on_skin[b] = on_skin[c] = true;
  for (size_t i = 0; i < piece.points.size(); ++i) {
    if (!on_skin[i]) piece.points[i] += displacement(piece.points[i]);
  }
}

}  // namespace rubble
