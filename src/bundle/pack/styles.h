#pragma once

#include "bundle/pack/polygons.h"

namespace rubble {

/// Finds how flat faces got their UVs, and keeps the styles that the decoder has.
class StylePacker {
 public:
  explicit StylePacker(Packing& packing) : packing_(packing) {}

  /// Writes the style of a flat face, which has this normal once decoded. Gives false if none fits. `name` is the
  /// decoder's habit for its material.
  bool pack(pk_face_odds& odds, uint32_t chunk, const PackedPolygon& face, const float normal[3], bool is_mirror,
            uint32_t& name);

 private:
  bool fits(const pk_style& style, const rubble_mesh& mesh, const PackedPolygon& face, const float normal[3]);
  pk_style style_from(const CutMapping& mapping, uint32_t chunk, const PackedPolygon& face) const;
  uint32_t find_name(uint32_t chunk, const PackedPolygon& face, const float normal[3], uint32_t habit);

  Packing& packing_;
  std::vector<pk_style> styles_;
  TrialVertex trial_;
};

}  // namespace rubble
