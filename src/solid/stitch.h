#pragma once

#include <span>

#include "solid/shell.h"

namespace rubble {

/// Sheets that enclose a space only together, as one shell. What is left of the gaps between them are its holes.
struct Stitched {
  std::vector<uint32_t> members;  ///< Indices of the shells.
  Shell shell;
};

/// Those of the open shells listed in `sheets` that have an enclosed space behind them.
std::vector<uint32_t> enclosing_sheets(std::span<const Shell> shells, std::span<const uint32_t> sheets);

/// `sheets` lists such shells. The shells themselves are not changed.
std::vector<Stitched> stitch_sheets(std::span<const Shell> shells, std::span<const uint32_t> sheets);

}  // namespace rubble
