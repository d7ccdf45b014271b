#pragma once

#include <optional>
#include <string>

#include "settings/json.h"
#include "settings/settings.h"

namespace rubble {

/// What `rubble init` writes: every key with its default, and the surfaces and sounds of `built_in`.
/// `schema` is where an editor finds the schema.
std::string default_configuration(const Settings& built_in, const std::optional<std::string>& schema);

/// The JSON Schema of a configuration file. schemas/config.schema.json is a copy.
Json configuration_schema();

/// The same text for the same settings, however they were written. It holds no folder.
std::string canonical_settings(Settings settings);

}  // namespace rubble
