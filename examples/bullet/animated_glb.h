// SPDX-License-Identifier: MIT
// Records where an instance's chunks and chips go, and writes that as an animated glTF model.
#pragma once

#include <rubble/runtime.h>

#include <map>
#include <string>
#include <vector>

class Recording {
 public:
  explicit Recording(const rubble_bundle& bundle)
      : bundle_(bundle), chunks_(bundle.chunks.count), chips_(bundle.chips.count) {}

  void follow(const rubble_event& event);
  void add_frame(const rubble_instance* instance, float time);
  /// Images that the bundle refers to by path are named as they are, so keep the file beside the bundle.
  std::string glb() const;

  struct Track {
    void add(const rubble_pose& pose, float size, bool is_moving);

    std::vector<rubble_float3> positions, scales;
    std::vector<rubble_float4> rotations;
    bool moves = false;
  };

 private:
  const rubble_bundle& bundle_;
  std::vector<float> times_;
  std::map<uint32_t, rubble_event> chip_moves_;  ///< The latest of each chip.
  std::vector<Track> chunks_, chips_;            ///< Only a chip that comes loose becomes a node of its own.
};
