// SPDX-License-Identifier: MIT
#pragma once

#include <rubble/collapse.h>

#include <memory>
#include <vector>

#include "surface_builder.h"

namespace rubble_godot {

/// What the instances of a bundle share, and keep alive.
struct OpenedBundle {
  PackedByteArray bytes;  ///< Godot shares them, and does not copy.
  rubble_bundle bundle{};
  SurfaceBuilder surfaces{bundle};
  std::vector<uint64_t> structure_memory;
  rubble_structure* structure = nullptr;  ///< Made for the first instance.
};

struct Tables {
  static constexpr const char* kName = "RubbleTables";

  const rubble_bundle& bundle() const { return opened->bundle; }
  const char* text(rubble_string string) const { return rubble_text(&bundle(), string); }

  std::shared_ptr<OpenedBundle> opened = std::make_shared<OpenedBundle>();
};

/// A row of zeros where a script's index is outside the table.
template <class Row>
const Row& row(const rubble_table& table, int64_t index) {
  static constexpr Row kMissing{};
  return index >= 0 && index < table.count ? *RUBBLE_ROW(Row, table, index) : kMissing;
}

void register_tables();
void register_instance();

}  // namespace rubble_godot
