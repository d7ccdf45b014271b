// One cell, one solid at a time: clip the skin, complete the caps' outlines, fill them, and split the result into its
// connected pieces. Solids get caps of their own, since one cap for crossing solids would need their union.
//
// Invariants: the triangles come in order, and so by solid. The first points of `work_` are the cell's corners.

#include "fracture/cutting/cell_cutter.h"

#include "diagnostics/invariant.h"
#include "geometry/triangle_set.h"

namespace rubble {

std::vector<Piece> CellCutter::cut(const CellTask& task) {
  const Body& body = task.body;
  tolerance_ = plane_tolerance(body.bounds);
  if (local_point_.size() < body.points.size()) local_point_.resize(body.points.size(), kNone);
  RUBBLE_ASSERT(std::ranges::is_sorted(task.triangles, {}, &TriangleInCell::triangle));
  count_windings(task);

  std::vector<Piece> pieces;
  std::span<const TriangleInCell> rest = task.triangles;
  auto winding = windings_.begin();
  while (!rest.empty() || winding != windings_.end()) {
    const uint32_t solid = std::min(rest.empty() ? kNone : body.faces[rest[0].triangle].solid,
                                    winding == windings_.end() ? kNone : winding->first);
    int winding_at_exit = 0;
    for (; winding != windings_.end() && winding->first == solid; ++winding) winding_at_exit += winding->second;
    const uint32_t solid_end = body.solids[solid].first + body.solids[solid].count;
    const size_t count = std::partition_point(rest.begin(), rest.end(),
                                              [&](const TriangleInCell& t) { return t.triangle < solid_end; }) -
                         rest.begin();
    if (count == 0 && winding_at_exit == 0) continue;

    work_.cell = task.index;
    work_.solid = solid;
    clip_skin(task, rest.first(count));
    rest = rest.subspan(count);
    if (work_.triangles.empty() && winding_at_exit == 0) continue;
    RUBBLE_ASSERT(std::ranges::equal(task.cell.corners, std::span(work_.points).first(task.cell.corners.size())));
    outlines_.complete(work_, task.probe, winding_at_exit, tolerance_);
    fill_caps(task.cell);
    RUBBLE_ASSERT(is_closed(work_.points, work_.triangles));
    extract_pieces(pieces);
  }
  return pieces;
}

/// Counts the crossings beyond the cell: all those ahead, less those that the clipped skin keeps.
void CellCutter::count_windings(const CellTask& task) {
  windings_.clear();
  for (const Crossing& crossing : task.crossings) {
    if (crossing.x <= task.probe.start) continue;
    int beyond = crossing.sign;
    const auto here = std::partition_point(task.triangles.begin(), task.triangles.end(),
                                           [&](const TriangleInCell& t) { return t.triangle < crossing.triangle; });
    if (here != task.triangles.end() && here->triangle == crossing.triangle) {
      const Corners corners = corners_of(task.body.triangles[crossing.triangle], task.body.points);
      const std::span<const ClipVertex> kept = clipper_.clip(corners, task.cell, here->near_planes, tolerance_);
      for (size_t i = 0; i < kept.size(); ++i)
        beyond -= crossing_step(kept[i].at, kept[(i + 1) % kept.size()].at, task.probe.line);
    }
    if (beyond != 0) windings_.emplace_back(task.body.faces[crossing.triangle].solid, beyond);
  }
  std::sort(windings_.begin(), windings_.end());
}

inline uint32_t CellCutter::body_point(const Body& body, uint32_t point) {
  uint32_t& local = local_point_[point];
  if (local == kNone) local = work_.add_point(body.points[point], {point, point});
  return local;
}

void CellCutter::clip_skin(const CellTask& task, std::span<const TriangleInCell> triangles) {
  const Body& body = task.body;
  work_.points = task.cell.corners;
  work_.origins.assign(work_.points.size(), {kNone, kNone});
  work_.triangles.clear();
  work_.faces.clear();
  work_.caps.clear();
  outlines_.reset(task.cell);
  cut_points_.reset(16 + triangles.size());

  for (size_t at = 0; at < triangles.size(); ++at) {
    // A cell's triangles lie all over the body's arrays.
    __builtin_prefetch(&body.triangles[triangles[std::min(at + 16, triangles.size() - 1)].triangle]);
    for (const uint32_t point : body.triangles[triangles[std::min(at + 6, triangles.size() - 1)].triangle]) {
      __builtin_prefetch(&body.points[point]);
      __builtin_prefetch(&local_point_[point]);
    }
    const auto [face, near_planes] = triangles[at];
    const Triangle& triangle = body.triangles[face];
    if (near_planes == 0) {
      work_.triangles.push_back(
          {body_point(body, triangle[0]), body_point(body, triangle[1]), body_point(body, triangle[2])});
      work_.faces.push_back(face);
      continue;
    }
    const std::span<const ClipVertex> kept =
        clipper_.clip(corners_of(triangle, body.points), task.cell, near_planes, tolerance_);
    polygon_.clear();
    for (const ClipVertex& vertex : kept) {
      const uint32_t first = triangle[std::countr_zero(vertex.corners | 4)],
                     last = triangle[std::min(vertex.corners / 2, 2U)];
      polygon_.push_back(first == last ? body_point(body, first) : cut_points_.index_of(vertex.at, work_.points));
      if (work_.origins.size() < work_.points.size())
        work_.origins.push_back(vertex.corners == 7 ? Edge{kNone, kNone} : Edge{first, last});
    }
    for (size_t i = 0; i < kept.size(); ++i) {
      const uint32_t next = polygon_[i + 1 == kept.size() ? 0 : i + 1];
      if (kept[i].plane != kNone && next != polygon_[i]) outlines_.add(kept[i].plane, {next, polygon_[i]});
      if (i == 0 || is_collapsed({polygon_[0], polygon_[i], next})) continue;
      work_.triangles.push_back({polygon_[0], polygon_[i], next});
      work_.faces.push_back(face);
    }
  }
  for (const Edge& origin : work_.origins) {
    if (origin.from == origin.to && origin.from != kNone) local_point_[origin.from] = kNone;
  }
}

void CellCutter::fill_caps(const Cell& cell) {
  for (uint32_t face = 0; face < cell.planes.size(); ++face) {
    if (outlines_[face].empty()) continue;
    const auto first = static_cast<uint32_t>(work_.triangles.size());
    const bool connected = triangulator_.fill(work_.points, outlines_[face], cell.planes[face].normal, work_.triangles);
    const auto count = static_cast<uint32_t>(work_.triangles.size() - first);
    if (count == 0) continue;
    work_.caps.push_back(
        {first, count, face < cell.neighbours.size() ? cell.neighbours[face] : kNone, cell.planes[face].normal});
    if (!connected) split_cap();
  }
  work_.origins.resize(work_.points.size(), {kNone, kNone});
}

/// Replaces the last cap with its connected stretches.
void CellCutter::split_cap() {
  const Cap whole = work_.caps.back();
  work_.caps.pop_back();
  const std::span<Triangle> triangles = std::span(work_.triangles).subspan(whole.first);
  connected_.reset(work_.points.size());
  for (const Triangle& triangle : triangles) connected_.join_all(triangle);
  const auto root = [&](const Triangle& triangle) { return connected_.root(triangle[0]); };
  std::stable_sort(triangles.begin(), triangles.end(),
                   [&](const Triangle& a, const Triangle& b) { return root(a) < root(b); });
  for (uint32_t t = 0; t < whole.count; ++t) {
    if (t == 0 || root(triangles[t]) != root(triangles[t - 1]))
      work_.caps.push_back({whole.first + t, 0, whole.neighbour, whole.normal});
    ++work_.caps.back().count;
  }
}

void CellCutter::extract_pieces(std::vector<Piece>& pieces) {
  connected_.reset(work_.points.size());
  for (const Triangle& triangle : work_.triangles) connected_.join_all(triangle);

  // A point that no triangle uses stays alone in its set.
  const size_t first_piece = pieces.size();
  piece_of_root_.assign(work_.points.size(), kNone);
  for (uint32_t point = 0; point < work_.points.size(); ++point) {
    const uint32_t root = connected_.root(point);
    if (root == point) continue;
    if (piece_of_root_[root] == kNone) {
      piece_of_root_[root] = static_cast<uint32_t>(pieces.size());
      pieces.push_back({work_.cell, work_.solid});
    }
    piece_of_root_[point] = piece_of_root_[root];
  }
  if (pieces.size() == first_piece + 1) {
    pieces.back().points.reserve(work_.points.size());
    pieces.back().origins.reserve(work_.points.size());
    pieces.back().triangles.reserve(work_.triangles.size());
    pieces.back().faces.reserve(work_.faces.size());
    pieces.back().caps.reserve(work_.caps.size());
  }
  renumbered_.resize(work_.points.size());
  for (uint32_t point = 0; point < work_.points.size(); ++point) {
    if (piece_of_root_[point] != kNone)
      renumbered_[point] = pieces[piece_of_root_[point]].add_point(work_.points[point], work_.origins[point]);
  }
  const auto move_triangle = [&](const Triangle& triangle) -> Piece& {
    Piece& piece = pieces[piece_of_root_[triangle[0]]];
    piece.triangles.push_back({renumbered_[triangle[0]], renumbered_[triangle[1]], renumbered_[triangle[2]]});
    return piece;
  };
  for (size_t t = 0; t < work_.faces.size(); ++t) move_triangle(work_.triangles[t]).faces.push_back(work_.faces[t]);
  for (const Cap& cap : work_.caps) {
    Piece& piece = pieces[piece_of_root_[work_.triangles[cap.first][0]]];
    piece.caps.emplace_back(cap).first = static_cast<uint32_t>(piece.triangles.size());
    for (const Triangle& triangle : work_.triangles_of(cap)) move_triangle(triangle);
  }
  for (size_t i = first_piece; i < pieces.size(); ++i) pieces[i].measure();
}

}  // namespace rubble
