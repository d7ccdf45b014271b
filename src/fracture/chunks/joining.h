#pragma once

#include "fracture/chunks/links.h"

namespace rubble {

struct JoinRule {
  uint32_t most_chunks = kNone;
  /// What is smaller across than this share of the usual chunk is a crumb, and always joins a neighbour.
  double crumb_share = 0;
  bool keep_every_cell = false;      ///< The largest clump of a cell is never a crumb.
  std::span<const uint32_t> groups;  ///< For each piece, or empty. Linked pieces of one group are one chunk.
};

struct Grouping {
  uint32_t chunk_count = 0;
  std::vector<uint32_t> chunk_of_piece;
};

/// Makes chunks of clumps. The smallest joins the neighbour that it shares most with, for as long as the rule asks.
Grouping join_pieces(const Cut& cut, std::span<const Link> links, const JoinRule& rule, double tolerance);

/// The middle of each group's box.
std::vector<Vec3> middles_of(const Cut& cut, const Grouping& grouping);

}  // namespace rubble
