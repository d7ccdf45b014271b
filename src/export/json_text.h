#pragma once

#include <rubble/bundle.h>

#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

#include "geometry/vec.h"

namespace rubble {

using ExportJson = nlohmann::ordered_json;

/// The shortest decimal that reads back as the same number: 0.1 for a float's 0.10000000149, and 5 for 5.0.
ExportJson short_number(float value);
ExportJson short_number(double value);
ExportJson short_numbers(std::span<const float> values);

/// A place in the result's space. It has a double's digits only where the model's origin makes it need them.
ExportJson place_json(const rubble_bundle& bundle, const float* model_space);
ExportJson pivot_json(const rubble_bundle& bundle, const rubble_part& part);

/// The tags that Rubble only keeps for the game, as `{"L": 10}`.
ExportJson custom_tags_json(const rubble_bundle& bundle, const rubble_part& part);

/// The chunks that share a bond with this one, in rising order.
ExportJson neighbours_json(const rubble_bundle& bundle, uint32_t chunk);

/// The chips that this one touches, in rising order.
ExportJson links_json(const rubble_bundle& bundle, const rubble_chip& chip);

/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string compact_text(const ExportJson& json);

/// Text in quotes for a message, with line breaks and terminal controls escaped.
std::string in_quotes(std::string_view text);

/// A material's glTF object. Throws Error if the bundle holds something else, or lacks one of its textures.
ExportJson material_json(const rubble_bundle& bundle, uint32_t material);

}  // namespace rubble
