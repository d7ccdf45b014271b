// SPDX-License-Identifier: MIT
#pragma once

#include "opened_bundle.h"

namespace rubble_godot {

/// Where the chips are that have left a piece's chunks. The runtime moves them, and they have no bodies.
class LooseChips {
 public:
  struct Chip {
    uint32_t number;
    Transform3D before, now;  ///< From its chunk's mesh to the world. Of no size once it is gone.
    double moved_at;          ///< On the world's clock.
    bool is_flying;
  };

  /// Takes a RUBBLE_EVENT_CHIP_MOVE.
  void follow(const rubble_event& event, const rubble_bundle& bundle, const Vector3& scale, double time);

  const std::vector<Chip>& all() const { return chips_; }
  bool has_any_flying() const { return std::ranges::any_of(chips_, &Chip::is_flying); }
  /// In the world: wherever one has been.
  const Bounds& bounds() const { return bounds_; }
  /// Whether the chips nearest to a point of a chunk's mesh have come away.
  bool have_left(const rubble_bundle& bundle, uint32_t chunk, const Vector3& point) const;

 private:
  std::vector<Chip> chips_;
  std::vector<uint32_t> places_;  ///< In `chips_` for each of the bundle's, or RUBBLE_NONE.
  Bounds bounds_;
};

}  // namespace rubble_godot
