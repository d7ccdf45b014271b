#pragma once

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "platform/read_scope.h"
#include "settings/key.h"

namespace rubble {

/// A surface or a sound that was named. Another layer may define it, so it is checked once all are read.
struct NameUse {
  ValueKind kind = ValueKind::surface;
  std::string name;
  std::string place;
  bool defines = false;
};

/// The layers that have been read so far for one model.
struct Layers {
  ModelOptions options;
  std::vector<std::filesystem::path> images;  ///< Named by the settings, and read by the bake.
  std::vector<std::filesystem::path> files;   ///< Everything else that was read or looked for.
  std::vector<NameUse> names;
  std::set<std::string> given;   ///< The keys of the whole model that some layer set.
  std::optional<bool> own_z_up;  ///< The `up` of the model's own file.
  /// The root comes from a source that is trusted more than the next layer, which therefore cannot change it.
  bool is_root_fixed = false;
  ReadScope scope;                         ///< What the model may read.
  std::optional<ReadScope> confinement;    ///< What the next layer may name, if it came with the models.
  std::vector<std::string> ignored_roots;  ///< The places where such a layer set a root outside that.
};

/// Lays a configuration file over the earlier layers, and then its rules for files that fit `model_path`.
/// Every rule is checked, fitting or not. Throws Error.
void read_layer(const JsonFile& file, const std::string& model_path, Layers& layers);

/// Lays an object of the flags' values over the earlier layers. Throws Error.
void read_flags(const Json& flags, Layers& layers);

/// `--chunk-size` for `chunk_size`.
std::string flag_of_key(std::string key);

}  // namespace rubble
