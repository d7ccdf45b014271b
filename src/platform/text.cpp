#include "platform/text.h"

#include <boost/endian/conversion.hpp>
#include <boost/locale/encoding_utf.hpp>

namespace rubble {

using boost::locale::conv::utf_to_utf;
using Utf8 = boost::locale::utf::utf_traits<char>;

namespace {

std::string hex_escape(std::string prefix, char32_t code, int digits) {
  while (digits-- > 0) prefix += "0123456789abcdef"[code >> (4 * digits) & 15];
  return prefix;
}

}  // namespace

std::string decode_text(std::string bytes) {
  // Text starts with a byte order mark or with ASCII, so its first unit tells UTF-16 and the order of its bytes.
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  for (const auto unit_at : {boost::endian::load_little_u16, boost::endian::load_big_u16}) {
    if (bytes.size() < 2 || (unit_at(data) > 0xff && unit_at(data) != 0xfeff)) continue;
    std::u16string units(bytes.size() / 2, 0);
    for (size_t i = 0; i < units.size(); ++i) units[i] = unit_at(data + 2 * i);
    bytes = utf_to_utf<char>(units);
    break;
  }
  while (bytes.starts_with("\ufeff")) bytes.erase(0, 3);
  return bytes;
}

std::string as_utf8(std::string_view text) {
  if (utf_to_utf<char>(text.data(), text.data() + text.size()) == text) return std::string(text);
  // Windows-1252 differs from Latin-1 in the 32 codes from 0x80.
  constexpr std::u16string_view kWindowsCodes = u"€\ufffd‚ƒ„…†‡ˆ‰Š‹Œ\ufffdŽ\ufffd\ufffd‘’“”•–—˜™š›œ\ufffdžŸ";
  std::u16string units;
  for (const uint8_t code : text) units += code >= 0x80 && code < 0xa0 ? kWindowsCodes[code - 0x80] : char16_t{code};
  return utf_to_utf<char>(units);
}

char32_t take_character(std::string_view& text) {
  auto next = text.begin();
  const char32_t code = Utf8::decode(next, text.end());
  const char32_t stray = kStrayByte + static_cast<uint8_t>(text[0]);
  text.remove_prefix(code < kStrayByte ? next - text.begin() : 1);
  return code < kStrayByte ? code : stray;
}

std::string_view shortened(std::string_view text, size_t most_bytes) {
  while (most_bytes > 0 && most_bytes < text.size() && Utf8::is_trail(text[most_bytes])) --most_bytes;
  return text.substr(0, most_bytes);
}

bool is_control(char32_t character) {
  // Joiners are left out, since Persian and emoji need them.
  constexpr std::pair<char32_t, char32_t> kControls[] = {{0, 0x1f},        {0x7f, 0x9f},     {0x61c, 0x61c},
                                                         {0x200e, 0x200f}, {0x2028, 0x202e}, {0x2066, 0x206f}};
  const char32_t code = character % kStrayByte;
  for (const auto& [first, last] : kControls) {
    if (code <= last) return code >= first;
  }
  return false;
}

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const char* start = text.data();
    const char32_t character = take_character(text);
    if (character >= kStrayByte || is_control(character)) {
      const bool is_byte = text.data() == start + 1;
      shown += is_byte ? hex_escape("\\x", character, 2) : hex_escape("\\u", character, 4);
    } else {
      shown.append(start, text.data());
    }
  }
  return shown;
}

std::string printable_json(std::string_view json) {
  std::string shown;
  shown.reserve(json.size());
  while (!json.empty()) {
    const char* start = json.data();
    const char32_t character = take_character(json);
    // Below the space there are only the breaks between values.
    if (character > ' ' && is_control(character)) {
      shown += hex_escape("\\u", character, 4);
    } else {
      shown.append(start, json.data());
    }
  }
  return shown;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter |= 0x20;
  }
  return lower;
}

std::string_view trimmed(std::string_view text, std::string_view padding) {
  text.remove_prefix(std::min(text.find_first_not_of(padding), text.size()));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

}  // namespace rubble
