// A house of two storeys, 6 m square, from the pieces in test_assets/kit.
#pragma once

#include <array>

#include "bullet/trials.h"

namespace rubble {

struct KitPlacement {
  const rubble_bundle* bundle;
  btVector3 position;
  float degrees;  ///< About Y.
};

struct Kit {
  /// Its 22 pieces, about the origin. The first two are the front of the ground floor, which faces +Z.
  std::vector<KitPlacement> house() const {
    constexpr std::array<std::array<float, 3>, 8> kRing{{{-1.5f, 3, 0},
                                                         {1.5f, 3, 0},
                                                         {3, 1.5f, 90},
                                                         {3, -1.5f, 90},
                                                         {1.5f, -3, 180},
                                                         {-1.5f, -3, 180},
                                                         {-3, -1.5f, 270},
                                                         {-3, 1.5f, 270}}};
    const std::array walls{&door,   &window, &wall,   &window, &wall,   &window, &wall, &window,
                           &window, &window, &window, &wall,   &window, &window, &wall, &window};
    std::vector<KitPlacement> pieces;
    for (size_t i = 0; i < walls.size(); ++i) {
      const auto [x, z, degrees] = kRing[i % kRing.size()];
      pieces.push_back({&walls[i]->bundle, {x, i < kRing.size() ? 0.0f : 3.0f, z}, degrees});
    }
    pieces.insert(pieces.end(), {{&stairs.bundle, {-1.5f, 0, -2.2f}, 270},
                                 {&floor.bundle, {-1.5f, 2.8f, 1.5f}, 0},
                                 {&floor.bundle, {1.5f, 2.8f, 1.5f}, 0},
                                 {&floor.bundle, {1.5f, 2.8f, -1.5f}, 0},
                                 {&roof.bundle, {-1.5f, 6, 0}, 0},
                                 {&roof.bundle, {1.5f, 6, 0}, 180}});
    return pieces;
  }

  const BundleFile wall{BUNDLE_FOLDER "kit_wall.rubble"}, window{BUNDLE_FOLDER "kit_window.rubble"};
  const BundleFile door{BUNDLE_FOLDER "kit_door.rubble"}, floor{BUNDLE_FOLDER "kit_floor.rubble"};
  const BundleFile stairs{BUNDLE_FOLDER "kit_stairs.rubble"}, roof{BUNDLE_FOLDER "kit_roof.rubble"};
};

}  // namespace rubble
