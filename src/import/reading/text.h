#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/text.h"

namespace rubble::import {

/// Text from a file, made fit for one line of a message: in quotes, cut short and free of control characters.
std::string in_quotes(std::string_view text);

/// `"a", "b", "c", "d" and 12 more`, each as in_quotes() gives it.
std::string quoted_names(const std::vector<std::string>& names);

/// "1 line", "2 lines".
std::string counted(uint64_t count, std::string_view noun);

std::string percent_decoded(std::string_view text);

/// Removes the first line from `text` and returns it without its end, which may be LF, CRLF or CR.
std::string_view take_line(std::string_view& text);

/// Removes the first word from `text` and returns it. Empty when there is none.
std::string_view take_word(std::string_view& text);

/// The whole word as a number, with a point or a comma. It may be infinite or NaN, in any C library's spelling.
std::optional<double> parse_number(std::string_view word);
std::optional<int64_t> parse_integer(std::string_view word);

bool is_lfs_pointer(std::string_view bytes);

}  // namespace rubble::import
