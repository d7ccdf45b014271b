#pragma once

#include <span>

#include "diagnostics/diagnostics.h"
#include "plan/node.h"

namespace rubble {

/// glTF multiplies a material by the first set of vertex colours, but artists also paint masks for shaders there, and
/// no file says which they are. Drops them if the settings say so. If they say nothing, notes the parts that are
/// tinted. `meshes` go with `nodes`.
void settle_vertex_colours(std::span<Mesh> meshes, std::span<const Node> nodes, const Settings& settings,
                           Diagnostics& diagnostics);

}  // namespace rubble
