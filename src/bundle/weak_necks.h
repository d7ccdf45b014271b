#pragma once

#include "bundle/writer.h"
#include "diagnostics/diagnostics.h"

namespace rubble {

/// Tells of a large share of a model that hangs by contacts too small for its real material. The runtime lets it stand,
/// so only a bake with clusters, which is meant to collapse, gets a warning. Any other gets a note.
void report_weak_neck(const BundleTables& tables, Diagnostics& diagnostics);

}  // namespace rubble
