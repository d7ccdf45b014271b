#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "platform/writing.h"

namespace rubble {

enum class PhysicsFormat { none, omi, khr, unreal };

struct ExportOptions {
  PhysicsFormat physics = PhysicsFormat::none;
  bool dynamic = false;
  bool intact = false;
  std::filesystem::path bundle_folder;  ///< Where the paths of images that are not embedded start.
};

struct PreviewOptions {
  uint32_t width = 1200;
  uint32_t height = 900;
  double explode = 0.35;  ///< 0 is assembled; 1 doubles each chunk's distance from the middle.
  double yaw = 35;        ///< Degrees.
  double pitch = 25;
  std::string colour_by = "material";  ///< One of kColourSchemes.
  std::filesystem::path bundle_folder;
  double cut_away = 0;  ///< The share of the depth, from the camera's side, whose chunks are left out.
  /// If set, a picture warns here of each image that it has but cannot decode. A page tells its reader.
  Diagnostics* diagnostics = nullptr;
};

/// A `.glb`, or an `.obj` with its `.mtl` and images, by the extension of `output`, which comes first in the result.
std::vector<OutputFile> export_model(const rubble_bundle& bundle, const std::filesystem::path& output,
                                     const ExportOptions& options);

/// A `.png` or an `.html` page, by the extension of `output`.
OutputFile make_preview(const rubble_bundle& bundle, const std::filesystem::path& output,
                        const PreviewOptions& options);

/// The images that a preview would show, but that are DDS or KTX2, or are not embedded and cannot be read.
std::vector<std::string> missing_images(const rubble_bundle& bundle, const PreviewOptions& options);

/// JSON text of all the tables, or of the one named.
std::string inspect_tables(const rubble_bundle& bundle, const std::optional<std::string>& table);

/// JSON text of a hit on an intact part, given by name, path or id.
std::string inspect_triangle(const rubble_bundle& bundle, const std::string& part, uint32_t triangle);

/// One line for each thing that is wrong with the geometry or the tables.
std::vector<std::string> find_faults(const rubble_bundle& bundle);

}  // namespace rubble
