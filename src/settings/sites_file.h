#pragma once

#include <string>
#include <vector>

#include "geometry/vec.h"
#include "settings/json.h"

namespace rubble {

/// Past this a double no longer tells millimetres apart.
inline constexpr double kFarthestMetres = 1e12;

/// Points from JSON or from a table with one on each line, as docs/configuration.md describes. Throws Error.
std::vector<Vec3> parse_sites(const std::string& text, const std::string& file);

/// Points from a list of `[x, y, z]` or `{"x", "y", "z"}`, or from an object with one such list. Throws Error.
std::vector<Vec3> sites_from_json(const Json& value, const JsonFile& file);

}  // namespace rubble
