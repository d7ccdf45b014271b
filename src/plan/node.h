#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "geometry/scene.h"
#include "plan/tags.h"
#include "settings/settings.h"

namespace rubble {

/// A material as one node uses it. Two nodes may give one material different surfaces.
struct MaterialUse {
  uint32_t material = 0;
  uint32_t surface = 0;
};

/// A part of the scene that goes into the bundle, with all that its names and the rules say of it.
struct Node {
  uint32_t source = 0;  ///< In Scene::parts.
  std::string name, path;
  uint32_t id = 0;
  Transform transform;
  PartRule rule;  ///< All its rules merged.
  PartAction action = PartAction::fracture;
  Tags tags;
  std::vector<MaterialUse> uses;  ///< In order of material.
  MaterialUse main;               ///< The one with the most area.

  uint32_t surface_of(uint32_t material) const {
    const auto use = std::ranges::lower_bound(uses, material, {}, &MaterialUse::material);
    return use != uses.end() && use->material == material ? use->surface : main.surface;
  }
};

}  // namespace rubble
