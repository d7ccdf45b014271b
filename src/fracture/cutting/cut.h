#pragma once

#include "fracture/cells/cell.h"
#include "fracture/piece.h"

namespace rubble {

/// A body in pieces.
struct Cut {
  std::vector<Piece> pieces;          ///< In order of cell.
  std::vector<uint32_t> cell_starts;  ///< The first piece of each cell, and then their number.
  std::vector<uint32_t> clumps;       ///< For each piece, the first of its clump: the pieces of its cell that touch.
  bool crosses_itself = false;        ///< One of the solids encloses some space twice.
};

/// `cells` are a Voronoi diagram round the body. Pieces within `reach` of each other hang together.
Cut cut_body(const Body& body, std::span<const Cell> cells, double reach);

/// What lies in one convex cell, which need not be part of any diagram. The pieces are not tidied.
std::vector<Piece> pieces_in_cell(const Body& body, const Cell& cell, uint32_t index = 0);

/// As cut_body, for a few convex cells that are no Voronoi diagram. Each costs a pass over the body.
Cut cut_body_slowly(const Body& body, std::span<const Cell> cells, double reach);

/// The body's solids as the pieces of one cell.
Cut leave_uncut(const Body& body);

}  // namespace rubble
