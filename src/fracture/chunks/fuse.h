#pragma once

#include "fracture/chunks/links.h"

namespace rubble {

/// The pieces with the sorted indices `members` as one, without the caps between them. `inner_links` join two members.
/// The members get the very same points where they meet.
Piece fuse_pieces(Cut& cut, std::span<const uint32_t> members, std::span<const Link> inner_links, double tolerance);

/// Whether the link is across two caps that differ by rounding alone.
bool links_twins(const Cut& cut, const Link& link, double tolerance);

}  // namespace rubble
