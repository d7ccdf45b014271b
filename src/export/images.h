#pragma once

#include <rubble/bundle.h>

#include <filesystem>
#include <string>
#include <vector>

#include "export/bundle_folder.h"

namespace rubble {

/// The image's file as the bundle holds it. Empty if the bundle only refers to it.
std::vector<uint8_t> embedded_image(const rubble_bundle& bundle, const rubble_image& image);

/// The image's file from the bundle or else from disk. Empty if it is not there, may not be read, is no image, or is a
/// shared one that has changed.
std::vector<uint8_t> image_file(const rubble_bundle& bundle, const rubble_image& image,
                                const BundleFolder& bundle_folder);

/// The same for showing it, so also empty for DDS and KTX2.
std::vector<uint8_t> load_image(const rubble_bundle& bundle, const rubble_image& image,
                                const BundleFolder& bundle_folder);

/// The way to an image that is not embedded, from the folder of `output`, with `/` between its steps.
std::string image_path_from(const std::filesystem::path& output, const rubble_bundle& bundle, const rubble_image& image,
                            const BundleFolder& bundle_folder);

}  // namespace rubble
