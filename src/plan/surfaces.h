#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "plan/built_in_surfaces.h"
#include "plan/vocabulary.h"
#include "settings/settings.h"

namespace rubble {

inline constexpr uint32_t kDefaultSurface = 0;

struct Sound {
  std::string name;
  uint32_t id = 0;
  std::string impact, bullet, breaking;
  std::array<double, 2> force_range{};
};

struct Surface {
  std::string name;
  uint32_t sound = 0;
  SurfaceValues values{};

  friend bool operator==(const Surface&, const Surface&) = default;
};

/// The built-in surfaces and sounds, with the configuration's changes and additions.
struct SurfaceCatalogue {
  std::vector<Surface> surfaces;
  std::vector<Sound> sounds;
  Vocabulary vocabulary;
  /// The surfaces that adjusted() has added, by name, density, friction and restitution.
  std::map<std::pair<std::string, std::array<double, 3>>, uint32_t> adjustments;

  /// Throws Error if there is none.
  uint32_t named(const std::string& name) const;

  /// `surface`, which is a named one, with the density, friction and restitution that `rule` gives, added if it is new.
  uint32_t adjusted(uint32_t surface, const PartRule& rule);
};

/// Throws Error.
SurfaceCatalogue make_surface_catalogue(const Settings& settings);

}  // namespace rubble
