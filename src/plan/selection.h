#pragma once

#include <vector>

#include "diagnostics/diagnostics.h"
#include "plan/node.h"
#include "plan/rules.h"

namespace rubble {

/// The parts of the scene that are not skipped, in its order, with names, ids, rules and tags. Throws Error.
/// `model_name` tells which names repeat that of a variant's file.
std::vector<Node> select_nodes(const Scene& scene, const Settings& settings, RuleBook& rules, Diagnostics& diagnostics,
                               const std::string& model_name = "");

}  // namespace rubble
