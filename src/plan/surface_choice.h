#pragma once

#include <span>
#include <string>

#include "plan/plan.h"

namespace rubble {

/// Fills in each node's `uses` and `main`, and each material's `surface`. `meshes` go with `nodes`. Throws Error.
void choose_surfaces(std::span<Node> nodes, std::span<const Mesh> meshes, const Scene& scene, Plan& plan,
                     const Settings& settings, const std::string& model_name, Diagnostics& diagnostics);

}  // namespace rubble
