#pragma once

#include "images/pixels.h"
#include "preview/preview.h"

namespace rubble {

/// The exploded view, drawn on the threads of the current task arena. The bundle's numbers must be finite.
Pixels draw_picture(const rubble_bundle& bundle, const PreviewOptions& options);

}  // namespace rubble
