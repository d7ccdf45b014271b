#pragma once

#include <rubble/bundle.h>

#include <vector>

#include "geometry/mesh.h"
#include "preview/preview.h"

namespace rubble {

struct StageFace {
  Triangle points;    ///< Of the stage.
  uint32_t triangle;  ///< A row of the bundle's triangles.
  uint32_t chunk;
  uint32_t material;
};

/// What can be seen of the exploded chunks, moved and scaled to fill the unit sphere.
struct Stage {
  std::vector<Vec3> points;
  std::vector<StageFace> faces;
  double floor = 0;  ///< The height of the lowest point.

  Vec3 area_of(const StageFace& face) const {
    return area_vector(points[face.points[0]], points[face.points[1]], points[face.points[2]]);
  }
};

Stage set_stage(const rubble_bundle& bundle, const PreviewOptions& options);

}  // namespace rubble
