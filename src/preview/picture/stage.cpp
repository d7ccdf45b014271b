#include "preview/picture/stage.h"

#include "export/rows.h"
#include "geometry/bounds.h"
#include "preview/cover.h"
#include "preview/picture/camera.h"

namespace rubble {
namespace {

/// Whole chunks go, so that what is left shows true cut faces. The farthest always stays.
std::vector<bool> chunks_cut_away(const rubble_bundle& bundle, const PreviewOptions& options) {
  const Vec3 towards_camera = view_axes(options.yaw, options.pitch).z;
  std::vector<double> nearness;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    nearness.push_back(dot(vec3_of(chunk.body.centre), towards_camera));
  }
  std::vector<bool> gone(nearness.size());
  if (nearness.empty()) return gone;
  const auto [least, most] = std::ranges::minmax(nearness);
  for (size_t i = 0; i < gone.size(); ++i) gone[i] = nearness[i] - least > (1 - options.cut_away) * (most - least);
  return gone;
}

}  // namespace

Stage set_stage(const rubble_bundle& bundle, const PreviewOptions& options) {
  const std::vector<bool> gone = chunks_cut_away(bundle, options);
  const std::vector<uint32_t> cover = covering_chunks(bundle);
  Stage stage;
  for (uint32_t index = 0; index < bundle.chunks.count; ++index) {
    if (gone[index]) continue;
    const auto& chunk = row<rubble_chunk>(bundle.chunks, index);
    const auto& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
    const auto first = static_cast<uint32_t>(stage.points.size());
    const Vec3 centre = vec3_of(chunk.body.centre) * (1 + options.explode);
    for (const auto& position : Rows<rubble_float3>(bundle.positions, mesh.vertices)) {
      stage.points.push_back(centre + vec3_of(position.v));
    }
    for (const rubble_range& range : Rows<rubble_range>(bundle.ranges, mesh.ranges)) {
      uint32_t triangle = mesh.triangles.first + range.first;
      for (const auto& [corners] : triangles_of(bundle, mesh, range)) {
        if (options.explode > 0 || cover[triangle] == RUBBLE_NONE || gone[cover[triangle]]) {
          stage.faces.push_back(
              {{first + corners[0], first + corners[1], first + corners[2]}, triangle, index, range.material});
        }
        ++triangle;
      }
    }
  }

  const Vec3 middle = bounds_of(stage.points).centre();
  double radius = 0;
  for (const Vec3& point : stage.points) radius = std::max(radius, length(point - middle));
  for (Vec3& point : stage.points) {
    point = (point - middle) / (radius > 0 ? radius : 1);
    stage.floor = std::min(stage.floor, point.y);
  }
  return stage;
}

}  // namespace rubble
