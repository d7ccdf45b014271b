#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "export/export.h"
#include "settings/json.h"

namespace rubble {

struct Shard {
  unsigned index = 0;  ///< From 0.
  unsigned count = 1;
};

/// What `bake` or `fracture` was asked to do. An empty path was not given.
struct Request {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output, base;
  std::string extension = ".rubble";            ///< Of the outputs that are named after their models.
  std::optional<ExportOptions> export_options;  ///< None to write bundles.
  Json flags = Json::object();                  ///< Settings, by their keys in the configuration.
  std::filesystem::path config, report, depfile;
  std::vector<std::string> include, exclude;
  Shard shard;
  bool force = false, watch = false, quiet = false, progress = false;
};

}  // namespace rubble
