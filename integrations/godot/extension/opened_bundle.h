// SPDX-License-Identifier: MIT
#pragma once

#include <array>
#include <map>
#include <memory>

#include "surface_builder.h"

namespace rubble_godot {

class Shapes;

/// What the instances of a bundle share, and keep alive.
struct OpenedBundle {
  PackedByteArray bytes;  ///< Godot shares them, and does not copy.
  rubble_bundle bundle{};
  SurfaceBuilder surfaces{bundle};
  std::map<std::array<float, 3>, std::weak_ptr<Shapes>> shapes_by_scale;
  std::shared_ptr<Shapes> first_shapes;  ///< These outlast their instances, since more are likely to come.
};

/// A row of zeros where a script's index is outside the table.
template <class Row>
const Row& row(const rubble_table& table, int64_t index) {
  static constexpr Row kMissing{};
  return index >= 0 && index < table.count ? *RUBBLE_ROW(Row, table, index) : kMissing;
}

}  // namespace rubble_godot
