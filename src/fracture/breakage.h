#pragma once

#include "fracture/cells/layout.h"
#include "fracture/chunks/joining.h"
#include "fracture/recipe.h"

namespace rubble {

/// One body, and how to break it.
struct BodyJob {
  const Body& body;
  const NodeRecipe& node;
  uint32_t count;
  Pattern pattern;
  std::optional<Vec3> grain;    ///< A unit vector, if the pattern is wood.
  std::span<const Vec3> sites;  ///< The user's own, all distinct, or none.
  uint64_t seed;
  double reach;
  uint32_t chips = 0;             ///< About how many. With fewer than the chunks need, each chunk is one chip.
  double foot = 0;                ///< The height at which its building stands.
  bool numbers_by_place = false;  ///< Neighbours get like numbers, which suits caches and packing. Chips imply it.
};

/// A body in pieces, and which pieces make each chunk.
struct Breakage {
  Layout layout;
  std::vector<Cell> cells;  ///< None if the body is not cut.
  Cut cut;
  std::vector<Link> links;
  Grouping grouping;
  Grouping chips;                 ///< Likewise, or empty. No chip lies in two chunks.
  bool pattern_replaced = false;  ///< The pattern did not suit the body, and plain cells stand in for it.
};

/// Throws Error if the pattern is `shards` and does not suit the body.
Breakage break_body(const BodyJob& job);

}  // namespace rubble
