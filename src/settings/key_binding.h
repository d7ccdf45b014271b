#pragma once

#include "settings/key.h"

// Ties a Key to a field of any of the types that Settings uses.
namespace rubble::binding {

template <class Plain>
void decode(const Json& value, Plain& field) {
  field = value.get<Plain>();
}
inline void decode(const Json& value, std::filesystem::path& field) { field = value.get<std::string>(); }
inline void decode(const Json& value, Vec3& field) { field = {value[0], value[1], value[2]}; }
inline void decode(const Json& value, std::vector<Vec3>& field) {
  field.clear();
  for (const Json& point : value) decode(point, field.emplace_back());
}
template <class Number>
void decode(const Json& value, NumberOrWord<Number>& field) {
  field = {value.is_string() ? 0 : value.get<Number>(), value.is_string()};
}
template <class Value>
void decode(const Json& value, std::optional<Value>& field) {
  field.reset();
  if (!value.is_null()) decode(value, field.emplace());
}
template <class Value>
void decode(const Json& value, TagChange<Value>& field) {
  decode(value, field.emplace());
}
inline void decode(const Json& value, std::map<char, std::optional<uint32_t>>& field) {
  for (const auto& tag : value.items()) decode(tag.value(), field[tag.key()[0]]);
}

template <class Plain>
Json encode(const Plain& field) {
  return field;
}
inline Json encode(double field) { return json_number(field); }
/// The folder is left out, since the result is the same wherever the file lies.
inline Json encode(const std::filesystem::path& field) { return field.filename().string(); }
inline Json encode(const Vec3& field) { return {encode(field.x), encode(field.y), encode(field.z)}; }
inline Json encode(const std::array<double, 2>& field) { return {encode(field[0]), encode(field[1])}; }
inline Json encode(const std::vector<Vec3>& field) {
  Json list = Json::array();
  for (const Vec3& point : field) list.push_back(encode(point));
  return list;
}
/// The key puts its own word in place of `true`.
template <class Number>
Json encode(const NumberOrWord<Number>& field) {
  return field.is_word ? Json(true) : encode(field.number);
}
template <class Value>
Json encode(const std::optional<Value>& field) {
  return field ? encode(*field) : Json();
}
inline Json encode(const std::map<char, std::optional<uint32_t>>& field) {
  Json tags = Json::object();
  for (const auto& [letter, value] : field) tags[std::string(1, letter)] = encode(value);
  return tags;
}

template <class Field>
inline constexpr bool kIsOptional = false;
template <class Value>
inline constexpr bool kIsOptional<std::optional<Value>> = true;

template <class Field>
Key value_key(const char* name, Field& field, ValueType type, const char* help, const char* flag_value = nullptr) {
  Key key{name, help, std::move(type), kIsOptional<Field>, flag_value};
  key.store = [&field](const Json& value) { decode(value, field); };
  key.load = [&field, words = key.type.choices]() -> std::optional<Json> {
    if constexpr (kIsOptional<Field>) {
      if (!field) return std::nullopt;
    }
    const Json value = encode(field);
    return value.is_boolean() && !words.empty() ? Json(words.front()) : value;
  };
  return key;
}

template <class Value>
using Choices = std::vector<std::pair<const char*, Value>>;

/// `Field` is `Value` or an optional one. `choices` outlives the key.
template <class Field, class Value>
Key choice_key(const char* name, Field& field, const Choices<Value>& choices, const char* help,
               const char* flag_value = nullptr) {
  Key key{name, help, {ValueKind::choice}, !std::is_same_v<Field, Value>, flag_value};
  for (const auto& choice : choices) key.type.choices.emplace_back(choice.first);
  key.store = [&field, &choices](const Json& value) {
    field = Field();
    for (const auto& [word, meaning] : choices) {
      if (value == word) field = Field(meaning);
    }
  };
  key.load = [&field, &choices]() -> std::optional<Json> {
    for (const auto& [word, meaning] : choices) {
      if (field == Field(meaning)) return Json(word);
    }
    return std::nullopt;
  };
  return key;
}

template <class Group>
Key group_key(const char* name, Group& group, Keys (*keys)(Group&), const char* help) {
  Key key{name, help, {ValueKind::group}};
  key.open = [&group, keys](const std::string&) { return keys(group); };
  return key;
}

template <class Rule>
Key rules_key(const char* name, std::vector<Rule>& rules, Keys (*keys)(Rule&), const char* help) {
  Key key{name, help, {ValueKind::rules}};
  key.open = [&rules, keys](const std::string&) { return keys(rules.emplace_back()); };
  key.entries = [&rules, keys] {
    std::vector<std::pair<std::string, Keys>> entries;
    entries.reserve(rules.size());
    for (Rule& rule : rules) entries.emplace_back("", keys(rule));
    return entries;
  };
  return key;
}

template <class Group>
Key named_key(const char* name, std::map<std::string, Group>& groups, Keys (*keys)(Group&), const char* help) {
  Key key{name, help, {ValueKind::named}};
  key.open = [&groups, keys](const std::string& entry) { return keys(groups[entry]); };
  key.entries = [&groups, keys] {
    std::vector<std::pair<std::string, Keys>> entries;
    entries.reserve(groups.size());
    for (auto& [entry, group] : groups) entries.emplace_back(entry, keys(group));
    return entries;
  };
  return key;
}

}  // namespace rubble::binding
