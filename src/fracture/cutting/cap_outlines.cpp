// docs/design.md has a drawing. On each face of the cell, the clipped skin leaves open edges, whose loose ends lie on
// the cell's edges. A loose end is where that edge pierces the skin, so the winding number along it changes there by
// one. Walking the cell's edges from corner 0 gives every stretch its winding number, but for one constant that the
// probe supplies. A stretch with winding number w then goes w times into the outline of each face beside it.
//
// Invariants: each point has as many loose ends leaving as arriving, since the skin's border is made of loops. When
// all is done, each face's outline is made of loops too, so its filling closes the piece. Rounding can put two changes
// in the wrong order, which bends a cap, but it cannot unbalance a count.

#include "fracture/cutting/cap_outlines.h"

#include "diagnostics/invariant.h"

namespace rubble {

void CapOutlines::reset(const Cell& cell) {
  cell_ = &cell;
  if (outlines_.size() < cell.planes.size()) outlines_.resize(cell.planes.size());
  for (size_t face = 0; face < cell.planes.size(); ++face) outlines_[face].clear();
}

void CapOutlines::complete(Piece& piece, const Probe& probe, int winding_at_exit, double tolerance) {
  find_loose_ends(piece.points.size());
  changes_.clear();
  for (size_t first = 0, end = 0; first < loose_ends_.size(); first = end) {
    while (end < loose_ends_.size() && loose_ends_[end].point == loose_ends_[first].point) ++end;
    const size_t pairs = (end - first) / 2;
    RUBBLE_ASSERT(pairs > 0 && !loose_ends_[first + pairs - 1].leaves && loose_ends_[end - pairs].leaves);
    for (size_t i = first; i < first + pairs; ++i)
      connect(piece, loose_ends_[i].point, loose_ends_[i + pairs].face, loose_ends_[i].face);
  }
  std::sort(changes_.begin(), changes_.end());
  find_stretches();

  // So far the winding numbers are right but for a constant.
  const int constant = winding_at_exit - winding_at(piece, probe);
  for (const Stretch& stretch : stretches_) {
    const int winding = stretch.winding + constant;
    const CellEdge& edge = cell_->edges[stretch.edge];
    for (int copy = 0; copy < std::abs(winding); ++copy) {
      add(winding > 0 ? edge.left : edge.right, stretch.ends);
      add(winding > 0 ? edge.right : edge.left, {stretch.ends.to, stretch.ends.from});
    }
  }
  merge_close_points(piece, tolerance);
  RUBBLE_ASSERT((find_loose_ends(piece.points.size()), loose_ends_.empty()));
}

void CapOutlines::find_loose_ends(size_t point_count) {
  if (balance_.size() < point_count) balance_.resize(point_count);
  loose_ends_.clear();
  for (uint32_t face = 0; face < cell_->neighbours.size(); ++face) {
    for (const Edge& edge : outlines_[face]) {
      ++balance_[edge.from];
      --balance_[edge.to];
    }
    for (const Edge& edge : outlines_[face]) {
      for (; balance_[edge.from] > 0; --balance_[edge.from]) loose_ends_.push_back({edge.from, true, face});
      for (; balance_[edge.to] < 0; ++balance_[edge.to]) loose_ends_.push_back({edge.to, false, face});
    }
  }
  std::sort(loose_ends_.begin(), loose_ends_.end());
}

void CapOutlines::note_change(const Piece& piece, uint32_t point, uint32_t edge, uint32_t from_face) {
  const CellEdge& through = cell_->edges[edge];
  const double along =
      dot(piece.points[point] - piece.points[through.from], piece.points[through.to] - piece.points[through.from]);
  changes_.push_back({edge, along, point, through.left == from_face ? -1 : 1});
}

void CapOutlines::connect(const Piece& piece, uint32_t point, uint32_t from_face, uint32_t to_face) {
  const std::vector<CellEdge>& edges = cell_->edges;
  for (uint32_t e = 0; e < edges.size(); ++e) {
    if (edges[e].left + edges[e].right != from_face + to_face ||
        (edges[e].left != from_face && edges[e].left != to_face))
      continue;
    note_change(piece, point, e, from_face);
    return;
  }

  // The faces share no edge, so the point is at a corner. Go round it through the edges nearest to the point.
  std::vector<uint32_t> way_back(cell_->planes.size(), kNone);
  const auto reached = [&](uint32_t face) { return face == to_face || way_back[face] != kNone; };
  while (!reached(from_face)) {
    uint32_t best = kNone;
    double nearest = Bounds::kFar;
    for (uint32_t e = 0; e < edges.size(); ++e) {
      if (reached(edges[e].left) == reached(edges[e].right)) continue;
      const double distance =
          segment_distance_squared(piece.points[point], piece.points[edges[e].from], piece.points[edges[e].to]);
      if (distance >= nearest) continue;
      nearest = distance;
      best = e;
    }
    if (best == kNone) return;
    way_back[reached(edges[best].left) ? edges[best].right : edges[best].left] = best;
  }
  for (uint32_t face = from_face; face != to_face;) {
    const uint32_t e = way_back[face];
    note_change(piece, point, e, face);
    face = edges[e].left + edges[e].right - face;
  }
}

void CapOutlines::find_stretches() {
  corner_windings_.assign(cell_->corners.size(), 0);
  stretches_.clear();
  auto change = changes_.begin();
  for (uint32_t e = 0, reached = 0; e < cell_->edges.size(); ++e) {
    const CellEdge& edge = cell_->edges[e];
    // The corners are numbered as the walk reaches them, so each edge starts where the winding number is known.
    RUBBLE_ASSERT(edge.from <= reached && edge.to <= reached + 1);
    reached = std::max(reached, edge.to);
    uint32_t from = edge.from;
    int winding = corner_windings_[from];
    for (; change != changes_.end() && change->edge == e; ++change) {
      stretches_.push_back({e, {from, change->point}, winding});
      from = change->point;
      winding += change->step;
    }
    stretches_.push_back({e, {from, edge.to}, winding});
    corner_windings_[edge.to] = winding;
  }
  RUBBLE_ASSERT(change == changes_.end());
}

int CapOutlines::winding_at(const Piece& piece, const Probe& probe) const {
  const auto step = [&](const Edge& edge) {
    return crossing_step(piece.points[edge.from], piece.points[edge.to], probe.line);
  };
  int winding = 0;
  for (const Edge& edge : outlines_[probe.exit]) winding += step(edge);
  for (const Stretch& stretch : stretches_) {
    const CellEdge& edge = cell_->edges[stretch.edge];
    if (edge.left == probe.exit) winding += stretch.winding * step(stretch.ends);
    if (edge.right == probe.exit) winding -= stretch.winding * step(stretch.ends);
  }
  return winding;
}

void CapOutlines::merge_close_points(Piece& piece, double tolerance) {
  bool any = false;
  for (const Stretch& stretch : stretches_) {
    const auto [from, to] = stretch.ends;
    if (length_squared(piece.points[from] - piece.points[to]) > 4 * tolerance * tolerance) continue;
    if (!any) same_points_.reset(piece.points.size());
    any = true;
    same_points_.join(from, to);
  }
  if (!any) return;
  size_t kept = 0;
  for (size_t t = 0; t < piece.triangles.size(); ++t) {
    const auto [a, b, c] = piece.triangles[t];
    const Triangle merged{same_points_.root(a), same_points_.root(b), same_points_.root(c)};
    if (is_collapsed(merged)) continue;
    piece.triangles[kept] = merged;
    piece.faces[kept++] = piece.faces[t];
  }
  piece.triangles.resize(kept);
  piece.faces.resize(kept);
  for (size_t face = 0; face < cell_->planes.size(); ++face) {
    for (Edge& edge : outlines_[face]) edge = {same_points_.root(edge.from), same_points_.root(edge.to)};
    std::erase_if(outlines_[face], [](const Edge& edge) { return edge.from == edge.to; });
  }
}

}  // namespace rubble
