#pragma once

#include <optional>
#include <span>

#include "solid/body.h"

namespace rubble {

/// Where one vertex of a chunk gets its attributes.
struct VertexRecipe {
  uint32_t point;
  uint32_t solid;
  Shading shading;
  Triangle sources;  ///< The source's vertices to blend. The first is kNone on a cut face.
  Float3 weights;
  Float3 normal;  ///< Used if the shading is flat.
  bool on_lining = false;
};

/// Cut faces are textured as if projected straight on, with the same density everywhere.
struct PlanarMapping {
  Vec3 origin;
  double repeats_per_metre;
  std::optional<Vec3> grain;  ///< u runs along it, on every face but those that cut across it.
};

/// Gives `mesh` a vertex for each recipe, with all the attributes of `source` and at least one UV set.
void fill_attributes(std::span<const VertexRecipe> recipes, std::span<const Vec3> points, const Mesh& source,
                     const PlanarMapping& mapping, Mesh& mesh);

/// Gives the vertices of each triangle, which it shares with no other, that triangle's normal.
void flatten_normals(std::span<const Triangle> triangles, Mesh& mesh);

}  // namespace rubble
