#include "preview/picture/stage.h"

#include <map>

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

/// A chunk's vertices from its centre, with each chip moved out by `spread` times its distance from there.
std::vector<Vec3> spread_positions(const rubble_bundle& bundle, uint32_t chunk, double spread) {
  std::vector<Vec3> points;
  for (const auto& position : Rows<rubble_float3>(bundle.positions, mesh_of(bundle, chunk).vertices))
    points.push_back(vec3_of(position.v));
  for (const rubble_chip& chip : Rows<rubble_chip>(bundle.chips, chips_of(bundle, chunk))) {
    for (Vec3& point : std::span(points).subspan(chip.vertices.first, chip.vertices.count))
      point += vec3_of(chip.centre) * spread;
  }
  return points;
}

CutPlane cut_plane(const rubble_bundle& bundle, const PreviewOptions& options) {
  const Vec3 axis = view_axes(options.yaw, options.pitch).z;
  if (options.cut_away == 0) return {axis};
  double least = Bounds::kFar, most = -Bounds::kFar;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    for (const Vec3& position : spread_positions(bundle, chunk, options.explode_chips)) {
      const double nearness = dot(vec3_of(row<rubble_chunk>(bundle.chunks, chunk).body.centre) + position, axis);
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
  ChunkStager(const rubble_bundle& bundle, uint32_t chunk, const CutPlane& plane, const PreviewOptions& options,
              Stage& stage)
      : bundle_(bundle), chunk_(chunk), mesh_(mesh_of(bundle, chunk)), axis_(plane.axis), stage_(stage) {
    const Vec3 centre = vec3_of(row<rubble_chunk>(bundle.chunks, chunk).body.centre);
    for (const Vec3& position : spread_positions(bundle, chunk, options.explode_chips)) {
      const Vec3 place = centre * (1 + options.explode + options.explode_chips) + position;
      const double beyond = dot(centre + position, plane.axis) - plane.level;
      vertices_.push_back({place, beyond, beyond > 0 ? kNone : add_point(place)});
    }
  }

  /// A triangle whose cover is more than `opened` is not drawn.
  void add(std::span<const FaceCover> cover, FaceCover opened) {
    for (const rubble_range& range : Rows<rubble_range>(bundle_.ranges, mesh_.ranges)) {
      uint32_t triangle = mesh_.triangles.first + range.first;
      for (const auto& [corners] : triangles_of(bundle_, mesh_, range)) {
        const bool shown = cover[triangle] <= opened;
        const StageFace face{{vertices_[corners[0]].point, vertices_[corners[1]].point, vertices_[corners[2]].point},
                             triangle++,
                             chunk_,
                             range.material,
                             chip_of_vertex(bundle_, chunk_, corners[0])};
        const auto gone = std::ranges::count(face.points, kNone);
        if (gone == 0 && shown) stage_.faces.push_back(face);
        if (gone == 1 || gone == 2) clip(face, std::to_array(corners), shown);
      }
    }
    if (outlines_.empty()) return;
    const SectionSample sample = section_sample(bundle_, mesh_);
    for (auto& [chip, outline] : outlines_) add_section(chip, outline, sample);
  }

 private:
  struct Vertex {
    Vec3 place;
    double beyond;   ///< Above 0 if it is cut away.
    uint32_t point;  ///< Of the stage, or kNone.
  };

  struct Outline {
    Outline() { crossings.reset(0); }

    PointTable crossings;
    std::vector<Vec3> points;
    std::vector<Edge> edges;
  };

  uint32_t add_point(const Vec3& place) {
    stage_.points.push_back(place);
    return static_cast<uint32_t>(stage_.points.size() - 1);
  }

  void clip(StageFace face, const Triangle& corners, bool shown) {
    constexpr Mat3 kCornerWeights;
    std::vector<std::pair<uint32_t, Vec3>> polygon;  // Points of the stage, with the weights of the triangle's corners.
    Outline& outline = outlines_[face.chip];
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
      (stays ? border.to : border.from) = outline.crossings.index_of(crossing, outline.points);
    }
    outline.edges.push_back(border);
    for (size_t last = 2; shown && last < polygon.size(); ++last) {
      face.points = {polygon[0].first, polygon[last - 1].first, polygon[last].first};
      face.portion = static_cast<uint32_t>(stage_.portions.size());
      stage_.portions.push_back({polygon[0].second, polygon[last - 1].second, polygon[last].second});
      stage_.faces.push_back(face);
    }
  }

  void add_section(uint32_t chip, Outline& outline, const SectionSample& sample) {
    cancel_opposites(outline.edges);
    // Only a damaged bundle has an open chunk, which has no inside to fill.
    if (outline.edges.empty() || !is_closed_outline(outline.edges, outline.points.size())) return;
    std::vector<Triangle> triangles;
    Triangulator().fill(outline.points, outline.edges, axis_, triangles);
    const auto first = static_cast<uint32_t>(stage_.points.size());
    stage_.points.insert(stage_.points.end(), outline.points.begin(), outline.points.end());
    for (const auto& [a, b, c] : triangles) {
      stage_.faces.push_back({.points = {first + a, first + b, first + c},
                              .triangle = mesh_.triangles.first + sample.triangle,
                              .chunk = chunk_,
                              .material = sample.material,
                              .chip = chip,
                              .is_section = true});
    }
  }

  const rubble_bundle& bundle_;
  uint32_t chunk_;
  const rubble_mesh& mesh_;
  Vec3 axis_;
  Stage& stage_;
  std::vector<Vertex> vertices_;
  std::map<uint32_t, Outline> outlines_;  ///< By chip.
};

}  // namespace

Stage set_stage(const rubble_bundle& bundle, const PreviewOptions& options) {
  const CutPlane plane = cut_plane(bundle, options);
  const std::vector<FaceCover> cover = covers_of_faces(bundle);
  const FaceCover opened = options.explode_chips > 0 ? FaceCover::chips
                           : options.explode > 0     ? FaceCover::chunks
                                                     : FaceCover::none;
  Stage stage;
  for (uint32_t chunk = 0; chunk < bundle.chunks.count; ++chunk) {
    ChunkStager(bundle, chunk, plane, options, stage).add(cover, opened);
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
