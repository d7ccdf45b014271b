#pragma once

#include <rubble/bundle.h>

#include <vector>

#include "geometry/matrix.h"
#include "geometry/mesh.h"
#include "preview/preview.h"

namespace rubble {

struct StageFace {
  Triangle points;    ///< Of the stage.
  uint32_t triangle;  ///< A row of the bundle's triangles.
  uint32_t chunk;
  uint32_t material;
  uint32_t chip = RUBBLE_NONE;
  uint32_t portion = kNone;  ///< Of the stage, if the face is only some of its triangle.
  bool is_section = false;   ///< It fills the cut-away plane, and takes only its colour from `triangle`.
};

/// What can be seen of the exploded chunks, moved and scaled to fill the unit sphere.
struct Stage {
  std::vector<Vec3> points;
  std::vector<StageFace> faces;
  std::vector<Mat3> portions;  ///< Each column gives a corner of a face, as weights of its triangle's corners.
  double floor = 0;            ///< The height of the lowest point.

  Vec3 area_of(const StageFace& face) const {
    return area_vector(points[face.points[0]], points[face.points[1]], points[face.points[2]]);
  }
};

Stage set_stage(const rubble_bundle& bundle, const PreviewOptions& options);

}  // namespace rubble
