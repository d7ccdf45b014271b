#include "settings/configuration.h"

#include <algorithm>

#include "platform/paths.h"
#include "platform/reading.h"
#include "settings/nearest.h"
#include "settings/presets.h"
#include "settings/text_file.h"
#include "settings/value_check.h"

namespace rubble {
namespace {

template <class Group>
void append_names(std::vector<std::string>& names, const std::map<std::string, Group>& groups) {
  for (const auto& entry : groups) {
    if (std::ranges::count(names, entry.first) == 0) names.push_back(entry.first);
  }
}

bool look_for(const std::filesystem::path& file, Layers& layers) {
  return path_exists(layers.files.emplace_back(file));
}

/// With `..` followed as the file system would, but links to folders left as the user named them.
std::filesystem::path place_of_file(const std::filesystem::path& file) {
  if (std::find(file.begin(), file.end(), "..") == file.end()) return full_path(file);
  return real_path(file.parent_path()) / file.filename();
}

std::optional<std::filesystem::path> nearest_file(const std::filesystem::path& model, Layers& layers) {
  for (std::filesystem::path folder = place_of_file(model); folder.has_relative_path();) {
    folder = folder.parent_path();
    std::filesystem::path file = folder / "rubble.json";
    if (!model.has_root_path()) file = way_to(file, full_path(".")).value_or(file);
    if (look_for(file, layers)) return file;
  }
  return std::nullopt;
}

/// Call before `file` is read. A root that is set by now holds for it, if it `came_with_models`.
void confine_layer(const std::filesystem::path& file, bool came_with_models, Layers& layers) {
  const std::optional<std::filesystem::path>& root = layers.options.root;
  layers.is_root_fixed = root.has_value();
  layers.is_confined = root && came_with_models;
  if (root && came_with_models && !lies_within(file, *root))
    throw Error(Fault::input, path_text(file) + ": it lies or leads outside --root, and may not be read");
}

}  // namespace

Configuration::Configuration(const Json& flags, std::optional<std::filesystem::path> file, const Settings& built_in)
    : flags_(flags), file_(std::move(file)) {
  append_names(surface_names_, built_in.surfaces);
  append_names(sound_names_, built_in.sounds);
  if (flags.contains("chunks") && flags.contains("chunk_size")) {
    throw Error(Fault::usage, "--chunks and --chunk-size cannot be used together");
  }
  for (const auto& [key, off] : {std::pair<std::string, Json>{"hollow", 0}, {"split", "none"}}) {
    if (flags.value("keep_parts", false) && flags.value(key, off) != off)
      throw Error(Fault::usage, "--keep-parts cuts nothing, so it cannot be used with " + flag_of_key(key));
  }
  if (flags.contains("root")) {
    Layers layers;
    read_flags({{"root", flags["root"]}}, layers);
    root_ = layers.options.root;
  }
  ModelOptions unused;
  for (const Key& key : keys_of(unused)) {
    if (!flags.contains(key.name)) continue;
    const std::optional<std::string> misfit = find_misfit(flags[key.name], key.type);
    if (misfit) throw Error(Fault::usage, flag_of_key(key.name) + ": " + *misfit);
  }
}

void Configuration::resolve(const std::filesystem::path& model, const std::string& path_in_run, Layers& layers,
                            Diagnostics& diagnostics) const {
  const std::filesystem::path own_file = path_text(model) + ".rubble.json";
  const bool has_own_file = look_for(own_file, layers);
  layers.options.root = root_;
  if (file_) layers.files.push_back(*file_);
  if (const std::optional<std::filesystem::path> file = file_ ? file_ : nearest_file(model, layers)) {
    const std::string path =
        path_text(way_to(place_of_file(model), place_of_file(*file).parent_path()).value_or("../"));
    confine_layer(*file, !file_ && root_ && lies_within(file->parent_path(), *root_), layers);
    read_layer(shared_document(*file), path.starts_with("../") ? path_in_run : path, layers);
    for (PartRule& rule : layers.options.settings.parts) rule.shared = true;
    for (MaterialRule& rule : layers.options.settings.materials) rule.shared = true;
  }
  if (has_own_file) {
    confine_layer(own_file, true, layers);
    std::optional<bool>& z_up = layers.options.settings.z_up;
    const std::optional<bool> shared_z_up = std::exchange(z_up, std::nullopt);
    const JsonFile own(read_text_file(own_file), path_text(own_file));
    read_layer(own, model.filename().string(), layers);
    layers.own_z_up = z_up;
    if (!z_up && !own.root().contains("up")) z_up = shared_z_up;
  }
  layers.is_confined = false;
  read_flags(flags_, layers);
  check_names(layers, diagnostics);
  apply_preset(layers.options.settings, layers.given, diagnostics);
}

void Configuration::forget_files() {
  const std::lock_guard lock(mutex_);
  documents_.clear();
}

const JsonFile& Configuration::shared_document(const std::filesystem::path& file) const {
  const std::lock_guard lock(mutex_);
  const auto found = documents_.find(file);
  if (found != documents_.end()) return found->second;
  return documents_.try_emplace(file, read_text_file(file), path_text(file)).first->second;
}

void Configuration::check_names(const Layers& layers, Diagnostics& diagnostics) const {
  const Settings& settings = layers.options.settings;
  std::vector<std::string> surfaces = surface_names_, sounds = sound_names_;
  append_names(surfaces, settings.surfaces);
  append_names(sounds, settings.sounds);

  for (const NameUse& use : layers.names) {
    const bool is_sound = use.kind == ValueKind::sound;
    const std::string subject = (is_sound ? "sound \"" : "surface \"") + use.name + "\"";
    if (!use.defines) {
      const std::vector<std::string>& known = is_sound ? sounds : surfaces;
      if (std::ranges::count(known, use.name) > 0) continue;
      throw Error(Fault::usage, use.place + ": there is no " + subject + "; " + suggest_choice(use.name, known));
    }

    // Any name may be defined, so a slip in a built-in one shows only in that nothing leads to it.
    const std::vector<std::string>& built_in = is_sound ? sound_names_ : surface_names_;
    if (std::ranges::count(built_in, use.name) > 0) continue;
    const bool is_named = std::ranges::any_of(layers.names, [&](const NameUse& other) {
      return !other.defines && other.kind == use.kind && other.name == use.name;
    });
    const bool is_implied =
        is_sound ? settings.surfaces.contains(use.name) : !settings.surfaces.at(use.name).words.empty();
    const std::string& nearest = nearest_choice(use.name, built_in);
    if (!is_named && !is_implied && is_one_slip_from(use.name, nearest)) {
      diagnostics.warn("unused-name", use.place + ": nothing uses the new " + subject + "; " +
                                          suggest_choice(use.name, {&nearest, 1}));
    }
  }
}

}  // namespace rubble
