// Chooses the grid. Its step is a power of two, so that round coordinates stay exact. Each halving costs about 4% of
// the file, so it is as coarse as everything below allows.
#include <algorithm>

#include "bundle/pack/packing.h"
#include "geometry/bounds.h"
#include "geometry/parallel.h"

namespace rubble {
namespace {

/// Along the longest side of the model, and of any part.
constexpr double kLeastModelSteps = 40000, kLeastPartSteps = 1024;
/// In metres, since a player comes as close to a large model as to a small one.
constexpr double kLongestStep = 0.00025;
/// In a piece's volume over its area, which is half the thickness of a plate. Snapping moves a face by at most half a
/// step in that measure, so no piece can go flat or inside out.
constexpr double kLeastChunkSteps = 4, kLeastChipSteps = 1;
/// In the inradius of most hulls of debris, if a few more bits will do it. Thinner ones are dearer: see colliders.cpp.
constexpr double kUsualHullSteps = 128, kThinHullShare = 0.2, kMostRefinement = 8;

double longest_side(const Bounds& bounds) { return std::max({bounds.size().x, bounds.size().y, bounds.size().z}); }

HullShape measure_hull(const BundleTables& tables, const rubble_collider& hull) {
  HullShape shape;
  const std::span<const rubble_float3> points = rows_in(tables.hull_points, hull.points);
  if (points.empty()) return shape;
  Bounds bounds;
  for (const rubble_float3& point : points) bounds.add(vec_at(point.v));
  shape.extent = longest_side(bounds);
  const Vec3 reach = max(bounds.high, -bounds.low);
  shape.reach = std::max({reach.x, reach.y, reach.z});
  if (hull.faces.count == 0) return shape;
  const auto corner = [&](const rubble_hull_face& face, int k) { return vec_at(points[face.corners[k]].v); };
  double volume = 0;
  for (const rubble_hull_face& face : rows_in(tables.hull_faces, hull.faces)) {
    const double share = dot(corner(face, 0), cross(corner(face, 1), corner(face, 2)));
    volume += share;
    shape.centre += (corner(face, 0) + corner(face, 1) + corner(face, 2)) * share;
  }
  require_packable(volume > 0);
  shape.centre = shape.centre / (4 * volume);
  // Rounding can turn a face this small any way.
  const double least_area = 1e-6 * shape.reach * shape.extent;
  double square = Bounds::kFar;
  for (const rubble_hull_face& face : rows_in(tables.hull_faces, hull.faces)) {
    const Vec3 area = area_vector(corner(face, 0), corner(face, 1), corner(face, 2));
    const double depth = dot(area, corner(face, 0) - shape.centre), size = length_squared(area);
    if (size > least_area * least_area) square = std::min(square, depth * depth / size);
  }
  shape.inradius = std::min(std::sqrt(square), shape.extent);
  return shape;
}

/// The longest step that keeps each piece of a chunk solid.
double step_for_chunk(const Packing& packing, uint32_t chunk) {
  const BundleTables& tables = packing.tables;
  const rubble_mesh& mesh = packing.mesh_of(chunk);
  const std::span<const rubble_float3> positions = rows_in(tables.positions, mesh.vertices);
  const rubble_span chips = packing.chips_of(chunk);
  struct Bulk {
    double volume = 0, area = 0;  ///< Six times the one, and twice the sum of the other's shadows along the axes.
    double step(double steps) const { return volume > 0 ? volume / (3 * area * steps) : Bounds::kFar; }
  };
  std::vector<Bulk> bulks(std::max(1U, chips.count));
  uint32_t piece = 0;
  for (const rubble_triangle& triangle : rows_in(tables.triangles, mesh.triangles)) {
    const auto& [a, b, c] = triangle.corners;
    if (chips.count > 0) piece = chip_with_vertex(rows_in(tables.chips, chips), a, piece);
    const Vec3 first = vec_at(positions[a].v);
    const Vec3 area = cross(vec_at(positions[b].v) - first, vec_at(positions[c].v) - first);
    bulks[piece].volume += dot(first, area);
    bulks[piece].area += std::abs(area.x) + std::abs(area.y) + std::abs(area.z);
  }
  Bulk whole;
  double step = Bounds::kFar;
  for (const Bulk& bulk : bulks) {
    whole = {whole.volume + bulk.volume, whole.area + bulk.area};
    step = std::min(step, bulk.step(kLeastChipSteps));
  }
  return std::min(step, whole.step(kLeastChunkSteps));
}

double usual_inradius(const Packing& packing) {
  std::vector<double> inradii;
  for (const rubble_chunk& chunk : packing.tables.chunks) {
    for (const HullShape& shape : rows_in(packing.hull_shapes, chunk.colliders)) {
      if (shape.inradius > 0) inradii.push_back(shape.inradius);
    }
  }
  if (inradii.empty()) return Bounds::kFar;
  const auto usual = inradii.begin() + static_cast<ptrdiff_t>(kThinHullShare * static_cast<double>(inradii.size()));
  std::ranges::nth_element(inradii, usual);
  return *usual;
}

Bounds bounds_in_model(const rubble_mesh& mesh, const rubble_body& body) {
  return {vec_at(mesh.bounds_min) + vec_at(body.centre), vec_at(mesh.bounds_max) + vec_at(body.centre)};
}

}  // namespace

void choose_grid(Packing& packing) {
  const BundleTables& tables = packing.tables;
  packing.hull_shapes.resize(tables.colliders.size());
  std::vector<double> steps(tables.chunks.size());
  for_each_index(
      tables.colliders.size() + steps.size(),
      [&](size_t i) {
        if (i < steps.size()) {
          steps[i] = step_for_chunk(packing, i);
        } else {
          packing.hull_shapes[i - steps.size()] = measure_hull(tables, tables.colliders[i - steps.size()]);
        }
      },
      32);

  Bounds model;
  double step = std::min(kLongestStep, std::ranges::min(steps));
  for (const rubble_chunk& chunk : tables.chunks) model.add(bounds_in_model(tables.meshes[chunk.mesh], chunk.body));
  for (const rubble_part& part : tables.parts) {
    const Bounds bounds = bounds_in_model(tables.meshes[part.mesh], part.body);
    model.add(bounds);
    if (longest_side(bounds) > 0) step = std::min(step, longest_side(bounds) / kLeastPartSteps);
  }
  packing.extent = longest_side(model);
  const double plain_step = std::min(kLongestStep, packing.extent / kLeastModelSteps);
  step =
      std::min({step, plain_step, std::max(plain_step / kMostRefinement, usual_inradius(packing) / kUsualHullSteps)});
  require_packable(std::isnormal(step) && packing.extent / step < PK_GRID_REACH / 2.0);

  pk_header& header = packing.header;
  header.step_exponent = std::ilogb(step);
  require_packable(std::abs(header.step_exponent) < PK_MOST_EXPONENT / 2);
  for (int axis = 0; axis < 3; ++axis)
    header.base[axis] = nearest_whole(model.centre()[axis] / pk_power_of_two(header.step_exponent));
  packing.grid = pk_grid_of(&header);
}

}  // namespace rubble
