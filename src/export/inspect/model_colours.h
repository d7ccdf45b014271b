#pragma once

#include <rubble/bundle.h>

#include <string>
#include <vector>

#include "export/bundle_folder.h"

namespace rubble {

/// A colour that some shells of one material have, measured as the material rule `colours` measures it.
struct ModelColour {
  std::string hex;        ///< `#rrggbb`, in sRGB.
  double share = 0;       ///< Of the area of all intact parts.
  uint32_t material = 0;  ///< The row that has most of it.
};

/// The most used first. A material whose texture cannot be read has none. Throws Error.
std::vector<ModelColour> find_model_colours(const rubble_bundle& bundle, const BundleFolder& bundle_folder);

}  // namespace rubble
