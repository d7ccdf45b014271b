#pragma once

#include <span>

#include "solid/shell.h"

namespace rubble {

/// Sheets that enclose a space only together, as one shell. What is left of the gaps between them are its holes.
struct Stitched {
  std::vector<uint32_t> members;  ///< Indices of the shells.
  Shell shell;
};

/// `sheets` lists the open shells to consider. The shells themselves are not changed.
std::vector<Stitched> stitch_sheets(std::span<const Shell> shells, std::span<const uint32_t> sheets);

}  // namespace rubble
