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

/// The body's solids as the pieces of one cell.
Cut leave_uncut(const Body& body);

}  // namespace rubble
