// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <map>
#include <memory>
#include <mutex>

#include "transforms.h"

namespace rubble_godot {

using namespace godot;

class Shapes;

/// A row of zeros where a script's index is outside the table.
template <class Row>
const Row& row(const rubble_table& table, int64_t index) {
  static constexpr Row kMissing{};
  return index >= 0 && index < table.count ? *RUBBLE_ROW(Row, table, index) : kMissing;
}

/// A bundle's tables at one tier, which any thread may read.
class Tier {
 public:
  /// What drawing needs beside the tables.
  struct Lookups {
    std::vector<uint32_t> pose_of_vertex;  ///< Empty if the bundle cannot be drawn.
    std::vector<Vector2> lightmap_spots;   ///< For each pose, or empty if there are no lightmap UVs.
  };

  Tier(const PackedByteArray& of_bytes, rubble_tier tier);
  Tier(const Tier&) = delete;
  Tier& operator=(const Tier&) = delete;
  ~Tier() { rubble_close(&tables); }

  /// Made at the first call.
  const Lookups& lookups();

  const PackedByteArray bytes;  ///< Godot shares them, and does not copy.
  rubble_bundle tables{};
  rubble_result result;

 private:
  std::mutex mutex_;
  std::unique_ptr<Lookups> lookups_;
};

/// What the instances of a bundle share, and keep alive. Of a packed bundle it has at first only what an unbroken model
/// needs. The rest may be decoded ahead of need, and dropped again, until `take_whole` takes it into use for good.
class OpenedBundle {
 public:
  rubble_result open(const PackedByteArray& bytes);

  /// For any thread. It waits if another is at it. Returns false if the rest cannot be decoded.
  bool decode_rest();
  /// Nothing happens if it is in use.
  void drop_rest();
  /// Null if the rest has not been decoded. It never waits for that.
  std::shared_ptr<Tier> take_whole();
  /// Decodes the rest on the spot. If that fails, they are the first tables.
  const rubble_bundle& wait_for_whole();
  bool is_whole() const { return whole_ != nullptr; }

  std::shared_ptr<Tier> first = std::make_shared<Tier>(PackedByteArray(), RUBBLE_TIER_INTACT);
  std::map<std::array<float, 3>, std::weak_ptr<Shapes>> shapes_by_scale;
  std::shared_ptr<Shapes> first_shapes;  ///< These outlast their instances, since more are likely to come.

 private:
  std::mutex decoding_, rest_mutex_;
  std::shared_ptr<Tier> rest_, whole_;  ///< Only the main thread touches the second.
};

}  // namespace rubble_godot
