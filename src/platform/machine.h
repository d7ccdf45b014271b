#pragma once

#include <cstdint>

namespace rubble {

/// The bytes of memory that this process can have, by the machine, its container and `ulimit`.
uint64_t usable_memory();

/// The limit that `ulimit` sets, which also counts memory that is reserved and never touched. UINT64_MAX for none.
uint64_t address_space_limit();

}  // namespace rubble
