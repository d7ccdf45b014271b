#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "geometry/bond.h"
#include "geometry/bounds.h"
#include "geometry/choices.h"
#include "geometry/mesh.h"

namespace rubble {

/// How one material of a node breaks.
struct MaterialRecipe {
  uint32_t material = 0;
  uint32_t kind = 0;  ///< The same for those of the node's materials that have one surface, pattern and tags.
  Pattern pattern = Pattern::uniform;
  bool is_tagged = false;
  double wall_share = 0;  ///< Of the cube root of the volume: the thickness that `auto` gives.
  bool is_earth = false;
};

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
  bool exact_count = true;  ///< Otherwise a split may add chunks, to keep shells apart.

  std::optional<ChipCount> chips;  ///< A count of its own, outside the model's.

  WallThickness hollow;
  bool floors = false;   ///< Hollowing leaves floors, about a storey apart.
  bool movable = false;  ///< It shares no core with another node.
  Split split = Split::none;
  std::vector<MaterialRecipe> materials;  ///< In order of material. Needed by a split, and by `auto` walls.

  Pattern pattern = Pattern::uniform;
  std::optional<Vec3> impact;  ///< The middle of the node by default.
  std::optional<Vec3> grain;   ///< The node's long axis by default.
  double roughness = 0;
  std::optional<double> sheet_thickness;  ///< A share of the node's size by default.
  double interior_uv_scale = 1;           ///< Texture repeats in a metre of cut face.

  const MaterialRecipe& made_of(uint32_t material) const {
    return *std::ranges::lower_bound(materials, material, {}, &MaterialRecipe::material);
  }
};

struct Recipe {
  std::vector<NodeRecipe> nodes;
  uint32_t chunks = 250;  ///< Shared among the nodes that have no count or size of their own. A whole node takes one.
  uint64_t seed = 0;
  std::vector<Vec3> sites;           ///< If there are any, they give the cells of every node that is cut.
  bool exact_count = true;           ///< Otherwise each further body adds one to `chunks`.
  bool count_is_default = false;     ///< Nobody asked for `chunks`, so it gives way to a crowd of bodies.
  bool count_each_building = false;  ///< Each building has `chunks` of its own.
  bool walls_go_by_size = false;     ///< A mere wall or floor has fewer, if it is small.
  bool all_go_by_size = false;       ///< So has anything.
  bool numbers_by_place = false;     ///< Chunks that are near each other get like numbers.
  double most_for_panes = 1;         ///< The share of the chunks that finer shards may take.
  ChipCount chips;                   ///< Shared among the nodes that are cut, and have no count of their own.
};

inline Bounds model_bounds(const Recipe& recipe) {
  Bounds model;
  for (const NodeRecipe& node : recipe.nodes) model.add(bounds_of(node.mesh.positions));
  return model;
}

/// A hair less than kTouchingShare, so that what touches here still does after rounding to floats.
inline double reach_at(double scale) { return 0.995 * kTouchingShare * scale; }

}  // namespace rubble
