#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/choices.h"
#include "geometry/mesh.h"

namespace rubble {

/// One node and how to break it. Everything is in the result's space, in metres.
struct NodeRecipe {
  std::string path;  ///< For messages.
  uint32_t id = 0;   ///< Seeds the node's sites.
  Mesh mesh;         ///< With normals, and with its winding mended if its node mirrors.

  bool whole = false;                ///< Cut nothing: the node is one chunk.
  std::optional<uint32_t> chunks;    ///< A count of its own, outside the model's.
  std::optional<double> chunk_size;  ///< In place of a count.
  uint32_t least_chunks = 1;
  uint32_t most_chunks = kMostChunks;

  Pattern pattern = Pattern::uniform;
  std::optional<Vec3> impact;  ///< The middle of the node by default.
  std::optional<Vec3> grain;   ///< The node's long axis by default.
  double roughness = 0;
  std::optional<double> sheet_thickness;  ///< A share of the node's size by default.
  double interior_uv_scale = 1;           ///< Texture repeats in a metre of cut face.
};

struct Recipe {
  std::vector<NodeRecipe> nodes;
  uint32_t chunks = 250;  ///< Shared among the nodes that have no count or size of their own. A whole node takes one.
  uint64_t seed = 0;
  std::vector<Vec3> sites;  ///< If there are any, they give the cells of every node that is cut.
};

}  // namespace rubble
