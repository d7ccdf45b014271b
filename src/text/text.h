#pragma once

#include <string>
#include <string_view>

namespace rubble {

/// A file's text without its byte order mark, and in UTF-8 if it was in UTF-16. Other bytes stay as they are, since a
/// PLY file goes on in binary and an OBJ file may name its textures in any code page.
std::string decode_text(std::string bytes);

/// The text itself if it is UTF-8, and otherwise the text read as Windows-1252.
std::string as_utf8(std::string_view text);

/// Above every code point.
inline constexpr char32_t kStrayByte = 0x110000;

/// Removes the first character of UTF-8 and returns it. A byte that starts none comes back added to kStrayByte.
char32_t take_character(std::string_view& text);

/// The longest start of `text` that has at most this many bytes and cuts no character in two.
std::string_view shortened(std::string_view text, size_t most_bytes);

/// With A to Z in lower case, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view padding = " \t\n\v\f\r");

}  // namespace rubble
