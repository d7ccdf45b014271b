#pragma once

#include <rubble/bundle.h>

#include <vector>

#include "export/chips.h"

namespace rubble {

/// For each row of the bundle's triangles. Where the bundle does not say, a flat cut face is found by the bond that
/// lies in it.
std::vector<FaceCover> covers_of_faces(const rubble_bundle& bundle);

}  // namespace rubble
