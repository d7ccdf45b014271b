// The cutter intersects a body with convex cells without a Boolean. It asks only that each directed edge has an
// opposite, so solids may cross each other and themselves.
//
// Each cell works alone: it clips the triangles that reach it (clipper.h), works out from the clipped skin's border
// where its own faces lie inside each solid (cap_outlines.h), and fills those outlines. The only outside knowledge that
// it needs is one winding number for each solid, from a line through the cell (probe.h).
//
// Invariant: every piece is closed, whatever rounding does. Closure follows from counting edges, and never from
// comparing positions.

#include "fracture/cutting/cut.h"

#include "diagnostics/invariant.h"
#include "fracture/cutting/cell_cutter.h"
#include "fracture/cutting/tidy.h"
#include "geometry/contact.h"
#include "geometry/parallel.h"
#include "geometry/surface_samples.h"

namespace rubble {
namespace {

/// Tops up the lines, so that there are enough to notice a solid that crosses itself.
void add_survey_lines(const Body& body, std::vector<Vec2>& lines) {
  constexpr size_t kTrianglesOfABox = 12;
  if (body.triangles.size() <= kTrianglesOfABox) return;
  const size_t wanted = std::clamp<size_t>(body.triangles.size(), 32, 128);
  Random random(0);
  while (lines.size() < wanted) {
    const Corners c = corners_of(body.triangles[random.below(body.triangles.size())], body.points);
    lines.push_back(sight_line_of(random_point_in(c, random)));
  }
}

bool any_solid_crosses_itself(const Body& body, const Buckets<Crossing>& crossings) {
  // Of the length inside. Less than this changes no mass enough to be worth sampling for.
  constexpr double kNoticeableShare = 0.002;
  std::vector<std::pair<int, double>> states(body.solids.size());
  double inside = 0, wrong = 0;
  for (size_t line = 0; line < crossings.size(); ++line) {
    for (const Crossing& crossing : crossings[line]) {
      auto& [winding, since] = states[body.faces[crossing.triangle].solid];
      if (winding != 0) (winding == 1 ? inside : wrong) += crossing.x - since;
      winding -= crossing.sign;
      since = crossing.x;
    }
  }
  return wrong > kNoticeableShare * inside;
}

std::vector<uint32_t> find_clumps(const std::vector<Piece>& pieces, double reach) {
  std::vector<uint32_t> clumps(pieces.size());
  if (pieces.size() < 2) return clumps;
  std::vector<TriangleSet> sets;
  sets.reserve(pieces.size());
  for (const Piece& piece : pieces) sets.emplace_back(piece.points, piece.triangles);
  DisjointSets touching(pieces.size());
  join_in_contact(sets, reach, touching);
  for (uint32_t i = 0; i < pieces.size(); ++i) clumps[i] = touching.root(i);
  return clumps;
}

template <class PiecesOf>
Cut cut_each_cell(const Body& body, std::span<const Cell> cells, double reach, const PiecesOf& pieces_of) {
  std::vector<std::vector<Piece>> pieces(cells.size());
  std::vector<std::vector<uint32_t>> clumps(cells.size());
  for_each_index(cells.size(), [&](size_t i) {
    if (cells[i].corners.empty()) return;
    pieces[i] = pieces_of(static_cast<uint32_t>(i));
    tidy_pieces(pieces[i], plane_tolerance(body.bounds));
    RUBBLE_ASSERT(std::ranges::all_of(pieces[i], [](const Piece& p) { return is_closed(p.points, p.triangles); }));
    clumps[i] = find_clumps(pieces[i], reach);
  });

  Cut cut;
  cut.pieces.reserve(2 * cells.size());
  for (size_t i = 0; i < cells.size(); ++i) {
    cut.cell_starts.push_back(static_cast<uint32_t>(cut.pieces.size()));
    for (const uint32_t clump : clumps[i]) cut.clumps.push_back(cut.cell_starts.back() + clump);
    std::move(pieces[i].begin(), pieces[i].end(), std::back_inserter(cut.pieces));
  }
  cut.cell_starts.push_back(static_cast<uint32_t>(cut.pieces.size()));
  return cut;
}

}  // namespace

Cut cut_body(const Body& body, std::span<const Cell> cells, double reach) {
  const Buckets<TriangleInCell> triangles = assign_triangles(body, cells);
  std::vector<Probe> probes(cells.size(), {sight_line_of(body.bounds.centre())});
  std::vector<Vec2> lines;
  for (size_t i = 0; i < cells.size(); ++i) {
    if (!cells[i].corners.empty()) probes[i] = probe_of(cells[i]);
    lines.push_back(probes[i].line);
  }
  add_survey_lines(body, lines);
  const Buckets<Crossing> crossings = cross_lines(body, lines);

  Cut cut = cut_each_cell(body, cells, reach, [&](uint32_t i) {
    thread_local CellCutter cutter;
    return cutter.cut({body, cells[i], i, triangles[i], probes[i], crossings[i]});
  });
  cut.crosses_itself = any_solid_crosses_itself(body, crossings);
  return cut;
}

std::vector<Piece> pieces_in_cell(const Body& body, const Cell& cell, uint32_t index) {
  const double margin = 16 * plane_tolerance(body.bounds);
  if (!bounds_of(cell.corners).grown(margin).overlaps(body.bounds)) return {};
  // For each point, a plane that it is well outside. Neighbours tend to share one, so the last is tried first.
  std::vector<uint32_t> outside(body.points.size(), kNone);
  const auto is_outside = [&](uint32_t point, uint32_t plane) {
    return cell.planes[plane].distance(body.points[point]) > margin;
  };
  const auto planes = static_cast<uint32_t>(cell.neighbours.size());
  for (uint32_t point = 0, last = 0; point < outside.size(); ++point) {
    for (uint32_t step = 0; step < planes && outside[point] == kNone; ++step) {
      if (is_outside(point, (last + step) % planes)) outside[point] = last = (last + step) % planes;
    }
  }
  std::vector<TriangleInCell> triangles;
  for (uint32_t t = 0; t < body.triangles.size(); ++t) {
    const auto [a, b, c] = body.triangles[t];
    if (outside[a] == kNone || !is_outside(b, outside[a]) || !is_outside(c, outside[a]))
      triangles.push_back({t, ~PlaneMask{}});
  }
  const Probe probe = probe_of(cell);
  return CellCutter().cut({body, cell, index, triangles, probe, cross_lines(body, {&probe.line, 1})[0]});
}

Cut cut_body_slowly(const Body& body, std::span<const Cell> cells, double reach) {
  return cut_each_cell(body, cells, reach, [&](uint32_t i) { return pieces_in_cell(body, cells[i], i); });
}

Cut leave_uncut(const Body& body) {
  Cut cut;
  std::vector<uint32_t> local(body.points.size(), kNone);
  for (uint32_t solid = 0; solid < body.solids.size(); ++solid) {
    Piece& piece = cut.pieces.emplace_back(Piece{0, solid});
    for (Triangle triangle : body.triangles_of(body.solids[solid])) {
      for (uint32_t& point : triangle) {
        if (local[point] == kNone) local[point] = piece.add_point(body.points[point], {point, point});
        point = local[point];
      }
      piece.faces.push_back(body.solids[solid].first + piece.triangles.size());
      piece.triangles.push_back(triangle);
    }
    piece.measure();
  }
  if (cut.pieces.size() > 1) tidy_pieces(cut.pieces, 1e-3 * plane_tolerance(body.bounds));
  cut.cell_starts = {0, static_cast<uint32_t>(cut.pieces.size())};
  cut.clumps.assign(cut.pieces.size(), 0);
  std::vector<Vec2> lines;
  add_survey_lines(body, lines);
  cut.crosses_itself = any_solid_crosses_itself(body, cross_lines(body, lines));
  return cut;
}

}  // namespace rubble
