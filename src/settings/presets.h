#pragma once

#include <array>
#include <set>
#include <string>

#include "diagnostics/diagnostics.h"
#include "settings/settings.h"

namespace rubble {

/// The keys that have a plain default and a preset's too. To give one, even as the plain default, overrides the preset.
inline constexpr std::array kKeysThatPresetsDecide{"chunks", "pattern", "mass_mode", "anchor"};

/// Fills in the defaults that depend on other settings: those of the preset, and the pattern of a split.
/// `given` names the model's keys that a file or a flag set, which win.
void apply_preset(Settings& settings, const std::set<std::string>& given, Diagnostics& diagnostics);

}  // namespace rubble
