#pragma once

#include "fracture/cells/layout.h"
#include "fracture/chunks/joining.h"

namespace rubble {

/// Gathers `chips` into chunks that follow the cells of `layout`, and that each hang together. There are
/// `rule.most_chunks` of them, unless the chips are too few or do not touch.
Grouping gather_chips(const Cut& cut, std::span<const Link> links, const Grouping& chips, const Layout& layout,
                      JoinRule rule, double tolerance);

}  // namespace rubble
