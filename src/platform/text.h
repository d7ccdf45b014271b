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

/// Whether a terminal would obey it rather than show it: a control, a line break, or a change of the text's direction.
/// A stray byte counts as in Latin-1.
bool is_control(char32_t character);

/// With each control character and stray byte written out, as in `\x1b` and `\u202e`.
std::string printable(std::string_view text);

/// The same JSON, with the control characters that it allows in strings written as escapes.
std::string printable_json(std::string_view json);

/// With A to Z in lower case, whatever the locale.
std::string lower_case(std::string_view text);

std::string_view trimmed(std::string_view text, std::string_view padding = " \t\n\v\f\r");

}  // namespace rubble
