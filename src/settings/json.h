#pragma once

#include <cstdint>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

namespace rubble {

using Json = nlohmann::ordered_json;

/// A JSON file that knows where each of its values was written, so that a message can point there.
class JsonFile {
 public:
  /// Accepts comments and trailing commas, and refuses a repeated key. Throws Error, which names the file and the line.
  JsonFile(std::string text, std::string name);
  JsonFile(const JsonFile&) = delete;
  JsonFile& operator=(const JsonFile&) = delete;

  const Json& root() const { return root_; }
  const std::string& name() const { return name_; }
  /// `name:line` for a value within root(), which must not be a copy.
  std::string place_of(const Json& value) const { return name_ + ":" + std::to_string(lines_.at(&value)); }

 private:
  std::string name_;
  Json root_;
  std::unordered_map<const Json*, uint32_t> lines_;
};

/// A whole number becomes an integer, unsigned if it can be, so 5.0 is a count, prints as 5, and -0.0 is 0.
Json json_number(double value);

/// A finite decimal number and nothing else, whatever the locale.
std::optional<Json> parse_number(std::string_view text);

/// An indent of -1 gives one line. Bytes that are not UTF-8 become U+FFFD.
std::string format_json(const Json& value, int indent = 2);

}  // namespace rubble
