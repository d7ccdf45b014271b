// SPDX-License-Identifier: MIT
#pragma once

#include "surface.h"

namespace rubble_godot {

/// What can be seen of a model at one moment. Listing it is quick. Once that is done it needs nothing of the instance,
/// so any thread can make the surfaces.
struct Faces {
  static constexpr const char* kName = "RubbleFaces";

  /// The intact parts, in model space.
  void list_intact(std::shared_ptr<Tier> of_tier);
  /// Leaves `poses` in model space, stretched along its axes.
  void list_visible(std::shared_ptr<Tier> of_tier, const rubble_instance* instance, const Vector3& stretch);
  /// One for each material that has something to draw.
  void make_surfaces();

  std::shared_ptr<Tier> tier;
  std::vector<std::vector<uint32_t>> corners;  ///< For each material: rows of the vertex tables, three to a triangle.
  std::vector<Transform3D> poses;              ///< None mirrors.
  std::vector<uint16_t> bones;                 ///< For each pose, or empty if nothing will move.
  float grid = 0;                              ///< Above 0, corners are rounded to it, so that chunks share them.
  std::vector<Surface> surfaces;
};

}  // namespace rubble_godot
