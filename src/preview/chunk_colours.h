#pragma once

#include <rubble/bundle.h>

#include <string>
#include <vector>

#include "geometry/vec.h"

namespace rubble {

/// A linear colour for each chunk, and a key to them. All are empty where chunks show their own materials.
struct ChunkColours {
  struct Key {
    std::string label;
    Vec3 colour;
  };
  std::vector<Vec3> chunks;
  std::vector<Key> legend;
  std::string caption;      ///< What the colours mean.
  std::vector<Vec3> chips;  ///< Empty where a chip has its chunk's colour.

  /// `chip` may be RUBBLE_NONE.
  const Vec3& of(uint32_t chunk, uint32_t chip) const { return chip < chips.size() ? chips[chip] : chunks[chunk]; }
};

inline constexpr const char* kColourSchemes[] = {"material", "chunk",   "mass", "group",
                                                 "collider", "cluster", "load", "chip"};

/// Both throw Error unless `scheme` is one of those.
void require_colour_scheme(const std::string& scheme);
ChunkColours colour_chunks(const rubble_bundle& bundle, const std::string& scheme);

/// Cut faces get this share of their chunk's colour, so that they can be told from the outside.
inline constexpr double kInteriorShade = 0.6;

}  // namespace rubble
