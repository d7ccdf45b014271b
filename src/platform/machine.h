#pragma once

#include <cstddef>
#include <cstdint>

namespace rubble {

/// The bytes of memory that the machine, or its container, has.
uint64_t usable_memory();

/// Whether standard error is a terminal that can redraw a line.
bool stderr_is_terminal();
size_t terminal_width();

}  // namespace rubble
