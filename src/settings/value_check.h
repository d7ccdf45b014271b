#pragma once

#include <string>

#include "settings/key.h"

namespace rubble {

/// Such as "a whole number from 4 to 255".
std::string describe_type(const ValueType& type);

/// Whether a flag of this type is always one of its `choices`.
bool takes_words(const ValueType& type);

/// Why `value` does not fit `type`, or nothing if it does. For groups it looks only at the outer form.
std::optional<std::string> find_misfit(const Json& value, const ValueType& type);

/// The value that a flag's text stands for. Text that stands for none comes back as text, for find_misfit to refuse.
Json value_of_flag(const std::string& text, const ValueType& type);

/// Reads a flag that is no setting by the same rules. Throws Error.
Json checked_flag(const std::string& flag, const std::string& text, const ValueType& type);

}  // namespace rubble
