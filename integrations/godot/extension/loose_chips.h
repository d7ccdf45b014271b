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
  };

  /// Adds those that a chunk has newly lost.
  void add_from(const rubble_instance* instance, const rubble_bundle& bundle, const Vector3& scale, uint32_t chunk);
  /// After RUBBLE_EVENT_CHIPS_MOVED.
  void follow(const rubble_instance* instance, const rubble_bundle& bundle, double time);
  bool has_any_flying(const rubble_instance* instance) const;
  const std::vector<Chip>& all() const { return chips_; }

 private:
  std::vector<Chip> chips_;
  std::vector<uint32_t> places_;  ///< In `chips_` for each of the bundle's, or RUBBLE_NONE.
  std::vector<rubble_moved_chip> moved_;
};

/// Whether the chips nearest to a point of a chunk's mesh have come away.
bool is_chipped_at(const rubble_instance* instance, const rubble_bundle& bundle, uint32_t chunk, const Vector3& point);

}  // namespace rubble_godot
