#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "settings/json.h"
#include "settings/settings.h"

namespace rubble {

/// What a configuration says of one model.
struct ModelOptions {
  Settings settings;
  bool strict = false;
  std::vector<std::string> allow;
  bool skip = false;
  std::optional<std::filesystem::path> root;
};

enum class ValueKind {
  boolean,
  whole,
  number,
  text,
  choice,
  point,
  direction,
  interval,
  colour,
  rectangle,
  image,
  folder,
  sites,
  words,
  codes,
  surface,
  sound,
  custom_tags,
  palette,
  group,  ///< An object with keys of its own. A word in its place is the value of its first key.
  rules,  ///< A list of groups, each with a `match`.
  named,  ///< An object of groups under names that the user chooses.
};

struct ValueType {
  ValueKind kind = ValueKind::text;
  double least = 0;
  double most = 0;
  bool above_least = false;          ///< `least` itself is out of range.
  std::vector<std::string> choices;  ///< A number or a group may be given as one of these words too.
};

struct Key;
using Keys = std::vector<Key>;

/// One key of the configuration, bound to the field that it sets. Reading, the flags, `rubble init`, the schema and
/// the cache's fingerprint are all driven by these.
struct Key {
  std::string name;
  const char* help = "";
  ValueType type;
  bool nullable = false;
  const char* flag_value = nullptr;  ///< What --help calls its value. Null if it has no flag, empty for a switch.

  // A plain value:
  std::function<void(const Json&)> store;     ///< Takes a value that has been checked against `type`.
  std::function<std::optional<Json>()> load;  ///< None if the field is not set.

  // A group, rules or named groups:
  std::function<Keys(const std::string&)> open;  ///< The keys of the group, of a new rule, or of the one so named.
  std::function<std::vector<std::pair<std::string, Keys>>()> entries;
};

/// The keys that decide a bundle. They point into `settings`, which outlives them.
Keys keys_of(Settings& settings);

/// Those, and the keys that decide whether the model is baked and passes.
Keys keys_of(ModelOptions& options);

}  // namespace rubble
