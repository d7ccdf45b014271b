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

using Reach = ReadScope::Reach;

/// Follows no link, since it has yet to be judged.
bool look_for(const std::filesystem::path& file, Layers& layers) {
  layers.files.push_back(file);
  return is_link(file) || path_exists(file);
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

void require_in_scope(const std::filesystem::path& file, const ReadScope& scope) {
  if (!scope.allows(file, FileUse::data)) throw Error(Fault::input, path_text(file) + ": it " + kOutsideScope);
}

/// Before any configuration is read.
ReadScope first_scope(const std::filesystem::path& model, const std::optional<std::filesystem::path>& root,
                      const std::filesystem::path& searched_folder) {
  ReadScope scope = root ? ReadScope::within(*root, Reach::everything, model) : ReadScope::around(model);
  if (!searched_folder.empty()) {
    if (!root) scope.add(searched_folder, Reach::visible);
    return scope;
  }
  // A link that the user names stands for its target. In the sandbox of a build system, every file is such a link.
  std::optional<std::filesystem::path> file = model;
  for (int links = 0; links < kMostLinksInAPath && is_link(*file); ++links) {
    file = link_target(real_path(file->parent_path()) / file->filename());
    if (!file) break;
    scope.add(file->parent_path(), root ? Reach::links : Reach::visible);
    if (!root) scope.add(file->parent_path(), Reach::images_beside);
  }
  return scope;
}

/// Where a search may find models. A folder that it reached by a link earns no trust, whatever configuration it holds.
ReadScope scope_of_library(const std::filesystem::path& folder,
                           const std::optional<std::filesystem::path>& named_file) {
  ReadScope scope;
  scope.add(folder, Reach::visible);
  Layers unused;
  if (const auto file = named_file ? named_file : nearest_file(folder / "model", unused))
    scope.add(file->parent_path(), Reach::visible);
  return scope;
}

void read_own_file(const std::filesystem::path& file, const std::filesystem::path& model, Layers& layers) {
  require_in_scope(file, layers.scope);
  layers.confinement = layers.scope;
  layers.is_root_fixed = layers.options.root.has_value();
  std::optional<bool>& z_up = layers.options.settings.z_up;
  const std::optional<bool> shared_z_up = std::exchange(z_up, std::nullopt);
  const JsonFile own(read_text_file(file), path_text(file));
  read_layer(own, model.filename().string(), layers);
  layers.own_z_up = z_up;
  if (!z_up && !own.root().contains("up")) z_up = shared_z_up;
  if (layers.options.root && !layers.is_root_fixed)
    layers.scope = ReadScope::within(*layers.options.root, Reach::visible, model);
}

}  // namespace

Configuration::Configuration(const Json& flags, std::optional<std::filesystem::path> file, const Settings& built_in)
    : flags_(flags), file_(std::move(file)) {
  append_names(surface_names_, built_in.surfaces);
  append_names(sound_names_, built_in.sounds);
  if (flags.contains("chunks") && flags.contains("chunk_size")) {
    throw Error(Fault::usage, "--chunks and --chunk-size cannot be used together");
  }
  for (const auto& [key, off] : {std::pair<std::string, Json>{"hollow", 0}, {"split", "none"}, {"chips", 0}}) {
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
                            Diagnostics& diagnostics, const std::filesystem::path& searched_folder) const {
  layers.options.root = root_;
  layers.is_root_fixed = root_.has_value();
  layers.scope = first_scope(model, root_, searched_folder);
  const std::filesystem::path own_file = path_text(model) + ".rubble.json";
  const bool has_own_file = look_for(own_file, layers);
  read_shared_file(model, path_in_run, layers);
  if (has_own_file) read_own_file(own_file, model, layers);
  layers.confinement.reset();
  for (const std::string& place : layers.ignored_roots) {
    diagnostics.note("root-ignored",
                     place + ": only --root, or a file that --config names, can widen what may be read");
  }
  read_flags(flags_, layers);
  // The model's own file says that its stated axis is wrong, and a flag still wins over that file.
  if (layers.own_z_up) layers.own_z_up = layers.options.settings.z_up;
  check_names(layers, diagnostics);
  apply_preset(layers.options.settings, layers.given, diagnostics);
  if (layers.options.skip && !searched_folder.empty()) return;
  require_in_scope(model, layers.scope);
  const bool has_named_root = root_ || (file_ && layers.options.root);
  if (!searched_folder.empty() && !has_named_root) require_in_scope(model, scope_of_library(searched_folder, file_));
}

void Configuration::read_shared_file(const std::filesystem::path& model, const std::string& path_in_run,
                                     Layers& layers) const {
  if (file_) layers.files.push_back(*file_);
  const std::optional<std::filesystem::path> file = file_ ? file_ : nearest_file(model, layers);
  if (!file) return;
  if (!root_) layers.scope.add(file->parent_path(), Reach::visible);
  if (!file_) {
    layers.confinement = root_ ? layers.scope : ReadScope();
    layers.confinement->add(file->parent_path(), Reach::visible);
    if (!layers.scope.allows(*file, FileUse::data)) require_in_scope(*file, *layers.confinement);
  }
  const std::string path = path_text(way_to(place_of_file(model), place_of_file(*file).parent_path()).value_or("../"));
  read_layer(shared_document(*file), path.starts_with("../") ? path_in_run : path, layers);
  for (PartRule& rule : layers.options.settings.parts) rule.shared = true;
  for (MaterialRule& rule : layers.options.settings.materials) rule.shared = true;
  if (layers.options.root && !root_)
    layers.scope = ReadScope::within(*layers.options.root, file_ ? Reach::everything : Reach::visible, model);
}

ReadScope scope_of_bundle(const std::filesystem::path& bundle, const std::filesystem::path& root) {
  if (!root.empty()) {
    if (!is_folder(root)) throw Error(Fault::usage, "--root: there is no folder " + path_text(root));
    return ReadScope::within(root, Reach::everything, bundle);
  }
  ReadScope scope = ReadScope::around(bundle);
  Layers unused;
  if (const auto file = nearest_file(bundle, unused)) scope.add(file->parent_path(), Reach::visible);
  return scope;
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
