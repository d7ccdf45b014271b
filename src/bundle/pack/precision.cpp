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
/// Of the volume of a chunk's mesh, and of a chip's: how much snapping may change it.
constexpr double kChunkVolumeSlack = 0.08, kChipVolumeSlack = 0.5;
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

struct Bulk {
  double volume = 0;
  double shadows = 0;  ///< Of its faces along the three axes. Snapping sweeps at most half a step through each.
};

/// Of a chunk's mesh, and then of each of its chips. `position_of` takes a row of the vertex tables.
template <class PositionOf>
std::vector<Bulk> measure_pieces(const Packing& packing, uint32_t chunk, const PositionOf& position_of) {
  const rubble_mesh& mesh = packing.mesh_of(chunk);
  const std::span<const rubble_chip> chips = rows_in(packing.tables.chips, packing.chips_of(chunk));
  std::vector<Bulk> bulks(1 + chips.size());
  uint32_t chip = 0;
  for (const rubble_triangle& triangle : rows_in(packing.tables.triangles, mesh.triangles)) {
    const auto& [a, b, c] = triangle.corners;
    const Vec3 first = position_of(mesh.vertices.first + a);
    const Vec3 area = area_vector(first, position_of(mesh.vertices.first + b), position_of(mesh.vertices.first + c));
    if (!chips.empty()) chip = chip_with_vertex(chips, a, chip);
    Bulk& bulk = bulks[chips.empty() ? 0 : 1 + chip];
    bulk.volume += dot(first, area) / 3;
    bulk.shadows += std::abs(area.x) + std::abs(area.y) + std::abs(area.z);
  }
  for (const Bulk& bulk : std::span(bulks).subspan(1))
    bulks[0] = {bulks[0].volume + bulk.volume, bulks[0].shadows + bulk.shadows};
  return bulks;
}

/// Whether the chunk and its chips keep their volumes on the grid. Only thin ones need measuring there.
bool stays_solid(const Packing& packing, uint32_t chunk, std::span<const Bulk> plain) {
  const auto slack = [&](size_t i) { return (i == 0 ? kChunkVolumeSlack : kChipVolumeSlack) * plain[i].volume; };
  std::vector<Bulk> snapped;
  for (size_t i = 0; i < plain.size(); ++i) {
    if (plain[i].volume <= 0 || plain[i].shadows * packing.grid.step / 2 <= slack(i)) continue;
    const auto on_grid = [&](uint32_t vertex) {
      float position[3];
      pk_place(&packing.grid, packing.at(packing.point_of_vertex[vertex]), packing.tables.chunks[chunk].body.centre,
               position);
      return vec_at(position);
    };
    if (snapped.empty()) snapped = measure_pieces(packing, chunk, on_grid);
    if (std::abs(snapped[i].volume - plain[i].volume) > slack(i)) return false;
  }
  return true;
}

void set_grid(Packing& packing, int exponent, const Vec3& middle) {
  require_packable(std::abs(exponent) < PK_MOST_EXPONENT / 2);
  const double step = pk_power_of_two(exponent);
  require_packable(packing.extent / step < 1.5 * PK_GRID_REACH);
  packing.header.step_exponent = exponent;
  for (int axis = 0; axis < 3; ++axis) packing.header.base[axis] = nearest_whole(middle[axis] / step);
  packing.grid = pk_grid_of(&packing.header);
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
  std::vector<std::vector<Bulk>> bulks(tables.chunks.size());
  const auto measure = [&](size_t i) {
    if (i < bulks.size()) {
      bulks[i] = measure_pieces(packing, i, [&](uint32_t vertex) { return vec_at(tables.positions[vertex].v); });
    } else {
      packing.hull_shapes[i - bulks.size()] = measure_hull(tables, tables.colliders[i - bulks.size()]);
    }
  };
  for_each_index(bulks.size() + tables.colliders.size(), measure, 32);

  Bounds model;
  double step = kLongestStep;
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
  require_packable(std::isnormal(step));

  for (int exponent = std::ilogb(step);; --exponent) {
    set_grid(packing, exponent, model.centre());
    snap_points(packing);
    uint32_t chunk = 0;
    while (chunk < bulks.size() && stays_solid(packing, chunk, bulks[chunk])) ++chunk;
    if (chunk == bulks.size()) return;
  }
}

}  // namespace rubble
