#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "plan/node.h"

namespace rubble {

/// For each pattern that a rule gives as an `original`, the nodes that it fits.
std::map<std::string, std::vector<uint32_t>> possible_originals(std::span<const Node> nodes);

/// For each node, the intact original that it was broken from by hand, or kNone. A fragment takes the tags and the
/// rules for its body from its original where it has none of its own. Throws Error.
std::vector<uint32_t> join_fragments_to_originals(std::span<Node> nodes);

}  // namespace rubble
