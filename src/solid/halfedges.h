#pragma once

#include <vector>

#include "solid/soup.h"

namespace rubble {

/// How the halfedges of a soup's triangles meet.
struct Halfedges {
  std::vector<uint32_t> opposite;  ///< For each halfedge, the one that runs back along it in the same shell, or kNone.
  std::vector<uint32_t> open;      ///< Those on edges that are used more often one way than the other.
  /// The halfedges of each edge that has several, other than one each way.
  std::vector<std::vector<uint32_t>> crowded;

  bool is_manifold() const { return open.empty() && crowded.empty(); }
};

/// Pairs the halfedges of edges that are used once each way.
Halfedges find_halfedges(const Soup& soup);

/// Pairs the halfedges of crowded edges too, so that solids which share an edge or a face stay apart.
void pair_crowded_halfedges(const Soup& soup, Halfedges& halfedges);

/// Numbers the sets of triangles that paired halfedges connect, and returns how many there are.
uint32_t label_shells(const Halfedges& halfedges, std::vector<uint32_t>& shell_of_triangle);

}  // namespace rubble
