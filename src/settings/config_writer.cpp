#include "settings/config_writer.h"

#include "settings/key.h"
#include "settings/presets.h"

namespace rubble {
namespace {

Json values_of(const Keys& keys, bool with_unset) {
  Json object = Json::object();
  for (const Key& key : keys) {
    if (key.type.kind == ValueKind::group) {
      object[key.name] = values_of(key.open(""), with_unset);
    } else if (key.entries) {
      if (with_unset && key.name == "parts") object["files"] = Json::array();
      Json& entries = object[key.name] = key.type.kind == ValueKind::rules ? Json::array() : Json::object();
      for (const auto& [name, entry] : key.entries()) {
        (entries.is_array() ? entries.emplace_back() : entries[name]) = values_of(entry, false);
      }
    } else if (const std::optional<Json> value = key.load(); value || with_unset) {
      object[key.name] = value.value_or(Json());
    }
  }
  return object;
}

Json merged(Json first, const Json& second) {
  first.update(second);
  return first;
}

Json schema_of_type(const char* type) { return {{"type", type}}; }
Json either(const Json& first, const Json& second) { return {{"anyOf", Json::array({first, second})}}; }
Json list_schema(const Json& item) { return {{"type", "array"}, {"items", item}}; }
Json word_schema() { return {{"type", "string"}, {"minLength", 1}}; }
Json described(const char* help, const Json& schema) { return merged({{"description", help}}, schema); }
Json reference_to(const std::string& key) { return {{"$ref", "#/properties/" + key}}; }

Json number_schema(const char* name, const ValueType& type) {
  Json schema = {{"type", name}, {type.above_least ? "exclusiveMinimum" : "minimum", json_number(type.least)}};
  // JSON tools read numbers as doubles, which cannot state the largest seed.
  if (json_number(type.most).is_number_unsigned()) schema["maximum"] = json_number(type.most);
  return schema;
}

Json tuple_schema(const Json& item, int least, int most) {
  return merged(list_schema(item), {{"minItems", least}, {"maxItems", most}});
}

Json closed_object(const Json& properties) {
  return {{"type", "object"}, {"properties", properties}, {"additionalProperties", false}};
}

Json rules_schema(const Json& properties) {
  return list_schema(merged(closed_object(properties), {{"required", Json::array({"match"})}}));
}

Json properties_of(const Keys& keys, bool with_defaults);

Json value_schema(const Key& key) {
  const ValueType& type = key.type;
  switch (type.kind) {
    case ValueKind::boolean:
      return schema_of_type("boolean");
    case ValueKind::whole:
      return number_schema("integer", type);
    case ValueKind::number:
      return number_schema("number", type);
    case ValueKind::text:
      return schema_of_type("string");
    case ValueKind::image:
    case ValueKind::folder:
    case ValueKind::surface:
    case ValueKind::sound:
      return word_schema();
    case ValueKind::choice:
      return {{"enum", type.choices}};
    case ValueKind::point:
    case ValueKind::direction:
      return tuple_schema(schema_of_type("number"), 3, 3);
    case ValueKind::interval:
      return tuple_schema(number_schema("number", type), 2, 2);
    case ValueKind::colour:
      return either({{"type", "string"}, {"pattern", "^#([0-9a-fA-F]{2}){3,4}$"}},
                    tuple_schema(number_schema("number", type), 3, 4));
    case ValueKind::rectangle:
      return tuple_schema(number_schema("number", type), 4, 4);
    case ValueKind::sites:
      return either(word_schema(), list_schema(tuple_schema(schema_of_type("number"), 3, 3)));
    case ValueKind::words:
    case ValueKind::codes:
      return list_schema(word_schema());
    case ValueKind::custom_tags: {
      const Json value = either(number_schema("integer", type), schema_of_type("null"));
      return merged(closed_object(Json::object()), {{"patternProperties", {{"^[AC-FH-LN-Z]$", value}}}});
    }
    case ValueKind::palette:
      return merged(closed_object(Json::object()), {{"patternProperties", {{"^#[0-9a-fA-F]{6}$", word_schema()}}}});
    case ValueKind::group:
      return closed_object(properties_of(key.open(""), false));
    case ValueKind::rules:
      return rules_schema(properties_of(key.open(""), false));
    case ValueKind::named:
      return {{"type", "object"}, {"additionalProperties", closed_object(properties_of(key.open(""), false))}};
  }
  return {};
}

Json properties_of(const Keys& keys, bool with_defaults) {
  Json properties = Json::object();
  for (const Key& key : keys) {
    Json schema = value_schema(key);
    if (!key.type.choices.empty() && !schema.contains("enum")) schema = either(schema, {{"enum", key.type.choices}});
    if (key.nullable && schema.contains("type")) schema["type"] = Json::array({schema["type"], "null"});
    if (key.nullable && schema.contains("enum")) schema["enum"].push_back(nullptr);
    if (key.nullable && schema.contains("anyOf")) schema["anyOf"].push_back(schema_of_type("null"));
    if (with_defaults && key.load) schema["default"] = key.load().value_or(Json());
    const bool is_repeat = key.name == "interior" && !with_defaults;
    properties[key.name] = is_repeat ? reference_to(key.name) : described(key.help, schema);
  }
  return properties;
}

}  // namespace

std::string default_configuration(const Settings& built_in, const std::optional<std::string>& schema) {
  ModelOptions options{built_in};
  Json document = Json::object();
  if (schema) document["$schema"] = *schema;
  document.update(values_of(keys_of(options), true));
  std::string text = format_json(document) + "\n";
  for (const std::string key : kKeysThatPresetsDecide) {
    const std::string indent = "\n  ";
    text.insert(text.find((indent + '"').append(key).append("\"")) + indent.size(), "// ");
  }
  return "// The keys that are commented out show their defaults. Once given, they override a preset.\n" + text;
}

Json configuration_schema() {
  ModelOptions options;
  Json properties = properties_of(keys_of(options), true);
  Json rule = {{"match", described("A pattern for the path from this file's folder", word_schema())}};
  for (const auto& property : properties.items()) rule[property.key()] = reference_to(property.key());
  properties["files"] = described("Rules for model files. Later rules win", rules_schema(rule));
  properties["$schema"] = described("Where an editor finds this schema", schema_of_type("string"));
  // The last two keep Visual Studio Code from marking what Rubble accepts.
  return merged({{"$schema", "http://json-schema.org/draft-07/schema#"},
                 {"title", "Rubble configuration"},
                 {"allowComments", true},
                 {"allowTrailingCommas", true}},
                described("rubble.json, or <model file>.rubble.json", closed_object(properties)));
}

std::string canonical_settings(Settings settings) {
  std::string text = format_json(values_of(keys_of(settings), false), -1);
  for (const PartRule& rule : settings.parts) text += rule.shared ? 's' : 'o';
  for (const MaterialRule& rule : settings.materials) text += rule.shared ? 's' : 'o';
  for (const bool derived : {settings.count_suits_size, settings.count_is_default, settings.clusters_suit_count,
                             settings.split_chooses_pattern, settings.has_twin_file})
    text += derived ? 'y' : 'n';
  return text;
}

}  // namespace rubble
