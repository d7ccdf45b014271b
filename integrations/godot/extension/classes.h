// SPDX-License-Identifier: MIT
// The classes that the add-on's scripts see. A method that can fail returns its rubble_result.
#pragma once

#include "script_class.h"
#include "world.h"

namespace rubble_godot {

inline constexpr size_t kPacketBytes = 1200;

struct Tables {
  static constexpr const char* kName = "RubbleTables";

  const rubble_bundle& bundle() const { return opened->first->tables; }
  const char* text(rubble_string string) const { return rubble_text(&bundle(), string); }

  std::shared_ptr<OpenedBundle> opened = std::make_shared<OpenedBundle>();
};

struct WorldHandle {
  static constexpr const char* kName = "RubbleWorld";

  std::shared_ptr<World> world = std::make_shared<World>();
};

inline uint32_t code(rubble_result result) { return result; }

void register_tables();
void register_faces();
void register_world();
void register_instance();
void register_survey();

}  // namespace rubble_godot
