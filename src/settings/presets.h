#pragma once

#include <set>
#include <string>

#include "diagnostics/diagnostics.h"
#include "settings/settings.h"

namespace rubble {

/// Fills in the defaults that depend on other settings: those of the preset, and the pattern of a split.
/// `given` names the model's keys that a file or a flag set, which win.
void apply_preset(Settings& settings, const std::set<std::string>& given, Diagnostics& diagnostics);

}  // namespace rubble
