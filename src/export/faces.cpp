#include "export/faces.h"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "export/chips.h"
#include "geometry/bounds.h"
#include "geometry/closure.h"
#include "geometry/point_table.h"
#include "geometry/triangulate.h"

namespace rubble {
namespace {

/// Rounding aside, the two sides of a cut enclose nothing and have one outline. This much is allowed for rounding: the
/// share of their size that they may be apart, and of their area that may lie between their outlines.
constexpr double kSeamSlack = 1e-2;

/// Calls `visit(triangle, corners, range)`, with each triangle's row in the bundle.
template <class Visit>
void for_each_triangle(const rubble_bundle& bundle, const rubble_mesh& mesh, const Visit& visit) {
  for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, mesh.ranges)) {
    uint32_t triangle = mesh.triangles.first + range.first;
    for (const auto& [corners] : triangles_of(bundle, mesh, range)) visit(triangle++, std::to_array(corners), range);
  }
}

/// Sorts triangles into Faces, with one run for each range that gives it any.
class RunWriter {
 public:
  explicit RunWriter(const rubble_mesh& mesh) : faces_{mesh} {}

  void add(const Triangle& corners, const rubble_range& range) {
    if (std::exchange(last_range_, &range) != &range) faces_.runs.push_back({range.material});
    faces_.runs.back().triangles.push_back(corners);
  }

  Faces finish() { return std::move(faces_); }

 private:
  Faces faces_;
  const rubble_range* last_range_ = nullptr;
};

using ChipPair = std::pair<uint32_t, uint32_t>;

ChipPair chips_at(const rubble_bundle& bundle, uint32_t chunk, uint32_t triangle) {
  return std::minmax({chip_of_triangle(bundle, chunk, triangle), chip_across(bundle, triangle)});
}

/// What keeps a closed mesh closed once the faces between two chips are gone: nothing, or slivers of no width where
/// one side has a corner on an edge of the other. None if those faces are not the two sides of a cut.
using SeamPatch = std::optional<std::vector<Triangle>>;

SeamPatch patch_of_seam(const Rows<rubble_float3>& positions, std::vector<Triangle> seam) {
  PointTable welder;
  welder.reset(seam.size());
  std::vector<Vec3> points;
  std::vector<uint32_t> vertex_of_point;
  for (Triangle& triangle : seam) {
    for (uint32_t& corner : triangle) {
      const uint32_t point = welder.index_of(vec3_of(positions[corner].v), points);
      if (point == vertex_of_point.size()) vertex_of_point.push_back(corner);
      corner = point;
    }
  }
  std::vector<Triangle> patch;
  fan_outline(outline_of(seam), patch);
  const Extent both_sides = extent_of(points, seam);
  const double most_area = kSeamSlack * both_sides.area;
  if (extent_of(points, patch).area > most_area ||
      std::abs(both_sides.volume) > most_area * bounds_of(points).diagonal())
    return std::nullopt;
  for (Triangle& triangle : patch) {
    for (uint32_t& corner : triangle) corner = vertex_of_point[corner];
  }
  return patch;
}

/// For each pair of chips of which one hides faces of the other.
std::map<ChipPair, SeamPatch> find_seams(const rubble_bundle& bundle, uint32_t chunk) {
  const rubble_mesh& mesh = mesh_of(bundle, chunk);
  std::map<ChipPair, std::vector<Triangle>> between;
  for_each_triangle(bundle, mesh, [&](uint32_t triangle, const Triangle& corners, const rubble_range&) {
    if (cover_of(bundle, chunk, triangle) == FaceCover::chips)
      between[chips_at(bundle, chunk, triangle)].push_back(corners);
  });
  std::map<ChipPair, SeamPatch> seams;
  for (auto& [pair, triangles] : between)
    seams[pair] = patch_of_seam({bundle.positions, mesh.vertices}, std::move(triangles));
  return seams;
}

}  // namespace

Faces all_faces(const rubble_bundle& bundle, const rubble_mesh& mesh) {
  RunWriter writer(mesh);
  for_each_triangle(bundle, mesh,
                    [&](uint32_t, const Triangle& corners, const rubble_range& range) { writer.add(corners, range); });
  return writer.finish();
}

Faces outer_faces(const rubble_bundle& bundle, uint32_t chunk) {
  const rubble_mesh& mesh = mesh_of(bundle, chunk);
  if (chips_of(bundle, chunk).count < 2) return all_faces(bundle, mesh);
  std::map<ChipPair, SeamPatch> seams = find_seams(bundle, chunk);
  RunWriter writer(mesh);
  for_each_triangle(bundle, mesh, [&](uint32_t triangle, const Triangle& corners, const rubble_range& range) {
    if (cover_of(bundle, chunk, triangle) != FaceCover::chips) return writer.add(corners, range);
    SeamPatch& patch = seams.at(chips_at(bundle, chunk, triangle));
    if (!patch) return writer.add(corners, range);
    for (const Triangle& sliver : std::exchange(*patch, {})) writer.add(sliver, range);
  });
  return writer.finish();
}

std::vector<Faces> faces_of_chips(const rubble_bundle& bundle, uint32_t chunk) {
  const rubble_mesh& mesh = mesh_of(bundle, chunk);
  const rubble_span span = chips_of(bundle, chunk);
  if (span.count == 0) return {};
  const Rows<rubble_chip> chips(bundle.chips, span);
  std::vector<RunWriter> writers;
  for (const rubble_chip& chip : chips) {
    rubble_mesh own = mesh;
    own.vertices = {mesh.vertices.first + chip.vertices.first, chip.vertices.count};
    writers.emplace_back(own);
  }
  for_each_triangle(bundle, mesh, [&](uint32_t triangle, Triangle corners, const rubble_range& range) {
    const uint32_t chip = chip_of_triangle(bundle, chunk, triangle) - span.first;
    for (uint32_t& corner : corners) {
      corner -= chips[chip].vertices.first;
      if (corner >= chips[chip].vertices.count)
        throw Error(Fault::input, "chunk " + std::to_string(chunk) + " has a triangle that joins two chips");
    }
    writers[chip].add(corners, range);
  });
  std::vector<Faces> faces;
  faces.reserve(writers.size());
  for (RunWriter& writer : writers) faces.push_back(writer.finish());
  return faces;
}

Shape welded_shape(const rubble_bundle& bundle, const Faces& faces) {
  std::vector<std::pair<Float3, uint32_t>> sorted;
  for (const rubble_float3& position : Rows<rubble_float3>(bundle.positions, faces.mesh.vertices)) {
    sorted.emplace_back(std::to_array(position.v), static_cast<uint32_t>(sorted.size()));
  }
  std::sort(sorted.begin(), sorted.end());

  Shape shape;
  std::vector<uint32_t> point_of(sorted.size());
  for (const auto& [position, vertex] : sorted) {
    const Vec3 point{position[0], position[1], position[2]};
    if (shape.points.empty() || shape.points.back() != point) shape.points.push_back(point);
    point_of[vertex] = static_cast<uint32_t>(shape.points.size() - 1);
  }
  for (const Faces::Run& run : faces.runs) {
    for (const auto& [a, b, c] : run.triangles) shape.triangles.push_back({point_of[a], point_of[b], point_of[c]});
  }
  return shape;
}

}  // namespace rubble
