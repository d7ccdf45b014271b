#include "settings/layer.h"

#include <algorithm>

#include "diagnostics/diagnostics.h"
#include "geometry/srgb.h"
#include "platform/paths.h"
#include "platform/reading.h"
#include "settings/glob.h"
#include "settings/key_binding.h"
#include "settings/nearest.h"
#include "settings/sites_file.h"
#include "settings/text_file.h"
#include "settings/value_check.h"

namespace rubble {
namespace {

Json linear_rgba(const Json& colour) {
  Json rgba = colour.is_array() ? colour : Json::array();
  const std::string hex = colour.is_string() ? colour.get<std::string>() : "";
  for (size_t at = 1; at < hex.size(); at += 2) {
    const double share = std::stoi(hex.substr(at, 2), nullptr, 16) / 255.0;
    rgba.push_back(at < 7 ? from_srgb(share) : share);
  }
  if (rgba.size() == 3) rgba.push_back(1);
  return rgba;
}

bool sets_key(const Json& object, const char* name) { return object.contains(name) && !object[name].is_null(); }

std::string member_path(const std::string& path, const std::string& name) {
  return path.empty() ? name : path + "." + name;
}

/// Reads the objects of one file, or of the flags if there is no file.
class LayerReader {
 public:
  /// A trial checks the form of a rule that does not apply, and opens none of the files that it names.
  LayerReader(const JsonFile* file, Layers& layers, bool is_trial = false)
      : file_(file), layers_(layers), is_trial_(is_trial) {}

  /// Members named in `handled` are the caller's to read.
  void read_model(const Json& object, const std::string& path, const std::vector<std::string>& handled) {
    Settings& settings = layers_.options.settings;
    // A count, a size and sites are three answers to one question, so the latest layer's answer stands.
    if (sets_key(object, "chunks") || sets_key(object, "chunk_size")) {
      settings.chunk_size.reset();
      settings.sites.clear();
    }
    read_group(object, keys_of(layers_.options), path, handled);
    for (const auto& member : object.items()) {
      if (!member.value().is_null()) layers_.given.insert(member.key());
    }
  }

  void check(const Json& value, const ValueType& type, const std::string& path) const {
    if (const std::optional<std::string> misfit = find_misfit(value, type)) refuse(value, path, *misfit);
  }

  std::string pattern_of(const Json& rule, const std::string& path) const {
    if (!rule.contains("match")) refuse(rule, path, "a rule needs \"match\", a pattern such as \"Door*\"");
    check(rule["match"], {ValueKind::surface}, path + ".match");
    return rule["match"];
  }

 private:
  std::string place_of(const Json& value, const std::string& path) const {
    if (!file_) return flag_of_key(path);
    return file_->place_of(value) + (path.empty() ? "" : ": " + path);
  }

  [[noreturn]] void refuse(const Json& value, const std::string& path, const std::string& cause) const {
    throw Error(Fault::usage, place_of(value, path) + ": " + cause);
  }

  void read_group(const Json& object, const Keys& keys, const std::string& path,
                  const std::vector<std::string>& handled = {}) {
    check(object, {ValueKind::group}, path);
    for (const auto& member : object.items()) {
      const std::string& name = member.key();
      if (std::ranges::count(handled, name) > 0) continue;
      const auto key = std::ranges::find(keys, name, &Key::name);
      if (key == keys.end()) {
        std::vector<std::string> names = handled;
        for (const Key& known : keys) names.push_back(known.name);
        refuse(member.value(), path, "unknown key \"" + name + "\"; " + suggest_choice(name, names));
      }
      read_member(member.value(), *key, member_path(path, name));
    }
    check_order(object, "least_chunks", "most_chunks", path);
    check_order(object, "crack_impulse", "break_impulse", path);
    for (const char* rival : {"material", "colour", "texture"}) {
      if (sets_key(object, "atlas") && sets_key(object, rival))
        refuse(object["atlas"], path,
               "atlas and " + std::string(rival) + " are two looks for the same faces; keep one");
    }
  }

  void check_order(const Json& object, const char* low, const char* high, const std::string& path) const {
    if (sets_key(object, low) && sets_key(object, high) && object[low] > object[high]) {
      refuse(object[low], path, std::string(low) + " is more than " + high);
    }
  }

  void read_member(const Json& value, const Key& key, const std::string& path) {
    if (key.name == "root" && layers_.is_root_fixed) return;
    if (value.is_null() && key.nullable) return key.store(value);
    check(value, key.type, path);
    switch (key.type.kind) {
      case ValueKind::group:
        return value.is_string() ? key.open("").front().store(value) : read_group(value, key.open(""), path);
      case ValueKind::rules:
        return read_rules(value, key, path);
      case ValueKind::named:
        return read_named(value, key, path);
      case ValueKind::colour:
        return key.store(linear_rgba(value));
      case ValueKind::image:
        return key.store(path_text(image_at(value, path)));
      case ValueKind::folder:
        // A folder is within a scope if a file in it would be.
        if (!may_name(path_named(value) / "file", FileUse::data))
          return layers_.ignored_roots.push_back(place_of(value, path));
        return key.store(path_text(folder_at(value, path)));
      case ValueKind::sites:
        return key.store(binding::encode(sites_of(value, path)));
      case ValueKind::codes: {
        Json codes = key.load().value_or(Json::array());
        codes.insert(codes.end(), value.begin(), value.end());
        return key.store(codes);
      }
      case ValueKind::surface:
      case ValueKind::sound:
        layers_.names.push_back({key.type.kind, value, place_of(value, path)});
        return key.store(value);
      case ValueKind::palette:
        for (const Json& name : value) layers_.names.push_back({ValueKind::surface, name, place_of(name, path)});
        return key.store(value);
      default:
        return key.store(value);
    }
  }

  void read_rules(const Json& rules, const Key& key, const std::string& path) {
    for (size_t i = 0; i < rules.size(); ++i) {
      const std::string rule_path = path + "[" + std::to_string(i) + "]";
      read_group(rules[i], key.open(""), rule_path);
      pattern_of(rules[i], rule_path);
    }
  }

  void read_named(const Json& groups, const Key& key, const std::string& path) {
    const ValueKind kind = key.name == "sounds" ? ValueKind::sound : ValueKind::surface;
    for (const auto& [name, group] : groups.items()) {
      if (const std::optional<std::string> misfit = find_misfit(name, {kind})) refuse(group, path, *misfit);
      read_group(group, key.open(name), member_path(path, name));
      layers_.names.push_back({kind, name, place_of(group, path), true});
    }
  }

  std::filesystem::path path_named(const Json& value) const {
    std::string name = value;
    if (file_) std::ranges::replace(name, '\\', '/');
    return std::filesystem::path(file_ ? file_->name() : "").parent_path() / name;
  }

  bool may_name(const std::filesystem::path& file, FileUse use) const {
    return !layers_.confinement || layers_.confinement->allows(file, use);
  }

  std::filesystem::path folder_at(const Json& value, const std::string& path) const {
    std::filesystem::path found = path_named(value);
    if (!is_trial_ && !is_folder(found)) refuse(value, path, "there is no folder " + path_text(found));
    return found;
  }

  std::filesystem::path file_at(const Json& value, const std::string& path, FileUse use) {
    std::filesystem::path found = path_named(value);
    if (!may_name(found, use)) refuse(value, path, path_text(found) + " " + kOutsideScope);
    if (!is_trial_ && !path_exists(found)) {
      layers_.files.push_back(found);
      refuse(value, path, "there is no file " + path_text(found));
    }
    return found;
  }

  std::filesystem::path image_at(const Json& value, const std::string& path) {
    return layers_.images.emplace_back(file_at(value, path, FileUse::image));
  }

  std::vector<Vec3> sites_of(const Json& value, const std::string& path) {
    if (value.is_array() && !value.empty()) return sites_from_json(value, *file_);
    if (value.is_array() || is_trial_) return {};
    const std::filesystem::path found = layers_.files.emplace_back(file_at(value, path, FileUse::data));
    return parse_sites(read_text_file(found), path_text(found));
  }

  const JsonFile* file_;
  Layers& layers_;
  bool is_trial_;
};

}  // namespace

void read_layer(const JsonFile& file, const std::string& model_path, Layers& layers) {
  LayerReader reader(&file, layers);
  reader.read_model(file.root(), "", {"files", "$schema"});
  if (!file.root().contains("files")) return;
  const Json& rules = file.root()["files"];
  reader.check(rules, {ValueKind::rules}, "files");
  for (size_t i = 0; i < rules.size(); ++i) {
    const Json& rule = rules[i];
    const std::string path = "files[" + std::to_string(i) + "]";
    Layers scratch;
    LayerReader(&file, scratch, true).read_model(rule, path, {"match"});
    if (path_matches(reader.pattern_of(rule, path), model_path)) reader.read_model(rule, path, {"match"});
  }
}

void read_flags(const Json& flags, Layers& layers) { LayerReader(nullptr, layers).read_model(flags, "", {}); }

std::string flag_of_key(std::string key) {
  std::ranges::replace(key, '_', '-');
  return "--" + key;
}

}  // namespace rubble
