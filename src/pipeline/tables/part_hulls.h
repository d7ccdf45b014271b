#pragma once

#include <span>

#include "plan/plan.h"
#include "solid/make_solid.h"

namespace rubble {

/// Sets the `hulls` of each part that starts as a rigid body: one that is movable, or any in a model without anchors.
/// `solids` go with the plan's nodes, and are not hollowed yet. Runs on the current task arena.
void fit_part_hulls(Plan& plan, std::span<const RepairedNode> solids, const Settings& settings);

}  // namespace rubble
