#pragma once

#include "plan/plan.h"

namespace rubble {

/// glTF multiplies a material by the first set of vertex colours, but artists also paint masks for shaders there, and
/// no file says which they are. Drops them if the settings say so. If they say nothing, notes the parts that are
/// tinted.
void settle_vertex_colours(Plan& plan, const Settings& settings, Diagnostics& diagnostics);

}  // namespace rubble
