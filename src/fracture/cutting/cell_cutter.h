#pragma once

#include "fracture/crossings.h"
#include "fracture/cutting/assign.h"
#include "fracture/cutting/cap_outlines.h"
#include "geometry/point_table.h"

namespace rubble {

/// All that one cell needs to know of the body.
struct CellTask {
  const Body& body;
  const Cell& cell;
  uint32_t index;
  std::span<const TriangleInCell> triangles;
  Probe probe;
  std::span<const Crossing> crossings;  ///< On the probe's line.
};

/// Cuts what lies in one cell out of a body. It keeps its working memory between cells.
class CellCutter {
 public:
  std::vector<Piece> cut(const CellTask& task);

 private:
  void count_windings(const CellTask& task);
  void clip_skin(const CellTask& task, std::span<const TriangleInCell> triangles);
  uint32_t body_point(const Body& body, uint32_t point);
  void fill_caps(const Cell& cell);
  void split_cap();
  void extract_pieces(std::vector<Piece>& pieces);

  double tolerance_ = 0;
  Piece work_;
  std::vector<std::pair<uint32_t, int>> windings_;  ///< Each solid that may have a piece, and its winding at the exit.
  std::vector<uint32_t> local_point_;               ///< For each point of the body. kNone between solids.
  std::vector<uint32_t> polygon_, piece_of_root_, renumbered_;
  PointTable cut_points_;
  Clipper clipper_;
  CapOutlines outlines_;
  Triangulator triangulator_;
  DisjointSets connected_;
};

}  // namespace rubble
