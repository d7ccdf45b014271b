#pragma once

#include "export/material_look.h"
#include "preview/chunk_colours.h"
#include "preview/picture/mipmap.h"
#include "preview/picture/stage.h"
#include "preview/preview.h"

namespace rubble {

/// A point on a face of the stage.
struct Spot {
  const StageFace& face;
  Vec3 weights;      ///< Of the face's corners.
  double footprint;  ///< The share of the face that one pixel covers.
};

/// How a point reflects light. Colours are linear.
struct Finish {
  Vec3 colour{};
  Vec3 normal{};
  Vec3 emission{};
  double alpha = 1;
  double metallic = 0;
  double roughness = 0.7;
  bool glassy = false;  ///< It reflects even where it is clear.
};

/// The bundle's materials and textures, or else a flat colour for each chunk.
class Paint {
 public:
  Paint(const rubble_bundle& bundle, const Stage& stage, const PreviewOptions& options);

  Finish at(const Spot& spot) const;

  /// For each material, whether it stops light.
  std::vector<bool> shadow_casters() const;

 private:
  struct Corners {
    const rubble_mesh& mesh;
    Triangle vertices;  ///< Rows of the bundle's vertex tables.
    Mat3 portion{};     ///< The face's corners, as weights of those vertices.
  };

  Finish section_finish(const StageFace& face, const Corners& corners) const;
  Vec3 base_colour(const Texel& base, const Spot& spot, const Corners& corners) const;
  bool has_image(const TextureUse& use) const;
  std::array<Vec2, 3> uvs_of(const TextureUse& use, const Corners& corners) const;
  Texel sample(const TextureUse& use, const Spot& spot, const Corners& corners) const;
  Vec3 bumped(const Vec3& normal, const MaterialLook& look, const Spot& spot, const Corners& corners) const;

  const rubble_bundle& bundle_;
  const Stage& stage_;
  ChunkColours flat_;
  std::vector<MaterialLook> looks_;
  std::vector<Mipmap> images_;
};

}  // namespace rubble
