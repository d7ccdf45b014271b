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
/// needs. The rest may be decoded ahead of need, and dropped again, until `whole` takes it into use for good.
class OpenedBundle {
 public:
  rubble_result open(const PackedByteArray& bytes);

  /// For any thread. Returns the bytes that the rest takes.
  size_t decode_rest();
  /// Nothing happens if it is in use.
  void drop_rest();
  /// Decodes the rest if no thread has, or waits for the one that is at it. If that fails, the tables stay as they are.
  const rubble_bundle& whole();
  bool is_whole() const { return bundle.tier == RUBBLE_TIER_WHOLE; }
  /// The fullest tables that there are without waiting.
  std::shared_ptr<Tier> fullest();

  rubble_bundle bundle{};             ///< The tables of `tier`.
  std::shared_ptr<Tier> first, tier;  ///< As it was opened, and as it is in use.
  std::map<std::array<float, 3>, std::weak_ptr<Shapes>> shapes_by_scale;
  std::shared_ptr<Shapes> first_shapes;  ///< These outlast their instances, since more are likely to come.

 private:
  std::mutex mutex_;  ///< Over `rest_`, and held while that is decoded.
  std::shared_ptr<Tier> rest_;
};

}  // namespace rubble_godot
