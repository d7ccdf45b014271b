#pragma once

#include <string>

#include "preview/preview.h"

namespace rubble {

/// The viewer, with the bundle's meshes, images and tables inside it. The bundle's numbers must be finite.
std::string write_page(const rubble_bundle& bundle, const PreviewOptions& options);

}  // namespace rubble
