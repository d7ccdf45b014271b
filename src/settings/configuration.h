#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "settings/layer.h"

namespace rubble {

/// Finds and merges what the configuration files and the flags say of each model. Safe to use from several threads.
class Configuration {
 public:
  /// `flags` holds values by their keys. `file` takes the place of the search for `rubble.json`.
  /// `built_in` has the surfaces and sounds that need no definition. Throws Error if a flag is wrong.
  Configuration(const Json& flags, std::optional<std::filesystem::path> file, const Settings& built_in);

  /// `path_in_run` serves the rules of a file that is not above the model. Throws Error, and fills `layers` as far as
  /// it got, so that the files which could mend the fault are known. `searched_folder` is the input in
  /// which the model was found, and is empty if it was named.
  void resolve(const std::filesystem::path& model, const std::string& path_in_run, Layers& layers,
               Diagnostics& diagnostics, const std::filesystem::path& searched_folder = {}) const;

  /// Makes the next resolve() read every file afresh.
  void forget_files();

 private:
  void read_shared_file(const std::filesystem::path& model, const std::string& path_in_run, Layers& layers) const;
  const JsonFile& shared_document(const std::filesystem::path& file) const;
  void check_names(const Layers& layers, Diagnostics& diagnostics) const;

  Json flags_;
  std::optional<std::filesystem::path> file_, root_;
  std::vector<std::string> surface_names_, sound_names_;
  mutable std::mutex mutex_;
  mutable std::map<std::filesystem::path, JsonFile> documents_;
};

/// The images that a bundle may name: those that a model in its place could. `root` may be empty.
ReadScope scope_of_bundle(const std::filesystem::path& bundle, const std::filesystem::path& root);

}  // namespace rubble
