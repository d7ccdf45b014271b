#pragma once

#include <gtest/gtest.h>

#include "fracture/fracture.h"
#include "fracture/hollow/hollow.h"
#include "solid/meshes.h"

namespace rubble::shapes {

/// RUBBLE_ROUNDS makes a property test try more seeds.
inline uint64_t rounds_or(uint64_t usual) {
  const char* rounds = std::getenv("RUBBLE_ROUNDS");
  return rounds != nullptr ? std::stoul(rounds) : usual;
}

inline Recipe recipe_for(const Shape& shape, uint32_t chunks, uint64_t seed = 0, Pattern pattern = Pattern::uniform) {
  return {{{.path = "part", .mesh = mesh_of(shape), .pattern = pattern}}, chunks, seed};
}

inline double volume_of(const Chunk& chunk) { return enclosed_volume(chunk.mesh.positions, chunk.mesh.triangles); }

/// A fracture, each of whose chunks is expected to be closed and to have a volume.
struct Broken : Fracture {
  explicit Broken(const Recipe& recipe) {
    std::vector<RepairedNode> solids = repair(recipe);
    hollow(recipe, solids, diagnostics);
    Fracture::operator=(fracture(recipe, std::move(solids), diagnostics));
    for (const Chunk& chunk : chunks) {
      EXPECT_EQ(open_edges(chunk.mesh.positions, chunk.mesh.triangles), 0U);
      EXPECT_GT(volume_of(chunk), 0);
      volume += volume_of(chunk);
    }
  }
  bool warned(const std::string& code) const {
    return std::ranges::any_of(diagnostics.warnings, [&](const Message& m) { return m.code == code; });
  }
  double area(FaceRole role) const {
    double sum = 0;
    for_each_triangle(role, [&](const Mesh& mesh, const Triangle& t) {
      sum += length(area_vector(mesh.positions[t[0]], mesh.positions[t[1]], mesh.positions[t[2]]));
    });
    return sum;
  }
  template <class Visit>
  void for_each_triangle(FaceRole role, const Visit& visit) const {
    for (const Chunk& chunk : chunks) {
      for (const Submesh& submesh : chunk.mesh.submeshes) {
        for (uint32_t t = 0; submesh.role == role && t < submesh.count; ++t)
          visit(chunk.mesh, chunk.mesh.triangles[submesh.first + t]);
      }
    }
  }

  Diagnostics diagnostics;
  double volume = 0;
};

}  // namespace rubble::shapes
