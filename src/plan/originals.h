#pragma once

#include <span>
#include <vector>

#include "plan/node.h"

namespace rubble {

/// For each node, the intact original that it was broken from by hand, or kNone. A fragment takes the tags and the
/// rules for its body from its original where it has none of its own. Throws Error.
std::vector<uint32_t> join_fragments_to_originals(std::span<Node> nodes);

}  // namespace rubble
