#include "bake_options.h"

#include "batch/wildcards.h"
#include "diagnostics/diagnostics.h"
#include "platform/paths.h"
#include "settings/layer.h"
#include "settings/value_check.h"

namespace rubble::cli {
namespace {

constexpr uint64_t kMostShards = 100'000;

std::string negated(const std::string& flag) { return "--no-" + flag.substr(2); }

std::string help_of(const Key& key) {
  std::string help = key.help;
  if (takes_words(key.type)) help += ": " + describe_type({.kind = ValueKind::choice, .choices = key.type.choices});
  const std::optional<Json> value = key.load ? key.load() : std::nullopt;
  if (!value || value->is_array()) return help;
  const std::string shown = value->is_boolean()  ? (*value == true ? "on" : "off")
                            : value->is_string() ? value->get<std::string>()
                                                 : format_json(*value);
  return help + " (default: " + shown + ")";
}

void add_setting_flags(Command& command) {
  ModelOptions defaults;
  for (const Key& key : keys_of(defaults)) {
    if (key.flag_value == nullptr) continue;
    if (key.name == "preset") command.heading("The break");
    if (key.name == "collider") command.heading("Physics");
    if (key.name == "tags") command.heading("The model");
    if (key.name == "strict") command.heading("Warnings");
    const std::string flag = flag_of_key(key.name);
    if (key.type.kind == ValueKind::boolean) {
      command.add_switch(flag + ",!" + negated(flag), help_of(key));
    } else if (key.type.kind == ValueKind::codes) {
      command.add_repeated(flag, key.flag_value, help_of(key));
    } else {
      command.add_value(key.name == "vertex_colours" ? flag + ",--vertex-colors" : flag, key.flag_value, help_of(key));
    }
  }
}

Json read_setting_flags(const Command& command) {
  Json flags = Json::object();
  ModelOptions unused;
  for (const Key& key : keys_of(unused)) {
    const std::string flag = flag_of_key(key.name);
    std::optional<Json> value = key.flag_value != nullptr ? command.checked(flag, key.type) : std::nullopt;
    if (!value) continue;
    if (key.type.kind == ValueKind::codes) value = checked_flag(flag, CLI::detail::join(command.texts(flag)), key.type);
    flags[key.name] = *value;
  }
  return flags;
}

Shard read_shard(const std::string& text) {
  if (text.empty()) return {};
  const size_t slash = std::min(text.find('/'), text.size() - 1);
  const auto whole = [](const std::string& digits) {
    const Json number = parse_number(digits).value_or(Json());
    return number.is_number_unsigned() ? number.get<uint64_t>() : 0;
  };
  const uint64_t index = whole(text.substr(0, slash)), count = whole(text.substr(slash + 1));
  if (text[slash] != '/' || index < 1 || index > count || count > kMostShards) {
    throw Error(Fault::usage, "--shard: expected I/N with I from 1 to N, such as 1/4, not \"" + text + "\"");
  }
  return {static_cast<unsigned>(index - 1), static_cast<unsigned>(count)};
}

}  // namespace

void add_bake_options(Command& command) {
  command.add_argument("INPUT", "Models, and folders to search for models", true);
  command.add_value("--config", "FILE", "Use it in place of the nearest rubble.json");
  command.add_value("--report", "FILE.json", "Write what happened to each model. - is standard output");
  command.add_switch("--progress", "Print a line as each stage of a bake ends, for a program to read");
  command.add_common_options();
  add_setting_flags(command);

  command.heading("Batch and cache");
  command.add_switch("--force", "Bake even what is cached");
  command.add_switch("--watch", "Keep running, and bake again when a file changes");
  command.add_repeated("--include", "GLOB", "Take only the models that fit");
  command.add_repeated("--exclude", "GLOB", "Leave out the models that fit");
  command.add_value("--base", "FOLDER", "Where the kept paths start (default: the folder that holds all inputs)");
  command.add_value("--shard", "I/N", "Bake the Ith of N equal shares. I counts from 1");
  command.add_value("--depfile", "FILE", "Write the files that were read, for Make or Ninja");
}

Request read_bake_options(const Command& command) {
  Request request;
  request.inputs = expand_wildcards(command.texts("INPUT"));
  request.output = command.text("--output");
  request.base = command.text("--base");
  request.flags = read_setting_flags(command);
  request.config = command.text("--config");
  request.report = command.text("--report");
  request.depfile = command.text("--depfile");
  for (const std::string& pattern : command.texts("--include")) request.include.push_back(path_text(pattern));
  for (const std::string& pattern : command.texts("--exclude")) request.exclude.push_back(path_text(pattern));
  request.shard = read_shard(command.text("--shard"));
  request.force = command.has("--force");
  request.watch = command.has("--watch");
  request.quiet = command.has("--quiet");
  request.progress = command.has("--progress");
  if (request.output == "-") throw Error(Fault::usage, "-o needs the name of a file or a folder, not -");
  return request;
}

}  // namespace rubble::cli
