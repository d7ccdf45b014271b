#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "geometry/bounds.h"

namespace rubble {

/// A key for each box that is not empty, in rising order: the Morton code of its centre, above its number.
std::vector<uint64_t> morton_keys(std::span<const Bounds> boxes);

inline uint32_t item_of_key(uint64_t key) { return static_cast<uint32_t>(key); }

/// How many of two or more sorted keys lie before the coarsest plane that divides them.
size_t morton_split(std::span<const uint64_t> keys);

}  // namespace rubble
