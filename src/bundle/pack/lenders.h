#pragma once

#include "bundle/pack/packing.h"

namespace rubble {

/// Finds an intact vertex that a vertex of a back or a patch is a copy of.
class LenderFinder {
 public:
  explicit LenderFinder(const Packing& packing) : packing_(packing) {}

  /// The decoder's row for one of the chunk's part that has the channels of this plain vertex and, unless its face is
  /// flat, the opposite normal. Of several, one near to `guess`. RUBBLE_NONE if none is found.
  uint32_t find(uint32_t chunk, uint32_t vertex, bool is_flat, uint32_t guess);

 private:
  bool lends(uint32_t lender, const rubble_mesh& mesh, uint32_t vertex, bool is_flat) const;
  size_t bucket_of(uint32_t vertex) const;
  void index_part(uint32_t part);

  const Packing& packing_;
  uint32_t part_ = RUBBLE_NONE;  ///< Whose vertices are in the lists, by their first UV.
  std::vector<uint32_t> first_in_bucket_, next_in_bucket_;
};

}  // namespace rubble
