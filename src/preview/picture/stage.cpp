#include "preview/picture/stage.h"

#include "export/rows.h"
#include "geometry/bounds.h"
#include "geometry/point_table.h"
#include "geometry/triangulate.h"
#include "preview/cover.h"
#include "preview/picture/camera.h"
#include "preview/section.h"

namespace rubble {
namespace {

/// What lies further than `level` along `axis` in the assembled model is cut away.
struct CutPlane {
  Vec3 axis;
  double level = Bounds::kFar;
};

CutPlane cut_plane(const rubble_bundle& bundle, const PreviewOptions& options) {
  const Vec3 axis = view_axes(options.yaw, options.pitch).z;
  if (options.cut_away == 0) return {axis};
  double least = Bounds::kFar, most = -Bounds::kFar;
  for (const rubble_chunk& chunk : Rows<rubble_chunk>(bundle.chunks)) {
    const auto& mesh = row<rubble_mesh>(bundle.meshes, chunk.mesh);
    for (const auto& position : Rows<rubble_float3>(bundle.positions, mesh.vertices)) {
      const double nearness = dot(vec3_of(chunk.body.centre) + vec3_of(position.v), axis);
      least = std::min(least, nearness);
      most = std::max(most, nearness);
    }
  }
  return {axis, most - std::min(options.cut_away + kCutOvershoot, kDeepestCut) * (most - least)};
}

bool is_closed_outline(const std::vector<Edge>& edges, size_t point_count) {
  std::vector<int> surplus(point_count);
  for (const Edge& edge : edges) {
    ++surplus[edge.from];
    --surplus[edge.to];
  }
  return std::ranges::all_of(surplus, [](int count) { return count == 0; });
}

/// Puts on the stage what the plane leaves of one chunk. A crossing depends only on its edge's two positions, so the
/// triangles on both sides get the very same point, and a closed chunk gives a closed outline to fill.
class ChunkStager {
 public:
  ChunkStager(const rubble_bundle& bundle, uint32_t chunk, const CutPlane& plane, double explode, Stage& stage)
      : bundle_(bundle),
        chunk_(chunk),
        mesh_(row<rubble_mesh>(bundle.meshes, row<rubble_chunk>(bundle.chunks, chunk).mesh)),
        axis_(plane.axis),
        stage_(stage) {
    const Vec3 centre = vec3_of(row<rubble_chunk>(bundle.chunks, chunk).body.centre);
    for (const auto& position : Rows<rubble_float3>(bundle.positions, mesh_.vertices)) {
      const Vec3 place = centre * (1 + explode) + vec3_of(position.v);
      const double beyond = dot(centre + vec3_of(position.v), plane.axis) - plane.level;
      vertices_.push_back({place, beyond, beyond > 0 ? kNone : add_point(place)});
    }
    crossings_.reset(0);
  }

  /// A triangle that has a chunk in `cover` is not drawn. With no `cover`, all are.
  void add(std::span<const uint32_t> cover) {
    for (const rubble_range& range : Rows<rubble_range>(bundle_.ranges, mesh_.ranges)) {
      uint32_t triangle = mesh_.triangles.first + range.first;
      for (const auto& [corners] : triangles_of(bundle_, mesh_, range)) {
        const bool shown = cover.empty() || cover[triangle] == RUBBLE_NONE;
        const StageFace face{{vertices_[corners[0]].point, vertices_[corners[1]].point, vertices_[corners[2]].point},
                             triangle++,
                             chunk_,
                             range.material};
        const auto gone = std::ranges::count(face.points, kNone);
        if (gone == 0 && shown) stage_.faces.push_back(face);
        if (gone == 1 || gone == 2) clip(face, std::to_array(corners), shown);
      }
    }
    add_section();
  }

 private:
  struct Vertex {
    Vec3 place;
    double beyond;   ///< Above 0 if it is cut away.
    uint32_t point;  ///< Of the stage, or kNone.
  };

  uint32_t add_point(const Vec3& place) {
    stage_.points.push_back(place);
    return static_cast<uint32_t>(stage_.points.size() - 1);
  }

  void clip(StageFace face, const Triangle& corners, bool shown) {
    constexpr Mat3 kCornerWeights;
    std::vector<std::pair<uint32_t, Vec3>> polygon;  // Points of the stage, with the weights of the triangle's corners.
    Edge border{};
    for (int corner = 0; corner < 3; ++corner) {
      const int next = (corner + 1) % 3;
      const bool stays = face.points[corner] != kNone;
      if (stays) polygon.emplace_back(face.points[corner], kCornerWeights[corner]);
      if (stays == (face.points[next] != kNone)) continue;
      const int inner = stays ? corner : next, outer = stays ? next : corner;
      const Vertex &from = vertices_[corners[inner]], &to = vertices_[corners[outer]];
      const double share = from.beyond / (from.beyond - to.beyond);
      const Vec3 crossing = lerp(from.place, to.place, share);
      polygon.emplace_back(add_point(crossing), lerp(kCornerWeights[inner], kCornerWeights[outer], share));
      // The section runs along their common edge the other way.
      (stays ? border.to : border.from) = crossings_.index_of(crossing, outline_points_);
    }
    outline_.push_back(border);
    for (size_t last = 2; shown && last < polygon.size(); ++last) {
      face.points = {polygon[0].first, polygon[last - 1].first, polygon[last].first};
      face.portion = static_cast<uint32_t>(stage_.portions.size());
      stage_.portions.push_back({polygon[0].second, polygon[last - 1].second, polygon[last].second});
      stage_.faces.push_back(face);
    }
  }

  void add_section() {
    cancel_opposites(outline_);
    // Only a damaged bundle has an open chunk, which has no inside to fill.
    if (outline_.empty() || !is_closed_outline(outline_, outline_points_.size())) return;
    std::vector<Triangle> triangles;
    Triangulator().fill(outline_points_, outline_, axis_, triangles);
    const auto first = static_cast<uint32_t>(stage_.points.size());
    stage_.points.insert(stage_.points.end(), outline_points_.begin(), outline_points_.end());
    const SectionSample sample = section_sample(bundle_, mesh_);
    for (const auto& [a, b, c] : triangles) {
      stage_.faces.push_back({.points = {first + a, first + b, first + c},
                              .triangle = mesh_.triangles.first + sample.triangle,
                              .chunk = chunk_,
                              .material = sample.material,
                              .is_section = true});
    }
  }

  const rubble_bundle& bundle_;
  uint32_t chunk_;
  const rubble_mesh& mesh_;
  Vec3 axis_;
  Stage& stage_;
  std::vector<Vertex> vertices_;
  PointTable crossings_;
  std::vector<Vec3> outline_points_;
  std::vector<Edge> outline_;
};

}  // namespace

Stage set_stage(const rubble_bundle& bundle, const PreviewOptions& options) {
  const CutPlane plane = cut_plane(bundle, options);
  const std::vector<uint32_t> cover = options.explode > 0 ? std::vector<uint32_t>() : covering_chunks(bundle);
  Stage stage;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    ChunkStager(bundle, chunk, plane, options.explode, stage).add(cover);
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
