#pragma once

#include <rubble/bundle.h>

#include <cstdint>

namespace rubble {

/// The share of the depth that `--cut-away` takes off. It is a hair more than was asked, or a half would fall exactly
/// between two chunks and open neither, and it always leaves something to look at.
inline constexpr double kCutOvershoot = 1e-4, kDeepestCut = 0.99;

/// A section is hatched, as in a drawing, so that nobody takes it for a face of the mesh.
inline constexpr double kHatchPixels = 10, kHatchShade = 0.5;

/// The triangle whose look a section through a chunk takes: its largest cut face, or with none its largest face.
struct SectionSample {
  uint32_t triangle = 0;  ///< Of the chunk's mesh.
  uint32_t material = 0;
};

SectionSample section_sample(const rubble_bundle& bundle, const rubble_mesh& mesh);

}  // namespace rubble
