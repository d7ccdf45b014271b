#include "platform/text.h"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <boost/locale/encoding_utf.hpp>
#include <climits>
#include <new>
#include <span>

#include "diagnostics/diagnostics.h"

namespace rubble {

using boost::locale::conv::utf_to_utf;
using Utf8 = boost::locale::utf::utf_traits<char>;

namespace {

std::string hex_escape(std::string prefix, char32_t code, int digits) {
  while (digits-- > 0) prefix += "0123456789abcdef"[code >> (4 * digits) & 15];
  return prefix;
}

void check_icu(UErrorCode status) {
  if (status == U_MEMORY_ALLOCATION_ERROR) throw std::bad_alloc();
  if (U_FAILURE(status)) throw Error(Fault::input, std::string("its text cannot be decoded: ") + u_errorName(status));
}

std::string converted_to_utf8(std::string_view text, const char* encoding) {
  // No byte of any encoding becomes more than three.
  if (text.size() > INT_MAX / 3) check_icu(U_INPUT_TOO_LONG_ERROR);
  const auto size = static_cast<int32_t>(text.size());
  std::string utf8(3 * text.size(), 0);
  UErrorCode status = U_ZERO_ERROR;
  const int32_t length = ucnv_convert("UTF-8", encoding, utf8.data(), 3 * size, text.data(), size, &status);
  check_icu(status);
  return utf8.substr(0, length);
}

}  // namespace

std::string decode_text(std::string bytes) {
  // ICU judges UTF-16 by the first 30 bytes, and is this sure of it after a byte order mark or two Latin characters.
  constexpr size_t kJudgedBytes = 30;
  constexpr int32_t kLeastConfidence = 30;
  UErrorCode status = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&status));
  ucsdet_setText(detector.getAlias(), bytes.data(), static_cast<int32_t>(std::min(bytes.size(), kJudgedBytes)),
                 &status);
  check_icu(status);
  int32_t count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &status);
  for (const UCharsetMatch* match : std::span(matches, count)) {
    const char* encoding = ucsdet_getName(match, &status);
    if (!std::string_view(encoding).starts_with("UTF-16") || ucsdet_getConfidence(match, &status) < kLeastConfidence)
      continue;
    bytes = converted_to_utf8(bytes, encoding);
    break;
  }
  while (bytes.starts_with("\ufeff")) bytes.erase(0, 3);
  return bytes;
}

std::string as_utf8(std::string_view text) {
  const bool is_utf8 = utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
  return is_utf8 ? std::string(text) : converted_to_utf8(text, "windows-1252");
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
