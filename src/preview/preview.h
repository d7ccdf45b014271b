#pragma once

#include <rubble/bundle.h>

#include <cstdint>
#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "diagnostics/diagnostics.h"
#include "export/bundle_folder.h"
#include "platform/writing.h"

namespace rubble {

struct PreviewOptions {
  uint32_t width = 1200;
  uint32_t height = 900;
  double explode = 0.35;  ///< 0 is assembled; 1 doubles each chunk's distance from the middle.
  double yaw = 35;        ///< Degrees.
  double pitch = 25;
  std::string colour_by = "material";  ///< One of kColourSchemes.
  BundleFolder bundle_folder;
  double cut_away = 0;  ///< The share of the depth, from the camera's side, that is cut off.
  /// If set, a picture warns here of each image that it has but cannot decode. A page tells its reader.
  Diagnostics* diagnostics = nullptr;
  double explode_chips = 0;  ///< As `explode`, for each chip. Chunks then stand apart by `explode` more.
};

/// A `.png` or an `.html` page, by the extension of `output`.
OutputFile make_preview(const rubble_bundle& bundle, const std::filesystem::path& output,
                        const PreviewOptions& options);

/// The images that a preview would show, but that are DDS or KTX2, or are not embedded and cannot be read.
std::vector<std::string> missing_images(const rubble_bundle& bundle, const PreviewOptions& options);

/// The file names of the textures that the model named and the bake had to leave out.
std::set<std::string> lost_textures(const rubble_bundle& bundle);

}  // namespace rubble
