#include "settings/value_check.h"

#include <algorithm>
#include <limits>

#include "diagnostics/diagnostics.h"
#include "platform/text.h"
#include "settings/message_codes.h"
#include "settings/nearest.h"

namespace rubble {
namespace {

std::string limit_text(double limit) {
  if (limit >= static_cast<double>(std::numeric_limits<uint64_t>::max())) {
    return std::to_string(std::numeric_limits<uint64_t>::max());
  }
  return format_json(json_number(limit));
}

std::string value_text(const Json& value) {
  constexpr size_t kLongestShown = 60;
  std::string text = format_json(value, -1);
  if (text.size() <= kLongestShown) return text;
  return value.is_object() ? "an object" : value.is_array() ? "this list" : "this text";
}

bool in_range(const Json& value, const ValueType& type) {
  if (!value.is_number()) return false;
  const double number = value;
  return number <= type.most && (type.above_least ? number > type.least : number >= type.least);
}

bool are_numbers(const Json& value, size_t count, const ValueType& type) {
  return value.is_array() && value.size() == count &&
         std::all_of(value.begin(), value.end(), [&](const Json& item) { return in_range(item, type); });
}

bool is_text(const Json& value) {
  return value.is_string() && value.get<std::string>().find('\0') == std::string::npos;
}
bool is_word(const Json& value) { return is_text(value) && !value.get_ref<const std::string&>().empty(); }

bool is_hex_colour(const std::string& text) {
  return (text.size() == 7 || text.size() == 9) && text[0] == '#' &&
         text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string::npos;
}

bool are_custom_tags(const Json& tags, const ValueType& type) {
  for (const auto& [letter, value] : tags.items()) {
    if (letter.size() != 1 || letter.find_first_not_of("ACDEFHIJKLNOPQRSTUVWXYZ") != std::string::npos) return false;
    if (!value.is_null() && !(value.is_number_unsigned() && in_range(value, type))) return false;
  }
  return tags.is_object();
}

bool is_palette(const Json& palette) {
  for (const auto& [colour, surface] : palette.items()) {
    if (colour.size() != 7 || !is_hex_colour(colour) || !is_word(surface)) return false;
  }
  return palette.is_object();
}

bool fits_type(const Json& value, const ValueType& type) {
  if (is_word(value) && std::ranges::count(type.choices, value.get<std::string>()) > 0) return true;
  switch (type.kind) {
    case ValueKind::boolean:
      return value.is_boolean();
    case ValueKind::whole:
      return value.is_number_unsigned() && in_range(value, type);
    case ValueKind::number:
      return in_range(value, type);
    case ValueKind::text:
      return is_text(value);
    case ValueKind::image:
    case ValueKind::folder:
    case ValueKind::surface:
    case ValueKind::sound:
      return is_word(value);
    case ValueKind::choice:
      return false;
    case ValueKind::point:
      return are_numbers(value, 3, type);
    case ValueKind::direction:
      return are_numbers(value, 3, type) && value != Json{0, 0, 0};
    case ValueKind::interval:
      return are_numbers(value, 2, type) && value[0] < value[1];
    case ValueKind::colour:
      return (value.is_string() && is_hex_colour(value)) || are_numbers(value, 3, type) || are_numbers(value, 4, type);
    case ValueKind::rectangle:
      return are_numbers(value, 4, type) && value[0] <= value[2] && value[1] <= value[3];
    case ValueKind::sites:
      return is_word(value) || value.is_array();
    case ValueKind::words:
    case ValueKind::codes:
      return value.is_array() && std::all_of(value.begin(), value.end(), is_word);
    case ValueKind::custom_tags:
      return are_custom_tags(value, type);
    case ValueKind::palette:
      return is_palette(value);
    case ValueKind::rules:
      return value.is_array();
    case ValueKind::group:
    case ValueKind::named:
      return value.is_object();
  }
  return false;
}

std::vector<std::string> comma_separated(const std::string& text) {
  std::vector<std::string> items(1);
  for (const char letter : text) {
    if (letter == ',') items.emplace_back();
    if (letter != ',' && (letter != ' ' || !items.back().empty())) items.back() += letter;
  }
  return items;
}

std::string describe_kind(const ValueType& type) {
  const std::string range = (type.above_least ? "above " : "from ") + limit_text(type.least) +
                            (type.above_least ? " and up to " : " to ") + limit_text(type.most);
  switch (type.kind) {
    case ValueKind::boolean:
      return "true or false";
    case ValueKind::whole:
      return "a whole number " + range;
    case ValueKind::number:
      return "a number " + range;
    case ValueKind::text:
      return "text in quotes";
    case ValueKind::image:
      return "the path of an image";
    case ValueKind::folder:
      return "the path of a folder";
    case ValueKind::surface:
    case ValueKind::sound:
      return "a name";
    case ValueKind::choice:
      return {};
    case ValueKind::point:
      return "three numbers, x, y and z";
    case ValueKind::direction:
      return "three numbers, x, y and z, that are not all 0";
    case ValueKind::interval:
      return "a list of two numbers " + range + ", the lower first";
    case ValueKind::colour:
      return "\"#rrggbb\", or a list of three or four numbers " + range;
    case ValueKind::rectangle:
      return "a list of left, top, right and bottom, each " + range + ", with left and top the lower";
    case ValueKind::sites:
      return "the path of a file of points, or a list of [x, y, z]";
    case ValueKind::words:
    case ValueKind::codes:
      return "a list of words";
    case ValueKind::custom_tags:
      return "an object such as {\"L\": 10}, with capital letters other than B, G and M, and whole numbers or null";
    case ValueKind::palette:
      return R"(an object of "#rrggbb" colours and their surfaces, such as {"#b5654a": "wood"})";
    case ValueKind::rules:
      return "a list of rules, such as [{\"match\": \"Door*\"}]";
    case ValueKind::group:
    case ValueKind::named:
      return "an object, in { }";
  }
  return {};
}

}  // namespace

std::string describe_type(const ValueType& type) {
  std::string list;
  for (const std::string& choice : type.choices) {
    list += (list.empty() ? "" : &choice == &type.choices.back() ? " or " : ", ") + choice;
  }
  const std::string kind = describe_kind(type);
  return kind + (kind.empty() || list.empty() ? "" : ", or ") + list;
}

bool takes_words(const ValueType& type) {
  return type.kind == ValueKind::choice || (type.kind == ValueKind::group && !type.choices.empty());
}

std::optional<std::string> find_misfit(const Json& value, const ValueType& type) {
  if (!fits_type(value, type)) {
    if (takes_words(type) && is_word(value)) {
      return value_text(value) + " is not a choice; " + suggest_choice(value.get<std::string>(), type.choices);
    }
    std::string cause = "expected " + describe_type(type) + ", not " + value_text(value);
    const bool wants_number = type.kind == ValueKind::whole || type.kind == ValueKind::number;
    if (wants_number && value.is_string() && parse_number(value.get<std::string>())) cause += ". Leave out the quotes";
    return cause;
  }
  if (type.kind != ValueKind::codes) return std::nullopt;
  for (const std::string& code : value.get<std::vector<std::string>>()) {
    if (is_known_code(code)) continue;
    return value_text(code) + " is not the code of a warning; " + suggest_choice(code, warning_codes());
  }
  return std::nullopt;
}

Json value_of_flag(const std::string& text, const ValueType& type) {
  if (type.kind == ValueKind::boolean) return text == "true";
  if (type.kind == ValueKind::whole || type.kind == ValueKind::number)
    return parse_number(text).value_or(type.choices.empty() ? text : lower_case(text));
  if (type.kind == ValueKind::codes) return comma_separated(text);
  if (takes_words(type)) return lower_case(text);
  if (type.kind != ValueKind::point && type.kind != ValueKind::direction) return text;
  Json numbers = Json::array();
  for (const std::string& item : comma_separated(text)) {
    const std::optional<Json> number = parse_number(item);
    if (!number) return text;
    numbers.push_back(*number);
  }
  return numbers;
}

Json checked_flag(const std::string& flag, const std::string& text, const ValueType& type) {
  Json value = value_of_flag(text, type);
  if (const std::optional<std::string> misfit = find_misfit(value, type))
    throw Error(Fault::usage, flag + ": " + *misfit);
  return value;
}

}  // namespace rubble
