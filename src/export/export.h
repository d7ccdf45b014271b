#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "export/bundle_folder.h"
#include "platform/writing.h"

namespace rubble {

enum class PhysicsFormat { none, omi, khr, unreal };

struct ExportOptions {
  PhysicsFormat physics = PhysicsFormat::none;
  bool dynamic = false;
  bool intact = false;
  BundleFolder bundle_folder;
  bool chip_nodes = false;  ///< Chips show in place of their chunk.
};

/// A `.glb`, or an `.obj` with its `.mtl` and images, by the extension of `output`, which comes first in the result.
std::vector<OutputFile> export_model(const rubble_bundle& bundle, const std::filesystem::path& output,
                                     const ExportOptions& options);

/// JSON text of all the tables, or of the one named. Only with `bundle_folder` are images decoded, to fill `colours`.
/// `bytes` needs the `file` that the bundle was opened from.
std::string inspect_tables(const rubble_bundle& bundle, const std::optional<std::string>& table,
                           const std::optional<BundleFolder>& bundle_folder = std::nullopt,
                           std::span<const uint8_t> file = {});

/// JSON text of a hit on an intact part, given by name, path or id.
std::string inspect_triangle(const rubble_bundle& bundle, const std::string& part, uint32_t triangle);

/// One line for each thing that is wrong with the geometry or the tables. Only with `bundle_folder` are shared
/// images looked for.
std::vector<std::string> find_faults(const rubble_bundle& bundle,
                                     const std::optional<BundleFolder>& bundle_folder = std::nullopt);

}  // namespace rubble
