#pragma once

#include <string_view>

namespace rubble {

/// Whether standard error is a terminal that can redraw a line.
bool stderr_is_terminal();

/// Writes UTF-8 to standard error in one piece.
void write_to_stderr(std::string_view text);

/// Replaces the terminal's last line with as much of this ASCII text as fits.
void redraw_line(std::string_view text);

}  // namespace rubble
