// SPDX-License-Identifier: MIT
// Boils the runtime's events down to a bounded number of cues, which RubbleEffects shows and plays.
#pragma once

#include <rubble/runtime.h>

#include <optional>
#include <vector>

#include "values.h"

namespace rubble_godot {

class Cues {
 public:
  /// `node` is the instance id of the event's Destructible3D.
  void note(int64_t node, const rubble_bundle& bundle, const godot::Vector3& scale, const rubble_event& event);

  /// Dictionaries with the fields of Cue.
  godot::Array take();

 private:
  enum class Kind { kBullet, kImpact, kBreak, kFall, kChip };

  struct Cue {
    Kind kind;
    int64_t node;
    uint32_t surface_row;
    godot::Vector3 position, velocity;
    float volume;  ///< m^3 of what broke, fell or struck.
    float loudness;
    godot::String clip, surface;
    uint32_t material = RUBBLE_NONE;      ///< The one that has the colour of its dust.
    godot::Vector3 normal{};              ///< Of what a bullet hit.
    uint32_t marked_chunk = RUBBLE_NONE;  ///< Where a bullet left a surface that can bear a mark.
  };

  static std::optional<Kind> kind_of(const rubble_event& event);
  bool merge(const Cue& cue);
  void find_spot(const rubble_event& event, Cue& cue) const;

  std::vector<Cue> cues_;
  size_t bullet_count_ = 0;
  int64_t rebuilt_node_ = 0;
};

}  // namespace rubble_godot
